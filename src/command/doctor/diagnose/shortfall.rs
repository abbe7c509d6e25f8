//! What is lacking on a machine where nothing else is wrong.

use super::evidence::Evidence;
use super::{notes, remedies};
use crate::command::doctor::facts::Machine;
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::goal::Goal;
use crate::opencl::advice::Need;

const NO_PLATFORM: &str = "so programs get CL_PLATFORM_NOT_FOUND_KHR (-1001)";

pub fn finding(machine: &Machine, require_gpu: bool) -> Option<Finding> {
    match machine.devices().is_empty() {
        true => Some(no_device(machine)),
        false => no_gpu(machine).filter(|_| require_gpu),
    }
}

fn no_device(machine: &Machine) -> Finding {
    let finding = |message: String, fix| Finding::new(Code::NoDriver, &message, fix);
    let of_loader = Evidence::new(&machine.clues.loader, "", &[]);
    if let Some(off) = machine.registrations.turned_off.first() {
        let message = format!(
            "{} is turned off in {}, {NO_PLATFORM}.",
            off.library.to_string_lossy(),
            off.named_in
        );
        finding(message, remedies::register(machine, &off.library)).verified_by(Goal::NewDevice)
    } else if of_loader.lead().is_some() {
        let message = format!(
            "{} is a driver and no ICD loader, and it has no platform.",
            machine.loaders.used.path.display()
        );
        of_loader.explain(machine, &Finding::new(Code::DriverNoDevice, &message, Vec::new()))
    } else if !machine.drivers.is_empty() {
        let fix = Step::advise("install the driver of the GPU's vendor");
        finding(format!("No registered driver has a device, {NO_PLATFORM}."), vec![fix])
    } else {
        let fix = Step::install(&machine.surroundings, Need::CpuDriver);
        finding(format!("No OpenCL driver is installed, {NO_PLATFORM}."), vec![fix])
            .and_says("A GPU needs its vendor's driver, and the CPU needs one such as PoCL.")
    }
}

fn no_gpu(machine: &Machine) -> Option<Finding> {
    let gpus = Vec::from_iter(machine.devices().into_iter().filter(|device| device.is_gpu()));
    let (lack, advice) = match (gpus.first(), machine.hardware.gpus.first()) {
        _ if gpus.iter().any(|gpu| gpu.passed()) => return None,
        (Some(gpu), _) => {
            (format!("{} could not be tested", gpu.name), "use a driver that has a compiler")
        }
        _ if machine.is_under_run() => {
            ("`opencl-link run` has chosen none".to_owned(), "run the doctor without it")
        }
        _ if machine.hardware.is_wsl_with_nvidia => {
            (format!("OpenCL has none. {}", notes::WSL.trim_end_matches('.')), "build for Windows")
        }
        (_, Some(gpu)) => (format!("OpenCL lacks the {gpu}"), "install its vendor's OpenCL driver"),
        _ => (
            "neither OpenCL nor the system shows one".to_owned(),
            match machine.surroundings.container {
                Some(_) => "give the container a GPU (docker run --gpus all, or --device /dev/dri)",
                None => "install the GPU's driver, or give the virtual machine a GPU",
            },
        ),
    };
    Some(Finding::new(
        Code::NoGpu,
        &format!("A GPU is required, but {lack}."),
        vec![Step::advise(advice)],
    ))
}
