//! Adds two vectors through a `-sys` crate that links the stand-in, with or without a probe of its own.

#[path = "../../common/add.rs"]
mod add;

use stand_in_sys as cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
