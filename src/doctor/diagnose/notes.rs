//! Remarks that are no faults.

use crate::doctor::facts::machine::Machine;
use crate::doctor::facts::registration::Origin;
use crate::doctor::facts::variables::FILENAMES;
use crate::text::printable;

pub const WSL: &str =
    "This is WSL 2, where NVIDIA offers CUDA but no OpenCL. A Windows build reaches the GPU.";

pub fn of(machine: &Machine) -> Vec<String> {
    let mut notes = Vec::new();
    if !machine.devices().is_empty() && !machine.has_gpu() {
        notes.push("OpenCL has no GPU here; kernels run on the CPU.".to_owned());
        notes.extend(machine.hardware.is_wsl_with_nvidia.then(|| WSL.to_owned()));
    }
    for driver in machine.read_drivers().filter(|driver| driver.has_device()) {
        if cfg!(unix) && driver.read().all(|read| read.origin == Origin::Variable(FILENAMES)) {
            notes.push(format!(
                "Only {FILENAMES} names {}. A program misses it without that variable, or if it \
                 brings ocl-icd up to 2.3.4, as conda and Python wheels do.",
                printable(&driver.first().library)
            ));
        }
    }
    notes
}
