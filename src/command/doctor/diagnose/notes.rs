//! Remarks that are no faults.

use crate::command::doctor::facts::{DeviceFacts, Driver, FILENAMES, Machine, NamedIn, Vendor};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::fix::written;
use crate::opencl::advice::Need;
use crate::runtime::select::{self, Wanted};
use crate::text::printable;

pub const WSL: &str =
    "This is WSL 2, where NVIDIA offers CUDA but no OpenCL. A Windows build reaches the GPU.";

/// The platform of Microsoft's OpenCL on Direct3D 12.
const MAPPING_LAYER: &str = "OpenCLOn12";

/// Of the variables that a program changes.
const MAX_NAMES: usize = 8;

pub fn of(machine: &Machine) -> Vec<String> {
    let mut notes = Vec::from_iter(on_unseen_use(machine).map(str::to_owned));
    let set = Vec::from_iter(machine.changed_by_program());
    if !set.is_empty() {
        let more = if set.len() > MAX_NAMES { " and more" } else { "" };
        notes.push(printable(format!(
            "The program has other variables than this shell, and is examined with those: {}{more}.",
            set[..set.len().min(MAX_NAMES)].join(", ")
        )));
    }
    if machine.is_under_run() {
        notes.push(
            "`opencl-link run` has chosen the drivers, so the others are not missed.".to_owned(),
        );
    }
    let shown = Vec::from_iter(machine.devices().into_iter().map(DeviceFacts::candidate));
    let wanted = machine.variables.get(select::VARIABLE).unwrap_or_default().to_string_lossy();
    if !shown.is_empty() && Wanted::parse(&wanted).among(&shown).is_empty() {
        notes.push(printable(format!(
            "{}=\"{wanted}\" matches none of these devices, so `default_device()` gives an error.",
            select::VARIABLE
        )));
    }
    if !machine.devices().is_empty() && !machine.has_gpu() {
        notes.push("OpenCL has no GPU here; kernels run on the CPU.".to_owned());
        notes.extend(machine.hardware.is_wsl_with_nvidia.then(|| WSL.to_owned()));
    }
    for driver in machine.read_drivers().filter(|driver| driver.has_device()) {
        if cfg!(unix) && driver.read().all(|read| read.named_in == NamedIn::Variable(FILENAMES)) {
            notes.push(format!(
                "Only {FILENAMES} names {}. A program misses it without that variable, or if it \
                 brings ocl-icd up to 2.3.4, as conda and Python wheels do.",
                printable(&driver.first().library)
            ));
        }
    }
    if machine.loaders.has_one() && machine.loaders.lacks_unversioned_name {
        let advice = match Step::install(&machine.surroundings, Need::LinkLibrary) {
            Step::Command(command) if !command.is_advice() => {
                let written = written::for_the_user(machine, &[command]);
                written.advice.into_iter().next().unwrap_or(format!("run `{}`", written.line))
            }
            _ => "install the ICD loader's development package".to_owned(),
        };
        notes.push(format!(
            "There is no libOpenCL.so, only libOpenCL.so.1. A program that opens it without the .1 \
             will not find OpenCL. If yours does, {advice}."
        ));
    }
    let devices = machine.devices();
    let is_native = |device: &&DeviceFacts| device.platform != MAPPING_LAYER;
    let has_own_driver =
        |id: u32| devices.iter().copied().filter(is_native).any(|d| d.vendor_id == id);
    for device in
        devices.iter().filter(|device| device.is_gpu() && !has_own_driver(device.vendor_id))
    {
        if Vendor(device.vendor_id).known().is_some() {
            notes.push(format!(
                "OpenCL reaches {} only through Microsoft's {MAPPING_LAYER}, which is slower and \
                 has fewer features. The display driver from the GPU's vendor has its own OpenCL.",
                printable(&device.name)
            ));
        }
    }
    for file in machine.clues.distrusted.iter().take(3) {
        notes.push(format!(
            "{} was not tried, because another user can change it or its folder.",
            printable(file)
        ));
    }
    notes
}

/// Why the report may not hold for the program, where no finding says so.
pub fn on_unseen_use(machine: &Machine) -> Option<&'static str> {
    let program = machine.program.as_ref()?;
    match &program.loader {
        _ if program.run.settings.apart.is_some() => None,
        None if program.foreign_loader.is_some() => {
            Some("The program's loader is for another architecture, so the system's was examined.")
        }
        None if program.imports.is_empty() => {
            Some("The program was not seen to load an ICD loader, so the system's was examined.")
        }
        Some(_)
            if !program.libraries.is_empty()
                && machine.read_drivers().any(Driver::has_device)
                && !machine.program_has_a_driver() =>
        {
            Some(
                "The program loaded none of these drivers. It stopped before it asked for one, or it sets the loader's variables itself.",
            )
        }
        _ => None,
    }
}
