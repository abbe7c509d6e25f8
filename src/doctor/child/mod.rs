//! Everything that touches a driver runs in a child process, which may crash or hang without harm.

pub mod pool;
pub mod protocol;
pub mod scratch;
pub mod supervisor;
mod system;
pub mod worker;
