//! Machine code, as plain data.

use super::{Diagnostic, Playground};
use crate::machine;
pub use crate::machine::Syntax;

impl Playground {
    /// The module at the cursor as a file for the GNU assembler. Code that no pass has made by
    /// then is made now.
    pub fn assembly(&mut self, syntax: Syntax) -> Result<String, Diagnostic> {
        self.module_at_cursor();
        if let Some(complaint) = self.history.validity().0.first() {
            return Err(self.error(complaint));
        }
        let state = self.history.recorder().cursor.state();
        let mut program = state.machine.clone();
        (program.complete(&state.module, self.plan().target))
            .and_then(|()| machine::assembly(&state.module, &program, syntax))
            .map_err(|complaint| self.error(&complaint))
    }
}
