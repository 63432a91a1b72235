//! The operands and the result of each operation that needs no function around it. Instructions
//! and constant expressions share these rules.

use super::*;

/// An instruction or a constant expression.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub pool: &'a Pool,
    pub op: Op,
    pub flags: Flags,
    pub result: Type,
    pub operands: &'a [Value],
    /// The type of each operand.
    pub types: &'a [Type],
}

/// What a type, or each of its lanes, is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Integer,
    Float,
    Pointer,
    Other,
}

pub fn family(pool: &Pool, ty: Type) -> Family {
    match pool.kind(pool.scalar_type(ty)) {
        TypeKind::Int(_) => Family::Integer,
        TypeKind::Float(_) => Family::Float,
        TypeKind::Pointer(_) => Family::Pointer,
        _ => Family::Other,
    }
}

/// How many lanes a vector has, and whether that scales with the hardware.
pub fn vector_length(pool: &Pool, ty: Type) -> Option<(u32, bool)> {
    match *pool.kind(ty) {
        TypeKind::Vector {
            lanes, scalable, ..
        } => Some((lanes, scalable)),
        _ => None,
    }
}

/// Whether fast-math flags can say something about a value of this type.
pub fn holds_floats(pool: &Pool, ty: Type) -> bool {
    match pool.kind(ty) {
        TypeKind::Array { element, .. } => holds_floats(pool, *element),
        TypeKind::Struct { fields, .. } => fields.first().is_some_and(|&first| {
            family(pool, first) == Family::Float && fields.iter().all(|&ty| ty == first)
        }),
        _ => family(pool, ty) == Family::Float,
    }
}

impl Operation<'_> {
    pub fn check(self) -> Check {
        require!(
            self.op.allowed_flags().contains(self.flags),
            "it has a flag that this operation cannot have"
        );
        if self.flags.intersects(Flags::FAST)
            && matches!(self.op, Op::Select | Op::Phi | Op::Call(_))
        {
            require!(
                holds_floats(self.pool, self.result),
                "fast-math flags need a floating-point result"
            );
        }
        let expected = self.result_from_operands()?;
        require!(
            self.result == expected,
            "its type is {}, but its operands give {}",
            self.show(self.result),
            self.show(expected)
        );
        Ok(())
    }

    /// Checks the operands, and gives the type that the result must have.
    fn result_from_operands(self) -> Result<Type, String> {
        match self.op {
            Op::Binary(op) => self.binary(op),
            Op::ICmp(_) | Op::FCmp(_) => self.comparison(),
            Op::Cast(op) => self.cast(op).map(|()| self.result),
            Op::FNeg => {
                let [value] = self.exactly()?;
                require!(
                    family(self.pool, value) == Family::Float,
                    "it negates floats, not {}",
                    self.show(value)
                );
                Ok(value)
            }
            Op::Freeze => self.exactly().map(|[value]| value),
            Op::Select => self.select(),
            Op::Gep(stepped) => self.gep(stepped),
            Op::ExtractElement => self
                .exactly()
                .and_then(|[vector, lane]| self.lane_of(vector, lane)),
            Op::InsertElement => {
                let [vector, element, lane] = self.exactly()?;
                self.same("the new element", element, self.lane_of(vector, lane)?)
                    .map(|()| vector)
            }
            Op::ShuffleVector => self.shuffle(),
            Op::ExtractValue(path) => self
                .exactly()
                .and_then(|[aggregate]| self.at_path(aggregate, path)),
            Op::InsertValue(path) => {
                let [aggregate, element] = self.exactly()?;
                self.same("the new element", element, self.at_path(aggregate, path)?)
                    .map(|()| aggregate)
            }
            Op::Alloca(..) | Op::Load(_) | Op::Store(_) | Op::VaArg => self.memory_access(),
            Op::AtomicLoad(_)
            | Op::AtomicStore(_)
            | Op::AtomicRmw(..)
            | Op::CmpXchg(..)
            | Op::Fence(_) => self.atomic(),
            Op::Call(signature) | Op::Invoke(signature) | Op::CallBr(signature) => {
                Ok(self.pool.signature_type(signature).result)
            }
            Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad => Ok(Type::TOKEN),
            // That is the landing pad of a garbage collector's statepoint.
            Op::LandingPad if self.result == Type::TOKEN => Ok(Type::TOKEN),
            Op::Phi | Op::LandingPad => {
                require!(
                    is_plain_value(self.pool, self.result),
                    "it cannot have type {}",
                    self.show(self.result)
                );
                Ok(self.result)
            }
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable => Ok(Type::VOID),
            Op::Resume | Op::CatchRet | Op::CleanupRet | Op::Debug { .. } => Ok(Type::VOID),
        }
    }

    pub fn show(self, ty: Type) -> String {
        show(self.pool, ty)
    }

    /// The types of the operands, none of which may be a block or metadata.
    pub fn exactly<const COUNT: usize>(self) -> Result<[Type; COUNT], String> {
        let wrong_count = |_| {
            format!(
                "it needs {}, but has {}",
                counted(COUNT, "operand"),
                self.types.len()
            )
        };
        let types: [Type; COUNT] = self.types.try_into().map_err(wrong_count)?;
        match types
            .iter()
            .find(|ty| matches!(**ty, Type::VOID | Type::LABEL | Type::METADATA))
        {
            Some(&ty) => Err(format!(
                "it cannot have an operand of type {}",
                self.show(ty)
            )),
            None => Ok(types),
        }
    }

    pub fn same(self, what: &str, found: Type, wanted: Type) -> Check {
        require!(
            found == wanted,
            "{what} has type {}, but must have type {}",
            self.show(found),
            self.show(wanted)
        );
        Ok(())
    }

    fn binary(self, op: BinaryOp) -> Result<Type, String> {
        let [left, right] = self.exactly()?;
        self.same("the second operand", right, left)?;
        let found = family(self.pool, left);
        if found
            == if op.is_float() {
                Family::Float
            } else {
                Family::Integer
            }
        {
            return Ok(left);
        }
        let cure = match (op, found) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, Family::Float) => {
                format!("; use `f{}`", self.op.mnemonic())
            }
            (BinaryOp::SDiv | BinaryOp::UDiv, Family::Float) => "; use `fdiv`".into(),
            (BinaryOp::Add | BinaryOp::Sub, Family::Pointer) => "; use `getelementptr`".into(),
            _ => String::new(),
        };
        Err(format!(
            "it works on {}, not on {}{cure}",
            if op.is_float() { "floats" } else { "integers" },
            self.show(left)
        ))
    }

    fn comparison(self) -> Result<Type, String> {
        let [left, right] = self.exactly()?;
        self.same("the second operand", right, left)?;
        match (self.op, family(self.pool, left)) {
            (Op::ICmp(_), Family::Integer | Family::Pointer) | (Op::FCmp(_), Family::Float) => {
                Ok(self.pool.with_scalar_type(left, Type::I1))
            }
            _ => Err(format!(
                "it cannot compare {}: `icmp` is for integers and pointers, `fcmp` for floats",
                self.show(left)
            )),
        }
    }

    fn cast(self, op: CastOp) -> Check {
        use {CastOp::*, Family::*, std::cmp::Ordering::*};
        let ([from], to) = (self.exactly()?, self.result);
        let (source, target, growth, purpose) = match op {
            Trunc => (Integer, Integer, Some(Less), "makes an integer narrower"),
            ZExt | SExt => (Integer, Integer, Some(Greater), "makes an integer wider"),
            FpTrunc => (Float, Float, Some(Less), "makes a float narrower"),
            FpExt => (Float, Float, Some(Greater), "makes a float wider"),
            FpToUi | FpToSi => (Float, Integer, None, "turns a float into an integer"),
            UiToFp | SiToFp => (Integer, Float, None, "turns an integer into a float"),
            PtrToInt | PtrToAddr => (Pointer, Integer, None, "turns a pointer into an integer"),
            IntToPtr => (Integer, Pointer, None, "turns an integer into a pointer"),
            AddrSpaceCast => (
                Pointer,
                Pointer,
                None,
                "moves a pointer to another address space",
            ),
            BitCast => return self.bit_cast(from, to),
        };
        let width = |ty| self.pool.bit_size(self.pool.scalar_type(ty));
        let is_valid = (family(self.pool, from), family(self.pool, to)) == (source, target)
            && growth.is_none_or(|growth| width(to).cmp(&width(from)) == growth)
            && vector_length(self.pool, from) == vector_length(self.pool, to)
            && from != to;
        require!(
            is_valid,
            "it {purpose}, so it cannot go from {} to {}",
            self.show(from),
            self.show(to)
        );
        Ok(())
    }

    fn bit_cast(self, from: Type, to: Type) -> Check {
        let pool = self.pool;
        let length = |ty| vector_length(pool, ty).unwrap_or((1, false));
        let is_foreign = |ty| matches!(pool.kind(ty), TypeKind::Foreign(_));
        let is_valid = match (family(pool, from), family(pool, to)) {
            (Family::Pointer, _) | (_, Family::Pointer) => {
                pool.scalar_type(from) == pool.scalar_type(to) && length(from) == length(to)
            }
            (Family::Other, _) | (_, Family::Other) => [from, to]
                .iter()
                .all(|&ty| is_foreign(ty) || pool.is_vector(ty)),
            _ => pool.bit_size(from) == pool.bit_size(to) && length(from).1 == length(to).1,
        };
        require!(
            is_valid,
            "it cannot go from {} to {}: both must be numbers or vectors of one size, or both pointers",
            self.show(from),
            self.show(to)
        );
        Ok(())
    }

    fn select(self) -> Result<Type, String> {
        let [condition, if_true, if_false] = self.exactly()?;
        self.same("the second choice", if_false, if_true)?;
        require!(if_true != Type::TOKEN, "it cannot choose between tokens");
        let by_lane = self.pool.with_scalar_type(if_true, Type::I1);
        self.same(
            "the condition",
            condition,
            if self.pool.is_vector(condition) {
                by_lane
            } else {
                Type::I1
            },
        )?;
        Ok(if_true)
    }

    fn gep(self, stepped: Type) -> Result<Type, String> {
        let pool = self.pool;
        let Some(&base) = self.types.first() else {
            return Err("it needs a base address".into());
        };
        require!(
            family(pool, base) == Family::Pointer,
            "its base has type {}, but must be a pointer",
            self.show(base)
        );
        require!(
            pool.is_sized(stepped),
            "it cannot step over {}, which has no size",
            self.show(stepped)
        );
        let (mut result, mut reached) = (base, stepped);
        for (position, &index) in self.types.iter().enumerate().skip(1) {
            require!(
                family(pool, index) == Family::Integer,
                "an index must be an integer, not {}",
                self.show(index)
            );
            if pool.is_vector(index) {
                let widened = pool.with_scalar_type(index, pool.scalar_type(base));
                require!(
                    !pool.is_vector(result) || result == widened,
                    "its vector operands differ in length"
                );
                result = widened;
            }
            if position > 1 {
                reached = self.step_into(reached, position)?;
            }
        }
        Ok(result)
    }

    /// The type that the index at `position` picks out of `outer`.
    fn step_into(self, outer: Type, position: usize) -> Result<Type, String> {
        let pool = self.pool;
        let TypeKind::Struct { fields, .. } = pool.shape(outer) else {
            let too_many = || {
                format!(
                    "it has too many indices: {} has no elements to pick from",
                    self.show(outer)
                )
            };
            return pool.element_type(outer, 0).ok_or_else(too_many);
        };
        let index = self.operands[position]
            .as_const()
            .filter(|_| pool.scalar_type(self.types[position]) == Type::I32);
        let field = index.and_then(|index| match *pool.const_kind(index) {
            ConstKind::Splat(lane) => pool.as_int(lane),
            ConstKind::Zero => Some(0),
            _ => pool.as_int(index),
        });
        let Some(field) = field else {
            return Err(format!(
                "a field of {} must be picked by a constant of type `i32`",
                self.show(outer)
            ));
        };
        let missing = || {
            format!(
                "{} has {}, so there is no field {}",
                self.show(outer),
                counted(fields.len(), "field"),
                field as i32
            )
        };
        fields.get(field as usize).copied().ok_or_else(missing)
    }

    fn lane_of(self, vector: Type, lane: Type) -> Result<Type, String> {
        require!(
            self.pool.is_vector(vector),
            "it works on vectors, not on {}",
            self.show(vector)
        );
        require!(
            self.pool.int_bits(lane).is_some(),
            "a lane is picked by an integer, not by {}",
            self.show(lane)
        );
        Ok(self.pool.scalar_type(vector))
    }

    fn shuffle(self) -> Result<Type, String> {
        let pool = self.pool;
        let [first, second, mask] = self.exactly()?;
        self.same("the second vector", second, first)?;
        let Some((lanes, is_scalable)) = vector_length(pool, first) else {
            return Err(format!("it works on vectors, not on {}", self.show(first)));
        };
        let is_alike =
            vector_length(pool, mask).is_some_and(|(_, scalable)| scalable == is_scalable);
        require!(
            is_alike && pool.scalar_type(mask) == Type::I32,
            "its mask must be a vector of `i32`"
        );
        let in_range = |&pick: &Const| {
            pool.is_undef_or_poison(pick)
                || pool
                    .as_int(pick)
                    .is_some_and(|lane| lane < 2 * u128::from(lanes))
        };
        let is_valid = match pool.as_const_kind(self.operands[2]) {
            Some(ConstKind::Zero | ConstKind::Undef | ConstKind::Poison) => true,
            Some(ConstKind::Splat(pick)) => !is_scalable && in_range(pick),
            Some(ConstKind::Aggregate(picks)) => picks.iter().all(in_range),
            _ => false,
        };
        require!(
            is_valid,
            "its mask must be a constant whose numbers are below {}",
            2 * u64::from(lanes)
        );
        Ok(pool.with_scalar_type(mask, pool.scalar_type(first)))
    }

    fn at_path(self, aggregate: Type, path: Indices) -> Result<Type, String> {
        let path = self.pool.path(path);
        let found = self
            .pool
            .type_at_path(aggregate, path)
            .filter(|_| !path.is_empty());
        found.ok_or_else(|| format!("{} has no element at this index", self.show(aggregate)))
    }
}

/// Whether a variable or a phi can hold a value of this type.
pub fn is_plain_value(pool: &Pool, ty: Type) -> bool {
    !matches!(
        pool.kind(ty),
        TypeKind::Void
            | TypeKind::Label
            | TypeKind::Metadata
            | TypeKind::Token
            | TypeKind::Function { .. }
    )
}
