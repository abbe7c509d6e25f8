//! GPUs that the system shows and OpenCL does not.

use std::path::Path;

use super::has_gpu;
use crate::doctor::examine::Machine;
use crate::doctor::finding::{Code, Finding};
use crate::doctor::hardware::{self, Maker};
use crate::doctor::remedy::Step;
use crate::host::Host;
use crate::runtime::DeviceKind;
use crate::text::printable;
use crate::text::quote::shell;

pub fn findings(host: &Host, machine: &Machine) -> Vec<Finding> {
    // A driver that has the GPU but is hidden has a finding of its own.
    let drivers = machine.drivers.iter().flat_map(|driver| &driver.seen.devices);
    let reached: Vec<_> = drivers
        .chain(&machine.through_loader.devices)
        .filter(|d| d.kind == DeviceKind::Gpu)
        .collect();
    let is_reached =
        |maker| reached.iter().any(|device| Maker::of(device.vendor_id) == Some(maker));
    let unreached: Vec<_> = machine.gpus.iter().filter(|gpu| !is_reached(gpu.maker)).collect();
    if !reached.is_empty() && unreached.is_empty() {
        return Vec::new();
    }

    let files = hardware::device_files(host);
    let mut findings = Vec::from_iter(
        files.iter().filter(|file| hardware::is_forbidden(file)).map(|file| forbidden(file)),
    );
    let uvm = host.fixed("/dev/nvidia-uvm");
    let has_nvidia_files =
        files.iter().any(|file| file.ends_with("nvidiactl") || file.ends_with("nvidia0"));
    if has_nvidia_files && !uvm.exists() && !is_reached(Maker::Nvidia) {
        let message = format!(
            "{} is missing, and NVIDIA's driver has no OpenCL without it. A container must be given that device.",
            uvm.display()
        );
        findings.push(Finding::new(
            Code::DeviceFileMissing,
            message,
            vec![Step::Run("sudo nvidia-modprobe -u -c 0".to_owned())],
        ));
    }
    if findings.is_empty() {
        let mut makers = Vec::new();
        for gpu in unreached {
            if !makers.contains(&gpu.maker) {
                makers.push(gpu.maker);
                let message = format!(
                    "The system shows an {} GPU ({}), but no OpenCL driver has it.",
                    gpu.maker,
                    printable(&gpu.place)
                );
                findings.push(Finding::new(
                    Code::GpuWithoutDriver,
                    message,
                    vec![Step::install(gpu.maker.driver())],
                ));
            }
        }
    }
    // A laptop's second GPU need not have OpenCL.
    findings
        .into_iter()
        .map(|finding| finding.only_warning_if(has_gpu(machine.devices())))
        .collect()
}

fn forbidden(file: &Path) -> Finding {
    let (cause, fix) = match hardware::group_of(file) {
        Some(group) => (
            format!("it is for the group {}. Log in again after joining it", printable(&group)),
            format!("sudo usermod -aG {} \"$USER\"", shell(group)),
        ),
        None => ("no group may use it".to_owned(), format!("sudo chmod a+rw {}", shell(file))),
    };
    let message = format!("This user may not open {}: {cause}.", printable(file));
    Finding::new(Code::DeviceFileForbidden, message, vec![Step::Run(fix)])
}
