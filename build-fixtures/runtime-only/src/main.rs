//! Uses OpenCL with no build script and nothing linked.

#[path = "../../common/first_call.rs"]
mod first_call;

use opencl_link::runtime::{Error, OpenCl};
use opencl_link::smoke::{self, Picture};

fn count() -> usize {
    OpenCl::load().and_then(OpenCl::platforms).map_or(0, |platforms| platforms.len())
}

fn main() -> Result<(), smoke::Error> {
    if let Some(moment) = std::env::args().nth(1) {
        first_call::run(&moment, count);
        return Ok(());
    }
    let opencl = OpenCl::load();
    if let Ok(opencl) = opencl {
        println!("has 2.0: {}", opencl.functions().clSVMAlloc.is_some());
    }
    match opencl.and_then(OpenCl::default_device) {
        Ok(device) => {
            smoke::vector_add(&device, 1001)?;
            let (_, report) = smoke::image_rotate(&device, &Picture::test_pattern(70, 50)?, 30.0)?;
            println!("passed on {device}, through {:?}", report.storage());
        }
        Err(error @ Error::NoLoader { .. }) => println!("NoLoader: {error}"),
        Err(error @ Error::NoDriver { .. }) => println!("NoDriver: {error}"),
        Err(error) => println!("other: {error}"),
    }
    Ok(())
}
