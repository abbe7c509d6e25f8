//! `.icd` files that only root may read, and which may therefore name anything.

use testkit::assert_has;

use crate::doctor::report::{Diagnosis, advice, only_advice};
use crate::machine::Machine;
use crate::machine::cases::working_nvidia;
use crate::machine::doctor::{GPU, POCL, assert_mended, doctor, doctor_after, only_problem};

fn mended(machine: &Machine) -> Diagnosis {
    doctor_after(machine, &doctor(machine).fixes())
}

#[test]
fn with_nothing_to_lose_the_file_is_opened_and_no_driver_is_registered_beside_it() {
    let machine = (working_nvidia())
        .sh(r"chmod 600 nvidia.icd; printf 'libnvidia-opencl.so.1\r\n' >second.icd")
        .run_by_nobody();
    assert_eq!(doctor(&machine).fixes().trim(), "sudo chmod a+r /etc/OpenCL/vendors/nvidia.icd");
    let again = mended(&machine);
    again.assert_healthy_with(GPU);
    assert_eq!(again.0["devices"].as_array().unwrap().len(), 1);
}

#[test]
fn beside_a_working_device_the_file_is_opened_only_if_it_names_the_missing_driver() {
    let machine = |contents: &str| {
        (working_nvidia().with_pocl().driver("/opt/libcrashing.so", &["-DCRASH"]))
            .sh(&format!("{contents} >nvidia.icd; chmod 600 nvidia.icd"))
            .run_by_nobody()
    };
    let right = mended(&machine("echo $lib/libnvidia-opencl.so.1"));
    assert!(right.has_device(GPU) && right.has_device(POCL) && right.findings().is_empty());

    for contents in ["echo /opt/libcrashing.so", "cat pocl.icd"] {
        let machine = machine(contents);
        let (before, after) = (doctor(&machine), mended(&machine));
        before.only_problem("icd-malformed", &["may not be read", "run the doctor as root"]);
        assert_eq!(after.0["findings"], before.0["findings"]);
    }
}

#[test]
fn each_of_several_files_is_opened_for_its_own_driver_of_whatever_vendor() {
    let machine = (working_nvidia().driver("/opt/z/libz1.so", &[r#"-DNAME="Other""#]))
        .sh("echo /opt/z/libz1.so >a.icd; chmod 600 *.icd")
        .run_by_nobody();
    let again = mended(&machine);
    assert!(again.has_device(GPU) && again.has_device("Other") && again.findings().is_empty());
}

#[test]
fn a_file_that_no_gpu_waits_for_stays_closed() {
    let machine = working_nvidia().sh("install -m 600 nvidia.icd again.icd").run_by_nobody();
    let seen = doctor(&machine);
    seen.assert_healthy_with(GPU);
    assert_has(only_advice(seen.finding("icd-malformed", &["again.icd"])), &["as root"]);
}

#[test]
fn a_file_with_two_names_is_not_opened_since_the_gpu_would_be_listed_twice() {
    let machine =
        working_nvidia().sh("chmod 600 nvidia.icd; ln -s nvidia.icd 10.icd").run_by_nobody();
    assert_has(only_advice(&only_problem(&machine, "icd-malformed", &["10.icd"])), &["as root"]);
}

#[test]
fn a_driver_that_an_unrelated_file_may_name_is_reached_without_root() {
    let machine = |contents: &str| {
        (working_nvidia().with_pocl().with_lister())
            .sh(&format!("rm nvidia.icd; printf '{contents}' >old.icd; chmod 600 old.icd"))
            .run_by_nobody()
    };
    let stale = machine("libgone.so");
    let advice = advice(&only_problem(&stale, "icd-malformed", &[GPU]));
    let command = advice.rsplit('`').nth(1).unwrap().replace("PROGRAM", "/opt/list");
    assert_eq!(stale.run(&command).exits(0).stdout.trim(), GPU);
    // An empty one hides nothing.
    assert!(mended(&machine("")).findings().is_empty());
}

#[test]
fn the_fixes_of_a_doctor_under_sudo_work_in_the_users_shell() {
    let machine = working_nvidia().sh("rm nvidia.icd").run_by_nobody();
    let seen = Diagnosis::of(machine.run("sudo env SUDO_USER=nobody opencl-link doctor --json"));
    doctor_after(&machine, &seen.fixes()).assert_healthy_with(GPU);
}

#[test]
fn a_closed_folder_of_the_loaders_does_not_hide_that_it_misses_the_systems() {
    let machine = (working_nvidia())
        .sh("install -d -m 700 -o daemon /opt/al; export OCL_ICD_VENDORS=/opt/al")
        .run_by_nobody();
    assert_mended(&machine, "vendors-folder-missed", &[], GPU);
}
