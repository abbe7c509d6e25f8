//! The `opencl-link` command, on real loaders and compilers.
#![cfg(target_os = "linux")]

mod clinic;
mod exec;
mod faulty_drivers;
mod hidden_drivers;
mod probe;
mod sdk;
mod terminal;

fn opencl_link() -> std::process::Command {
    testkit::command(env!("CARGO_BIN_EXE_opencl-link"))
}
