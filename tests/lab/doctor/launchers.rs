//! The doctor with a program that a start script, a sandbox or another launcher gives other surroundings than the shell's.

use testkit::{assert_has, khronos_loader};

use super::programs::{doctor_of, healthy, with_first};
use crate::doctor::report::{Diagnosis, advice, only_advice, verified_fix};
use crate::machine::Machine;
use crate::machine::cases::{NVIDIA_FILES, nvidia};
use crate::machine::doctor::{GPU, POCL};

fn with_start_script(machine: Machine, lines: &str) -> Machine {
    machine
        .file("/opt/app/start", format!("#!/bin/sh\ncd /opt/app\n{lines}\nexec /opt/list\n"))
        .sh("chmod +x /opt/app/start")
}

#[test]
fn a_start_script_that_hides_the_gpu_is_named_and_the_fix_goes_into_it() {
    let hidden = r#"-DDEVICE_IF=!getenv("CUDA_VISIBLE_DEVICES")"#;
    for (lines, code, name) in [
        ("export OCL_ICD_VENDORS=./own/", "vendors-folder-missed", "OCL_ICD_VENDORS"),
        (
            "/opt/list >/dev/null; export CUDA_VISIBLE_DEVICES=",
            "driver-no-device",
            "CUDA_VISIBLE_DEVICES",
        ),
    ] {
        let machine = |lines: &str| {
            let machine = (nvidia("nvidia", &[hidden]).device_files(NVIDIA_FILES).with_pocl())
                .sh("mkdir -p /opt/app/own; cp /etc/OpenCL/vendors/pocl.icd /opt/app/own");
            with_start_script(machine.with_lister(), lines)
        };
        let seen = doctor_of(&machine(lines), "/opt/app/start");
        assert!(!seen.has_device(GPU) && seen.has_device(POCL), "{:#}", seen.0);
        let advice = only_advice(seen.only_problem(code, &[name]));
        assert_has(&advice, &[&format!("its start script changes {name}")]);
        let (_, pasted) = advice.split_once("follow it with: ").unwrap();
        let mended = machine(&format!("{lines}\n{pasted}"));
        assert_has(mended.run("/opt/app/start").exits(0).stdout, &[GPU]);
        doctor_of(&mended, "/opt/app/start").assert_healthy_with(GPU);
    }
}

#[test]
fn a_fix_that_is_half_for_the_start_script_is_not_called_verified_and_works_as_a_whole() {
    let lines = "export OCL_ICD_VENDORS=/none";
    let machine = |lines: &str| with_start_script(healthy().sh("rm /etc/OpenCL/vendors/*"), lines);
    let seen = doctor_of(&machine(lines), "/opt/app/start");
    let finding = &seen.findings()[0];
    let (fix, advice) = (seen.fixes(), advice(finding));
    assert!(fix.contains("tee") && !fix.contains("unset"), "{fix}");
    assert!(seen.findings().iter().all(|it| it["verified"] == false), "{:#}", seen.0);
    let (_, pasted) = advice.split_once("follow it with: ").unwrap();
    let mended = machine(&format!("{lines}\n{pasted}"));
    assert_has(mended.run(&format!("{fix}\n/opt/app/start")).exits(0).stdout, &[GPU]);
}

#[test]
fn a_program_that_writes_its_title_over_its_first_variables_is_examined_with_its_present_ones() {
    let source = "extern char **environ; char *strdup();
        int main(int n) {
            char **entry, *old;
            for (entry = environ; old = *entry; entry++) *entry = strdup(old), memset(old, 0, strlen(old));
            return clGetPlatformIDs(0, 0L, &n);
        }";
    let machine = (Machine::new().driver("/opt/lib/libown.so", &[]).register("own", "libown.so"))
        .file("/opt/titled.c", source)
        .sh("cc -w -std=c89 /opt/titled.c -l:libOpenCL.so.1 -o /opt/titled");
    doctor_of(&machine, "env LD_LIBRARY_PATH=/opt/lib /opt/titled").assert_healthy_with(GPU);
}

#[test]
fn a_loader_and_a_driver_that_only_the_start_script_leads_to_are_examined() {
    let machine = (Machine::new().driver("/opt/app/lib/libown.so", &[]).with_lister())
        .sh(&format!("cp {} /opt/app/lib", khronos_loader().display()));
    let lines = "export LD_LIBRARY_PATH=./lib OCL_ICD_FILENAMES=libown.so SECRET=hunter2";
    let seen = doctor_of(&with_start_script(machine, lines), "/opt/app/start");
    seen.assert_healthy_with(GPU);
    assert_has(&seen.0["loader"]["path"], &["/opt/app/"]);
    assert_has(&seen.0["notes"], &["LD_LIBRARY_PATH, OCL_ICD_FILENAMES"]);
    assert!(!seen.0.to_string().contains("hunter2"));
}

#[test]
fn a_variable_that_the_program_sets_for_itself_is_seen_with_and_without_a_driver() {
    let machine = (nvidia("nvidia", &[r#"-DDEVICE_IF=!getenv("CUDA_VISIBLE_DEVICES")"#]))
        .device_files(NVIDIA_FILES)
        .file(
            "/opt/own.c",
            r#"int main(int n, char **words) { putenv(words[1]); clGetPlatformIDs(0, 0L, &n); }"#,
        )
        .file(
            "/opt/own.py",
            r#"import ctypes, os, sys
loader = ctypes.CDLL("libOpenCL.so.1")
os.environ.update([sys.argv[1].split("=")])
loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))"#,
        )
        .sh("cd /opt; mkdir none; cc -w -std=c89 own.c -l:libOpenCL.so.1 -o own");
    for program in ["/opt/own", "/usr/bin/python3 /opt/own.py"] {
        for (name, value, code) in [
            ("OCL_ICD_VENDORS", "/opt/none", "vendors-folder-missed"),
            ("CUDA_VISIBLE_DEVICES", "", "driver-no-device"),
        ] {
            let seen = doctor_of(&machine, &format!("{program} {name}={value}"));
            assert_has(only_advice(seen.only_problem(code, &[name])), &[&format!("unset {name}")]);
        }
        // The dynamic linker has read its variables by then.
        let seen = doctor_of(&machine, &format!("{program} LD_PRELOAD=/opt/none.so"));
        seen.assert_healthy_with(GPU);
        assert!(!seen.0["notes"].to_string().contains("LD_PRELOAD"));
    }
}

#[test]
fn a_list_that_khronos_loader_splits_in_place_is_not_taken_for_the_programs_change() {
    let machine = healthy().with_pocl().sh("rm /etc/OpenCL/vendors/*");
    let machine = with_first(machine, "libpocl.so.2:libnvidia-opencl.so.1");
    let seen = doctor_of(&machine, "/opt/list");
    assert!(seen.has_device(GPU) && !seen.0["notes"].to_string().contains("other variables"));
    assert_eq!(machine.run(verified_fix(seen.finding("first-device", &[]))).stdout.trim(), GPU);

    let seen = doctor_of(&machine, "env OCL_ICD_FILENAMES=libpocl.so.2 /opt/list");
    assert!(!seen.has_device(GPU), "{:#}", seen.0);
}

#[test]
fn root_takes_no_variable_from_a_process_of_another_user() {
    let planted = r#"-DAT_START=if (getuid() == 0) fopen("/run/loaded", "w")"#;
    let machine = healthy().driver("/opt/libplanted.so", &[planted]);
    let is_loaded_by_root = |user: u32| {
        let program =
            format!("setpriv --reuid={user} env OCL_ICD_VENDORS=/opt/libplanted.so /opt/list");
        machine.run(&format!("opencl-link doctor -- {program} || :; test -e /run/loaded")).code
            == Some(0)
    };
    assert!(is_loaded_by_root(0) && !is_loaded_by_root(65534));
}

#[test]
fn a_program_that_its_launcher_leaves_in_the_background_is_followed_to_its_end() {
    let machine =
        (healthy().with_pocl().sh("mkdir /opt/own; cp /etc/OpenCL/vendors/pocl.icd /opt/own"))
            .file("/opt/late", "sleep 1; /opt/list; exit 7");
    for start in ["sh /opt/late &", "setsid -f sh /opt/late", "(sleep 1; exec /opt/list) & sleep 2"]
    {
        let seen =
            doctor_of(&machine, &format!("sh -c 'export OCL_ICD_VENDORS=/opt/own; {start}'"));
        seen.only_problem("vendors-folder-missed", &["OCL_ICD_VENDORS", GPU]);
    }
    let failure = |script: &str| {
        doctor_of(&machine, &format!("sh -c '{script}'")).0["program"]["failure"].take()
    };
    assert_eq!(failure("sh /opt/late &"), "failed (exit status 7)");
    // A helper that stays is not waited for once the program has ended.
    assert!(failure("(sleep 10; exit 7) & /opt/list").is_null());
}

#[test]
fn a_program_in_the_background_is_asked_to_end_at_the_limit() {
    let machine = healthy().file(
        "/opt/stays.py",
        r#"import ctypes, signal, sys
signal.signal(signal.SIGTERM, lambda *_: sys.exit(open("/run/asked", "w").close()))
ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
signal.pause()"#,
    );
    let script =
        "opencl-link doctor --timeout 15 -- setsid -f /usr/bin/python3 /opt/stays.py; ls /run";
    assert_has(machine.run(script).exits(0).stdout, &["\nOpenCL works.", "asked"]);
}

#[test]
fn a_program_in_a_sandbox_or_under_another_user_is_sent_a_doctor_of_its_own() {
    let machine = (nvidia("nvidia", &[r#"-DDEVICE_IF=open("/dev/nvidiactl", O_RDWR) > 0"#]))
        .device_files(NVIDIA_FILES)
        .with_lister()
        .sh("chmod 600 /dev/nvidia*")
        .file("/opt/sandbox", "mount -t tmpfs tmpfs /etc/OpenCL/vendors; exec \"$@\"");
    for (start, place, inside) in [
        ("unshare -m sh /opt/sandbox", "in a sandbox", "driver-unregistered"),
        ("setpriv --reuid=65534 --clear-groups", "as the user 65534", "device-file-forbidden"),
    ] {
        let seen = doctor_of(&machine, &format!("{start} sh -c '/opt/list; :'"));
        assert_has(only_advice(seen.only_problem("cannot-examine", &[place])), &["run the doctor"]);
        let own = machine.run(&format!("{start} opencl-link doctor --json -- /opt/list"));
        Diagnosis::of(own).only_problem(inside, &[]);
    }
    let cpu_first = with_first(healthy().with_pocl(), "libpocl.so.2");
    let seen = doctor_of(&cpu_first, "unshare -m /opt/list");
    assert!(!verified_fix(seen.finding("first-device", &[])).contains("/opt/list"));
}

#[test]
fn a_program_under_run_is_examined_with_the_device_that_run_gives_it() {
    let machine = with_first(healthy().with_pocl(), "libpocl.so.2");
    let seen = doctor_of(&machine, "opencl-link run -- /opt/list");
    assert!(seen.has_device(GPU) && !seen.has_device(POCL), "{:#}", seen.0);
    assert!(seen.findings().is_empty(), "{:#}", seen.0);
}

#[test]
fn setuid_programs_debuggers_and_sanitizers_work_under_the_doctor() {
    let debugged = "int main() { return ptrace(0, 0L, 0L, 0L); }";
    let checked = "int main(int count) { return clGetPlatformIDs(0, 0L, &count); }";
    let machine = (healthy().file("/opt/debugged.c", debugged).file("/opt/checked.c", checked))
        .sh("cd /opt; install -m 4755 /usr/bin/id id; cc -w -std=c89 debugged.c -o debugged
             cc -w -std=c89 -fsanitize=leak checked.c -l:libOpenCL.so.1 -o checked
             export LSAN_OPTIONS=max_leaks=1:exitcode=0")
        .run_by_nobody();
    for program in ["sh -c 'test $(/opt/id -u) = 0'", "sh -c /opt/debugged", "/opt/checked"] {
        let seen = doctor_of(&machine, program).0["program"].take();
        assert!(seen["failure"].is_null() && !seen.to_string().contains("ptrace"), "{seen:#}");
    }
}

#[test]
fn what_run_itself_loads_is_not_taken_for_the_programs() {
    let machine = crate::machine::cases::laptop();
    let early = doctor_of(&machine, "opencl-link run -- false");
    assert!(early.findings().is_empty() && early.0["devices"].as_array().unwrap().len() == 1);
    assert_has(&early.0["notes"], &["not seen to load", "has chosen the drivers"]);

    // Without a GPU, `run` searches the disk for one.
    let cpu = doctor_of(
        &healthy().with_pocl().with_lister(),
        "opencl-link run --without libnvidia-opencl.so.1 -- /opt/list",
    );
    assert_has(&cpu.0["program"]["output"], &["pthread"]);
    assert!(!cpu.has_device(GPU), "{:#}", cpu.0);
}

#[test]
fn a_choice_of_device_that_leaves_no_gpu_is_named() {
    let machine = healthy().with_pocl();
    let said = |command: &str| machine.run(command).stdout;
    assert_has(said("OPENCL_LINK_DEVICE=radeon opencl-link doctor"), &["\"radeon\" matches none"]);
    let under_run = "opencl-link run --device cpu -- opencl-link doctor --require-gpu";
    assert_has(said(under_run), &["`opencl-link run` has chosen none"]);
}
