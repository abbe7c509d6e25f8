//! The doctor on machines that are broken as in public bug reports. Each has one cause, and gets one problem.

use testkit::assert_has;

use crate::doctor::report::{CRASHES_WHEN_LOADED, Diagnosis, only_advice, verified_fix};
use crate::machine::cases::{self, NVIDIA_FILES, intel, nvidia, rocm};
use crate::machine::doctor::{
    EACH_GPU, GPU, POCL, assert_mended, doctor, doctor_after, only_problem,
};
use crate::machine::{LIB, Machine};

const STILL_REACH: &str = "stand-in or `runtime` still reach";
const NEEDS_KFD: &str = r#"-DDEVICE_IF=!access("/dev/kfd", W_OK)"#;

/// KhronosGroup/OpenCL-Guide#33.
#[test]
fn in_a_slim_container_the_driver_works_and_the_loader_and_the_icd_file_are_missing() {
    let machine = (Machine::new().gpu(0x10de, 0x2330, "nvidia").device_files(NVIDIA_FILES))
        .driver(&format!("{LIB}/libnvidia-opencl.so.1"), &[])
        .sh("mkdir /opt/.package; mv $lib/libOpenCL.so* /opt/.package; rm -r /etc/OpenCL")
        .sh("rm -f /usr/local/bin/sudo /usr/bin/sudo");
    let seen = doctor(&machine);
    let parts =
        ["no ICD loader", "libnvidia-opencl.so.1 is there and works", "no .icd file", STILL_REACH];
    let fix = seen.only_problem("no-loader", &parts)["fix"].as_str().unwrap();
    assert!(seen.has_device(GPU) && fix.starts_with("apt install ocl-icd-libopencl1 && "));
    let install = format!("apt() {{ mv /opt/.package/* {LIB}; }}; {fix}");
    doctor_after(&machine, &install).assert_healthy_with(GPU);
    assert!(doctor(&cases::slim_container()).has_device(POCL));
}

#[test]
fn without_a_loader_the_registered_driver_is_tested_and_only_the_loader_is_to_be_installed() {
    let seen = doctor(&cases::no_loader());
    let finding = seen.only_problem("no-loader", &["libpocl.so.2 is there and works", STILL_REACH]);
    assert!(seen.has_device(POCL) && finding["fix"] == "sudo apt install ocl-icd-libopencl1");
    assert_eq!(seen.0["build"]["kind"], "stand-in");
}

#[test]
fn a_loader_off_the_library_path_is_used_instead_of_installing_one() {
    let machine =
        intel(0x9a49, &[]).sh("mkdir -p /opt/cuda/lib64; mv $lib/libOpenCL.so* /opt/cuda/lib64");
    let fix = assert_mended(&machine, "no-loader", &["/opt/cuda/lib64/libOpenCL.so.1"], GPU);
    assert_eq!(fix, "export LD_LIBRARY_PATH=/opt/cuda/lib64");
}

#[test]
fn with_no_driver_one_is_to_be_installed_unless_one_is_turned_off() {
    assert_eq!(
        only_problem(&Machine::new(), "no-driver", &[])["fix"],
        "sudo apt install pocl-opencl-icd"
    );
    let off = Machine::new().with_pocl().sh("cd /etc/OpenCL/vendors; mv pocl.icd pocl.icd.off");
    let finding =
        only_problem(&off, "no-driver", &["turned off in /etc/OpenCL/vendors/pocl.icd.off"]);
    doctor_after(&off, finding["fix"].as_str().unwrap()).assert_healthy_with(POCL);
}

#[test]
fn a_broken_loader_that_hides_a_good_one_is_named() {
    let parts = ["/opt/toolkit/lib/libOpenCL.so.1", "needs libsvml.so", "hides /", STILL_REACH];
    assert_mended(&cases::broken_first_loader(), "loader-fails", &parts, POCL);
}

/// intel/compute-runtime#421.
#[test]
fn an_old_loader_that_crashes_before_a_good_one_is_named() {
    let source = "int clGetPlatformIDs() { return *(volatile int *)0; } char folder[] = \"\\0/etc/OpenCL/vendors\";";
    let machine = intel(0x9a49, &[])
        .library("/opt/intel/opencl/libOpenCL.so.1", source, &["-Wl,-soname,libOpenCL.so.1"])
        .file("/etc/ld.so.conf.d/00-intel.conf", "/opt/intel/opencl\n")
        .sh("ldconfig -X");
    assert_mended(
        &machine,
        "loader-fails",
        &["/opt/intel/opencl/libOpenCL.so.1", "SIGSEGV", "hides"],
        GPU,
    );
}

#[test]
fn a_loader_that_lists_nothing_is_a_problem_though_the_built_in_one_reaches_the_driver() {
    let source = "int clGetPlatformIDs() { return -1001; }";
    let machine = intel(0x9a49, &[]).library("/opt/stub/libOpenCL.so.1", source, &[]);
    let machine = machine.sh("export LD_LIBRARY_PATH=/opt/stub");
    assert_mended(
        &machine,
        "loader-fails",
        &["lists no platform", "in /opt/stub,", STILL_REACH],
        GPU,
    );
}

/// ROCm/legacy-rocm-build#1643.
#[test]
fn a_missing_kfd_explains_why_rocm_has_no_device() {
    only_problem(
        &rocm(&[NEEDS_KFD]),
        "device-file-missing",
        &["/dev/kfd is missing", "but no device"],
    );
}

/// ROCm/ROCm-docker#116.
#[test]
fn a_group_without_a_name_is_added_to_the_container() {
    let machine = (rocm(&[NEEDS_KFD]).device_files("/dev/kfd"))
        .sh("chgrp 4109 /dev/kfd /dev/dri/*; chmod 660 /dev/kfd /dev/dri/*")
        .run_by_nobody();
    let finding =
        only_problem(&machine, "device-file-forbidden", &["/dev/kfd", "/dev/dri/renderD128"]);
    assert_eq!(only_advice(&finding), "start the container with --group-add 4109");
}

#[test]
fn device_files_that_are_forbidden_or_missing_and_a_gpu_without_a_driver_are_found() {
    let first_finding = |machine: Machine| {
        let seen = doctor(&machine.with_pocl().run_by_nobody());
        assert!(seen.has_device(POCL) && seen.problems().len() == 1, "{:#}", seen.0);
        seen.findings()[0].to_string()
    };
    assert_has(
        first_finding(
            Machine::new().sh("install -D -m 660 -g video /dev/null /dev/dri/renderD128"),
        ),
        &["device-file-forbidden", "/dev/dri/renderD128", "sudo usermod -aG video nobody"],
    );
    assert_has(
        first_finding(Machine::new().device_files("/dev/nvidiactl")),
        &["device-file-missing", "/dev/nvidia-uvm", "nvidia-modprobe"],
    );
    assert_has(
        first_finding(Machine::new().gpu(0x1002, 0x73bf, "amdgpu")),
        &["gpu-without-driver", "AMD GPU", "0000:01:00.0", "mesa-opencl-icd"],
    );
}

/// tinygrad/open-gpu-kernel-modules#32.
#[test]
fn nvidias_library_and_kernel_module_must_be_of_one_version() {
    let machine = (nvidia("nvidia", &["-DPLATFORM_IF=0"]).device_files(NVIDIA_FILES))
        .sh("mkdir /sys/module/nvidia; echo 565.57.01 >/sys/module/nvidia/version");
    let finding = only_problem(&machine, "driver-version-mismatch", &["570.86.15", "565.57.01"]);
    assert_has(only_advice(&finding), &["reboot", "565.57.01"]);
}

#[test]
fn nvidias_driver_cannot_use_a_gpu_that_nouveau_has() {
    only_problem(
        &nvidia("nouveau", &["-DPLATFORM_IF=0"]),
        "kernel-module-missing",
        &["nouveau has the GPU"],
    );
}

/// pocl/pocl#325.
#[test]
fn without_a_writable_home_pocl_gets_a_cache_folder() {
    let machine = Machine::new()
        .with_pocl()
        .sh("unset XDG_CACHE_HOME POCL_CACHE_DIR; export HOME=/nonexistent");
    let fix = assert_mended(&machine.run_by_nobody(), "driver-no-device", &["cache folder"], POCL);
    assert_has(fix, &["export POCL_CACHE_DIR="]);
}

#[test]
fn pocl_that_finds_no_linker_gets_it_on_its_path_or_installed() {
    let machine = Machine::new().with_pocl().sh("unset POCL_CACHE_DIR");
    let seen = Diagnosis::of(machine.run("PATH=/usr/local/bin opencl-link doctor --json"));
    let fix = verified_fix(seen.only_problem("driver-crashes", &["not on PATH", "\"ld\""]));
    doctor_after(&machine, &format!("PATH=/usr/local/bin; {fix}")).assert_healthy_with(POCL);

    let without = machine.sh("rm /usr/bin/ld /usr/bin/*-ld");
    assert_eq!(
        only_advice(&only_problem(&without, "driver-crashes", &["ld is missing"])),
        "install binutils"
    );
}

/// FoldingAtHome/fah-issues#1700.
#[test]
fn an_old_libstdcxx_on_the_library_path_is_named_by_its_folder() {
    let needs_new_symbol = "-DAT_START=extern char _ZSt28__throw_bad_array_new_lengthv; \
                            void *volatile needed = &_ZSt28__throw_bad_array_new_lengthv";
    let machine = rocm(&[needs_new_symbol, "-l:libstdc++.so.6"])
        .file("/opt/old.map", "GLIBCXX_3.4 { global: *; };");
    let flags =
        format!("-Wl,-soname,libstdc++.so.6,--version-script={}", machine.outside("/opt/old.map"));
    let machine = (machine.library("/opt/app/libstdc++.so.6", "int old;", &[&flags]))
        .device_files("/dev/kfd")
        .sh("export LD_LIBRARY_PATH=/opt/innocent:/opt/app");
    let parts = ["a library in /opt/app,", "GLIBCXX_3.4.29"];
    assert_eq!(
        assert_mended(&machine, "driver-unloadable", &parts, GPU),
        "export LD_LIBRARY_PATH=/opt/innocent"
    );
}

/// ROCm/ROCm-OpenCL-Runtime#153.
#[test]
fn of_two_drivers_that_clash_the_one_without_a_device_is_left_out() {
    let options = r#"#include <stdio.h>
        #include <stdlib.h>
        static void *user;
        void add_option(void *from) { if (user && user != from) { fputs("option registered twice\n", stderr); abort(); } user = from; }"#;
    let mut machine = (Machine::new().gpu(0x1002, 0x73bf, "amdgpu").with_pocl())
        .device_files("/dev/kfd /dev/dri/renderD128")
        .library(&format!("{LIB}/liboptions.so"), options, &["-Wl,-soname,liboptions.so"]);
    let shared = machine.outside(&format!("{LIB}/liboptions.so"));
    for (name, option) in [("libamdocl64.so", "-DAMD"), ("libMesaOpenCL.so.1", "-DNO_DEVICE")] {
        let start = "-DAT_START=extern void add_option(void *); add_option(&platform)";
        machine =
            machine.registered_driver(&format!("{LIB}/{name}"), 0x1002, &[option, start, &shared]);
    }
    let parts = ["MesaOpenCL.icd) clashes with", "amdocl64.icd", "option registered twice"];
    let fix = assert_mended(&machine, "loader-fails", &parts, GPU);
    let options = format!("--keep-cpu --without {LIB}/libMesaOpenCL.so.1 --shell");
    assert_eq!(fix, EACH_GPU.replace("--shell", &options));
    assert_eq!(doctor(&machine).findings().len(), 1);
}

/// NixOS/nixpkgs#153865.
#[test]
fn on_nixos_the_other_vendors_folder_is_found() {
    let (driver, vendors) =
        ("/opt/.store/intel/libigdrcl.so", "/run/opengl-driver/etc/OpenCL/vendors");
    let machine = (Machine::new().gpu(0x8086, 0x9a49, "i915").device_files("/dev/dri/renderD128"))
        .driver(driver, &["-DVENDOR=0x8086"])
        .file(&format!("{vendors}/intel.icd"), driver)
        .sh("rm -r /etc/OpenCL /etc/os-release; echo ID=nixos >/etc/os-release");
    let fix = assert_mended(&machine, "vendors-folder-missed", &[vendors], GPU);
    assert_eq!(fix, EACH_GPU);
}

/// intel/compute-runtime#773.
#[test]
fn an_old_intel_gpu_needs_the_legacy_runtime() {
    let finding =
        only_problem(&intel(0x9b41, &["-DPLATFORM_IF=0"]), "gpu-unsupported", &["legacy runtime"]);
    assert_has(only_advice(&finding), &["legacy1"]);
}

/// microsoft/WSL#6951.
#[test]
fn wsl_has_no_opencl_for_nvidia() {
    let machine = Machine::new()
        .gpu(0x1414, 0x8e, "dxgkrnl")
        .device_files("/dev/dxg /usr/lib/wsl/lib/libcuda.so.1");
    only_problem(&machine, "gpu-unsupported", &["WSL 2", "NVIDIA offers CUDA but no OpenCL"]);
}

/// intel/compute-runtime#161.
#[test]
fn a_compiler_that_the_driver_opens_from_an_unlisted_folder_is_found() {
    let machine = intel(0x9a49, &[r#"-DAT_START=if (!dlopen("libigc.so.1", RTLD_LAZY)) abort()"#]);
    let machine = machine.library("/usr/local/lib/libigc.so.1", "int igc;", &[]);
    let fix = assert_mended(
        &machine,
        "driver-crashes",
        &["a library from /usr/local/lib", "ldconfig"],
        GPU,
    );
    assert_eq!(fix, "export LD_LIBRARY_PATH=/usr/local/lib");
}

/// ROCm/legacy-rocm-build#1659 and intel/compute-runtime#710.
#[test]
fn a_driver_that_needs_a_switch_for_this_gpu_is_given_it() {
    let polaris = rocm(&[r#"-DDEVICE_IF=getenv("ROC_ENABLE_PRE_VEGA")"#]).device_files("/dev/kfd");
    assert_mended(&polaris.with_pocl(), "driver-no-device", &["older than Vega"], GPU);
    // The trial wins over what the facts suggest, which is the legacy runtime.
    let coffee_lake = intel(0x3e9b, &[r#"-DPLATFORM_IF=getenv("OverrideGpuAddressSpace")"#]);
    assert_mended(&coffee_lake, "driver-no-device", &["Linux 6.8"], GPU);
}

/// ROCm/legacy-rocm-build#823.
#[test]
fn an_icd_file_or_its_folder_that_only_root_may_read_is_opened_up() {
    for closed in ["/etc/OpenCL/vendors/amdocl64.icd", "/etc/OpenCL/vendors", "/etc/OpenCL"] {
        let machine =
            rocm(&[]).device_files("/dev/kfd").sh(&format!("chmod go= {closed}")).run_by_nobody();
        let finding =
            only_problem(&machine, "icd-malformed", &["may not", &format!(" {closed}. ")]);
        doctor_after(&machine, finding["fix"].as_str().unwrap()).assert_healthy_with(GPU);
    }
}

#[test]
fn a_driver_below_the_system_folder_is_found_for_its_name_and_without_one() {
    let machine = (Machine::new().gpu(0x10de, 0x2684, "nvidia").device_files(NVIDIA_FILES))
        .driver(&format!("{LIB}/nvidia-470/libnvidia-opencl.so.470.82"), &[]);
    assert_mended(&machine, "driver-unregistered", &["nvidia-470"], GPU);
    let machine = machine.register("nvidia", "libnvidia-opencl.so.1");
    assert_mended(&machine, "driver-missing", &["nvidia-470"], GPU);
}

#[test]
fn a_layer_in_the_loaders_folder_or_in_one_that_a_variable_names_is_found() {
    let loader = crate::lab("layers-loader/lib/libOpenCL.so.1");
    let machine = (intel(0x9a49, &[]).library("/opt/liblayer.so", CRASHES_WHEN_LOADED, &[]))
        .file("/opt/layers/tracer.lay", "/opt/liblayer.so\n")
        .sh(&format!(
            "export OPENCL_DYLIB_PATH={} OCL_ICD_VENDORS=/etc/OpenCL/vendors",
            loader.display()
        ));
    doctor(&machine).assert_healthy_with(GPU);
    let machine = machine.sh("export OPENCL_LAYER_PATH=/opt/layers");
    let fix =
        assert_mended(&machine, "loader-fails", &["the layer /opt/liblayer.so", "tracer.lay"], GPU);
    assert_eq!(fix, r#"export OPENCL_LAYER_PATH="$(mktemp -d)""#);
}

#[test]
fn without_proc_or_with_few_processes_the_doctor_says_that_it_could_not_look() {
    let no_proc = Machine::new().with_pocl().sh("mount -t tmpfs tmpfs /proc");
    only_problem(&no_proc, "cannot-examine", &["cannot find its own file"]);

    // The limit counts all of a user's processes, so this user is nobody else's.
    let user = 100_000 + std::process::id();
    let machine = Machine::new().with_pocl().sh("unset POCL_CACHE_DIR");
    let problems = |limit: u32| {
        let limited =
            format!("prlimit --nproc={limit} setpriv --reuid={user} --regid={user} --clear-groups");
        let seen = Diagnosis::of(machine.run(&format!("{limited} opencl-link doctor --json")));
        assert!(
            seen.problems().iter().all(|code| *code == "cannot-examine"),
            "{limit}: {:#}",
            seen.0
        );
        seen.problems().len()
    };
    assert_eq!([1, 2, 3, 5].map(problems), [1; 4]);
    // In between, either answer is right, as long as no driver is blamed.
    assert!(problems(8) <= 1 && problems(12) <= 1);
    assert_eq!(problems(1000), 0);
}

#[test]
fn a_stale_file_for_a_gpu_that_is_not_there_is_a_warning_and_says_how_to_turn_it_off() {
    let machine = (nvidia("nvidia", &[]).device_files(NVIDIA_FILES))
        .register("amdocl64", "/opt/rocm-5.7/lib/libamdocl64.so");
    let seen = doctor(&machine);
    seen.assert_healthy_with(GPU);
    assert_has(only_advice(seen.finding("driver-missing", &[])), &["amdocl64.icd.off"]);
}
