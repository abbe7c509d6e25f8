//! The doctor with the user's program or environment, and on the list that a program gets.

use testkit::{assert_has, khronos_loader};

use crate::doctor::report::{Diagnosis, only_advice, verified_fix};
use crate::machine::cases::{self, NVIDIA_FILES, nvidia, rocm};
use crate::machine::doctor::{EACH_GPU, GPU, doctor, doctor_after, only_problem};
use crate::machine::{LIB, Machine};
use crate::run::{PYOPENCL, with_conda, with_pocls_wheel, with_wheel};

pub fn doctor_of(machine: &Machine, program: &str) -> Diagnosis {
    Diagnosis::of(machine.run(&format!("opencl-link doctor --json -- {program}")))
}

pub fn healthy() -> Machine {
    nvidia("nvidia", &[]).device_files(NVIDIA_FILES).with_lister()
}

/// Khronos' loader takes this variable's drivers first, and in their order.
pub fn with_first(machine: Machine, library: &str) -> Machine {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    machine.sh(&format!("export LD_LIBRARY_PATH={folder} OCL_ICD_FILENAMES={library}"))
}

#[test]
fn a_conda_environment_that_misses_the_gpu_is_a_problem_with_and_without_a_program() {
    let machine = with_conda(healthy())
        .sh("cd $CONDA_PREFIX/etc/OpenCL/vendors; mount -t tmpfs tmpfs .; cd /");
    machine.run(PYOPENCL).exits(1);
    let finding = only_problem(
        &machine,
        "vendors-folder-missed",
        &["conda-pyopencl/lib/libOpenCL.so.1", GPU],
    );
    assert_has(
        machine.run(&format!("{}\n{PYOPENCL}", verified_fix(&finding))).exits(0).stdout,
        &[GPU],
    );
    doctor_after(&machine, verified_fix(&finding)).assert_healthy_with(GPU);

    let seen = doctor_of(
        &machine.sh("unset CONDA_PREFIX"),
        "python -c 'import pyopencl; print(pyopencl.get_platforms()[0].get_devices())'",
    );
    assert_has(&seen.0["loader"]["path"], &["conda-pyopencl"]);
    assert_has(
        verified_fix(seen.only_problem("vendors-folder-missed", &[GPU])),
        &["run --device all -- python -c"],
    );
}

/// inducer/pyopencl#906.
#[test]
fn a_wheels_loader_needs_the_icd_file_that_a_boards_own_does_without() {
    let own = "int clGetPlatformIDs() { return -1001; }";
    let board = (Machine::new().device_files("/dev/kgsl-3d0").sh("rm $lib/libOpenCL.so*"))
        .driver(&format!("{LIB}/libOpenCL_adreno.so.1"), &["-DVENDOR=0x5143"])
        .library("/opt/board/libOpenCL.so.1", own, &[])
        .sh("cp /opt/board/* $lib");
    let machine = with_wheel(board);
    let seen = doctor_of(&machine, PYOPENCL);
    assert_has(&seen.0["loader"]["path"], &["site-packages/pyopencl"]);
    let fix = verified_fix(seen.only_problem("driver-unregistered", &["adreno", "no .icd file"]));
    assert_has(machine.run(&format!("{fix}\n{PYOPENCL}")).exits(0).stdout, &[GPU]);
}

#[test]
fn a_driver_in_the_virtual_environment_is_named_and_run_gives_it_to_other_programs() {
    let machine = with_pocls_wheel(Machine::new().with_lister());
    // That PoCL cannot compile for a CPU that is newer than its LLVM, which would be a finding too.
    let finding =
        doctor(&machine).finding("vendors-folder-missed", &["pyopencl/.libs", "pthread"]).clone();
    assert_has(
        machine.run(&format!("{}; /opt/list", verified_fix(&finding))).exits(0).stdout,
        &["pthread"],
    );
    let seen = doctor_of(&machine, PYOPENCL);
    assert!(
        seen.0["devices"].to_string().contains("pthread")
            && seen.problems().iter().all(|it| *it == "kernel-build-fails"),
        "{:#}",
        seen.0
    );
}

/// gyroflow/gyroflow#151.
#[test]
fn a_program_that_does_not_start_is_told_the_function_and_the_loader() {
    let source = "int clCreateBufferWithProperties(); int main() { clCreateBufferWithProperties(0L, 0L, 0L, 0L, 0L, 0L); }";
    let old = testkit::do_nothing_loader("2.0", "*count = 0;");
    let machine = (healthy().file("/opt/new.c", source))
        .library("/opt/old/libOpenCL.so.1", &old, &["-Wl,-soname,libOpenCL.so.1"])
        .sh("cd /opt; cc new.c -l:libOpenCL.so.1 -o new; cc new.c -l:libOpenCL.so.1 -Wl,-rpath,/opt/old -o bundled");
    let parts = ["clCreateBufferWithProperties", "/opt/old/libOpenCL.so.1", "OpenCL 2.0"];
    let seen = doctor_of(&machine, "/opt/bundled");
    assert_has(only_advice(seen.finding("loader-lacks-function", &parts)), &["rename /opt/old"]);

    let machine = machine.sh("echo /opt/old >/etc/ld.so.conf.d/00-old.conf; ldconfig -X");
    let seen = doctor_of(&machine, "sh -c /opt/new");
    let fix = seen.finding("loader-lacks-function", &parts)["fix"].as_str().unwrap();
    machine.run(&format!("{fix}; /opt/new")).exits(0);

    let seen = doctor_of(&healthy().sh("rm $lib/libOpenCL.so*"), "/opt/list");
    seen.only_problem("no-loader", &["does not start"]);
    assert_has(&seen.0["program"]["output"], &["libOpenCL.so.1"]);
}

#[test]
fn a_library_of_the_programs_own_that_keeps_the_driver_from_loading_is_named() {
    let (soname, systems) = ("-Wl,-soname,libcxx.so.6", format!("{LIB}/libcxx.so.6"));
    let machine = Machine::new().library(&systems, "int newer() { return 1; }", &[soname]).library(
        "/opt/app/libcxx.so.6",
        "int older;",
        &[soname],
    );
    let needs = [
        "-DAT_START=int newer(); newer()",
        "-Wl,--no-as-needed,-z,now",
        &machine.outside(&systems),
    ];
    let machine = (machine.driver("/opt/gpu.so", &needs).with_lister())
        .sh("echo /opt/gpu.so >/etc/OpenCL/vendors/gpu.icd");
    let program = "sh -c 'LD_LIBRARY_PATH=/opt/app /opt/list; exit 0'";
    let parts = ["inside the program", "/opt/app/libcxx.so.6 hides", "undefined symbol: newer"];
    let seen = doctor_of(&machine, program);
    assert_has(only_advice(seen.only_problem("driver-unloadable", &parts)), &["LD_PRELOAD=/"]);
    assert_has(machine.run(&format!("LD_PRELOAD={systems} {program}")).stdout, &[GPU]);
}

#[test]
fn the_order_of_devices_is_not_blamed_for_a_program_that_never_reached_opencl() {
    let machine = with_first(healthy().with_pocl(), "libpocl.so.2");
    assert!(doctor_of(&machine, "false").problems().is_empty());
    doctor_of(&machine, "sh -c '/opt/list; false'").only_problem("first-device", &[]);
}

#[test]
fn a_32_bit_program_is_told_that_it_needs_a_32_bit_driver() {
    let source =
        "void _start() { int n = 0; clGetPlatformIDs(0, 0L, &n); exit(getenv(\"FAILS\") != 0); }";
    let machine = healthy().file("/opt/old.c", source).sh("cd /usr/lib/i386-linux-gnu
        cc -m32 -w -std=c89 -nostdlib /opt/old.c libOpenCL.so.1 libc.so.6 -o /opt/old");
    for program in ["/opt/old", "env FAILS=1 /opt/old"] {
        let seen = doctor_of(&machine, program);
        let finding = seen.only_problem("driver-wrong-processor", &["i386-linux-gnu/libOpenCL"]);
        assert_has(only_advice(finding), &[":i386"]);
    }
    let with_one = machine.sh("cc -m32 -nostdlib -shared -xc /dev/null -o libnvidia-opencl.so.1");
    let seen = doctor_of(&with_one, "/opt/old");
    assert!(seen.problems().is_empty(), "{:#}", seen.0);
    assert_has(&seen.0["notes"], &["for another architecture"]);
}

#[test]
fn a_program_that_is_not_seen_to_use_opencl_is_not_told_that_it_works_for_it() {
    let said = healthy().run("opencl-link doctor -- true").exits(0).stdout;
    assert_has(said.lines().last().unwrap(), &["not seen to use it"]);
}

#[test]
fn a_program_that_opens_the_unversioned_name_gets_run() {
    let machine = healthy().sh("rm -f $lib/libOpenCL.so");
    let seen = doctor_of(&machine, r#"python3 -c 'import ctypes; ctypes.CDLL("libOpenCL.so")'"#);
    let finding = seen.only_problem("no-loader", &["asks for libOpenCL.so,"]);
    machine.run(finding["fix"].as_str().unwrap()).exits(0);
}

#[test]
fn a_program_that_fails_for_its_own_reasons_or_never_ends_is_not_told_that_opencl_works_or_is_broken()
 {
    let machine = healthy();
    let said = machine
        .run("opencl-link doctor -- sh -c '/opt/list; echo bad input; exit 3'")
        .exits(0)
        .stdout;
    assert_has(&said, &["exit status 3", "bad input", "no fault of OpenCL"]);
    assert!(!said.contains("OpenCL works"));
    let script = "opencl-link doctor --timeout 5 -- sh -c 'trap \"touch /run/asked; exit\" TERM; /opt/list; while :; do sleep .1; done'; ls /run";
    assert_has(machine.run(script).exits(0).stdout, &["OpenCL works.", "asked"]);
}

#[test]
fn a_slow_or_broken_first_device_is_named_and_the_fix_gives_the_best() {
    let broken =
        || healthy().registered_driver("/opt/libbad.so", 1, &["-DWRONG_SUM", r#"-DNAME="Bad""#]);
    for (machine, first, best) in [
        (
            with_first(cases::laptop(), &format!("{LIB}/intel-opencl/libigdrcl.so")),
            "HD Graphics",
            "Quadro",
        ),
        (with_first(healthy().with_pocl(), "libpocl.so.2"), "pthread", GPU),
        (with_first(broken(), "/opt/libbad.so"), "Bad", GPU),
    ] {
        let parts = [&format!("first device gets {first}"), best];
        let seen = doctor_of(&machine, "/opt/list");
        assert!(seen.0["devices"][0]["name"].as_str().unwrap().starts_with(first));
        assert_eq!(
            machine.run(verified_fix(seen.finding("first-device", &parts))).stdout.trim(),
            best
        );
        let fix = verified_fix(doctor(&machine).finding("first-device", &parts)).to_owned();
        assert_eq!(machine.run(&format!("{fix}; /opt/list")).stdout.trim(), best);
        assert!(doctor_after(&machine, &fix).findings().is_empty());
    }
}

/// darktable-org/darktable#15051 and LuxCoreRender/LuxMark#19.
#[test]
fn one_gpu_twice_and_an_empty_platform_are_named_and_run_tidies_the_list() {
    let with_rusticl = |option| {
        let options = [r#"-DPLATFORM="rusticl""#, r#"-DNAME="Radeon""#, "-DPCI_BUS=3", option];
        (rocm(&["-DPCI_BUS=3"]).device_files("/dev/kfd").with_lister()).registered_driver(
            &format!("{LIB}/libRusticlOpenCL.so.1"),
            0x1002,
            &options,
        )
    };
    for (machine, code, part) in [
        (with_rusticl("-DTWIN"), "gpu-listed-twice", "are one GPU"),
        (with_rusticl("-DNO_DEVICE"), "rusticl-not-enabled", "CL_DEVICE_NOT_FOUND"),
    ] {
        let seen = doctor(&machine);
        assert_eq!(
            (verified_fix(seen.finding(code, &[part])), seen.findings().len()),
            (EACH_GPU, 1)
        );
        assert_eq!(machine.run(&format!("{EACH_GPU}; /opt/list")).exits(0).stdout.trim(), GPU);
    }
    doctor_of(&with_rusticl("-DNO_DEVICE"), "/opt/list").only_problem("rusticl-not-enabled", &[]);

    // No fix registers a second driver for a GPU.
    assert!(
        doctor(&with_rusticl("-DTWIN").sh("rm /etc/OpenCL/vendors/Rusticl*")).findings().is_empty()
    );
    let lesser = with_rusticl("-DTWIN").sh("rm /etc/OpenCL/vendors/amdocl64.icd");
    assert_eq!(verified_fix(&only_problem(&lesser, "driver-unregistered", &[])), EACH_GPU);
}

#[test]
fn a_fix_with_advice_is_only_a_command_in_interactive_zsh() {
    let machine = (nvidia("nvidia", &["-DPLATFORM_IF=0"]).device_files(NVIDIA_FILES).with_lister())
        .driver(&format!("{LIB}/libnvidia-opencl.so.565.57.01"), &[]);
    let finding = only_problem(&machine, "driver-no-device", &["\nadvice: "]);
    let machine = machine.file("/opt/pasted", format!("{} && /opt/list\n", verified_fix(&finding)));
    assert_has(machine.run("zsh -fi </opt/pasted").stdout, &[GPU]);
}

#[test]
fn a_second_gpu_that_a_fault_costs_is_a_problem_if_the_program_failed() {
    let machine = (rocm(&[r#"-DDEVICE_IF=open("/dev/kfd", O_RDWR) > 0"#]).with_lister())
        .registered_driver("/opt/libsecond.so", 0x8086, &[r#"-DNAME="HD Graphics""#])
        .sh("install -m 660 -g video /dev/null /dev/kfd")
        .run_by_nobody();
    let needing = |name: &str| doctor_of(&machine, &format!("sh -c '/opt/list | grep {name}'"));
    needing("HD").assert_healthy_with("HD Graphics");
    needing("Test").only_problem("device-file-forbidden", &["/dev/kfd"]);
}

#[test]
fn a_programs_loader_that_misses_two_drivers_has_one_finding() {
    let machine = with_conda(healthy().with_pocl())
        .sh("mount -t tmpfs tmpfs $CONDA_PREFIX/etc/OpenCL/vendors");
    let seen = doctor_of(&machine, PYOPENCL);
    let finding = seen.only_problem("vendors-folder-missed", &[GPU, "pocl.icd"]);
    assert_has(machine.run(verified_fix(finding)).exits(0).stdout, &[GPU, "pthread"]);
}
