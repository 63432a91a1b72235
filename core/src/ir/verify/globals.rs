//! The headers of variables, functions and aliases.

use super::calls::attributes_suit;
use super::operations::is_plain_value;
use super::*;

/// How many aliases and expressions may lie between an alias and what it finally names.
const LONGEST_ALIAS_CHAIN: usize = 256;

impl Verifier<'_> {
    pub(super) fn header(&mut self, global: Global) -> Check {
        let (module, header) = (self.module, self.module.header(global));
        for constant in header.constants() {
            self.constant(constant)?;
        }
        linkage(module, global)?;
        match header.kind {
            GlobalKind::Variable {
                ty,
                is_constant,
                initializer,
                ..
            } => variable(module.pool(), header, ty, is_constant, initializer),
            GlobalKind::Function {
                signature,
                ref extras,
            } => {
                require!(
                    module.body(global).is_some()
                        || extras
                            .iter()
                            .all(|&(keyword, _)| module.pool().text(keyword) != "personality"),
                    "a declaration cannot have a `personality`"
                );
                function_header(module, global, signature)
            }
            GlobalKind::Alias { target, .. }
            | GlobalKind::IFunc {
                resolver: target, ..
            } => alias(module, global, target),
        }
    }
}

fn linkage(module: &Module, global: Global) -> Check {
    let header = module.header(global);
    let name: &str = header.linkage.into();
    if module.is_declaration(global) {
        require!(
            matches!(header.linkage, Linkage::External | Linkage::ExternWeak),
            "a declaration cannot be `{name}`"
        );
        require!(
            header.comdat.is_none(),
            "a declaration cannot be in a comdat"
        );
    } else {
        require!(
            header.linkage != Linkage::ExternWeak,
            "a definition cannot be `{name}`"
        );
    }
    let is_variable = matches!(header.kind, GlobalKind::Variable { .. });
    require!(
        is_variable || !matches!(header.linkage, Linkage::Common | Linkage::Appending),
        "only a variable can be `{name}`"
    );
    let mut qualifiers = header
        .qualifiers
        .iter()
        .map(|&word| module.pool().text(word));
    match qualifiers
        .find(|word| matches!(*word, "hidden" | "protected" | "dllimport" | "dllexport"))
    {
        Some(word) if header.linkage.is_local() => {
            Err(format!("what is `{name}` cannot also be `{word}`"))
        }
        _ => Ok(()),
    }
}

fn variable(
    pool: &Pool,
    header: &Header,
    ty: Type,
    is_constant: bool,
    initializer: Option<Const>,
) -> Check {
    let is_scalable = matches!(pool.kind(ty), TypeKind::Vector { scalable: true, .. });
    require!(
        is_plain_value(pool, ty) && !is_scalable,
        "a global cannot have type {}",
        show(pool, ty)
    );
    let Some(initializer) = initializer else {
        return Ok(());
    };
    require!(
        pool.const_type(initializer) == ty,
        "its initial value is not of its type, {}",
        show(pool, ty)
    );
    require!(
        pool.is_sized(ty),
        "{} has no size, so this can only be declared `external`",
        show(pool, ty)
    );
    match header.linkage {
        Linkage::Common => require!(
            pool.is_zero(initializer) && !is_constant,
            "a `common` global must be zero, and not constant"
        ),
        Linkage::Appending => require!(
            matches!(pool.kind(ty), TypeKind::Array { .. }),
            "only an array can be `appending`"
        ),
        _ => {}
    }
    Ok(())
}

fn function_header(module: &Module, global: Global, signature: Signature) -> Check {
    let (pool, ty) = (module.pool(), module.pool().signature_type(signature));
    if let Some(body) = module.body(global) {
        require!(
            body.args()
                .map(|arg| body.type_of(arg))
                .eq(ty.params.iter().copied()),
            "its parameters are not those of its type"
        );
    }
    let mut types = ty.params.iter().chain([&ty.result]).copied();
    if module.is_intrinsic(global) {
        require!(
            module.body(global).is_none(),
            "names that begin with `llvm.` are for intrinsics, which have no body"
        );
    } else if let Some(special) = types.find(|&ty| ty != Type::VOID && !is_plain_value(pool, ty)) {
        return Err(format!(
            "only an intrinsic can take or return {}",
            show(pool, special)
        ));
    }
    attributes_suit(pool, signature, ty.params.iter().copied())
}

/// An alias leads to a definition, and not back to itself.
fn alias(module: &Module, alias: Global, target: Const) -> Check {
    let pool = module.pool();
    let is_address = matches!(
        pool.const_kind(target),
        ConstKind::Global(_) | ConstKind::Expr(_)
    );
    require!(
        is_address && pool.is_pointer(pool.const_type(target)),
        "it must name a global"
    );
    let mut pending = vec![target];
    for _ in 0..=LONGEST_ALIAS_CHAIN {
        let Some(constant) = pending.pop() else {
            return Ok(());
        };
        pending.extend(pool.const_operands(constant));
        let Some(global) = pool.as_global(constant) else {
            continue;
        };
        require!(global != alias, "it is an alias of itself");
        require!(
            !module.is_declaration(global),
            "it names `{}`, which is only declared",
            module.spell(global)
        );
        if let GlobalKind::Alias { target, .. } = module.header(global).kind {
            pending.push(target);
        }
    }
    Err(format!(
        "its chain of aliases is a cycle or is too deep: the limit is {LONGEST_ALIAS_CHAIN}"
    ))
}
