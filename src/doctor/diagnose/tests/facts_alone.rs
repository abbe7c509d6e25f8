//! What the doctor concludes when no experiment helps.

use super::*;
use crate::doctor::diagnose::{cases, conclude};
use crate::doctor::facts::machine::BuildFault;
use crate::doctor::facts::run::LoadError;
use crate::doctor::fix::command_line;

/// Each finding as its code, `!` for a problem or `?` for a warning, and its fix.
#[track_caller]
fn assert_concludes<const N: usize>(table: [(Machine, &[&str]); N]) {
    for (row, (machine, expected)) in table.into_iter().enumerate() {
        let held = cases(&machine).into_iter().filter_map(|case| {
            Some(case.into_iter().find(|hypothesis| hypothesis.experiments.is_empty())?.finding)
        });
        let found =
            Vec::from_iter(conclude(&machine, held.collect(), false).iter().map(|finding| {
                let mark = if finding.is_problem() { '!' } else { '?' };
                format!(
                    "{}{mark} {}",
                    finding.code.name(),
                    command_line(&finding.fix, &machine.files)
                )
            }));
        let agree = found.len() == expected.len()
            && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
        assert!(agree, "row {row}: {found:#?} is not {expected:#?}");
    }
}

fn amd() -> Machine {
    debian().gpu(Vendor::Amd, 0x73bf, Some("amdgpu"))
}

fn nvidia(module: Option<&str>, alone: Run) -> Machine {
    debian().gpu(Vendor::Nvidia, 0x2330, module).driver("libnvidia-opencl.so.570.86", alone)
}

fn intel(device_id: u32) -> Machine {
    debian().gpu(Vendor::Intel, device_id, Some("i915")).files("renderD128", Access::Allowed)
}

#[test]
fn a_fault_around_the_hardware_takes_the_place_of_its_symptoms() {
    let all_files =
        |machine: Machine| machine.files("nvidia0 nvidiactl nvidia-uvm", Access::Allowed);
    let module = |version: &'static str| {
        move |m: &mut Machine| m.hardware.nvidia_module_version = Some(version.into())
    };
    let rocm = || amd().driver("libamdocl64.so", loads());
    let render = Access::Group { id: 107, name: Some("render".to_owned()) };
    assert_concludes([
        (
            rocm().files("renderD128", Access::Allowed),
            &["device-file-missing! # start a container with --device /dev/kfd"],
        ),
        (
            rocm().files("kfd", Access::Allowed),
            &["device-file-missing! # start a container with --device /dev/dri"],
        ),
        (
            rocm().files("kfd renderD128", render),
            &["device-file-forbidden! sudo usermod -aG render \"$USER\""],
        ),
        (rocm().files("kfd", Access::Owner), &["device-file-forbidden! sudo chmod a+rw /dev/kfd"]),
        (rocm().files("kfd", Access::Policy), &["device-file-forbidden! # give the device"]),
        (
            rocm().files("kfd renderD128", Access::Allowed).pocl(),
            &["driver-no-device! # try another version"],
        ),
        (
            all_files(nvidia(Some("nvidia"), crashes())).changed(module("565.57")),
            &["driver-version-mismatch! # reboot"],
        ),
        (
            all_files(nvidia(Some("nvidia"), loads())).changed(module("570.86")),
            &["driver-no-device! # try another"],
        ),
        (
            nvidia(Some("nvidia"), loads()),
            &["device-file-missing! # start a container with --gpus all"],
        ),
        (nvidia(None, loads()), &["kernel-module-missing! sudo modprobe nvidia"]),
        (
            intel(0x9b41).driver("libigdrcl.so", loads()),
            &["gpu-unsupported! # install the legacy1"],
        ),
        (intel(0x9a49).driver("libigdrcl.so", loads()), &["driver-no-device! # try another"]),
        (intel(0x9b41).driver("libigdrcl.so", crashes()), &["driver-crashes! # try another"]),
    ]);
}

#[test]
fn what_is_installed_is_never_to_be_installed() {
    let with_node = || amd().files("renderD128", Access::Allowed);
    let turn_off = |m: &mut Machine| m.turned_off.extend(m.drivers.pop().unwrap().registrations);
    let unregister =
        |m: &mut Machine| m.drivers[0].registrations[0].state = RegistrationState::Unregistered;
    assert_concludes([
        (debian(), &["no-driver! sudo apt install pocl-opencl-icd"]),
        (debian().driver("libpocl.so.2", loads()).changed(unregister), &["driver-no-device! #"]),
        (with_node(), &["gpu-without-driver! sudo apt install mesa-opencl-icd"]),
        (
            with_node().driver("libMesaOpenCL.so.1", loads()),
            &["gpu-without-driver! # install ROCm's"],
        ),
        (
            with_node().driver("libamdocl64.so", loads()).changed(turn_off),
            &["gpu-without-driver! printf '%s\\n' libamdocl64.so | sudo tee"],
        ),
    ]);
}

#[test]
fn a_driver_is_turned_off_only_if_it_breaks_another_or_is_gone() {
    let error = LoadError { name: String::new(), reason: String::new() };
    let fails = || Run { load_errors: vec![error.clone()], ..Run::default() };
    let remove = |machine: &mut Machine| machine.drivers[0].file = None;
    assert_concludes([
        (debian().driver("libx.so", crashes()), &["driver-crashes! #"]),
        (
            debian().driver("libx.so", crashes()).driver("liby.so", loads()),
            &["driver-crashes! #", "driver-no-device! #"],
        ),
        (
            debian().driver("libx.so", crashes()).pocl(),
            &["driver-crashes! sudo mv /etc/OpenCL/vendors/x.icd /etc/OpenCL/vendors/x.icd.off"],
        ),
        (debian().driver("libx.so", fails()).pocl(), &["driver-unloadable! #"]),
        (debian().driver("libx.so", loads()).pocl(), &["driver-no-device? # none is needed"]),
        (debian().driver("libx.so", fails()).changed(remove).pocl(), &["driver-missing! sudo mv"]),
        // With its GPU still there, the way out is to bring it back.
        (
            intel(0x9a49).driver("libigdrcl.so", fails()).changed(remove),
            &["gpu-without-driver! sudo apt install intel-opencl-icd"],
        ),
    ]);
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
