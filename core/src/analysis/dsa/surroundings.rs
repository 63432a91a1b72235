//! How much is known of the code that runs together with a module.

use crate::analysis::library::{self, Description};
use crate::ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surroundings {
    /// Only library functions whose effects are in the table.
    Described,
    /// Also parts of the system that may do anything with what they are given: keep it, call it
    /// from another thread, or turn a number into a pointer.
    Opaque,
    /// Also other parts of the program, which can name all that the module exports.
    Unknown,
}

impl Surroundings {
    /// `mentioned` are the globals that are used other than by a direct call.
    pub fn of(module: &Module, mentioned: impl Iterator<Item = Global>) -> Self {
        let has_main = module.function_named("main").and_then(|it| module.body(it));
        // A tentative definition is only ever replaced by another part's, and none is in sight.
        let may_be_replaced = |global| {
            let linkage = module.header(global).linkage;
            module.is_replaceable(global)
                && (module.body(global).is_some() || has_initializer(module, global))
                && linkage != Linkage::Common
        };
        if has_main.is_none()
            || !module.preamble().assembly.is_empty()
            || module.globals().any(may_be_replaced)
        {
            return Self::Unknown;
        }
        let of_calls = module.bodies().flat_map(|function| {
            let insts = function.function.all_insts();
            insts.map(move |inst| Self::of_call(function, inst))
        });
        let of_globals = mentioned.map(|global| Self::of_global(module, global));
        of_calls.chain(of_globals).max().unwrap_or(Self::Described)
    }

    fn of_call(function: Body, inst: Inst) -> Self {
        let (module, pool) = (function.module, function.pool());
        match Call::of(&function, inst).and_then(|call| pool.as_const_kind(call.callee)) {
            // The instructions come first, in quotes. Without any, it can name nothing.
            Some(&ConstKind::InlineAsm(text)) => match pool.text(text).split('"').nth(1) {
                Some("") => Self::Opaque,
                _ => Self::Unknown,
            },
            Some(&ConstKind::Global(callee)) if is_declared_function(module, callee) => {
                Self::of_description(library::of_old_call(function, inst))
            }
            _ => Self::Described,
        }
    }

    fn of_global(module: &Module, global: Global) -> Self {
        let name = module.name_text(global);
        match module.header(global).kind {
            _ if is_declared_function(module, global) => match library::named(name) {
                // Its callbacks are followed only where it is called by name.
                Some(known) if known.calls_back() => Self::Opaque,
                known => Self::of_description(known),
            },
            GlobalKind::Variable {
                initializer: None, ..
            } if !library::uses_variable(name) && !library::has_system_prefix(name) => {
                Self::Unknown
            }
            _ => Self::Described,
        }
    }

    fn of_description(description: Option<&Description>) -> Self {
        match description {
            Some(known) if known.is_opaque() => Self::Opaque,
            Some(_) => Self::Described,
            None => Self::Unknown,
        }
    }
}

fn is_declared_function(module: &Module, global: Global) -> bool {
    module.header(global).signature().is_some() && module.body(global).is_none()
}

fn has_initializer(module: &Module, global: Global) -> bool {
    matches!(
        module.header(global).kind,
        GlobalKind::Variable {
            initializer: Some(_),
            ..
        }
    )
}
