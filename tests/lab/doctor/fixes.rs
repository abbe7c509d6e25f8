//! Fixes that must do no harm, to this user or to another.

use testkit::{assert_has, khronos_loader};

use crate::doctor::report::{Diagnosis, only_advice};
use crate::machine::cases::{NVIDIA_FILES, nvidia, rocm, working_nvidia};
use crate::machine::doctor::{GPU, POCL, assert_mended, doctor, doctor_after, only_problem};
use crate::machine::{LIB, Machine};

#[test]
fn a_second_name_for_an_icd_file_is_a_warning_whose_fix_keeps_the_gpu() {
    let machine = working_nvidia().sh("ln -s nvidia.icd 10-nvidia.icd");
    let seen = doctor(&machine);
    seen.assert_healthy_with(GPU);
    let mended = doctor_after(&machine, &seen.fixes());
    assert!(seen.findings().len() == 1 && mended.has_device(GPU) && mended.findings().is_empty());
}

/// `docker run -v` makes such a folder, or mounts a file that cannot be renamed.
#[test]
fn a_folder_or_a_mount_in_the_place_of_an_icd_file_gets_a_fix_that_works() {
    let folder = working_nvidia().sh("rm nvidia.icd; mkdir nvidia.icd");
    assert_mended(&folder, "icd-malformed", &["nvidia.icd is a folder"], GPU);
    let mounted = working_nvidia().sh(": >/opt/empty; mount --bind /opt/empty nvidia.icd");
    assert_mended(&mounted, "icd-malformed", &["nvidia.icd is empty"], GPU);
    let read_only = working_nvidia().sh("mount -t tmpfs -o ro tmpfs /etc/OpenCL/vendors");
    assert_mended(&read_only, "driver-unregistered", &[], GPU);
}

#[test]
fn a_driver_in_a_closed_folder_is_not_called_missing_and_is_not_turned_off() {
    let machine = (Machine::new().registered_driver("/opt/vendor/lib/libdriver.so", 0x13b5, &[]))
        .sh("chgrp video /opt/vendor; chmod 750 /opt/vendor; unset USER")
        .run_by_nobody();
    let finding = only_problem(&machine, "driver-forbidden", &["may not enter /opt/vendor."]);
    let fix = finding["fix"].as_str().unwrap();
    let log_in_again = "sudo setpriv --reuid=65534 --regid=65534 --init-groups";
    let joined = doctor_after(&machine, fix);
    assert_has(only_advice(joined.finding("driver-forbidden", &[])), &["log in again"]);
    Diagnosis::of(machine.run(&format!("{fix}; {log_in_again} opencl-link doctor --json")))
        .assert_healthy_with(GPU);
}

#[test]
fn a_driver_that_aborts_for_lack_of_a_permission_is_not_turned_off() {
    let machine = (rocm(&[r#"-DAT_START=if (open("/dev/kfd", O_RDWR) < 0) abort()"#]).with_pocl())
        .sh("install -m 660 -g video /dev/null /dev/kfd")
        .run_by_nobody();
    let finding = only_problem(&machine, "device-file-forbidden", &["/dev/kfd", "SIGABRT"]);
    assert_eq!(finding["fix"], "sudo usermod -aG video nobody");
}

/// doe300/VC4CL#44.
#[test]
fn a_file_that_is_closed_for_good_reason_is_not_opened_up() {
    for (file, mode) in
        [("/dev/mem", "660 -g kmem"), ("/dev/mem", "600"), ("/etc/licence.key", "600")]
    {
        let needs = format!(r#"-DDEVICE_IF=open("{file}", O_RDWR) > 0"#);
        let machine = (Machine::new().registered_driver("/opt/libVC4CL.so", 0x14e4, &[&needs]))
            .sh(&format!("install -m {mode} /dev/null {file}"))
            .run_by_nobody();
        let seen = doctor(&machine);
        let advice = only_advice(seen.only_problem(seen.problems()[0], &[file, "may not"]));
        assert!(!advice.contains("chmod"), "{advice}");
    }
}

#[test]
fn root_loads_no_unregistered_library_that_another_user_can_change() {
    let planted = r#"-DAT_START=fopen("/run/loaded", "w")"#;
    let machine = |change: &str| {
        (Machine::new().with_pocl().gpu(0x1002, 0x73bf, "amdgpu"))
            .driver("/opt/rocm/lib/libamdocl64.so", &[planted, "-DVENDOR=0x1002"])
            .sh(change)
    };
    let is_loaded =
        |change| machine(change).run("opencl-link doctor || test -e /run/loaded").code == Some(0);
    assert!(is_loaded(":"));
    for change in [
        "chown nobody /opt/rocm/lib/*",
        "chmod 777 /opt/rocm",
        "chgrp video /opt/rocm/lib; chmod 775 /opt/rocm/lib",
        "install -d -o nobody /opt/mine; mv /opt/rocm /opt/mine; ln -s mine/rocm /opt/rocm",
        "chown nobody /opt/rocm/lib/*; mkdir -p /opt/intel/etc/OpenCL/vendors
         ls /opt/rocm/lib/* >/opt/intel/etc/OpenCL/vendors/a.icd",
    ] {
        assert!(!is_loaded(change), "{change}");
    }
    let seen = doctor(&machine("chmod 777 /opt/rocm"));
    assert!(seen.has_device(POCL));
    assert_has(&seen.0["notes"], &["libamdocl64.so was not tried"]);
}

#[test]
fn no_fix_opens_another_users_home_folder() {
    for (home, mode) in [("/opt/al", 700), ("/opt/al", 750), ("/run/al", 750)] {
        let machine = (Machine::new().driver("/opt/libown.so", &[]))
            .sh(&format!(
                "install -d -m {mode} -o daemon -g daemon {home}; mv /opt/libown.so {home}"
            ))
            .register("own", &format!("{home}/libown.so"))
            .run_by_nobody();
        let finding = only_problem(&machine, "driver-forbidden", &["may not enter"]);
        assert_eq!(only_advice(&finding), "ask its owner for access");
    }
}

#[test]
fn a_closed_folder_on_the_library_path_is_named_though_the_icd_file_has_only_a_name() {
    for path in
        ["export LD_LIBRARY_PATH=/opt/z", "echo /opt/z >/etc/ld.so.conf.d/z.conf; ldconfig -X"]
    {
        let machine = (Machine::new().driver("/opt/z/libz1.so", &[]).register("z", "libz1.so"))
            .sh(&format!("{path}; chmod 700 /opt/z"))
            .run_by_nobody();
        only_problem(&machine, "driver-forbidden", &["may not enter /opt/z."]);
    }
}

#[test]
fn no_fix_leads_other_users_to_a_library_that_they_cannot_load() {
    let vendors = "cd /etc/OpenCL/vendors; ls; cat *";
    let with_a_copy = |needs: &str| {
        (Machine::new().registered_driver("/opt/z/libz1.so", 0x1ed5, &[needs]))
            .driver("/opt/mine/libz1.so", &[])
            .sh("install -m 600 /dev/null /opt/z/licence; chown -R nobody /opt/mine; chmod 700 /opt/mine")
            .run_by_nobody()
    };
    let only_for_root = with_a_copy("-DDEVICE_IF=getuid() == 0");
    let fix = assert_mended(&only_for_root, "driver-no-device", &["/opt/mine/libz1.so"], GPU);
    assert_eq!(only_for_root.run(&format!("{fix}; {vendors}")).stdout, "z1.icd\n/opt/z/libz1.so\n");
    let licensed = with_a_copy(r#"-DDEVICE_IF=open("/opt/z/licence", 0) > 0"#);
    only_problem(&licensed, "driver-no-device", &["may not read /opt/z/licence"]);

    let twice = (Machine::new().registered_driver("/opt/z/libz1.so", 0x1ed5, &[]))
        .sh("mkdir -m 700 /opt/al; ln -s /opt/z /opt/al/sdk");
    for name in ["a", "zz"] {
        let second = format!("echo /opt/al/sdk/libz1.so >/etc/OpenCL/vendors/{name}.icd");
        let fixes = doctor_after(&twice, &second).fixes();
        assert_has(fixes, &[&format!("/{name}.icd.off")]);
    }
}

#[test]
fn enabling_one_of_rusticls_drivers_keeps_the_others() {
    let iris = r#"-DDEVICE_IF=strstr(getenv("RUSTICL_ENABLE"), "iris")"#;
    let machine = (rocm(&["-DNO_DEVICE"]).device_files("/dev/kfd"))
        .registered_driver(&format!("{LIB}/libRusticlOpenCL.so.1"), 0x8086, &[iris])
        .sh("echo 0x67df >$slot/device; export RUSTICL_ENABLE=iris");
    let fixes = doctor(&machine).fixes();
    assert!(fixes.starts_with("export RUSTICL_ENABLE=iris,radeonsi"), "{fixes}");
    assert!(doctor_after(&machine, &fixes).has_device(GPU));
}

#[test]
fn a_vendors_folder_that_is_a_dangling_link_gets_a_fix_that_works() {
    let machine = working_nvidia().sh("cd ..; rm -r vendors; ln -s /opt/gone vendors");
    assert_mended(&machine, "driver-unregistered", &[], GPU);
}

#[test]
fn a_driver_that_is_both_hidden_and_unregistered_gets_one_fix_for_both() {
    let machine = (nvidia("nvidia", &[r#"-DDEVICE_IF=!getenv("CUDA_VISIBLE_DEVICES")"#]))
        .device_files(NVIDIA_FILES)
        .sh("rm /etc/OpenCL/vendors/nvidia.icd; export CUDA_VISIBLE_DEVICES=");
    assert_mended(&machine, "driver-no-device", &["not registered", "CUDA_VISIBLE_DEVICES"], GPU);
}

#[test]
fn a_variable_is_unset_only_if_the_folder_behind_it_has_no_fault() {
    let behind = |fault: &str| {
        (working_nvidia().driver("/opt/libcrashing.so", &["-DCRASH"]))
            .sh(&format!("{fault}; mkdir /opt/none; export OCL_ICD_VENDORS=/opt/none"))
    };
    let fix = assert_mended(&behind(":"), "vendors-folder-missed", &[], GPU);
    assert_eq!(fix, "unset OCL_ICD_VENDORS");
    for fault in [
        "cp nvidia.icd again.icd",
        "touch empty.icd",
        "echo /opt/gone/libgone.so >gone.icd",
        "echo /opt/libcrashing.so >crashing.icd",
    ] {
        let machine = behind(fault);
        let fix = assert_mended(&machine, "vendors-folder-missed", &[], GPU);
        assert!(doctor_after(&machine, &fix).findings().is_empty(), "{fault}: {fix}");
    }
}

#[test]
fn a_driver_that_one_fix_registers_is_there_though_another_has_used_run_before() {
    let machine = (working_nvidia()
        .driver("/opt/rocm/lib/libamdocl64.so", &[r#"-DNAME="Radeon""#]))
    .sh("touch empty.icd; mkdir /opt/own; export OCL_ICD_VENDORS=/opt/own");
    let fixes = doctor(&machine).fixes();
    assert_has(&fixes, &["opencl-link run", "tee /opt/own/amdocl64.icd"]);
    let mended = doctor_after(&machine, &fixes);
    assert!(mended.has_device(GPU) && mended.has_device("Radeon"), "{fixes}");
}

#[test]
fn behind_a_variable_that_names_a_library_that_is_gone_no_driver_is_registered_twice() {
    let machine = working_nvidia()
        .sh("mv nvidia.icd a.txt; ln -s a.txt b.icd; printf '\"%s\"' $(cat a.txt) >a.txt")
        .sh("export OCL_ICD_VENDORS=libgone.so");
    let mended = doctor_after(&machine, &doctor(&machine).fixes());
    assert!(mended.has_device(GPU) && mended.findings().is_empty(), "{:#}", mended.0);
}

#[test]
fn a_file_that_other_loaders_can_read_stays_though_a_variable_names_its_driver_here() {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    let machine = (working_nvidia().sh("echo '# for CUDA' >>nvidia.icd"))
        .sh(&format!("export LD_LIBRARY_PATH={folder} OCL_ICD_FILENAMES=libnvidia-opencl.so.1"));
    let seen = doctor(&machine);
    assert_has(only_advice(seen.finding("icd-malformed", &[])), &["for other shells"]);
}

#[test]
fn a_library_in_the_wrong_variable_moves_to_the_right_one_only_if_it_works() {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    let fix = |option: &str, set_up: &str| {
        let machine = (working_nvidia().driver("/opt/libown.so", &[option]).sh(set_up))
            .sh(&format!("export LD_LIBRARY_PATH={folder} OCL_ICD_VENDORS=/opt/libown.so"));
        assert_mended(&machine, "vendors-not-a-folder", &[], GPU)
    };
    for set_up in [":", "echo /opt/libown.so >own.icd.off"] {
        let moved = "unset OCL_ICD_VENDORS && export OCL_ICD_FILENAMES=/opt/libown.so";
        assert_eq!(fix("-DCPU", set_up), moved);
    }
    assert_eq!(fix("-DCRASH", ":"), "unset OCL_ICD_VENDORS");
}

#[test]
fn of_two_files_for_one_driver_the_one_that_outlasts_an_update_stays() {
    let machine = (nvidia("nvidia", &["-DPCI_BUS=1"]).device_files(NVIDIA_FILES))
        .register("z", &format!("{LIB}/libnvidia-opencl.so.570.86.15"))
        .sh("unset LD_LIBRARY_PATH");
    assert_has(doctor(&machine).fixes(), &["z.icd.off"]);
}
