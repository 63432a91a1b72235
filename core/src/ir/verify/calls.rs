//! Calls against their signatures, and signatures against their attributes.

use super::attributes::{Subject, attribute_rule};
use super::control::{are_blocks, are_not_blocks};
use super::operations::{Family, Operation, family, holds_floats};
use super::*;

/// At most one of each row may be on one parameter or result.
const RIVAL_VALUE_ATTRIBUTES: [&[&str]; 4] = [
    &["readnone", "readonly", "writable"],
    &["signext", "zeroext", "noext"],
    &["readnone", "readonly", "writeonly"],
    &["byval", "byref", "sret", "inalloca", "preallocated", "nest"],
];

const RIVAL_FUNCTION_ATTRIBUTES: [&[&str]; 3] = [
    &["noinline", "alwaysinline"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
];

impl BodyChecker<'_> {
    pub(super) fn call(self, inst: Inst, signature: Signature, call: Operation) -> Check {
        let (pool, ty) = (call.pool, call.pool.signature_type(signature));
        require!(
            call.types
                .first()
                .is_some_and(|&callee| pool.is_pointer(callee)),
            "its callee must be a `ptr`"
        );
        let targets = match call.op {
            Op::Invoke(_) => 2,
            Op::CallBr(_) => call
                .types
                .iter()
                .rev()
                .take_while(|&&ty| ty == Type::LABEL)
                .count()
                .max(1),
            _ => 0,
        };
        let bundled: usize = pool
            .signature_data(signature)
            .bundles
            .iter()
            .map(|&(_, count)| count as usize)
            .sum();
        require!(
            call.operands.len() > bundled + targets,
            "some of its operands are missing"
        );
        let first_target = call.operands.len() - targets;
        are_blocks(&call.operands[first_target..])
            .and(are_not_blocks(&call.types[..first_target]))?;

        let arguments = &call.types[1..first_target - bundled];
        let is_enough = arguments.len() == ty.params.len()
            || (ty.variadic && arguments.len() > ty.params.len());
        require!(
            is_enough,
            "it passes {}, but its type takes {}",
            counted(arguments.len(), "argument"),
            ty.params.len()
        );
        if let Some(wrong) = arguments
            .iter()
            .zip(ty.params)
            .position(|(argument, param)| argument != param)
        {
            call.same(
                &format!("argument {}", wrong + 1),
                arguments[wrong],
                ty.params[wrong],
            )?;
        }
        if self.module.must_be_last(self.function, inst) {
            self.ends_function(inst)?;
        }
        match self
            .function
            .callee(inst)
            .filter(|&callee| self.module.is_intrinsic(callee))
        {
            Some(intrinsic) => self.intrinsic_call(inst, intrinsic, signature),
            None => {
                require!(
                    !arguments.contains(&Type::METADATA),
                    "only an intrinsic can take metadata"
                );
                Ok(())
            }
        }
    }

    /// The call is followed by a `ret` of its result, with at most a `bitcast` between.
    fn ends_function(self, call: Inst) -> Check {
        let function = self.function;
        let is_cast_of_call = |&next: &Inst| {
            function.op(next) == Op::Cast(CastOp::BitCast)
                && function.operands(next) == [call.into()]
        };
        let result = function
            .next_inst(call)
            .filter(is_cast_of_call)
            .unwrap_or(call);
        let is_result =
            |&value: &Value| value == result.into() || function.pool().is_undef_or_poison(value);
        let returns_it = |next: Inst| {
            function.op(next) == Op::Ret && function.operands(next).iter().all(is_result)
        };
        require!(
            function.next_inst(result).is_some_and(returns_it),
            "{} must be followed by a `ret` of its result",
            if function.flags(call).contains(Flags::MUSTTAIL) {
                "a `musttail` call"
            } else {
                "this call"
            }
        );
        Ok(())
    }
}

/// The attributes of a function or a call, whose parameters or arguments have these types.
pub fn attributes_suit(
    pool: &Pool,
    signature: Signature,
    params: impl Iterator<Item = Type>,
) -> Check {
    let (data, result) = (
        pool.signature_data(signature),
        pool.signature_type(signature).result,
    );
    value_attributes(pool, data.result_attrs, result)
        .map_err(|cause| format!("on the result, {cause}"))?;
    for (index, (&set, ty)) in data.param_attrs.iter().zip(params).enumerate() {
        value_attributes(pool, set, ty)
            .map_err(|cause| format!("on parameter {}, {cause}", index + 1))?;
        let can_be_returned = ty == result || (pool.is_vector(ty) && pool.is_vector(result));
        require!(
            can_be_returned || !pool.has_attr(set, "returned"),
            "a `returned` parameter must have the type of the result"
        );
        require!(
            !pool.has_attr(set, "writable")
                || MemoryUse::of(pool, data.function_attrs)
                    .operands
                    .contains(Access::WRITE),
            "parameter {} is `writable`, but the function is said to write nothing that its parameters point to",
            index + 1
        );
    }
    no_rivals(pool, data.function_attrs, &RIVAL_FUNCTION_ATTRIBUTES)?;
    let has = |key| pool.has_attr(data.function_attrs, key);
    require!(
        has("noinline") || !has("optnone"),
        "`optnone` needs `noinline` too"
    );
    Ok(())
}

fn no_rivals(pool: &Pool, set: AttrSet, rows: &[&[&str]]) -> Check {
    for row in rows.iter().filter(|_| pool.attrs(set).len() > 1) {
        let mut present = row.iter().filter(|key| pool.has_attr(set, key));
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            return Err(format!("`{first}` and `{second}` cannot go together"));
        }
    }
    Ok(())
}

fn value_attributes(pool: &Pool, set: AttrSet, ty: Type) -> Check {
    for attribute in pool
        .attrs(set)
        .iter()
        .filter(|attribute| !matches!(attribute.value, AttrValue::Quoted(_)))
    {
        let key = pool.text(attribute.key);
        let Some(rule) = attribute_rule(key) else {
            continue;
        };
        let suits = match rule.subject {
            Subject::Any => ty != Type::VOID || key != "noundef",
            Subject::Integer => pool.int_bits(ty).is_some(),
            Subject::Integers => family(pool, ty) == Family::Integer,
            Subject::Floats => holds_floats(pool, ty),
            Subject::Pointer => pool.is_pointer(ty),
            Subject::Pointers => family(pool, ty) == Family::Pointer,
        };
        require!(suits, "`{key}` does not suit {}", show(pool, ty));
        match attribute.value {
            AttrValue::Type(pointee) if key != "elementtype" => {
                require!(pool.is_sized(pointee), "`{key}` needs a type with a size")
            }
            AttrValue::Arguments(text) if key == "range" => {
                let lane = pool.show_type(pool.scalar_type(ty)).to_string();
                require!(
                    pool.text(text).split(' ').next() == Some(&lane),
                    "`range` must be a range of `{lane}`"
                );
            }
            _ => {}
        }
    }
    no_rivals(pool, set, &RIVAL_VALUE_ATTRIBUTES)
}
