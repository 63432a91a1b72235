//! The passes, the table that lists them, and the driver that runs one.

mod driver;
pub mod inspect;
pub mod machine;
mod pass;
mod pipeline;
pub mod poolalloc;
pub mod profile;
pub mod recorded;
mod registry;
pub mod scalar;
pub mod script;
mod table;
pub mod utility;
pub mod vectorize;
mod wrong;

pub use driver::*;
pub use pass::*;
pub use pipeline::*;
pub use registry::*;
pub use table::*;
