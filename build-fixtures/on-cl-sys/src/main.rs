//! Adds two vectors through an unchanged `cl-sys`.

#[path = "../../common/add.rs"]
mod add;

use cl_sys as cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
