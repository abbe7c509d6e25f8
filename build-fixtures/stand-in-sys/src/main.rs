//! Adds two vectors through this package's library.

#[path = "../../common/add.rs"]
mod add;

use stand_in_sys as cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
