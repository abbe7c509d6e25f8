//! The child's side: opens a loader or a driver, lists its devices and tests them.

use std::ffi::OsStr;
use std::time::Instant;

use super::protocol::{DeviceFacts, Event, Job, Kernel, PlatformFacts, Test, Verdict};
use super::system;
use crate::runtime::driver::Driver;
use crate::runtime::{Device, OpenCl};
use crate::smoke::{self, Picture};

const CL_DEVICE_VENDOR_ID: u32 = 0x1001;

pub fn serve(job: &Job) {
    system::become_child();
    let served = match job {
        Job::Identify => OpenCl::system_loader()
            .map(|opencl| say_opened(opencl.path()))
            .map_err(|error| error.to_string()),
        Job::Loader { test } => through_loader(*test),
        Job::Driver { test, library } => without_loader(library, *test),
    };
    if let Err(error) = served {
        Event::Error(error).send();
    }
    Event::Done.send();
}

fn say_opened(path: &std::path::Path) {
    Event::Opened(Some(path.to_string_lossy().into_owned())).send();
}

fn through_loader(test: bool) -> Result<(), String> {
    let opencl = OpenCl::system_loader().map_err(|error| error.to_string())?;
    say_opened(opencl.path());
    examine(opencl, test)
}

fn without_loader(library: &OsStr, test: bool) -> Result<(), String> {
    let driver = Driver::open(library)?;
    say_opened(driver.path());
    match driver.start()? {
        Some(opencl) => examine(opencl, test),
        None => Ok(()),
    }
}

fn examine(opencl: &'static OpenCl, test: bool) -> Result<(), String> {
    let mut devices = Vec::new();
    for (index, platform) in opencl.platforms().unwrap_or_default().iter().enumerate() {
        let (name, version) = (platform.name().to_owned(), platform.version().to_owned());
        Event::Platform(PlatformFacts { name, version }).send();
        for device in platform.devices().unwrap_or_default() {
            Event::Device(facts(index, &device)).send();
            devices.push(device);
        }
    }
    if devices.is_empty() {
        opencl.devices().map_err(|error| error.to_string())?;
    }
    for (index, device) in devices.iter().enumerate().filter(|_| test) {
        for kernel in Kernel::ALL {
            Event::Testing(index, kernel).send();
            Event::Tested(index, run(kernel, device)).send();
        }
    }
    Ok(())
}

fn facts(platform_index: usize, device: &Device) -> DeviceFacts {
    DeviceFacts {
        name: device.name().to_owned(),
        kind: device.kind(),
        platform: device.platform().name().to_owned(),
        platform_index,
        vendor_id: device.number(CL_DEVICE_VENDOR_ID).unwrap_or(0),
        version: device.version().to_owned(),
        driver_version: device.driver_version().to_owned(),
        memory: device.memory(),
        images: device.has_images(),
        tests: Vec::new(),
    }
}

/// The sizes are small, and odd so that the kernels' edges run too.
fn run(kernel: Kernel, device: &Device) -> Test {
    let start = Instant::now();
    let outcome = match kernel {
        Kernel::VectorAdd => smoke::vector_add(device, 10_007).map(drop),
        Kernel::ImageRotate => Picture::test_pattern(67, 45)
            .and_then(|picture| smoke::image_rotate(device, &picture, 30.0).map(drop)),
    };
    Test {
        kernel,
        result: match outcome {
            Ok(()) => Verdict::Passed,
            Err(smoke::Error::WrongResult { .. }) => Verdict::WrongResult,
            Err(smoke::Error::Build { .. }) => Verdict::BuildFailed,
            Err(_) => Verdict::Failed,
        },
        milliseconds: start.elapsed().as_micros() as f64 / 1e3,
        error: outcome.err().map(|error| error.to_string().chars().take(4000).collect()),
    }
}
