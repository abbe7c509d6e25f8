//! Turns the facts into findings, one link of the chain in each file.

mod drivers;
mod gpus;
mod hidden;
mod kernels;
mod setup;

use super::examine::Machine;
use super::finding::{Code, Finding, Severity};
use super::remedy::Step;
use crate::advice::Need;
use crate::host::Host;

/// Problems first; within each severity, in the order of the chain.
pub fn findings(host: &Host, machine: &Machine) -> Vec<Finding> {
    let mut findings = setup::findings(host, machine);
    findings.extend(hidden::findings(machine));
    findings.extend(drivers::findings(host, machine));
    findings.extend(kernels::findings(machine));
    findings.extend(gpus::findings(host, machine));

    let is_explained =
        findings.iter().any(|f| f.severity == Severity::Problem && f.code != Code::BuildFails);
    if machine.devices().is_empty() && !is_explained {
        let message = "No OpenCL driver is installed, so programs get CL_PLATFORM_NOT_FOUND_KHR (-1001). \
                       A GPU needs its maker's driver; the fix gives one for the CPU.";
        findings.push(Finding::new(
            Code::NoDriver,
            message.to_owned(),
            vec![Step::install(Need::CpuDriver)],
        ));
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn has_gpu<'a>(devices: impl IntoIterator<Item = &'a crate::doctor::child::DeviceFacts>) -> bool {
    devices.into_iter().any(|device| device.kind == crate::runtime::DeviceKind::Gpu)
}
