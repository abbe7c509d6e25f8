//! What programs get after the fixes: no broken device beside a working one, and nothing that the report did not foretell.

use testkit::{assert_has, khronos_loader};

use crate::doctor::report::{Diagnosis, only_advice, verified_fix};
use crate::machine::cases::{NVIDIA_FILES, nvidia, rocm, working_nvidia};
use crate::machine::doctor::{
    EACH_GPU, GPU, POCL, assert_mended, doctor, doctor_after, only_problem,
};
use crate::machine::{LIB, Machine};

const HIDDEN: &str = r#"-DDEVICE_IF=!getenv("CUDA_VISIBLE_DEVICES")"#;

fn broken_nvidia(set_up: &str) -> Machine {
    nvidia("nvidia", &["-DWRONG_SUM", HIDDEN])
        .device_files(NVIDIA_FILES)
        .sh(&format!("cd /etc/OpenCL/vendors; {set_up}"))
}

/// Ways to keep programs from a driver, and the finding for each beside PoCL.
const KEPT_OUT: [(&str, &str); 6] = [
    ("rm nvidia.icd", "driver-unregistered"),
    (": >nvidia.icd", "icd-malformed"),
    ("mv nvidia.icd nvidia.icd.off", "gpu-without-driver"),
    ("export CUDA_VISIBLE_DEVICES=", "driver-no-device"),
    ("rm nvidia.icd; export CUDA_VISIBLE_DEVICES=", "driver-no-device"),
    ("echo $lib/libnvidia-opencl.so.0 >nvidia.icd", "driver-missing"),
];

#[test]
fn no_fix_lets_in_a_driver_that_gives_wrong_results_beside_one_that_works() {
    for (set_up, code) in KEPT_OUT {
        let machine = broken_nvidia(set_up).with_pocl();
        let advice = only_advice(&only_problem(&machine, code, &["fails a test kernel"]));
        let command = advice.split('`').nth(1).unwrap();
        let ran = machine.run(&format!("{command} || :; opencl-link doctor"));
        assert_has(ran.exits(1).stdout, &["kernel-wrong-result"]);
    }
}

#[test]
fn no_fix_lets_in_a_broken_driver_beside_one_that_another_fix_brings() {
    let machine = (broken_nvidia("rm nvidia.icd; echo libamdocl64.so >amdocl64.icd"))
        .driver("/opt/rocm/lib/libamdocl64.so", &[r#"-DNAME="Radeon""#]);
    let mended = doctor_after(&machine, &doctor(&machine).fixes());
    assert!(mended.has_device("Radeon") && mended.0["devices"].as_array().unwrap().len() == 1);
}

#[test]
fn the_only_driver_is_let_in_though_it_is_broken_and_the_report_says_so_beforehand() {
    for (set_up, _) in KEPT_OUT {
        let machine = broken_nvidia(set_up);
        let seen = doctor(&machine);
        seen.finding("kernel-wrong-result", &[GPU]);
        doctor_after(&machine, &seen.fixes()).only_problem("kernel-wrong-result", &[GPU]);
    }
}

#[test]
fn a_fix_through_run_passes_over_an_unregistered_gpu_that_is_broken() {
    let machine = (broken_nvidia("rm nvidia.icd").with_pocl()).registered_driver(
        "/opt/libcrashing.so",
        0x1ed5,
        &["-DCRASH"],
    );
    let seen = doctor(&machine);
    let fix = verified_fix(seen.finding("driver-crashes", &[]));
    assert_has(fix, &["--without libnvidia-opencl.so.1"]);
    doctor_after(&machine, fix).assert_healthy_with(POCL);
}

#[test]
fn a_gpu_that_a_fix_would_list_twice_is_listed_once_after_all_the_fixes() {
    let machine = (rocm(&["-DPCI_BUS=3"]))
        .driver(&format!("{LIB}/libRusticlOpenCL.so.1"), &["-DPCI_BUS=3", r#"-DPLATFORM="rusticl""#, "-DVENDOR=0x1002"])
        .register("rusticl", "libRusticlOpenCL.so.1")
        .device_files("/dev/kfd")
        .sh("mkdir /opt/rocm-6.1; mv /opt/rocm/lib /opt/rocm-6.1; echo /opt/rocm-5.7/lib/libamdocl64.so >/etc/OpenCL/vendors/amdocl64.icd");
    let seen = doctor(&machine);
    assert_has(verified_fix(seen.finding("gpu-listed-twice", &["after the other"])), &[EACH_GPU]);
    let mended = doctor_after(&machine, &seen.fixes());
    assert!(mended.findings().is_empty() && mended.0["devices"].as_array().unwrap().len() == 1);
    assert_ne!(mended.0["devices"][0]["platform"], "rusticl");
}

#[test]
fn a_cpu_that_will_come_before_the_new_gpu_is_foretold() {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    let machine = (nvidia("nvidia", &[HIDDEN]).device_files(NVIDIA_FILES))
        .driver("/opt/libcpu.so", &["-DCPU", r#"-DNAME="Slow""#])
        .sh(&format!(
            "export LD_LIBRARY_PATH={folder} OCL_ICD_FILENAMES=/opt/libcpu.so CUDA_VISIBLE_DEVICES="
        ));
    let seen = doctor(&machine);
    only_advice(seen.finding("first-device", &["gets Slow", "after the other fixes"]));
    verified_fix(doctor_after(&machine, &seen.fixes()).finding("first-device", &["gets Slow"]));
}

#[test]
fn of_two_drivers_for_one_gpu_the_fix_keeps_the_one_that_works() {
    let rusticl = ["-DPCI_BUS=3", r#"-DPLATFORM="rusticl""#, r#"-DENABLED_BY="RUSTICL_ENABLE""#];
    for first in ["amdocl64", "RusticlOpenCL"] {
        let machine = (rocm(&["-DPCI_BUS=3", "-DWRONG_SUM"]).device_files("/dev/kfd"))
            .registered_driver(&format!("{LIB}/libRusticlOpenCL.so.1"), 0x1002, &rusticl)
            .read_first(first)
            .sh("export RUSTICL_ENABLE=radeonsi");
        for set_up in [":", "unset RUSTICL_ENABLE", "rm /etc/OpenCL/vendors/Rusticl*"] {
            let fixes = doctor_after(&machine, set_up).fixes();
            let mended = doctor_after(&machine, &format!("{set_up}\n{fixes}"));
            mended.assert_healthy_with("rusticl");
            assert!(mended.findings().is_empty() && !fixes.contains("--device 1"), "{fixes}");
        }
    }
}

#[test]
fn leaving_out_a_driver_that_crashes_costs_no_cpu() {
    let machine =
        working_nvidia().with_pocl().registered_driver("/opt/libcl.so", 0x8086, &["-DCRASH"]);
    let fix = assert_mended(&machine, "driver-crashes", &[], GPU);
    assert_has(&fix, &["--without /opt/libcl.so"]);
    let mended = doctor_after(&machine, &fix);
    assert!(mended.has_device(POCL) && mended.0["devices"][0]["name"] == GPU, "{fix}");
}

#[test]
fn a_folder_that_the_loader_misses_is_one_finding_whose_fix_brings_all_its_drivers() {
    let machine = (working_nvidia().with_pocl())
        .sh("touch empty.icd; mkdir /opt/none; export OCL_ICD_VENDORS=/opt/none");
    let fix = assert_mended(&machine, "vendors-folder-missed", &["nvidia.icd", "pocl.icd"], GPU);
    assert!(doctor_after(&machine, &fix).has_device(POCL), "{fix}");
    assert_eq!(doctor(&machine).findings().len(), 1);
}

#[test]
fn a_wrong_variable_that_hides_a_file_on_which_the_loader_hangs_is_mended_in_one_round() {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    for (blank, needs_run) in [("touch", true), ("ln -s /none", false)] {
        let machine = working_nvidia().with_lister().sh(&format!(
            "{blank} /etc/OpenCL/vendors/x.icd; export LD_LIBRARY_PATH={folder} OCL_ICD_VENDORS=/none"
        ));
        let seen = Diagnosis::of(machine.run("opencl-link doctor --json --timeout 4"));
        let fix = verified_fix(seen.finding("vendors-not-a-folder", &[]));
        assert_eq!(fix.contains(EACH_GPU), needs_run, "{fix}");
        assert_has(machine.run(&format!("{fix}; timeout 60 /opt/list")).stdout, &[GPU]);
        let mended = doctor_after(&machine, &seen.fixes());
        assert!(mended.has_device(GPU) && mended.findings().is_empty());
    }
}

#[test]
fn mending_a_wrong_variable_lets_in_no_broken_driver_of_the_folder() {
    for set_up in [":", "ln -s nvidia.icd again.icd; mv pocl.icd pocl.txt"] {
        let machine = broken_nvidia(set_up).with_pocl().sh("export OCL_ICD_VENDORS=/none");
        let seen = doctor(&machine);
        verified_fix(seen.finding("vendors-not-a-folder", &[]));
        let mended = doctor_after(&machine, &seen.fixes());
        mended.assert_healthy_with(POCL);
        assert!(!mended.has_device(GPU));
    }
}

#[test]
fn advice_names_the_command_by_its_path_where_that_is_off_path() {
    let off_path = "mkdir '/opt/my tools'; cp /usr/local/bin/opencl-link '/opt/my tools'; umount /usr/local/bin/opencl-link; rm /usr/local/bin/opencl-link";
    for (set_up, code, expected) in [
        (":", "kernel-wrong-result", "pthread"),
        ("rm nvidia.icd", "driver-unregistered", "kernel-wrong-result"),
    ] {
        let machine = broken_nvidia(set_up).with_pocl().with_lister().sh(off_path);
        let seen = Diagnosis::of(machine.run("'/opt/my tools/opencl-link' doctor --json"));
        let advice = only_advice(seen.finding(code, &[]));
        let command = advice.split('`').nth(1).unwrap().replace("PROGRAM", "/opt/list");
        assert_has(machine.run(&command).stdout, &[expected]);
    }
}

#[test]
fn the_advice_for_a_broken_driver_keeps_a_program_from_it() {
    let machine = broken_nvidia(":").with_pocl().with_lister();
    let advice = only_advice(doctor(&machine).finding("kernel-wrong-result", &[]));
    let command = advice.split('`').nth(1).unwrap().replace("PROGRAM", "/opt/list");
    let listed = machine.run(&command).exits(0).stdout;
    assert!(listed.starts_with("pthread") && !listed.contains(GPU), "{listed}");
}
