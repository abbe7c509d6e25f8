//! GPUs that the system shows and OpenCL does not. No trial can change a device file or a kernel module,
//! so these causes follow from the facts, and count only where the trials found none.

use super::evidence::Evidence;
use super::{device_files, kernel_modules, notes, old_gpus, remedies};
use crate::command::doctor::facts::{
    Container, DeviceFileKind, Driver, DriverKind, Gpu, Machine, Miss, Vendor, Why, is_made_by,
    known,
};
use crate::command::doctor::finding::{Cause, Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::opencl::advice::{Family, Need};

/// Adds a finding for each such cause, in the place of the findings that are its symptoms.
pub fn explain(machine: &Machine, findings: &mut Vec<Finding>) {
    let mut vendors = machine.unreached_vendors();
    let appeared = Vec::from_iter(findings.iter().flat_map(|f| &f.appeared).filter(|d| d.is_gpu()));
    vendors.retain(|vendor| !appeared.iter().any(|gpu| is_made_by(gpu, *vendor)));
    let reaches_a_gpu =
        !appeared.is_empty() || machine.runs().flat_map(|run| &run.devices).any(|d| d.is_gpu());

    let mut causes = Vec::new();
    // A GPU that is not on the PCI bus shows only by its device file.
    let matters = |file: &&Miss| !reaches_a_gpu || vendors.iter().any(|v| serves(file, *v));
    let files = machine.clues.device_files.iter();
    let closed = Vec::from_iter(files.filter(|f| matches!(f.why, Why::Denied(_))).filter(matters));
    if !closed.is_empty() {
        let shut_out;
        (shut_out, vendors) =
            vendors.into_iter().partition(|v| closed.iter().any(|file| serves(file, *v)));
        causes.push((device_files::finding(machine, &closed), Vec::from_iter(shut_out)));
    }
    for gpu in vendors.iter().filter_map(|vendor| machine.hardware.gpu(*vendor)) {
        causes.extend(cause(machine, gpu).map(|cause| (cause, vec![gpu.vendor])));
    }
    if machine.hardware.is_wsl_with_nvidia && machine.devices().is_empty() {
        causes.push((wsl(machine), vec![Vendor::NVIDIA]));
    }

    for (cause, vendors) in causes {
        // A laptop's second GPU need not have OpenCL.
        let has_no_driver = matches!(cause.code, Code::GpuWithoutDriver | Code::GpuUnsupported);
        let mut cause =
            cause.only_warning_if(machine.can_spare_a_gpu() || has_no_driver && machine.has_gpu());
        let symptoms: Vec<Finding>;
        (symptoms, *findings) =
            findings.drain(..).partition(|f| is_symptom(machine, f, &cause, &vendors));
        for symptom in symptoms {
            cause.severity = cause.severity.min(symptom.severity);
            let lines = symptom.lines.into_iter().take(2).chain(symptom.evidence);
            cause.evidence.extend(lines.filter(|line| !cause.lines.contains(line)));
        }
        findings.push(cause);
    }
}

fn serves(file: &Miss, vendor: Vendor) -> bool {
    DeviceFileKind::of(&file.path).is_some_and(|kind| kind.serves(vendor))
}

fn is_symptom(machine: &Machine, finding: &Finding, cause: &Finding, vendors: &[Vendor]) -> bool {
    let Some(driver) = machine.drivers.iter().find(|d| finding.driver.as_ref() == Some(&d.name))
    else {
        return false;
    };
    let is_open = match cause.code {
        Code::GpuWithoutDriver if finding.code == Code::DriverMissing => true,
        _ => {
            finding.cause != Cause::Shown
                || finding.code == Code::DriverNoDevice && finding.appeared.is_empty()
        }
    };
    // A driver that breaks the others must be left out until the cause is gone.
    is_open
        && finding.goals.is_empty()
        && vendors.iter().any(|vendor| machine.may_serve(driver, *vendor))
}

/// `None` if a driver for the GPU is installed and the facts show nothing wrong around it.
fn cause(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let is_installed = |driver: &&Driver| {
        let clues = machine.clues.of(driver);
        driver.file.is_some() || clues.file_fault.is_some() || !clues.copies.is_empty()
    };
    let could_serve =
        |driver: &&Driver| machine.may_serve(driver, gpu.vendor) && !driver.has_device();
    let drivers = Vec::from_iter(machine.drivers.iter().filter(is_installed).filter(could_serve));
    let own = drivers.iter().copied().find(|driver| driver.vendor().is_some());
    let has_mesa = machine.drivers.iter().filter(is_installed).any(Driver::is_mesa);

    let is_needed = |file: &&Miss| match DeviceFileKind::of(&file.path) {
        Some(DeviceFileKind::RenderNode) => own.is_some() || has_mesa,
        Some(DeviceFileKind::NvidiaUvm) => {
            own.is_some() || machine.hardware.has_file(DeviceFileKind::NvidiaControl)
        }
        _ => own.is_some(),
    };
    let files = machine.clues.device_files.iter().filter(|file| serves(file, gpu.vendor));
    let device_file = files.filter(is_needed).min_by_key(|file| file.why == Why::Absent);
    // A driver that the doctor does not know may be this GPU's, unless it only finds no hardware.
    let may_be_its_own = |driver: &&Driver| {
        let evidence = Evidence::new(&machine.clues.of(driver).misses, "", &[]);
        driver.kind().is_none()
            && (gpu.vendor.known().is_none() || !driver.is_idle() || evidence.lead().is_some())
    };
    // A file that this user may not read may register its driver.
    let is_served = own.is_some()
        || machine.registrations.has_unread_file()
        || drivers.iter().any(may_be_its_own);

    kernel_modules::finding(machine, gpu, &drivers)
        .or_else(|| version_mismatch(machine, own?))
        .or_else(|| device_file.map(|file| device_files::finding(machine, &[file])))
        .or_else(|| old_gpus::finding(machine, gpu, &drivers))
        .or_else(|| (!is_served).then(|| without_driver(machine, gpu, has_mesa)))
}

fn version_mismatch(machine: &Machine, driver: &Driver) -> Option<Finding> {
    let module = machine.hardware.nvidia_module_version.as_ref()?;
    let (_, library) = driver.real_file.as_ref()?.file_name()?.to_str()?.split_once(".so.")?;
    let differs =
        driver.vendor() == Some(Vendor::NVIDIA) && library.contains('.') && library != module;
    differs.then(|| {
        let message = format!(
            "NVIDIA's library is version {library}, but its kernel module is {module}. The two \
             must match."
        );
        let advice = format!(
            "reboot, if the driver was just updated; else install version {module} of the library"
        );
        Finding::new(Code::DriverVersionMismatch, &message, vec![Step::advise(advice)])
    })
}

fn without_driver(machine: &Machine, gpu: &Gpu, has_mesa: bool) -> Finding {
    let message = format!("No OpenCL driver has the {gpu}.");
    let finding = |fix| Finding::new(Code::GpuWithoutDriver, &message, fix);
    let (family, turned_off) = (machine.surroundings.family, &machine.registrations.turned_off);
    let Some(vendor) = gpu.vendor.known() else {
        let advice = Step::advise(
            "install its vendor's OpenCL driver, or Mesa's Rusticl if that has one for it",
        );
        return finding(vec![advice]).only_warning_if(gpu.vendor.name().is_none());
    };
    if let Some(off) =
        turned_off.iter().find(|off| known::vendor_of(&off.library) == Some(gpu.vendor))
    {
        return finding(remedies::register(machine, &off.library))
            .and_says(&format!("Its driver is installed, but turned off in {}.", off.named_in));
    }
    let has_mesa = has_mesa
        || turned_off.iter().any(|off| known::kind_of(&off.library).is_some_and(known::is_mesa));
    let finding = finding(vec![match gpu.vendor {
        Vendor::NVIDIA
            if machine.surroundings.container.is_some_and(|it| it != Container::Flatpak) =>
        {
            Step::advise(
                "start the container with the host's driver in it: --gpus all and `compute` in \
             NVIDIA_DRIVER_CAPABILITIES, or --nv under Apptainer",
            )
        }
        _ if machine.surroundings.container == Some(Container::Flatpak) => {
            Step::install(&machine.surroundings, vendor.driver)
        }
        // Several systems' package for these GPUs is Mesa's.
        Vendor::AMD if has_mesa => Step::advise("install ROCm's OpenCL runtime, or a newer Mesa"),
        Vendor::INTEL if has_mesa && matches!(family, Family::Alpine | Family::Debian13) => {
            Step::advise("update Mesa, or install Intel's compute-runtime from Intel")
        }
        _ => Step::install(&machine.surroundings, vendor.driver),
    }]);
    old_gpus::with_caveat(finding, gpu)
}

fn wsl(machine: &Machine) -> Finding {
    let has_pocl = machine.drivers.iter().any(|driver| driver.kind() == Some(DriverKind::Pocl));
    let mut fix = vec![Step::advise("for the GPU, build for Windows")];
    fix.extend((!has_pocl).then(|| Step::install(&machine.surroundings, Need::CpuDriver)));
    Finding::new(Code::GpuUnsupported, notes::WSL, fix)
        .and_says("Here, kernels can run on the CPU, with PoCL.")
}
