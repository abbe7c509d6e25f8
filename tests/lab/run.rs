//! `opencl-link run` with other people's programs, and on machines where programs miss a driver.

use testkit::{Run, Scratch, assert_has, command, khronos_loader, root};

use crate::machine::cases::{self, NVIDIA_FILES, nvidia};
use crate::machine::{LIB, Machine};
use crate::registry::Registry;
use crate::windows_host::{built_for, khronos_dll, on_windows};

pub const PYOPENCL: &str = "python -c 'import pyopencl
for platform in pyopencl.get_platforms(): print(*(it.name for it in platform.get_devices()))'";

pub fn with_conda(machine: Machine) -> Machine {
    machine.activate("CONDA_PREFIX", "conda-pyopencl")
}

pub fn with_wheel(machine: Machine) -> Machine {
    machine.activate("VIRTUAL_ENV", "venv-pyopencl")
}

pub fn with_pocls_wheel(machine: Machine) -> Machine {
    machine.activate("VIRTUAL_ENV", "venv-pocl-binary-distribution")
}

#[track_caller]
fn under_run(machine: &Machine, options: &str, program: &str) -> String {
    machine.run(&format!("opencl-link run {options} -- {program}")).exits(0).stdout
}

#[test]
fn clinfo_and_both_kinds_of_pyopencl_get_the_chosen_device() {
    let khronos =
        format!("export LD_LIBRARY_PATH={}", khronos_loader().parent().unwrap().display());
    for (machine, program) in [
        (cases::laptop(), "clinfo -l"),
        (cases::laptop().sh(&khronos), "clinfo -l"),
        (with_wheel(cases::laptop()), PYOPENCL),
        (with_conda(cases::laptop()), PYOPENCL),
        (with_conda(cases::laptop()).sh(&khronos), PYOPENCL),
    ] {
        for (options, expected) in [("", 0), ("--device hd", 1), ("--device cpu", 2)] {
            let said = under_run(&machine, options, program);
            let seen = ["Quadro", "HD Graphics", "pthread"].map(|name| said.matches(name).count());
            assert_eq!(seen, [0, 1, 2].map(|it| usize::from(it == expected)), "{said}");
        }
    }
}

#[test]
fn without_root_a_program_gets_a_driver_that_nothing_registers() {
    let unregistered = nvidia("nvidia", &[]).device_files(NVIDIA_FILES).with_pocl().with_lister();
    let machine = unregistered.sh("rm /etc/OpenCL/vendors/nvidia.icd").run_by_nobody();
    assert_eq!(under_run(&machine, "", "/opt/list"), "Test GPU\n");

    let board = Machine::new().driver(&format!("{LIB}/gpu/libgfx-r9.so"), &[]).with_lister();
    assert_eq!(under_run(&board.run_by_nobody(), "", "/opt/list"), "Test GPU\n");
}

#[test]
fn a_driver_that_was_turned_off_or_that_another_user_can_change_is_not_taken() {
    for change in [
        "mv nvidia.icd nvidia.icd.off",
        "ln -sf /dev/null nvidia.icd",
        "rm nvidia.icd; mkdir -m 777 /opt/open; mv $lib/libnvidia* /opt/open",
    ] {
        let machine = nvidia("nvidia", &[]).device_files(NVIDIA_FILES).with_pocl().with_lister();
        let machine = machine.sh(&format!("cd /etc/OpenCL/vendors; {change}"));
        assert_has(under_run(&machine, "", "/opt/list"), &["pthread"]);
    }
}

#[test]
fn a_driver_from_pip_or_conda_serves_any_program() {
    let bare = || Machine::new().with_lister();
    let not_activated = with_pocls_wheel(bare()).sh("unset VIRTUAL_ENV");
    for machine in
        [with_pocls_wheel(bare()), not_activated, bare().activate("CONDA_PREFIX", "pocl")]
    {
        assert_has(machine.run("/opt/list").exits(1).stderr, &["-1001"]);
        assert_eq!(under_run(&machine, "", "/opt/list").lines().count(), 1);
    }
    // A CI job need not have a loader, if its program uses `runtime` or the stand-in.
    let job = with_pocls_wheel(bare()).sh("rm $lib/libOpenCL.so*");
    assert_has(under_run(&job, "", "opencl-link devices"), &["pthread", "the default"]);
}

#[test]
fn a_program_that_opens_the_unversioned_name_finds_the_loader() {
    let machine = Machine::new().with_pocl().sh("rm -f $lib/libOpenCL.so");
    let program = r#"python3 -c 'import ctypes; ctypes.CDLL("libOpenCL.so").clGetPlatformIDs'"#;
    machine.run(program).exits(1);
    under_run(&machine, "", program);
}

fn windows_lister(scratch: &Scratch) -> std::path::PathBuf {
    let (program, source) = (scratch.at("list.exe"), root().join("tests/support/c/list.c"));
    scratch.copy("include/CL", "/usr/include/CL");
    let mut gcc = command("x86_64-w64-mingw32-gcc");
    gcc.arg(source)
        .arg("-I")
        .arg(scratch.at("include"))
        .arg(khronos_dll())
        .arg("-o")
        .arg(&program)
        .ok();
    program
}

/// Wine's own OpenCL.dll passes each call on to this machine's loader.
#[test]
fn a_windows_program_under_wine_gets_the_chosen_device_through_both_loaders() {
    let scratch = Scratch::default();
    let program = windows_lister(&scratch);
    for name in ["First", "Second"] {
        scratch.icd(name, scratch.driver(&format!("{name}.so"), &[&format!("-DNAME=\"{name}\"")]));
    }
    for loader in [testkit::ocl_icd(), khronos_loader()] {
        for name in ["First", "Second"] {
            let mut run = command(crate::OPENCL_LINK);
            run.args(["run", "--device", name, "--", "wine"]).arg(&program);
            run.env("LD_LIBRARY_PATH", loader.parent().unwrap())
                .env("WINEDLLOVERRIDES", "opencl=b");
            assert_eq!(run.env("OCL_ICD_VENDORS", scratch.folder("vendors/")).ok().trim(), name);
        }
    }
}

#[test]
fn on_windows_the_chosen_device_comes_first_unless_the_process_is_elevated() {
    let scratch = Scratch::default();
    let opencl_link = built_for(crate::MINGW, &[], "opencl-link.exe", &scratch);
    let program = on_windows(&windows_lister(&scratch));
    let registry = Registry::lock();
    for (name, kind) in [("a", "-DINTEGRATED"), ("b", "-DDISCRETE")] {
        let driver =
            scratch.driver(&format!("{name}.dll"), &[kind, &format!("-DNAME=\"GPU {name}\"")]);
        registry.register("Vendors", &on_windows(&driver));
    }
    let run = || {
        let ran =
            opencl_link().args(["run", "--", &program]).env("WINEDLLOVERRIDES", "opencl=n").run();
        let ran = ran.exits(0);
        (ran.stdout.replace('\r', ""), ran.stderr)
    };
    let loader = scratch.copy("OpenCL.dll", khronos_dll());
    let (listed, said) = run();
    assert_eq!(listed, "GPU a\nGPU b\n");
    assert_has(said, &["neither hide GPU a", "nor put GPU b"]);

    // Every process under Wine is elevated. A loader that cannot ask takes it for a plain one.
    let mut bytes = std::fs::read(&loader).unwrap();
    let at = bytes.windows(16).position(|name| name == b"OpenProcessToken").unwrap();
    bytes[at..at + 16].copy_from_slice(b"DuplicateToken\0\0");
    std::fs::write(loader, bytes).unwrap();
    let (listed, said) = run();
    assert_eq!(listed, "GPU b\nGPU a\n");
    assert_has(said, &["GPU b (GPU, Test platform) first", "cannot hide GPU a"]);
}

#[test]
fn a_driver_is_left_out_by_its_file_name_or_its_path() {
    let machine = cases::laptop();
    let path = format!("{LIB}/libnvidia-opencl.so.1");
    for options in ["--without libnvidia-opencl.so.1", &format!("--device all --without {path}")] {
        assert_eq!(under_run(&machine, options, "/opt/list"), "HD Graphics\n");
    }
    let spelled = format!("--without {LIB}/intel-opencl/../libnvidia-opencl.so.1");
    assert_eq!(under_run(&machine, &spelled, "/opt/list"), "HD Graphics\n");
    let both = format!("--without libigdrcl.so --without {path}");
    assert_has(under_run(&machine, &both, "/opt/list"), &["pthread"]);

    let said = |options: &str| machine.run(&format!("opencl-link run {options} -- true")).stderr;
    assert_has(said("--without libnvidia.so"), &["Quadro", "no driver called libnvidia.so"]);
    assert_has(said("--device hd --without libigdrcl.so"), &["left out libigdrcl.so"]);
}

#[test]
fn an_index_is_that_of_devices_whatever_is_left_out_and_in_an_error_too() {
    let gpus = [
        ("nvidia-opencl", "Quadro", "libnvidia-opencl.so.1"),
        ("igdrcl", "HD Graphics", "libigdrcl.so"),
    ];
    for [(file, first, driver), (_, second, _)] in [gpus, [gpus[1], gpus[0]]] {
        let machine = cases::laptop().read_first(file);
        let listed = [format!("0: {first}"), format!("1: {second}"), "2: pthread".to_owned()];
        let listed = listed.each_ref().map(String::as_str);
        let error = |options: &str| {
            machine.run(&format!("opencl-link run {options} -- true")).exits(1).stderr
        };
        let table = machine.run("opencl-link devices").exits(0).stdout;
        assert_has(table, &[&format!("0  GPU   {first}"), &format!("1  GPU   {second}")]);
        assert_has(error("--device radeon"), &listed);

        let options = format!("--device 1 --without {driver}");
        assert_eq!(under_run(&machine, &options, "/opt/list"), format!("{second}\n"));
        let refused = error(&format!("--device 0 --without {driver}"));
        assert_has(
            refused,
            &[&format!("{first} (GPU, Test platform), which is left out"), listed[1]],
        );
    }
    let options = "--device 0 --keep-cpu --without libpocl.so.2";
    assert_eq!(under_run(&cases::laptop(), options, "/opt/list").lines().count(), 1);
}

#[test]
fn the_cpu_can_be_kept_after_the_chosen_gpus() {
    let listed = under_run(&cases::laptop(), "--device hd --keep-cpu", "/opt/list");
    assert!(listed.starts_with("HD Graphics\npthread") && listed.lines().count() == 2, "{listed}");
}

#[test]
fn each_loader_lists_several_devices_with_the_best_first() {
    let folder = khronos_loader().parent().unwrap().display().to_string();
    // ocl-icd by itself puts the platform with the most GPUs first.
    let pair = ["-DINTEGRATED", "-DPAIR", r#"-DNAME="Small""#];
    let machine = cases::laptop().registered_driver("/opt/libsmall.so", 0x1ed5, &pair);
    let on_disk = Scratch::default();
    for loader in [":".to_owned(), format!("export LD_LIBRARY_PATH={folder}")] {
        let listed =
            under_run(&cases::laptop().sh(&loader), "--device all --keep-cpu", "/opt/list");
        assert!(
            listed.starts_with("Quadro\nHD Graphics\npthread") && listed.lines().count() == 3,
            "{listed}"
        );
        for cache in [":".to_owned(), format!("export XDG_CACHE_HOME={}", on_disk.path().display())]
        {
            let run = "opencl-link run --device all --keep-cpu -- /opt/list";
            let listed = machine.run(&format!("{loader}; {cache}; {run}")).exits(0).stdout;
            let listed = Vec::from_iter(listed.lines());
            assert!(
                listed.len() == 5 && listed[0] == "Quadro" && listed[4].starts_with("pthread"),
                "{listed:?}"
            );
        }
    }
}

#[test]
fn the_cpu_stays_last_where_each_folder_has_an_order_of_its_own() {
    let run = "opencl-link run --device all --keep-cpu --";
    let machine = cases::laptop().sh(&format!(
        r#"folder=$({run} printenv OCL_ICD_VENDORS)
        read_first "$(basename "$(grep -l pocl "$folder"*)")" "$folder""#
    ));
    let listed = under_run(&machine, "--device all --keep-cpu", "/opt/list");
    let listed = Vec::from_iter(listed.lines());
    assert!(listed.len() == 3 && listed[2].starts_with("pthread"), "{listed:?}");
}
