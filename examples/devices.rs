//! Lists the devices through the `runtime` module, which needs no build script.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use opencl_link::runtime::{Error, OpenCl};

/// Lists every OpenCL device, with the index that the other examples' `--device` takes.
#[derive(Parser)]
struct Arguments {}

fn list() -> Result<String, Error> {
    let opencl = OpenCl::load()?;
    let default = opencl.default_device()?;
    let mut list = String::new();
    for (index, device) in opencl.devices()?.iter().enumerate() {
        list += &format!(
            "{index}: {device}{}\n   {}, driver {}, {} MiB, {}\n",
            if device.id() == default.id() { ", the default" } else { "" },
            device.version().escape_debug(),
            device.driver_version().escape_debug(),
            device.memory() >> 20,
            if device.has_images() { "images" } else { "no images" },
        );
    }
    Ok(list)
}

fn main() -> ExitCode {
    Arguments::parse();
    match list() {
        Ok(list) => {
            // A reader that has gone away is no failure.
            let _ = std::io::stdout().write_all(list.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
