//! The cuts to a program. A cut need not keep what the program does, nor even leave it valid: the
//! trial finds that out. But each makes it simpler in some way, so that the cutting ends.

mod code;
mod globals;
mod trimmings;

use rustc_hash::FxHashSet;

use self::code::CodeCut;
use self::globals::GlobalCut;
pub use self::globals::erase_unneeded;
use self::trimmings::Trimming;
pub use self::trimmings::prune_preamble;
use crate::ir::*;
use crate::trace::Step;

#[derive(Clone, Copy)]
pub enum Cut {
    /// The global goes, unless one that stays refers to it.
    Erase(Global),
    Global(GlobalCut),
    Code(Global, CodeCut),
    Trimming(Trimming),
}

/// A name, and the function that lists the cuts.
type Kind = (&'static str, fn(&Module) -> Vec<Cut>);

/// The coarse ones come first, so that the fine ones have less to try.
pub const KINDS: &[Kind] = &[
    ("globals", globals::all),
    ("debug information", trimmings::debug_information),
    ("calls", globals::calls),
    ("globals", globals::all),
    ("blocks", code::exits),
    ("branches", code::jumps_to_last),
    ("branches", code::jumps_to_others),
    ("globals", globals::all),
    ("dead code", code::simplifications),
    ("instructions", code::erasures),
    ("globals", globals::all),
    ("attributes", trimmings::attributes),
    ("metadata", trimmings::metadata),
    ("functions", globals::inlinings),
    ("dead code", code::simplifications),
    ("results", code::early_returns),
    ("blocks", code::joins),
    ("instructions", code::shortcuts),
    ("operands", code::operands),
    ("arguments", globals::parameters),
    ("initial values", globals::initial_values),
];

/// Takes out the cuts that would erase the function that is run, or what it needs.
pub fn spare(cuts: &mut Vec<Cut>, module: &Module, entry: &str) {
    let needed = Donor::new(module.clone()).needed_for(module.find(entry).as_slice());
    let needed = FxHashSet::from_iter(needed);
    cuts.retain(|cut| !matches!(cut, Cut::Erase(global) if needed.contains(global)));
}

/// Makes those of the cuts that earlier ones have left possible. Gives whether that gained anything.
pub fn make(step: &mut Step, cuts: &[Cut]) -> bool {
    let (stamp, size) = (step.module().stamp(), step.module().size());
    let (mut doomed, mut reshaped) = (FxHashSet::default(), Vec::new());
    for &cut in cuts {
        match cut {
            Cut::Erase(global) => drop(doomed.insert(global)),
            Cut::Global(cut) => cut.make(step),
            Cut::Trimming(cut) => cut.make(step),
            Cut::Code(function, cut) => {
                step.focus_on(function);
                cut.make(step);
                reshaped.push(function);
            }
        }
    }
    reshaped.dedup();
    for function in reshaped {
        step.focus_on(function);
        code::erase_unreachable(step);
    }
    if !doomed.is_empty() {
        erase_unneeded(step, |global| doomed.contains(&global));
    }
    match cuts {
        [Cut::Code(_, cut), ..] if cut.must_shrink() => step.module().size() < size,
        _ => step.module().stamp() != stamp,
    }
}

/// The simplest value of a type, if it has any that can be written.
fn zero(pool: &Pool, ty: Type) -> Option<Value> {
    (!matches!(ty, Type::VOID | Type::LABEL | Type::METADATA)).then(|| pool.zero(ty).into())
}

/// Erases an instruction. What used its result gets zero.
fn erase(step: &mut Step, inst: Inst) {
    match zero(step.pool(), step.type_of(inst)) {
        Some(zero) => step.replace(inst, zero),
        None => step.erase(inst),
    }
}
