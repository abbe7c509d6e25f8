//! Adds two vectors through an unchanged `opencl-sys`.
#![allow(deprecated)]

#[path = "../../common/add.rs"]
mod add;

use opencl_sys as cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
