//! Machines that several tests start from.

use super::{LIB, Machine};

pub const NVIDIA_FILES: &str = "/dev/nvidia0 /dev/nvidiactl /dev/nvidia-uvm";

/// PoCL is registered, and there is no loader.
pub fn no_loader() -> Machine {
    Machine::new().with_pocl().sh("rm $lib/libOpenCL.so*")
}

/// A small image that was started with an NVIDIA GPU: the driver's library, and no loader or `.icd` file.
///
/// PoCL plays the driver, so that any kernel runs.
pub fn slim_container() -> Machine {
    Machine::new()
        .device_files(NVIDIA_FILES)
        .sh("cp /opt/.pocl/libpocl.so.2 $lib/libnvidia-opencl.so.1")
        .sh("rm -r $lib/libOpenCL.so* /etc/OpenCL")
}

/// A toolkit's loader is first in the dynamic linker's cache, and lacks a library of its own.
/// Debian's loader and PoCL are fine. Seen in intel/llvm#12545.
pub fn broken_first_loader() -> Machine {
    let machine = Machine::new().with_pocl();
    let machine = machine.library("/opt/libsvml.so", "int svml;", &["-Wl,-soname,libsvml.so"]);
    let svml = machine.outside("/opt/libsvml.so");
    let source = "extern int svml; int clGetPlatformIDs() { return svml; }";
    machine
        .library("/opt/toolkit/lib/libOpenCL.so.1", source, &["-Wl,-soname,libOpenCL.so.1", &svml])
        .file("/etc/ld.so.conf.d/00-toolkit.conf", "/opt/toolkit/lib\n")
        .sh("rm /opt/libsvml.so; ldconfig -X")
}

/// An AMD card with its render node, and the test driver as ROCm's.
pub fn rocm(options: &[&str]) -> Machine {
    let machine = Machine::new().gpu(0x1002, 0x73bf, "amdgpu").device_files("/dev/dri/renderD128");
    machine.registered_driver("/opt/rocm/lib/libamdocl64.so", 0x1002, options)
}

pub fn intel(device: u32, options: &[&str]) -> Machine {
    let machine = Machine::new().gpu(0x8086, device, "i915").device_files("/dev/dri/renderD128");
    machine.registered_driver(&format!("{LIB}/intel-opencl/libigdrcl.so"), 0x8086, options)
}

/// An NVIDIA card without device files, and the test driver under NVIDIA's names.
pub fn nvidia(module: &str, options: &[&str]) -> Machine {
    (Machine::new().gpu(0x10de, 0x2684, module))
        .driver(&format!("{LIB}/libnvidia-opencl.so.570.86.15"), options)
        .sh("ln -s libnvidia-opencl.so.570.86.15 $lib/libnvidia-opencl.so.1")
        .register("nvidia", "libnvidia-opencl.so.1")
}

/// Intel's integrated GPU, a Quadro and PoCL, all working, and the program `/opt/list`.
pub fn laptop() -> Machine {
    let machine = intel(0x191b, &["-DINTEGRATED", r#"-DNAME="HD Graphics""#]).with_pocl();
    (machine.gpu(0x10de, 0x13b1, "nvidia").device_files(NVIDIA_FILES).with_lister())
        .registered_driver(&format!("{LIB}/libnvidia-opencl.so.1"), 0x10de, &[r#"-DNAME="Quadro""#])
}

/// Later commands run in its vendors folder.
pub fn working_nvidia() -> Machine {
    nvidia("nvidia", &[]).device_files(NVIDIA_FILES).sh("cd /etc/OpenCL/vendors")
}
