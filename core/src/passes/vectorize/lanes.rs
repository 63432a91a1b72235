//! Pack, Unpack and Shuffle: single operations to a sub-pass, and plain `insertelement`,
//! `extractelement` and `shufflevector` in the IR.

use crate::ir::*;
use crate::trace::Step;
use crate::transform::sweep;

/// Scalars gathered into a vector, by a chain of inserts into a constant.
pub struct Pack {
    pub lanes: Vec<Value>,
}

impl Pack {
    /// The pack that ends in `last`. Nothing else may use the vector while it is being filled.
    pub fn ending_in(function: &Function, last: Inst) -> Option<Self> {
        /// No register has more lanes, and so nothing longer is looked at.
        const MOST_LANES: u32 = 256;
        let pool = function.pool();
        let count = pool
            .lanes(function.type_of(last))
            .filter(|&count| count <= MOST_LANES)?;
        let mut lanes = vec![None; count as usize];
        let mut vector = Value::Inst(last);
        while let Value::Inst(insert) = vector {
            let (Op::InsertElement, &[into, scalar, lane]) =
                (function.op(insert), function.operands(insert))
            else {
                return None;
            };
            let slot = lanes.get_mut(usize::try_from(pool.as_int(lane)?).ok()?)?;
            if slot.replace(scalar).is_some() || (insert != last && !function.has_one_use(insert)) {
                return None;
            }
            vector = into;
        }
        let base = vector.as_const()?;
        let lane = |(inserted, index): (Option<Value>, u64)| {
            inserted.or_else(|| Some(pool.element(base, index)?.into()))
        };
        Some(Self {
            lanes: lanes
                .into_iter()
                .zip(0..)
                .map(lane)
                .collect::<Option<_>>()?,
        })
    }

    /// The same, but only if no further insert follows.
    pub fn whole(function: &Function, last: Inst) -> Option<Self> {
        let continues = |operand| {
            function.op(function.user(operand)) == Op::InsertElement
                && function.operand_index(operand) == 0
        };
        (function.op(last) == Op::InsertElement && !function.uses(last).any(continues))
            .then(|| Self::ending_in(function, last))?
    }
}

/// One lane, taken out of a vector.
#[derive(PartialEq)]
pub struct Unpack {
    pub vector: Value,
    pub lane: u32,
}

impl Unpack {
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let inst = value
            .as_inst()
            .filter(|&inst| function.op(inst) == Op::ExtractElement)?;
        let vector = function.operand(inst, 0);
        let lane = u32::try_from(function.pool().as_int(function.operand(inst, 1))?).ok()?;
        (lane < function.pool().lanes(function.type_of(vector))?).then_some(Self { vector, lane })
    }
}

/// Lanes chosen from one vector, or from two of the same type.
#[derive(Clone, PartialEq)]
pub struct Shuffle {
    pub sources: Vec<Value>,
    /// Counted through the sources laid end to end. `None` is poison.
    pub mask: Vec<Option<u32>>,
}

impl Shuffle {
    pub fn new(sources: Vec<Value>, mask: impl IntoIterator<Item = usize>) -> Self {
        Self {
            sources,
            mask: mask.into_iter().map(|lane| Some(lane as u32)).collect(),
        }
    }

    /// The shuffle that gives these lanes, unless they come from too many places.
    pub fn gathering(
        function: &Function,
        lanes: impl IntoIterator<Item = Option<Unpack>>,
    ) -> Option<Self> {
        let mut shuffle = Self {
            sources: Vec::new(),
            mask: Vec::new(),
        };
        for lane in lanes {
            let Some(Unpack { vector, lane }) = lane else {
                shuffle.mask.push(None);
                continue;
            };
            let ty = function.type_of(vector);
            let place = shuffle
                .sources
                .iter()
                .position(|&source| source == vector)
                .unwrap_or(shuffle.sources.len());
            if place == shuffle.sources.len() {
                shuffle.sources.push(vector);
            }
            if place > 1 || ty != function.type_of(shuffle.sources[0]) {
                return None;
            }
            shuffle
                .mask
                .push(Some(place as u32 * function.pool().lanes(ty)? + lane));
        }
        (!shuffle.sources.is_empty()).then_some(shuffle)
    }

    /// The shuffle that gives these scalars, if each is poison or was unpacked.
    pub fn of_unpacks(function: &Function, scalars: &[Value]) -> Option<Self> {
        let is_poison = |scalar| function.pool().as_const_kind(scalar) == Some(&ConstKind::Poison);
        let lane = |&scalar: &Value| {
            if is_poison(scalar) {
                Some(None)
            } else {
                Unpack::of(function, scalar).map(Some)
            }
        };
        Self::gathering(
            function,
            scalars.iter().map(lane).collect::<Option<Vec<_>>>()?,
        )
    }

    /// Where each lane of a `shufflevector` comes from.
    pub fn origins(function: &Function, value: Value) -> Option<Vec<Option<Unpack>>> {
        let inst = value.as_inst()?;
        let mask = function.shuffle_mask(inst)?;
        let width = function
            .pool()
            .lanes(function.type_of(function.operand(inst, 0)))?;
        let origin = |lane: u32| Unpack {
            vector: function.operand(inst, (lane / width) as usize),
            lane: lane % width,
        };
        Some(mask.into_iter().map(|lane| lane.map(origin)).collect())
    }

    /// Whether the result can simply be the first source.
    pub fn is_identity(&self, function: &Function) -> bool {
        let stays = |(&from, to): (&Option<u32>, u32)| from.is_none_or(|from| from == to);
        function.pool().lanes(function.type_of(self.sources[0])) == Some(self.mask.len() as u32)
            && self.mask.iter().zip(0..).all(stays)
    }
}

/// Makes instructions one after another, all before the same one and from the same source line.
pub struct Emitter<'a> {
    pub step: &'a mut Step,
    at: At,
    origin: Origin,
}

impl<'a> Emitter<'a> {
    pub fn before(step: &'a mut Step, next: Inst, like: Inst) -> Self {
        Self::at(step, At::Before(next), like)
    }

    pub fn at(step: &'a mut Step, at: At, like: Inst) -> Self {
        let origin = step.inst(like).origin;
        Self { step, at, origin }
    }

    /// The same value in every lane.
    pub fn splat(&mut self, scalar: Value, lanes: usize) -> Value {
        if scalar.as_const().is_some() {
            return self.pack(&vec![scalar; lanes]);
        }
        let mut first = vec![self.step.pool().poison(self.step.type_of(scalar)).into(); lanes];
        first[0] = scalar;
        let first = self.pack(&first);
        self.shuffle(&Shuffle::new(vec![first], vec![0; lanes]))
    }

    pub fn emit(&mut self, name: &str, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        self.step
            .build(self.at)
            .origin(self.origin)
            .named(name)
            .flags(flags)
            .op(op, ty, operands)
    }

    /// The constant lanes need no instruction, so if all are constant so is the result.
    pub fn pack(&mut self, lanes: &[Value]) -> Value {
        let pool = self.step.pool().clone();
        let element = self.step.type_of(lanes[0]);
        let ty = pool.vector_type(element, lanes.len() as u32);
        let constants: Vec<Const> = lanes
            .iter()
            .map(|lane| lane.as_const().unwrap_or(pool.poison(element)))
            .collect();
        let mut vector = Value::Const(pool.aggregate(ty, &constants));
        for (&scalar, lane) in lanes
            .iter()
            .zip(0..)
            .filter(|(scalar, _)| scalar.as_const().is_none())
        {
            vector = self
                .emit(
                    "pack",
                    Op::InsertElement,
                    Flags::empty(),
                    ty,
                    &[vector, scalar, pool.int(Type::I64, lane).into()],
                )
                .into();
        }
        vector
    }

    pub fn unpack(&mut self, vector: Value, lane: usize) -> Inst {
        let pool = self.step.pool();
        let (element, lane) = (
            pool.scalar_type(self.step.type_of(vector)),
            pool.int(Type::I64, lane as i128),
        );
        self.emit(
            "unpack",
            Op::ExtractElement,
            Flags::empty(),
            element,
            &[vector, lane.into()],
        )
    }

    pub fn shuffle(&mut self, shuffle: &Shuffle) -> Value {
        if shuffle.is_identity(self.step) {
            return shuffle.sources[0];
        }
        let (pool, count) = (self.step.pool().clone(), shuffle.mask.len() as u32);
        let source_type = self.step.type_of(shuffle.sources[0]);
        let index = |lane: &Option<u32>| {
            lane.map_or(pool.poison(Type::I32), |lane| {
                pool.int(Type::I32, lane.into())
            })
        };
        let mask = pool.aggregate(
            pool.vector_type(Type::I32, count),
            &shuffle.mask.iter().map(index).collect::<Vec<_>>(),
        );
        let second = shuffle
            .sources
            .get(1)
            .copied()
            .unwrap_or(pool.poison(source_type).into());
        let ty = pool.vector_type(pool.scalar_type(source_type), count);
        self.emit(
            "shuffle",
            Op::ShuffleVector,
            Flags::empty(),
            ty,
            &[shuffle.sources[0], second, mask.into()],
        )
        .into()
    }

    /// Calls `llvm.STEM.TYPE`, which is declared if the module lacks it.
    pub fn intrinsic(
        &mut self,
        stem: &str,
        vector: Type,
        flags: Flags,
        result: Type,
        arguments: &[Value],
    ) -> Inst {
        let builder = self.step.build(self.at).origin(self.origin);
        (builder.named(stem.rsplit('.').next().unwrap_or(stem)))
            .flags(flags & Flags::FAST)
            .intrinsic(stem, &[vector], result, arguments)
    }
}

/// Replaces an instruction by a shuffle, and erases whatever was computed only for it.
pub fn replace_by_shuffle(step: &mut Step, inst: Inst, shuffle: &Shuffle) {
    let vector = Emitter::before(step, inst, inst).shuffle(shuffle);
    sweep::replace(step, inst, vector);
}
