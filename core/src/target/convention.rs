//! Where AVX changes how functions call each other. With it a wide vector is passed in one register,
//! and without it in several, so a caller and a callee must agree on having it.

use rustc_hash::FxHashSet;

use crate::ir::*;

pub const FEATURES: &str = "target-features";

/// The function's features as it lists them, such as `+sse2,+avx`.
pub fn features(module: &Module, function: Global) -> &str {
    match module
        .pool()
        .attr(module.function_attrs(function), FEATURES)
    {
        Some(AttrValue::Quoted(list)) => module.pool().text(list),
        _ => "",
    }
}

/// The mark that keeps the function out of the vector registers, as a kernel's code must stay.
pub fn forbids_vectors(module: &Module, function: Global) -> Option<&'static str> {
    let pool = module.pool();
    let soft_float = pool.attr(module.function_attrs(function), "use-soft-float");
    let is_without = |feature| {
        features(module, function)
            .split(',')
            .any(|it| it == feature)
    };
    if module.has_attr(function, "noimplicitfloat") {
        Some("noimplicitfloat")
    } else if matches!(soft_float, Some(AttrValue::Quoted(word)) if pool.text(word) == "true") {
        Some("use-soft-float")
    } else {
        ["-sse", "-sse2", "+soft-float"]
            .into_iter()
            .find(|&feature| is_without(feature))
    }
}

/// Whether giving the function AVX would change how it is called, or how it calls.
pub fn must_stay_without_avx(module: &Module, global: Global) -> bool {
    let has_avx = features(module, global)
        .split(',')
        .any(|it| it.starts_with("+avx"));
    let function = Body::of(module, global);
    let receives = function.args().map(Value::from);
    let returns = function
        .all_insts()
        .filter(|&inst| function.op(inst) == Op::Ret)
        .flat_map(|inst| function.operands(inst).iter().copied());
    !has_avx
        && (any_is_wide(&function, receives.chain(returns)) || calls_with_wide_vectors(function))
}

pub fn calls_with_wide_vectors(function: Body) -> bool {
    let is_intrinsic = |callee| function.module.is_intrinsic(callee);
    function.all_insts().any(|inst| {
        function.op(inst).signature().is_some()
            && !function.callee(inst).is_some_and(is_intrinsic)
            && any_is_wide(
                &function,
                function
                    .arguments(inst)
                    .iter()
                    .copied()
                    .chain([inst.into()]),
            )
    })
}

/// Whether a value is such a vector, or has one inside.
fn any_is_wide(function: &Function, values: impl Iterator<Item = Value>) -> bool {
    let pool = function.pool();
    let mut pending: Vec<Type> = values.map(|value| function.type_of(value)).collect();
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match pool.shape(ty) {
            TypeKind::Vector { .. } if pool.bit_size(ty) > 128 => return true,
            TypeKind::Array { element, .. } => pending.push(*element),
            TypeKind::Struct { fields, .. } if seen.insert(ty) => pending.extend(fields),
            _ => {}
        }
    }
    false
}
