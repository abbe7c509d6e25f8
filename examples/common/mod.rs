//! What the examples share: choosing a device, and saying how it went.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use opencl_link::runtime::{Device, DeviceKind, OpenCl};
use opencl_link::smoke::Report;

pub type Outcome = Result<(), Box<dyn Error>>;

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// An index from the `devices` example, or part of a name [default: the first GPU]
    #[arg(long, value_name = "D")]
    device: Option<String>,
}

impl DeviceChoice {
    pub fn open(&self) -> Result<Device, Box<dyn Error>> {
        let opencl = OpenCl::load()?;
        let device = match &self.device {
            Some(wanted) => opencl.find_device(wanted)?,
            None => opencl.default_device()?,
        };
        say(&format!("device  {device}"));
        if device.kind() == DeviceKind::Cpu {
            say(
                "        This runs on the CPU, not on a GPU. If you expected one, run `opencl-link doctor`.",
            );
        }
        Ok(device)
    }
}

pub fn say_speed(report: &Report) {
    say(&format!(
        "kernel  {:.4} ms, {:.1} GB/s; the device's own copy runs at {:.1} GB/s",
        report.kernel_time().as_secs_f64() * 1e3,
        report.gigabytes_per_second(),
        report.copy_gigabytes_per_second()
    ));
}

/// `println!` without its panic on a closed pipe.
pub fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
