//! What the doctor concludes when no experiment helps.

use super::*;
use crate::command::doctor::facts::{Barrier, BuildFault, Group, LoadError};

fn amd() -> Machine {
    debian().gpu(Vendor::AMD, 0x73bf, Some("amdgpu"))
}

fn nvidia(alone: Run) -> Machine {
    debian().gpu(Vendor::NVIDIA, 0x2330, Some("nvidia")).driver("libnvidia-opencl.so.570.86", alone)
}

fn intel(device_id: u32) -> Machine {
    debian().gpu(Vendor::INTEL, device_id, Some("i915"))
}

fn closed_to_all_but(group: Option<&str>) -> Why {
    let group =
        group.map(|name| Group { id: 107, name: Some(name.to_owned()), members: Vec::new() });
    Why::Denied(Some(Barrier {
        path: "/dev/kfd".into(),
        is_folder: false,
        is_roots: true,
        is_at_home: false,
        group,
    }))
}

#[test]
fn a_fault_around_the_hardware_takes_the_place_of_its_symptoms() {
    let module = |version: &'static str| {
        move |m: &mut Machine| m.hardware.nvidia_module_version = Some(version.into())
    };
    let rocm = || amd().driver("libamdocl64.so", loads());
    assert_concludes([
        (
            rocm().unopened("kfd", Why::Absent).in_container(),
            &["device-file-missing! # start the container with --device /dev/kfd"],
        ),
        (
            rocm().unopened("kfd", Why::Absent),
            &["device-file-missing! # see the kernel's log…amdgpu, is loaded"],
        ),
        (
            rocm().unopened("dri/renderD128", Why::Absent).in_container(),
            &["device-file-missing! # start the container with --device /dev/dri"],
        ),
        (
            rocm().unopened("kfd dri/renderD128", closed_to_all_but(Some("render"))),
            &["device-file-forbidden! sudo usermod -aG render me |"],
        ),
        (
            rocm().unopened("kfd", closed_to_all_but(None)),
            &["device-file-forbidden! sudo chmod a+rw /dev/kfd"],
        ),
        (
            rocm().unopened("kfd", Why::Denied(None)),
            &["device-file-forbidden! # ask for a GPU in the batch job"],
        ),
        (rocm().pocl(), &["driver-no-device! # try another version…unknown…bug report"]),
        (nvidia(crashes()).changed(module("565.57")), &["driver-version-mismatch! # reboot"]),
        (nvidia(loads()).changed(module("570.86")), &["driver-no-device! # try another"]),
        (
            nvidia(loads()).unopened("nvidiactl", Why::Absent).in_container(),
            &["device-file-missing! # start the container with --gpus all"],
        ),
        (
            nvidia(loads())
                .unopened("nvidia-uvm", Why::Absent)
                .changed(|m| m.surroundings.tools.push(Tool::NvidiaModprobe)),
            &["device-file-missing! sudo nvidia-modprobe -u"],
        ),
        (
            intel(0x9b41).driver("libigdrcl.so", loads()),
            &["gpu-unsupported! # install the legacy1"],
        ),
        (intel(0x9a49).driver("libigdrcl.so", loads()), &["driver-no-device! # try another"]),
        (intel(0x9b41).driver("libigdrcl.so", crashes()), &["driver-crashes! # try another"]),
    ]);
}

#[test]
fn intels_old_gpus_are_told_of_the_legacy_runtime_with_or_without_the_new_one() {
    for id in [0x22b0, 0x87c0, 0x0a84] {
        assert_concludes([
            (
                intel(id).driver("libigdrcl.so", loads()),
                &["gpu-unsupported! # install the legacy1"],
            ),
            (intel(id), &["gpu-without-driver!…legacy runtime"]),
        ]);
    }
    // Haswell, which no release ever served.
    assert_concludes([(intel(0x0a16).driver("libigdrcl.so", loads()), &["driver-no-device!"])]);
}

#[test]
fn the_last_miss_leads_unless_the_driver_names_another_or_had_gone_on_without_it() {
    let lacking = |alone: Run| {
        (debian().driver("libx.so", alone))
            .missing(MissKind::Library, "libfirst.so.1", Why::Absent)
            .missing(MissKind::Library, "liblast.so.2", Why::Absent)
    };
    let says = |line: &str| Run { output: vec![line.to_owned()], ..crashes() };
    let long_ago = |machine: &mut Machine| {
        let misses = machine.clues.drivers.values_mut().flat_map(|clues| &mut clues.misses);
        misses.for_each(|miss| miss.is_in_last_step = false);
    };
    assert_concludes([
        (lacking(crashes()), &["driver-crashes! # install the package that has liblast.so.2"]),
        (
            lacking(says("no libfirst.so.1.")),
            &["driver-crashes! # install the package that has libfirst"],
        ),
        (lacking(crashes()).changed(long_ago), &["driver-crashes!…liblast.so.2…may need it"]),
        (
            lacking(says("bad luck")).changed(long_ago),
            &["driver-crashes! # try another…says: bad luck"],
        ),
    ]);
}

#[test]
fn what_is_installed_is_never_to_be_installed() {
    let turn_off =
        |m: &mut Machine| m.registrations.turned_off.extend(m.drivers.pop().unwrap().registrations);
    let unregister =
        |m: &mut Machine| m.drivers[0].registrations[0].state = RegistrationState::Unregistered;
    assert_concludes([
        (debian(), &["no-driver! sudo apt install pocl-opencl-icd"]),
        (debian().driver("libpocl.so.2", loads()).changed(unregister), &["driver-no-device! #"]),
        (amd(), &["gpu-without-driver! sudo apt install mesa-opencl-icd"]),
        (
            amd().driver("libfpga.so", loads()),
            &["gpu-without-driver! sudo apt install mesa-opencl-icd"],
        ),
        (amd().driver("libMesaOpenCL.so.1", loads()), &["gpu-without-driver! # install ROCm's"]),
        (
            amd().driver("libamdocl64.so", loads()).changed(turn_off),
            &["gpu-without-driver! printf '%s\\n' libamdocl64.so | sudo tee"],
        ),
    ]);
}

#[test]
fn no_driver_is_turned_off_for_all_and_one_is_left_out_only_if_it_breaks_another() {
    let error = LoadError { name: String::new(), reason: String::new() };
    let fails = || Run { load_errors: vec![error.clone()], ..Run::default() };
    let remove = |machine: &mut Machine| machine.drivers[0].file = None;
    let run = r#"driver-crashes! eval "$(opencl-link run --device all --keep-cpu --without libx.so --shell sh)""#;
    assert_concludes([
        (debian().driver("libx.so", crashes()), &["driver-crashes! #"]),
        (
            debian().driver("libx.so", crashes()).driver("liby.so", loads()),
            &["driver-crashes! #", "driver-no-device! #"],
        ),
        (debian().driver("libx.so", crashes()).pocl(), &[run]),
        (debian().driver("libx.so", fails()).pocl(), &["driver-unloadable! #"]),
        (debian().driver("libx.so", loads()).pocl(), &["driver-no-device? # none is needed"]),
        (
            debian().driver("/opt/libx.so", fails()).changed(remove).pocl(),
            &["driver-missing! # install the driver again, or mount"],
        ),
        // It may be on another user's library path.
        (
            debian().driver("libx.so", fails()).changed(remove).pocl(),
            &["driver-missing! # install"],
        ),
        // With its GPU still there, the way out is to bring it back.
        (
            intel(0x9a49).driver("libigdrcl.so", fails()).changed(remove),
            &["gpu-without-driver! sudo apt install intel-opencl-icd"],
        ),
    ]);
}

#[test]
fn a_gpu_that_only_microsofts_mapping_layer_reaches_gets_a_note_and_its_cpu_device_is_no_gpu() {
    let notes = |kind, vendor_id| {
        let mut run = has(kind, vendor_id);
        run.devices[0].platform = "OpenCLOn12".to_owned();
        crate::command::doctor::diagnose::notes::of(&debian().driver("layer.dll", run)).concat()
    };
    assert!(notes(DeviceKind::Gpu, 0x8086).contains("only through Microsoft's OpenCLOn12"));
    assert_eq!(notes(DeviceKind::Cpu, 0x1414), "OpenCL has no GPU here; kernels run on the CPU.");
}

#[test]
fn a_second_gpu_without_a_driver_is_only_a_warning() {
    let laptop = intel(0x9a49).driver("libnvidia-opencl.so.1", has(DeviceKind::Gpu, 0x10de));
    assert_concludes([(laptop, &["gpu-without-driver? sudo apt install intel-opencl-icd"])]);
}

#[test]
fn a_build_on_cygwins_loader_is_pointed_to_runtime_mode() {
    let link = |m: &mut Machine| m.build_fault = Some(BuildFault::LinksCygwinLoader("x".into()));
    assert_concludes([(
        debian().pocl().changed(link),
        &["cygwin-loader? export OPENCL_LINK_MODE=runtime"],
    )]);
}

#[test]
fn no_driver_is_blamed_when_a_child_could_not_start() {
    let unstarted = Run { ending: Ending::NotStarted("no files".to_owned()), ..Run::default() };
    assert_concludes([(
        amd().driver("libx.so", unstarted),
        &["cannot-examine! # raise the limits"],
    )]);
}
