//! One of two libraries that each call `probe()`.

#[path = "../../common/add.rs"]
mod add;
#[path = "../../common/declarations.rs"]
mod cl;

pub use add::add;
