//! Machine code and the outliner's work, as plain data.

mod copies;
mod lines;
mod listing;
mod outlining;
mod tree;

pub use copies::{SourceRepeat, source_repeats};
pub use lines::AssemblyLine;
pub(super) use listing::Previews;
pub use listing::{Assembly, AssemblyQuery, LiveRange, Stage, assembly_lines, first_of_line};
pub use outlining::*;
pub use tree::suffix_tree;

use super::{Diagnostic, Snapshot};
use crate::machine;
pub use crate::machine::Syntax;
use crate::passes::machine::outline::{HOT_COUNT, NAME};

/// The outliner's name as a pass.
pub const OUTLINER: &str = NAME;
/// The option that says how often a block must run to be left alone.
pub const HOT_COUNT_OPTION: &str = HOT_COUNT.name;

/// The module at the cursor as a file for the GNU assembler. Code that no pass has made by
/// then is made now.
pub fn assembly(snapshot: Snapshot, syntax: Syntax) -> Result<String, Diagnostic> {
    if let Some(complaint) = snapshot.history.validity().0.first() {
        return Err(snapshot.error(complaint));
    }
    let state = snapshot.state();
    let mut program = state.machine.clone();
    (program.complete(&state.module, snapshot.plan().target))
        .and_then(|()| machine::assembly(&state.module, &program, syntax))
        .map_err(|complaint| snapshot.error(&complaint))
}
