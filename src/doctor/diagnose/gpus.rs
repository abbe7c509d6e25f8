//! GPUs that the system shows and OpenCL does not. No trial can change a device file or a kernel module,
//! so these causes follow from the facts, and count only where the trials found none.

use super::{notes, remedies};
use crate::advice::{Family, Need};
use crate::doctor::facts::driver::Driver;
use crate::doctor::facts::hardware::{Access, DeviceFile, DeviceFileKind, Gpu, Vendor};
use crate::doctor::facts::known::DriverKind;
use crate::doctor::facts::machine::Machine;
use crate::doctor::finding::{Code, Finding};
use crate::doctor::fix::Step;
use crate::text::quote::shell;

/// The high bytes of the PCI ids of Intel's generations 8 to 11, Broadwell to Jasper Lake.
const INTEL_LEGACY: [u32; 14] =
    [0x16, 0x19, 0x1a, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x98, 0x9b];

/// Adds a finding for each such cause, in the place of the findings that are its symptoms.
pub fn explain(machine: &Machine, findings: &mut Vec<Finding>) {
    let mut vendors = machine.unreached_vendors();
    let appeared = Vec::from_iter(findings.iter().flat_map(|f| &f.appeared).filter(|d| d.is_gpu()));
    vendors.retain(|vendor| appeared.iter().all(|gpu| Vendor::of(gpu.vendor_id) != Some(*vendor)));
    let reaches_a_gpu =
        !appeared.is_empty() || machine.runs().flat_map(|run| &run.devices).any(|d| d.is_gpu());

    let mut causes = Vec::new();
    // A GPU that is not on the PCI bus shows only by its device file.
    let matters =
        |file: &&DeviceFile| !reaches_a_gpu || vendors.iter().any(|v| file.kind.serves(*v));
    let files = machine.hardware.device_files.iter();
    let closed =
        Vec::from_iter(files.filter(|file| file.access != Access::Allowed).filter(matters));
    if !closed.is_empty() {
        let is_shut_out = |vendor: &Vendor| closed.iter().any(|file| file.kind.serves(*vendor));
        vendors.retain(|vendor| !is_shut_out(vendor));
        causes.push((forbidden(&closed), Vendor::ALL.into_iter().filter(is_shut_out).collect()));
    }
    for gpu in vendors.iter().filter_map(|vendor| machine.hardware.gpu(*vendor)) {
        causes.extend(cause(machine, gpu).map(|cause| (cause, vec![gpu.vendor])));
    }
    if machine.hardware.is_wsl_with_nvidia && machine.devices().is_empty() {
        causes.push((wsl(machine), vec![Vendor::Nvidia]));
    }

    for (cause, vendors) in causes {
        // A laptop's second GPU need not have OpenCL.
        let mut cause = cause.only_warning_if(machine.has_gpu());
        let is_symptom = |finding: &mut Finding| {
            let is_open = finding.is_unexplained
                || finding.code == Code::DriverNoDevice && finding.appeared.is_empty()
                || finding.code == Code::DriverMissing && cause.code == Code::GpuWithoutDriver;
            // A driver that breaks the others must be turned off until the cause is gone.
            is_open
                && !finding.verified
                && finding.driver.is_some_and(|kind| vendors.iter().any(|v| kind.serves(*v)))
        };
        for symptom in Vec::from_iter(findings.extract_if(.., is_symptom)) {
            cause.severity = cause.severity.min(symptom.severity);
            cause.evidence.extend(symptom.lines.into_iter().take(1).chain(symptom.evidence));
        }
        findings.push(cause);
    }
}

/// `None` if the vendor's driver is installed and the facts show nothing wrong around it.
fn cause(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let installed =
        Vec::from_iter(machine.drivers.iter().filter(|d| d.file.is_some() || !d.copies.is_empty()));
    let own = installed.iter().copied().find(|driver| driver.vendor() == Some(gpu.vendor));
    let has_mesa = installed.iter().any(|driver| driver.kind().is_some_and(DriverKind::is_mesa));
    let lacks = |kind| cfg!(target_os = "linux") && !machine.hardware.has_file(kind);

    let fault = match gpu.vendor {
        Vendor::Nvidia => nvidia(machine, gpu, own),
        Vendor::Amd if own.is_some() && lacks(DeviceFileKind::Kfd) => Some(missing_file(
            "/dev/kfd is missing, and ROCm reaches no GPU without it. The amdgpu kernel module \
             makes it.",
            Step::advise(
                "start a container with --device /dev/kfd --device /dev/dri; else see `dmesg | \
                 grep kfd`",
            ),
        )),
        _ if (own.is_some() || has_mesa) && lacks(DeviceFileKind::RenderNode) => {
            Some(missing_file(
                &format!(
                    "/dev/dri has no renderD file, through which a driver reaches the {} GPU.",
                    gpu.vendor
                ),
                Step::advise(
                    "start a container with --device /dev/dri; else see why the GPU's kernel \
                     module did not load",
                ),
            ))
        }
        Vendor::Intel => intel_legacy(gpu, &installed),
        Vendor::Amd => None,
    };
    fault.or_else(|| own.is_none().then(|| without_driver(machine, gpu, has_mesa)))
}

fn missing_file(message: &str, fix: Step) -> Finding {
    Finding::new(Code::DeviceFileMissing, message, vec![fix])
}

fn nvidia(machine: &Machine, gpu: &Gpu, driver: Option<&Driver>) -> Option<Finding> {
    let hardware = &machine.hardware;
    let file_name = driver.and_then(|driver| driver.real_file.as_ref()?.file_name()?.to_str());
    let library = file_name.and_then(|name| name.split_once(".so.")).map(|(_, version)| version);
    if let (Some(library), Some(module)) =
        (library.filter(|v| v.contains('.')), &hardware.nvidia_module_version)
        && library != module
    {
        let message = format!(
            "NVIDIA's library is version {library}, but its kernel module is {module}. The two \
             must match."
        );
        let advice = format!(
            "reboot, if the driver was just updated; else install version {module} of the library"
        );
        return Some(Finding::new(
            Code::DriverVersionMismatch,
            &message,
            vec![Step::Advise(advice)],
        ));
    }
    if hardware.has_file(DeviceFileKind::NvidiaControl)
        || hardware.has_file(DeviceFileKind::NvidiaGpu)
    {
        return (!hardware.has_file(DeviceFileKind::NvidiaUvm)).then(|| {
            let message = "/dev/nvidia-uvm is missing, and NVIDIA's driver has no OpenCL \
                without it. A container must be given that device.";
            missing_file(message, Step::Run("sudo nvidia-modprobe -u -c 0".to_owned()))
        });
    }
    let (what, fix) = match driver.and(gpu.pci.as_ref())?.module.as_deref() {
        Some("nvidia") => {
            return Some(missing_file(
                "/dev/nvidiactl and /dev/nvidia0 are missing, through which the driver reaches \
                 the GPU.",
                Step::advise(
                    "start a container with --gpus all; else run `sudo nvidia-modprobe -u -c 0`",
                ),
            ));
        }
        Some(other) => (
            format!("{other} has the GPU"),
            Step::Advise(format!("keep {other} from loading, and reboot")),
        ),
        None => ("that is not loaded".to_owned(), Step::Run("sudo modprobe nvidia".to_owned())),
    };
    let message = format!("NVIDIA's driver needs the kernel module nvidia, but {what}.");
    Some(Finding::new(Code::KernelModuleMissing, &message, vec![fix]))
}

fn intel_legacy(gpu: &Gpu, installed: &[&Driver]) -> Option<Finding> {
    let id =
        gpu.pci.as_ref().map(|pci| pci.device_id).filter(|id| INTEL_LEGACY.contains(&(id >> 8)))?;
    let of_kind = |kind| installed.iter().find(|driver| driver.kind() == Some(kind));
    let declines =
        of_kind(DriverKind::IntelGpu).is_some_and(|d| d.alone.opened() && d.alone.finished());
    (declines && of_kind(DriverKind::IntelLegacyGpu).is_none()).then(|| {
        let message = format!(
            "This Intel GPU ({id:#06x}) is of generation 8 to 11, which Intel's runtime \
             dropped after release 24.35. It needs Intel's legacy runtime."
        );
        let advice = "install the legacy1 build of Intel's compute-runtime (Intel's package: \
            intel-opencl-icd-legacy1)";
        Finding::new(Code::GpuUnsupported, &message, vec![Step::advise(advice)])
    })
}

fn without_driver(machine: &Machine, gpu: &Gpu, has_mesa: bool) -> Finding {
    let message = format!(
        "The system shows an {} GPU ({}), but no OpenCL driver has it.",
        gpu.vendor, gpu.place
    );
    let finding = |fix| Finding::new(Code::GpuWithoutDriver, &message, fix);
    let serves = |library| DriverKind::of(library).and_then(DriverKind::vendor) == Some(gpu.vendor);
    if let Some(off) = machine.turned_off.iter().find(|off| serves(&off.library)) {
        return finding(remedies::register(machine, &off.library))
            .and_says(&format!("Its driver is installed, but turned off in {}.", off.origin));
    }
    let has_mesa = has_mesa
        || machine
            .turned_off
            .iter()
            .any(|off| DriverKind::of(&off.library).is_some_and(DriverKind::is_mesa));
    finding(vec![match gpu.vendor {
        Vendor::Nvidia => Step::install(machine.family, Need::NvidiaDriver),
        // Several systems' package for these GPUs is Mesa's.
        Vendor::Amd if has_mesa => Step::advise("install ROCm's OpenCL runtime, or a newer Mesa"),
        Vendor::Intel if has_mesa && machine.family == Family::Alpine => {
            Step::advise("update Mesa")
        }
        Vendor::Amd => Step::install(machine.family, Need::AmdDriver),
        Vendor::Intel => Step::install(machine.family, Need::IntelDriver),
    }])
}

fn forbidden(files: &[&DeviceFile]) -> Finding {
    let paths = Vec::from_iter(files.iter().map(|file| file.path.display().to_string()));
    let message = format!("This user may not open {}.", paths.join(", "));
    let mut finding = Finding::new(Code::DeviceFileForbidden, &message, Vec::new());
    for file in files {
        let (cause, step) = match &file.access {
            Access::Group { name: Some(name), .. } => (
                format!("That takes the group {name}. Log in again after joining it."),
                Step::Run(format!("sudo usermod -aG {} \"$USER\"", shell(name))),
            ),
            Access::Group { id, name: None } => (
                format!(
                    "That takes the group {id}, which has no name here, as is usual in a container."
                ),
                Step::Advise(format!("start the container with --group-add {id}")),
            ),
            Access::Policy => (
                "A container's or a batch system's rules forbid it.".to_owned(),
                Step::advise(
                    "give the device to the container (--device), or ask for a GPU in the job",
                ),
            ),
            Access::Owner | Access::Allowed => (
                "No group has access.".to_owned(),
                Step::Run(format!("sudo chmod a+rw {}", shell(&file.path))),
            ),
        };
        if !finding.fix.contains(&step) {
            finding.fix.push(step);
            finding = finding.and_says(&cause);
        }
    }
    finding.lines.dedup();
    finding
}

fn wsl(machine: &Machine) -> Finding {
    let has_pocl = machine.drivers.iter().any(|driver| driver.kind() == Some(DriverKind::Pocl));
    let mut fix = vec![Step::advise("for the GPU, build for Windows")];
    fix.extend((!has_pocl).then(|| Step::install(machine.family, Need::CpuDriver)));
    Finding::new(Code::GpuUnsupported, notes::WSL, fix)
        .and_says("Here, kernels can run on the CPU, with PoCL.")
}
