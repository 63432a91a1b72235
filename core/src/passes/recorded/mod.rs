//! Passes that do again what another program has done: those of an LLVM dump, and external commands.
//!
//! Such a program shows only text. The text is first boiled down to *deltas*, which are what a
//! recipe stores. A pass then applies a delta to the text, reads the globals that it touched, and
//! has [`matching`](crate::transform::matching) turn the old ones into the new.
//!
//! | File | Job |
//! | --- | --- |
//! | `scan` | Finds the parts of a module's text, and the numbers in them, without parsing |
//! | `numbers` | Gives metadata nodes and attribute groups numbers that last from state to state |
//! | `delta` | The difference between two texts, and applying it |
//! | `tracker` | Turns a series of texts into deltas |
//! | `dump` | Turns LLVM's output into a file that holds the first state and the deltas |
//! | `update` | Reads what a delta has touched, and works out what that does to the module |
//! | `steps` | Makes such an update, with a step for each global |
//! | `replay` | The passes of a dump |
//! | `external` | The pass for a command |

mod delta;
pub mod dump;
pub mod external;
mod numbers;
pub mod replay;
mod scan;
mod steps;
mod tracker;
mod update;

use std::hash::Hasher;

use fnv::FnvHasher;

/// Of a text's lines, however they end. It is stored, so it must stay as it is.
fn digest(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    for line in text.lines().map(str::trim_end).filter(|it| !it.is_empty()) {
        hasher.write(line.as_bytes());
        hasher.write_u8(b'\n');
    }
    format!("{:016x}", hasher.finish())
}
