//! Adds two vectors through plain declarations.

#[path = "../../common/add.rs"]
mod add;
#[path = "../../common/declarations.rs"]
mod cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
