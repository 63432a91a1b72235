//! The types of the intrinsics that passes and the interpreter look into. Any other is a call like
//! any other, except that it must have the type of its declaration.

use self::Slot::*;
use super::operations::{Family, family, vector_length};
use super::*;

/// What a result or a parameter must be.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Exactly(Type),
    /// An `i1` that each call must give as a constant.
    Switch,
    Any,
    Pointer,
    Integer,
    /// An integer, or a vector of them.
    Integers,
    /// A float, or a vector of them.
    Floats,
    IntegerVector,
    FloatVector,
    /// The type of the first parameter.
    Same,
    /// The type of one lane of the last parameter.
    Lane,
    /// `{ T, i1 }`, where `T` is the type of the first parameter.
    WithOverflow,
}

const VOID: Slot = Exactly(Type::VOID);
const BOOL: Slot = Exactly(Type::I1);
const I8: Slot = Exactly(Type::I8);
const I32: Slot = Exactly(Type::I32);
const I64: Slot = Exactly(Type::I64);

/// The result, then the parameters. Some have changed over LLVM's versions, and so have several forms.
type Forms = &'static [&'static [Slot]];

/// No forms at all means that a shorter name, which is another intrinsic's, must not be taken for it.
#[rustfmt::skip]
fn forms_of(name: &str) -> Option<Forms> {
    Some(match name {
        "memcpy" | "memmove" => &[&[VOID, Pointer, Pointer, Integer, Switch], &[VOID, Pointer, Pointer, Integer, I32, Switch]],
        "memset" => &[&[VOID, Pointer, I8, Integer, Switch], &[VOID, Pointer, I8, Integer, I32, Switch]],
        "memcpy.element" | "memmove.element" | "memset.element" => &[],
        "lifetime.start" | "lifetime.end" => &[&[VOID, Pointer], &[VOID, I64, Pointer]],
        "va_start" | "va_end" | "stackrestore" => &[&[VOID, Pointer]],
        "va_copy" => &[&[VOID, Pointer, Same]],
        "stacksave" => &[&[Pointer]],
        "threadlocal.address" | "launder.invariant.group" | "strip.invariant.group" => &[&[Same, Pointer]],
        "load.relative" => &[&[Pointer, Pointer, Integer]],
        "ptrmask" => &[&[Same, Any, Integers]],
        "objectsize" => &[
            &[Integer, Pointer, Switch, Switch, Switch], &[Integer, Pointer, Switch, Switch], &[Integer, Pointer, Switch],
        ],
        "trap" | "debugtrap" | "donothing" | "sideeffect" => &[&[VOID]],
        "assume" => &[&[VOID, BOOL]],
        "is.constant" => &[&[BOOL, Any]],
        "expect.with.probability" => &[&[Same, Integers, Same, Exactly(Type::DOUBLE)]],

        "ctpop" | "bswap" | "bitreverse" => &[&[Same, Integers]],
        "abs" | "ctlz" | "cttz" => &[&[Same, Integers, Switch]],
        "expect" | "smax" | "smin" | "umax" | "umin" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat"
        | "ushl.sat" => &[&[Same, Integers, Same]],
        "scmp" | "ucmp" => &[&[Integers, Integers, Same]],
        "fshl" | "fshr" => &[&[Same, Integers, Same, Same]],
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
        | "smul.with.overflow" | "umul.with.overflow" => &[&[WithOverflow, Integers, Same]],

        "sqrt" | "fabs" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" | "canonicalize"
        | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp" | "exp2" | "exp10"
        | "log" | "log2" | "log10" => &[&[Same, Floats]],
        "pow" | "atan2" | "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum"
        | "maximumnum" => &[&[Same, Floats, Same]],
        "fma" | "fmuladd" => &[&[Same, Floats, Same, Same]],
        "powi" | "ldexp" => &[&[Same, Floats, Integers]],
        "lround" | "llround" | "lrint" | "llrint" | "fptosi.sat" | "fptoui.sat" => &[&[Integers, Floats]],
        "is.fpclass" => &[&[Integers, Floats, I32]],

        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or" | "vector.reduce.xor"
        | "vector.reduce.smax" | "vector.reduce.smin" | "vector.reduce.umax"
        | "vector.reduce.umin" => &[&[Lane, IntegerVector]],
        "vector.reduce.fmax" | "vector.reduce.fmin" | "vector.reduce.fmaximum"
        | "vector.reduce.fminimum" => &[&[Lane, FloatVector]],
        "vector.reduce.fadd" | "vector.reduce.fmul" => &[&[Lane, Lane, FloatVector]],
        _ => return None,
    })
}

/// The longest known name that `llvm.memcpy.p0.p0.i64` begins with, and its forms.
fn look_up(full_name: &str) -> Option<(&str, Forms)> {
    let names = std::iter::successors(full_name.strip_prefix("llvm."), |name| {
        Some(name.rsplit_once('.')?.0)
    });
    names
        .into_iter()
        .find_map(|name| Some((name, forms_of(name)?)))
        .filter(|(_, forms)| !forms.is_empty())
}

fn fits(pool: &Pool, slot: Slot, ty: Type, params: &[Type]) -> bool {
    match slot {
        Exactly(wanted) => ty == wanted,
        Switch => ty == Type::I1,
        Any => true,
        Pointer => pool.is_pointer(ty),
        Integer => pool.int_bits(ty).is_some(),
        Integers => family(pool, ty) == Family::Integer,
        Floats => family(pool, ty) == Family::Float,
        IntegerVector => pool.is_vector(ty) && family(pool, ty) == Family::Integer,
        FloatVector => pool.is_vector(ty) && family(pool, ty) == Family::Float,
        Same => params.first() == Some(&ty),
        Lane => params.last().is_some_and(|&vector| pool.scalar_type(vector) == ty),
        WithOverflow => params.first().is_some_and(|&value| {
            let wanted = [value, pool.with_scalar_type(value, Type::I1)];
            matches!(pool.shape(ty), TypeKind::Struct { fields, packed: false } if **fields == wanted)
        }),
    }
}

fn form_of(pool: &Pool, forms: Forms, ty: FunctionType) -> Option<&'static [Slot]> {
    let types = || std::iter::once(&ty.result).chain(ty.params);
    forms.iter().copied().find(|form| {
        let keeps_lanes = form[0] != Integers
            || ty
                .params
                .first()
                .is_some_and(|&first| vector_length(pool, first) == vector_length(pool, ty.result));
        !ty.variadic
            && form.len() == types().count()
            && keeps_lanes
            && form
                .iter()
                .zip(types())
                .all(|(&slot, &found)| fits(pool, slot, found, ty.params))
    })
}

/// As in LLVM, a declaration that nothing calls may have any type.
fn known_form(
    pool: &Pool,
    known: Option<(&str, Forms)>,
    signature: Signature,
) -> Result<&'static [Slot], String> {
    let Some((name, forms)) = known else {
        return Ok(&[]);
    };
    form_of(pool, forms, pool.signature_type(signature)).ok_or_else(|| {
        let shown = show(pool, pool.signature_data(signature).ty);
        format!("{shown} is not a type that `llvm.{name}` can have")
    })
}

impl BodyChecker<'_> {
    pub(super) fn intrinsic_call(
        self,
        call: Inst,
        intrinsic: Global,
        signature: Signature,
    ) -> Check {
        let (pool, arguments) = (self.module.pool(), self.function.arguments(call));
        let declared = pool.signature_data(
            self.module
                .header(intrinsic)
                .signature()
                .unwrap_or(signature),
        );
        require!(
            declared.ty == pool.signature_data(signature).ty,
            "it calls `{}` as {}, but that is declared as {}",
            self.module.spell(intrinsic),
            show(pool, pool.signature_data(signature).ty),
            show(pool, declared.ty)
        );
        let known = look_up(self.module.name_text(intrinsic));
        let form = known_form(pool, known, signature)?;
        for (index, &argument) in arguments.iter().enumerate() {
            let is_immediate = form.get(index + 1) == Some(&Switch)
                || pool.has_attr(declared.param(index), "immarg");
            let is_literal = argument.as_const().is_some() && !pool.is_undef_or_poison(argument);
            require!(
                is_literal || !is_immediate,
                "argument {} must be a constant",
                index + 1
            );
        }
        require!(
            !self.module.belongs_in_entry(intrinsic)
                || self.function.entry() == Some(self.function.block_of(call)),
            "`{}` can only be called in the entry block",
            self.module.spell(intrinsic)
        );
        // The older form, with a size, may mark any pointer.
        if let (Some(("lifetime.start" | "lifetime.end", _)), &[marked]) = (known, arguments) {
            let is_alloca = marked
                .as_inst()
                .is_some_and(|inst| matches!(self.function.op(inst), Op::Alloca(..)));
            require!(
                is_alloca || pool.as_const_kind(marked) == Some(&ConstKind::Poison),
                "a lifetime marker needs an `alloca`"
            );
        }
        Ok(())
    }
}
