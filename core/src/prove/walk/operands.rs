//! The lanes of operands: of constants and globals too.

use passwalk_logic::Number;

use super::version::holds_undef;
use super::*;
use crate::analysis::address::fixed_size;
use crate::exec::wide_integer;
use crate::prove::values::objects::{Kind, Object, Provenance, Region};
use crate::prove::values::{Sort, shape};

impl Walk<'_, '_> {
    pub(super) fn operands(&mut self, inst: Inst) -> Attempt<Vec<Lanes>> {
        let function = self.body.function;
        // The old code may read `undef` as it likes, and constant folding mostly reads it as 0.
        let chooses_zero = self.old.is_none()
            && !self.is_searching()
            && matches!(
                function.op(inst),
                Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::Freeze
            )
            && !self.world.prover.pairing.has_twin(inst);
        let lanes = |&operand: &Value| match chooses_zero && self.is_undef(operand) {
            true => self.constant(self.pool().zero(function.type_of(operand))),
            false => self.operand(operand),
        };
        function.operands(inst).iter().map(lanes).collect()
    }

    pub(super) fn is_undef(&self, value: Value) -> bool {
        self.pool().as_const_kind(value) == Some(&ConstKind::Undef)
    }

    pub(super) fn operand(&mut self, value: Value) -> Attempt<Lanes> {
        match value {
            Value::Block(_) => Ok(Lanes::new()),
            Value::Const(constant) => self.constant(constant),
            _ => match self.values.get(&value) {
                Some(lanes) => Ok(lanes.clone()),
                None => unsupported("a use that its definition does not reach"),
            },
        }
    }

    /// Any value of a type, or poison.
    pub(super) fn unknown(&mut self, ty: Type, provenance: Provenance) -> Attempt<Lanes> {
        let lane = |piece: shape::Piece| match piece.is_pointer {
            true => self.world.memories.objects.unknown(provenance),
            false => Lane::unknown(self.t, piece.format),
        };
        Ok(shape::pieces(self.pool(), ty)?
            .into_iter()
            .map(lane)
            .collect())
    }

    /// The same, but a search does not make up poison.
    pub(super) fn unknown_from_outside(&mut self, ty: Type) -> Attempt<Lanes> {
        let mut lanes = self.unknown(ty, Provenance::Foreign)?;
        for lane in lanes.iter_mut().filter(|_| self.is_searching()) {
            lane.poison = Term::FALSE;
        }
        Ok(lanes)
    }

    fn constant(&mut self, constant: Const) -> Attempt<Lanes> {
        if let Some(known) = self.world.constants.get(&constant) {
            return Ok(known.clone());
        }
        let lanes = self.new_constant(constant)?;
        if !holds_undef(self.pool(), constant) {
            self.world.constants.insert(constant, lanes.clone());
        }
        Ok(lanes)
    }

    fn new_constant(&mut self, constant: Const) -> Attempt<Lanes> {
        let (t, pool) = (self.t, self.pool());
        let ty = pool.const_type(constant);
        let pieces = shape::pieces(pool, ty)?;
        let number = |piece: &shape::Piece, value: Number| match piece.is_pointer {
            true => self.world.memories.objects.null(),
            false => Lane::new(
                t.constant(piece.format.bits(), value),
                Sort::of(piece.format),
            ),
        };
        let filled = |poison| {
            pieces
                .iter()
                .map(move |it| number(it, Number::ZERO).spoilt_if(t, poison))
        };
        Ok(match pool.const_kind(constant) {
            &ConstKind::Int(bits) | &ConstKind::Float(bits) => {
                [number(&pieces[0], bits.into())].into()
            }
            &ConstKind::WideInt(text) => {
                let Ok(words) = wide_integer(
                    pool.text(text),
                    pieces[0].format.bits().div_ceil(64) as usize,
                ) else {
                    return unsupported("a wide integer that is not in decimal");
                };
                let value = words
                    .iter()
                    .rev()
                    .fold(Number::ZERO, |high, word| (high << 64) + word.bits);
                [number(&pieces[0], value)].into()
            }
            ConstKind::Zero => filled(Term::FALSE).collect(),
            ConstKind::Poison => filled(Term::TRUE).collect(),
            ConstKind::Undef => {
                let lanes = self.unknown_from_outside(ty)?.into_iter();
                lanes.map(Lane::as_undef).collect()
            }
            ConstKind::Bytes(_) | ConstKind::Splat(_) | ConstKind::Aggregate(_) => {
                let elements = (0..).map_while(|index| pool.element(constant, index));
                let elements: Vec<Lanes> = elements
                    .map(|it| self.constant(it))
                    .collect::<Attempt<_>>()?;
                elements.into_iter().flatten().collect()
            }
            &ConstKind::Global(global) => [self.global(global)?].into(),
            ConstKind::Expr(expr) if expr.in_range.is_none() => {
                let values = Vec::from_iter(expr.operands.iter().map(|&it| Value::Const(it)));
                let operands: Vec<Lanes> = expr
                    .operands
                    .iter()
                    .map(|&it| self.constant(it))
                    .collect::<Attempt<_>>()?;
                let data = InstData {
                    flags: expr.flags,
                    ..InstData::new(expr.op, ty, &values)
                };
                match self.operate(&data, &operands)? {
                    Some(lanes) if !expr.operands.iter().any(|&it| holds_undef(pool, it)) => lanes,
                    _ => return unsupported("this constant expression"),
                }
            }
            ConstKind::Expr(_) | ConstKind::Special(..) | ConstKind::BlockAddress(..) => {
                self.some_constant(ty)?
            }
            ConstKind::InlineAsm(_) | ConstKind::Metadata(_) => self.some_constant(ty)?,
        })
    }

    /// A constant of which nothing is known.
    fn some_constant(&mut self, ty: Type) -> Attempt<Lanes> {
        self.world.doubts.push(Term::TRUE);
        let lanes = self.unknown(ty, Provenance::Any)?.into_iter();
        Ok(lanes.map(|lane| Lane::new(lane.bits, lane.sort)).collect())
    }

    fn global(&mut self, global: Global) -> Attempt<Lane> {
        let (module, pool) = (self.body.module, self.pool());
        let header = module.header(global);
        let is_private = self
            .world
            .private_globals
            .as_ref()
            .is_some_and(|it| it.contains(global));
        let object = match header.kind {
            // These may be null, or be another name for something else.
            _ if header.linkage == Linkage::ExternWeak => None,
            GlobalKind::Variable { .. } if module.name_text(global).contains("errno") => None,
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => None,
            GlobalKind::Function { .. } => {
                Some(self.declare(Kind::FIXED | Kind::NAMED, None, 1)?)
            }
            GlobalKind::Variable {
                ty,
                is_constant,
                initializer,
                ..
            } => {
                // Only its own module writes a local variable, and equal constants may be merged.
                let is_unsure =
                    header.linkage.is_local() || contract::may_be_merged(module, global);
                self.world.doubts.push(self.t.truth(is_unsure));
                let mut kind = Kind::empty();
                kind.set(Kind::FIXED, is_constant);
                kind.set(Kind::NAMED, is_constant || is_private);
                let least = fixed_size(pool, ty)
                    .filter(|_| pool.is_sized(ty))
                    .map(|_| pool.alloc_size(ty));
                let size =
                    least.filter(|_| initializer.is_some() && !module.is_replaceable(global));
                let align = header.align.or_else(|| least.map(|_| pool.abi_align(ty)));
                let object = self.declare(kind, size, align.map_or(1, Align::bytes))?;
                let memories = &mut self.world.memories;
                let [start, least] = [0, least.unwrap_or(0)].map(|it| memories.objects.offset(it));
                self.world
                    .oracle
                    .assume(memories.objects.holds(object, start, least));
                let at_start =
                    initializer.filter(|_| self.world.strategy.aim == Aim::RunnableInput);
                memories.initializers.extend(
                    module
                        .fixed_contents(global)
                        .or(at_start)
                        .map(|it| (object.id, it)),
                );
                Some(object)
            }
        };
        match object {
            Some(object) => Ok(self.world.memories.objects.start_of(object)),
            None => Ok(self.some_constant(Type::PTR)?[0]),
        }
    }

    /// A visible object that is never freed.
    pub(super) fn declare(&self, kind: Kind, size: Option<u64>, align: u64) -> Attempt<Object> {
        (self.world.memories.objects).declare(Region::Visible, kind | Kind::STABLE, size, align)
    }
}
