//! What the doctor knows of a machine, as plain data: the inventory's facts and its own. Nothing here does any I/O.

mod clues;
mod files;
mod machine;
mod modules;
mod program;
mod surroundings;
mod twins;

pub use self::clues::*;
pub use self::files::*;
pub use self::machine::*;
pub use self::modules::*;
pub use self::program::*;
pub use self::surroundings::*;
pub use self::twins::*;
pub use crate::command::inventory::facts::*;
