//! A binary that never uses its package's library.

#[path = "../../common/add.rs"]
mod add;
#[path = "../../common/declarations.rs"]
mod cl;

fn main() -> std::process::ExitCode {
    add::add().into()
}
