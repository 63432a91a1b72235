//! Machine code and the outliner's work, as plain data.

mod copies;
mod lines;
mod listing;
mod outlining;
mod tree;
mod workings;

pub use copies::{SourceRepeat, source_repeats};
pub use lines::AssemblyLine;
pub(super) use listing::Previews;
pub use listing::{Assembly, AssemblyQuery, LiveRange, Stage, assembly_lines, first_of_line};
pub use outlining::*;
pub use tree::suffix_tree;
pub(super) use workings::traffic_at_cursor;
pub use workings::{Table, TableRow, Workings, compare_allocators, workings};

use super::{Diagnostic, Snapshot};
pub use crate::machine::Syntax;
use crate::machine::{self, RegisterLimit};
use crate::passes::machine::outline::{HOT_COUNT, NAME};
use crate::passes::machine::regalloc;

/// The outliner's name as a pass.
pub const OUTLINER: &str = NAME;
/// The option that says how often a block must run to be left alone.
pub const HOT_COUNT_OPTION: &str = HOT_COUNT.name;

/// The option that limits the general registers, and the values that it takes.
pub const REGISTERS_OPTION: &str = regalloc::REGISTERS.name;
pub const REGISTER_COUNTS: [usize; 2] = [RegisterLimit::FEWEST, RegisterLimit::MOST];

fn register_limit(snapshot: Snapshot) -> Result<RegisterLimit, Diagnostic> {
    let given = snapshot.plan().options.get(regalloc::REGISTERS.name);
    let given = given.map_or(regalloc::REGISTERS.default, String::as_str);
    regalloc::parse_limit(given).map_err(|complaint| snapshot.error(&complaint))
}

/// The module at the cursor as a file for the GNU assembler. Code that no pass has made by
/// then is made now.
pub fn assembly(snapshot: Snapshot, syntax: Syntax) -> Result<String, Diagnostic> {
    if let Some(complaint) = snapshot.history.validity().0.first() {
        return Err(snapshot.error(complaint));
    }
    let state = snapshot.state();
    let mut program = state.machine.clone();
    (program.complete(
        &state.module,
        snapshot.plan().target,
        register_limit(snapshot)?,
    ))
    .and_then(|()| machine::assembly(&state.module, &program, syntax))
    .map_err(|complaint| snapshot.error(&complaint))
}
