//! Rotates a picture on the GPU and checks the pixels. The kernels are `src/smoke/rotate_*.cl`.

#[path = "../common/mod.rs"]
mod common;
mod picture_file;

use std::path::PathBuf;

use clap::Parser;
use common::{DeviceChoice, Outcome, say};
use opencl_link::smoke::{self, Picture, Storage};
use picture_file::Destination;

/// Turns a picture counter-clockwise on an OpenCL device and checks every pixel on the CPU.
#[derive(Parser)]
struct Arguments {
    /// A PPM, PNG or JPEG file [default: a test picture]
    #[arg(requires = "output")]
    input: Option<PathBuf>,
    /// Where the result goes; its extension chooses the format
    output: Option<PathBuf>,
    /// The angle
    #[arg(long, value_name = "A", default_value_t = 30.0, allow_negative_numbers = true)]
    degrees: f64,
    /// Only time a test picture of this size, such as 16384x16384, and save nothing
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "input")]
    size: Option<(u32, u32)>,
    #[command(flatten)]
    device: DeviceChoice,
}

fn size(text: &str) -> Result<(u32, u32), std::num::ParseIntError> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok((width.trim().parse()?, height.trim().parse()?))
}

fn run(arguments: Arguments) -> Outcome {
    let destination = arguments.output.as_deref().map(Destination::new).transpose()?;
    let device = arguments.device.open()?;
    let picture = match &arguments.input {
        Some(input) => picture_file::read(input, &device)?,
        None => {
            let (width, height) = arguments.size.unwrap_or((1024, 1024));
            picture_file::check_size(width, height, &device)?;
            Picture::test_pattern(width, height)?
        }
    };

    let (turned, report) = smoke::image_rotate(&device, &picture, arguments.degrees)?;
    common::say_speed(&report);
    say(&format!(
        "passed  {}x{} turned by {}° through {}; every pixel matches the CPU's",
        turned.width(),
        turned.height(),
        arguments.degrees,
        if report.storage() == Storage::Image { "an image object" } else { "buffers" },
    ));

    let has_alpha = picture.rgba().chunks(4).any(|pixel| pixel[3] < 255);
    match (destination, arguments.size) {
        (Some(destination), _) => say(&destination.write(&turned, has_alpha)?),
        (None, Some(_)) => {}
        (None, None) => {
            // Beside the program it overwrites nothing of the user's. The test has passed either way.
            let beside = Destination::new(&std::env::current_exe()?.with_file_name("rotated.png"))?;
            say(&beside.write(&turned, false).unwrap_or_else(|error| format!("note    {error}")));
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    common::exit_code(run(Arguments::parse()))
}
