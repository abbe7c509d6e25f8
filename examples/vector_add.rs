//! Adds two vectors on the GPU and checks the sums. The kernel is `src/smoke/vector_add.cl`.

mod common;

use clap::Parser;
use common::{DeviceChoice, Outcome, say};
use opencl_link::smoke;

/// Adds two vectors on an OpenCL device and checks every sum on the CPU.
#[derive(Parser)]
struct Arguments {
    /// Floats in each vector
    #[arg(long, value_name = "N", default_value_t = 1 << 24)]
    len: usize,
    #[command(flatten)]
    device: DeviceChoice,
}

fn run(Arguments { len, device }: Arguments) -> Outcome {
    let report = smoke::vector_add(&device.open()?, len)?;
    common::say_speed(&report);
    say(&format!("passed  all {len} sums are the CPU's"));
    Ok(())
}

fn main() -> std::process::ExitCode {
    common::exit_code(run(Arguments::parse()))
}
