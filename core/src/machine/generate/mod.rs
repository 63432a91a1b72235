//! The code generator: one function of IR becomes machine code, in three stages.
//!
//! ```text
//! select     add v3, [v1+v2*4]      x86's instructions, on any number of virtual registers
//! allocate   add eax, [rdi+rcx*4]   sixteen of each kind, and the stack for what does not fit
//! finish     push rbx ... ret       a frame around it, and the blocks in their best order
//! ```

mod allocate;
mod estimate;
mod finish;
mod forms;
mod frame;
mod listing;
mod order;
mod peephole;
mod prune;
mod render;
mod select;
mod virtual_code;

use std::rc::Rc;

pub use allocate::{Allocated, allocate};
pub use finish::finish;
pub use listing::*;
pub use select::select;
pub use virtual_code::Selected;

use super::MachineFunction;
use crate::ir::{AttrValue, Complaint, Global, Module};
use crate::target::Target;

/// All three stages.
pub fn generate(
    module: &Module,
    function: Global,
    target: Target,
) -> Result<MachineFunction, Complaint> {
    let selected = select(module, function, target)?;
    Ok(finish(&allocate(Rc::new(selected))?))
}

/// The best target that the function's `target-features` allow, if it has that attribute.
pub fn target_of(module: &Module, function: Global) -> Option<Target> {
    let features = features(module, function)?;
    let is_allowed = |target: &Target| features.contains(&target.feature().as_str());
    let best = Target::ALL.iter().copied().rfind(is_allowed);
    Some(best.unwrap_or(Target::Sse2))
}

fn features(module: &Module, function: Global) -> Option<Vec<&str>> {
    let pool = module.pool();
    match pool.attr(module.function_attrs(function), "target-features")? {
        AttrValue::Quoted(list) => Some(pool.text(list).split(',').collect()),
        _ => None,
    }
}
