//! The fixes on machines that are built at random, with stale, unregistered and broken drivers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use testkit::{Run, Scratch, command, khronos_loader};

use crate::doctor::report::Diagnosis;
use crate::machine::{LIB, Machine};

/// Each library, with its driver's options if it exists. Those with a vendor's name are found even if nothing registers them.
const LIBRARIES: [(&str, Option<&[&str]>); 13] = [
    ("libnvidia-opencl.so.1", Some(&[])),
    ("/opt/rocm/lib/libamdocl64.so", Some(&["-DPCI_BUS=7"])),
    ("/opt/third/libthird.so", Some(&[])),
    ("/opt/third/libcrashing.so", Some(&["-DCRASH"])),
    ("/opt/third/libidle.so", Some(&["-DNO_DEVICE"])),
    ("/opt/third/libshy.so", Some(&[r#"-DDEVICE_IF=!getenv("SHY_HIDE")"#])),
    ("/opt/gone/libgone.so", None),
    ("libgone.so", None),
    // Stale ways to the second.
    ("libamdocl64.so", None),
    ("/opt/rocm-5.7/lib/libamdocl64.so", None),
    ("libigdrcl.so", Some(&["-DWRONG_SUM"])),
    ("/opt/third/libcpu.so", Some(&["-DCPU"])),
    // A lesser driver for the second's GPU.
    ("/opt/third/libtwin.so", Some(&["-DPCI_BUS=7", r#"-DPLATFORM="rusticl""#])),
];
const NAMES: [&str; 8] =
    ["nvidia.icd", "amdocl64.icd", "0.icd", "z z.icd", "m.icd", "m.icd.off", "t.txt", "U.ICD"];

const AS_ROOT: &str = "/usr/local/setpriv --reuid=0 --regid=0 --clear-groups";

const LISTER: &str = r#"#include <CL/cl.h>
    #include <stdio.h>
    int main(void) {
        cl_platform_id platforms[32]; cl_device_id device; cl_uint count = 0; char name[99];
        clGetPlatformIDs(32, platforms, &count);
        while (count--)
            if (!clGetDeviceIDs(platforms[count], CL_DEVICE_TYPE_ALL, 1, &device, NULL))
                clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), puts(name);
    }"#;

fn device_of(library: &str) -> String {
    match library {
        "/opt/third/libcpu.so" => "CPU".to_owned(),
        "/opt/third/libtwin.so" => device_of(LIBRARIES[1].0),
        _ => format!("GPU of {library}"),
    }
}

/// Shell commands that make a file called `$name`.
fn entry() -> impl Strategy<Value = String> {
    let library = prop::sample::select(&[0, 0, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12][..])
        .prop_map(|n| LIBRARIES[n].0);
    let format = prop::sample::select(
        &[r"%s\n", r"%s\n", r"%s\n", r"%s\r\n", r#""%s""#, r"%s\nlibsecond.so\n"][..],
    );
    let mode = prop::sample::select(&["644", "644", "644", "444", "600"][..]);
    let folder = prop::sample::select(&["", "/etc/OpenCL/vendors/", "../vendors/"][..]);
    let other = || prop::sample::select(&NAMES[..]);
    prop_oneof![
        8 => (format, library, mode).prop_map(|(format, library, mode)| {
            format!(r#"printf '{format}' {library} >"$name"; chmod {mode} "$name""#)
        }),
        4 => (folder, other()).prop_map(|(folder, to)| format!(r#"ln -s '{folder}{to}' "$name""#)),
        1 => other().prop_map(|to| format!(r#"ln -s "$PWD/{to}" "/opt/$name"; ln -s "/opt/$name" ."#)),
        1 => prop::sample::select(&["mkdir", "touch", "ln -s /dev/null"][..]).prop_map(|make| format!(r#"{make} "$name""#)),
    ]
}

/// The commands that furnish a machine, and whether `nobody` uses it.
fn set_up() -> impl Strategy<Value = (String, bool)> {
    let loader = prop::sample::select(&[":", "export LD_LIBRARY_PATH=/opt/khronos"][..]);
    let setting = prop::sample::select(
        &[
            "OCL_ICD_VENDORS=$PWD/m.icd",
            "OCL_ICD_VENDORS=/none",
            "OCL_ICD_VENDORS=/opt/third/",
            "OCL_ICD_VENDORS=/opt/third/libthird.so",
            "OCL_ICD_VENDORS=/opt/third/libcrashing.so",
            "OCL_ICD_VENDORS=libgone.so",
            "OPENCL_VENDOR_PATH=/opt/third",
            "OCL_ICD_FILENAMES=/opt/third/libthird.so",
            "OCL_ICD_FILENAMES=/opt/third/libcrashing.so",
            "OCL_ICD_FILENAMES=libgone.so:libnvidia-opencl.so.1",
        ][..],
    );
    let variable =
        prop_oneof![1 => Just(":".to_owned()), 2 => setting.prop_map(|it| format!("export {it}"))];
    let sudo = prop::sample::select(&[":", ":", "rm -f /usr/local/bin/sudo /usr/bin/sudo"][..]);
    let broken = prop::sample::select(&[":", "rm $lib/libigdrcl.so"][..]);
    let entries = prop::array::uniform8(prop::option::weighted(0.55, entry()));
    (entries, loader, variable, sudo, broken, any::<bool>()).prop_map(
        |(entries, loader, variable, sudo, broken, is_nobody)| {
            let made = NAMES
                .iter()
                .zip(entries)
                .filter_map(|(name, entry)| Some(format!("name='{name}'; {}\n", entry?)));
            (
                format!(
                    "cd /etc/OpenCL/vendors\n{}{loader}; export SHY_HIDE=1; {variable}; {sudo}; {broken}",
                    String::from_iter(made)
                ),
                is_nobody,
            )
        },
    )
}

#[test]
fn on_any_vendors_folder_the_pasted_fixes_lose_nothing_and_bring_what_they_promise() {
    let parts = Scratch::default();
    for (library, options) in LIBRARIES {
        let Some(options) = options else { continue };
        let path =
            if library.starts_with('/') { library.to_string() } else { format!("{LIB}/{library}") };
        parts.driver(
            &format!("root{path}"),
            &[options, &[&format!("-DNAME=\"{}\"", device_of(library))]].concat(),
        );
    }
    parts.copy("root/opt/khronos/libOpenCL.so.1", khronos_loader());
    command("cc")
        .args(["-w", "-o"])
        .arg(parts.at("root/opt/list"))
        .arg(parts.file("list.c", LISTER))
        .arg("-l:libOpenCL.so.1")
        .ok();

    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let verified = std::cell::Cell::new(0);
    let test = |(commands, is_nobody): (String, bool)| {
        let machine =
            Machine::new().sh(&format!("cp -R {}/* /\n{commands}", parts.at("root").display()));
        let machine = if is_nobody { machine.run_by_nobody() } else { machine };
        verified.set(verified.get() + assert_fixes_are_harmless(&machine));
        Ok(())
    };
    TestRunner::new(config).run(&set_up(), test).unwrap();
    assert!(verified.get() >= 40, "only {} fixes were verified", verified.get());
}

/// What a machine has after some pasted lines.
struct State {
    devices: Vec<String>,
    /// What root's programs get, with none of this shell's variables.
    roots_devices: Vec<String>,
    /// What the vendors folder holds: each file's checksum, and each link's target.
    files: Vec<String>,
    report: Diagnosis,
}

fn state_after(machine: &Machine, pasted: &str) -> State {
    // An empty file makes CUDA's loader hang, and a program that hangs has no device to lose.
    let seconds = if pasted.is_empty() { 3 } else { 60 };
    let ran = machine.run(&format!(
        r#"export TMPDIR=$HOME; umask 077
        {{ {pasted}
        :; }} >/dev/null
        timeout {seconds} /opt/list || :; echo ---; {AS_ROOT} env -i /opt/list || :; echo ---
        {AS_ROOT} find /etc/OpenCL/vendors -mindepth 1 -type f -exec sh -c 'cksum <"$0"' {{}} \; -o -printf '%y %l\n'
        echo ---; opencl-link doctor --json --timeout 2 || :"#
    ));
    let stdout = ran.exits(0).stdout;
    let sections = Vec::from_iter(stdout.splitn(4, "---\n"));
    let lines = |index: usize| Vec::from_iter(sections[index].lines().map(str::to_owned));
    let report = Diagnosis(serde_json::from_str(sections[3]).unwrap());
    State { devices: lines(0), roots_devices: lines(1), files: lines(2), report }
}

/// Gives the number of verified fixes.
fn assert_fixes_are_harmless(machine: &Machine) -> usize {
    let before = state_after(machine, "");
    let fixes = before.report.fixes();
    let after = state_after(machine, &fixes);
    let context = format!(
        "\n{:#}\nafterwards {:?}\n{:#}",
        before.report.0["findings"], after.devices, after.report.0["findings"]
    );
    // For a better first device, `run` hides all the others.
    let chooses_one =
        before.report.findings().iter().any(|it| it["code"] == "first-device" && it["fix"] != "");
    let is_kept = |device| after.devices.contains(device);
    assert!(chooses_one || before.devices.iter().all(is_kept), "a device is lost{context}");
    assert!(before.files.iter().all(|file| after.files.contains(file)), "a file is lost{context}");
    assert!(
        before.roots_devices.iter().all(|device| after.roots_devices.contains(device)),
        "root lost a device{context}"
    );

    let is_once = |device| after.devices.iter().filter(|other| *other == device).count() == 1;
    assert!(after.devices.iter().all(is_once), "a GPU is listed twice{context}");
    let codes =
        |report: &Diagnosis| Vec::from_iter(report.findings().iter().map(|it| it["code"].clone()));
    let mut known = codes(&before.report);
    // A fault inside a file that only root could read is not the fix's doing.
    if fixes.contains("chmod a+r") {
        assert!(!fixes.contains("tee "), "a driver is registered beside an unread file{context}");
        known.extend(codes(&Diagnosis::of(
            machine.run(&format!("{AS_ROOT} opencl-link doctor --json --timeout 2")),
        )));
    }
    assert!(codes(&after.report).iter().all(|it| known.contains(it)), "a finding is new{context}");

    let broken = device_of("libigdrcl.so");
    let is_registered = before.report.0["drivers"]
        .as_array()
        .unwrap()
        .iter()
        .any(|it| it["library"] == "libigdrcl.so" && it["registered"] == true);
    assert!(
        !after.devices.contains(&broken) || is_registered || after.devices.len() == 1,
        "a broken device is let in{context}"
    );

    let verified = Vec::from_iter(
        before.report.findings().iter().filter(|finding| finding["verified"] == true),
    );
    for finding in &verified {
        let message = finding["message"].as_str().unwrap();
        let named = LIBRARIES[..3].iter().filter(|(library, _)| message.contains(library));
        let has_all =
            named.map(|(library, _)| device_of(library)).all(|gpu| after.devices.contains(&gpu));
        assert!(has_all && !after.devices.is_empty(), "no device came of {finding:#}{context}");
        assert!(
            after.report.findings().iter().all(|again| again["fix"] != finding["fix"]),
            "offered again{context}"
        );
    }
    verified.len()
}
