//! Drivers that work, but that the loader never opens.

use testkit::{Run, Scratch, assert_has, command};

use crate::doctor::setup::{GPU, POCL, Setup};

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn an_installed_driver_without_an_icd_file_is_found_and_the_machine_is_left_alone() {
    for mut setup in Setup::both().map(Setup::with_pocl) {
        setup.files.driver("lib/libnvidia-opencl.so.1", &[]);
        setup.set("LD_LIBRARY_PATH", setup.files.at("lib"));
        setup.set("TMPDIR", setup.files.folder("tmp"));
        let listing = || {
            command("find")
                .arg(setup.files.path())
                .args(["-name", "cache", "-prune", "-o", "-type", "f", "-printf", "%p %T@\n"])
                .ok()
        };
        let before = listing();
        let seen = setup.doctor();
        assert_eq!(listing(), before);

        let finding = seen.finding("driver-unregistered", &["libnvidia-opencl.so.1", GPU]);
        assert_has(&finding["fix"], &["libnvidia-opencl.so.1 | tee ", "vendors/nvidia.icd"]);
        assert_eq!(seen.problems().len(), 1);
        setup.assert_mended_by(finding, GPU);
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_library_that_moved_or_is_off_the_search_path_gets_a_mended_line() {
    for (mut setup, named) in
        Setup::both().into_iter().zip(["libamdocl64.so", "/opt/rocm-3.9/lib/libamdocl64.so"])
    {
        let driver = setup.files.driver("rocm/lib/libamdocl64.so", &[]).display().to_string();
        setup.files.icd("amd", named);
        setup.set("ROCM_PATH", setup.files.at("rocm"));
        setup.assert_mended_by(
            setup.doctor().finding("driver-missing", &["amd.icd", named, &driver]),
            GPU,
        );
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn for_each_way_to_save_an_icd_file_the_doctor_agrees_with_the_real_loader() {
    let scratch = Scratch::default();
    let library = scratch.driver("my driver.so", &[]).display().to_string();
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{library}\r\n").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    // The file, the cause if a loader misreads it, and whether ocl-icd and Khronos' loader do.
    let saved: [(Vec<u8>, &str, [bool; 2]); 12] = [
        (library.clone().into(), "", [false, false]),
        (format!("{library}\n").into(), "", [false, false]),
        (format!("{library}\r\n").into(), "CRLF", [true, true]),
        (format!("\u{feff}{library}\n").into(), "byte-order mark", [true, true]),
        (utf16(u16::to_le_bytes), "UTF-16", [true, true]),
        (utf16(u16::to_be_bytes), "UTF-16", [true, true]),
        (format!("\"{library}\"\n").into(), "quotes", [true, true]),
        (format!("{library}  \n").into(), "white space", [true, true]),
        (format!("\n{library}\n").into(), "blank line", [true, true]),
        (format!("# NVIDIA\n{library}\n").into(), "comment", [true, true]),
        (format!("{library}\n\n").into(), "more than one line", [false, true]),
        (format!("{library}\nlibother.so\n").into(), "more than one line", [false, true]),
    ];
    for (contents, cause, misread) in saved {
        for (setup, misread) in Setup::both().into_iter().zip(misread) {
            setup.files.file("vendors/gpu.icd", &contents);
            let really_listed = setup.after("", "devices").run().stdout.contains(GPU);
            let seen = setup.doctor();
            assert_eq!(
                (really_listed, seen.0["ok"] == true),
                (!misread, !misread),
                "{cause}: {:#}",
                seen.0
            );
            if misread {
                setup.assert_mended_by(
                    seen.finding("icd-malformed", &["gpu.icd", cause, &library]),
                    GPU,
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_wrong_extension_and_an_empty_file_are_found_and_a_readme_is_not() {
    for name in ["gpu.ICD", "gpu.icd.txt", "gpu"] {
        for setup in Setup::both() {
            setup.files.file(
                format!("vendors/{name}"),
                setup.files.driver("gpu.so", &[]).to_str().unwrap(),
            );
            setup.files.file("vendors/README", "Each file names a driver, such as libfoo.so.\n");
            let seen = setup.doctor();
            assert!(!seen.0["findings"].to_string().contains("README"));
            setup.assert_mended_by(seen.finding("icd-wrong-extension", &[name]), GPU);
        }
    }
    for setup in Setup::both() {
        setup.register("gpu", &[]);
        setup.files.file("vendors/nothing.icd", "");
        let seen = setup.doctor_after("", "--timeout 3");
        let finding = seen.only_problem("icd-malformed", &["nothing.icd is empty"]);
        assert_eq!(finding.to_string().contains("Linked programs hang"), setup.is_khronos);
        assert!(seen.has_device(GPU));
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_loader_that_reads_its_own_empty_folder_is_found_out() {
    // conda writes its prefix into the loader in the same way.
    let prefix = Scratch::from(
        tempfile::Builder::new().prefix("").rand_bytes(6).tempdir_in("/tmp").unwrap(),
    );
    let own = prefix.folder("vendors").display().to_string();
    let mut loader = std::fs::read(testkit::ocl_icd()).unwrap();
    while let Some(at) = loader.windows(19).position(|bytes| bytes == b"/etc/OpenCL/vendors") {
        loader[at..at + 19].copy_from_slice(own.as_bytes());
    }
    let path = prefix.file("lib/libOpenCL.so.1", loader);

    let mut setup = Setup::ocl_icd();
    setup.unset("OCL_ICD_VENDORS");
    setup.set("OPENCL_DYLIB_PATH", &path);
    let seen = setup.doctor();
    let finding = seen.finding(
        "vendors-folder-missed",
        &[path.to_str().unwrap(), &own, "/etc/OpenCL/vendors/pocl.icd"],
    );
    assert_has(&finding["fix"], &["opencl-link run --device all --keep-cpu --shell sh"]);
    setup.assert_mended_by(finding, POCL);
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn khronos_loader_wants_a_folder_where_ocl_icd_also_takes_a_file() {
    for mut setup in Setup::both() {
        let icd = setup.register("gpu", &[]);
        for value in [icd, setup.files.at("libgpu.so").display().to_string()] {
            setup.set("OCL_ICD_VENDORS", &value);
            let seen = setup.doctor();
            if setup.is_khronos {
                assert_eq!(seen.problems(), ["vendors-not-a-folder"]);
                setup.assert_mended_by(
                    seen.finding("vendors-not-a-folder", &[&value, "wants a folder"]),
                    GPU,
                );
            } else {
                assert!(seen.0["ok"] == true && seen.has_device(GPU));
            }
        }
        setup.set("OCL_ICD_VENDORS", setup.files.at("vendors"));
        assert_eq!(setup.after("", "devices").run().stdout.contains(GPU), !setup.is_khronos);
        if setup.is_khronos {
            setup.assert_mended_by(setup.doctor().finding("vendors-not-a-folder", &["slash"]), GPU);
        }
        setup.set("OCL_ICD_VENDORS", format!("\"{}\"", setup.files.at("vendors").display()));
        setup.assert_mended_by(setup.doctor().finding("vendors-not-a-folder", &["quotes"]), GPU);
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn ocl_icd_ignores_the_list_of_libraries_and_khronos_loader_the_vendor_path() {
    for mut setup in Setup::both().map(Setup::with_pocl) {
        let driver = setup.files.driver("gpu.so", &[]);
        let (ignored, heeded) = if setup.is_khronos {
            ("OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES")
        } else {
            ("OCL_ICD_FILENAMES", "")
        };
        setup.files.file("other/gpu.icd", driver.to_str().unwrap());
        if setup.is_khronos {
            setup.set(heeded, format!("{}:libpocl.so.2", driver.display()));
            let seen = setup.doctor();
            assert!(seen.has_device(GPU) && seen.0["findings"] == serde_json::json!([]));
            assert_has(&seen.0["notes"], &["Only OCL_ICD_FILENAMES names", "gpu.so", "ocl-icd"]);
            assert!(!seen.0["notes"].to_string().contains("libpocl"));
            setup.unset(heeded);
        }
        setup.set(ignored, if setup.is_khronos { setup.files.at("other") } else { driver });
        setup.assert_mended_by(
            setup.doctor().finding("variable-ignored", &[ignored, "ignores", GPU]),
            GPU,
        );
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_wrong_loader_path_and_a_wrong_build_setting_are_found() {
    let mut setup = Setup::ocl_icd().with_pocl();
    setup.set("OPENCL_DYLIB_PATH", "/no/such.so");
    setup.assert_mended_by(
        setup.doctor().finding("no-loader", &["/no/such.so", "OPENCL_DYLIB_PATH"]),
        POCL,
    );
    setup.set("OPENCL_LIB_DIR", "/no/sdk");
    assert_eq!(setup.doctor().finding("build-fails", &["/no/sdk"])["fix"], "unset OPENCL_LIB_DIR");
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn cygwins_loader_is_told_that_the_gpu_is_behind_windows() {
    // Cygwin's loader is ocl-icd under this name.
    let mut setup = Setup::ocl_icd().with_pocl();
    setup.set("OPENCL_DYLIB_PATH", setup.files.copy("cygOpenCL-1.dll", testkit::ocl_icd()));
    let seen = setup.doctor();
    let finding = seen.finding("cygwin-loader", &["cygOpenCL-1.dll", "Windows' OpenCL.dll"]);
    assert!(seen.has_device(POCL) && finding["fix"] == "unset OPENCL_DYLIB_PATH");
}
