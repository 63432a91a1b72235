//! The passes, the table that lists them, and the driver that runs one.

mod driver;
pub mod inspect;
pub mod machine;
mod pipeline;
pub mod poolalloc;
pub mod profile;
pub mod scalar;
mod table;
pub mod utility;
pub mod vectorize;
mod wrong;

pub use driver::*;
pub use pipeline::*;
pub use table::*;
