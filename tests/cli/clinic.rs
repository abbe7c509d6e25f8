//! A set-up for the doctor to examine: one real loader, a vendors folder, and variables.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use testkit::{Run, Scratch, command};

pub struct Clinic {
    pub files: Scratch,
    pub is_khronos: bool,
    variables: Vec<(&'static str, OsString)>,
}

pub struct Diagnosis(pub Value);

impl Clinic {
    pub fn ocl_icd() -> Self {
        Self::with(testkit::ocl_icd(), false)
    }

    pub fn khronos() -> Self {
        Self::with(testkit::khronos_loader(), true)
    }

    pub fn both() -> [Self; 2] {
        [Self::ocl_icd(), Self::khronos()]
    }

    fn with(loader: PathBuf, is_khronos: bool) -> Self {
        let files = Scratch::default();
        let variables = vec![
            ("OPENCL_DYLIB_PATH", loader.into()),
            ("OCL_ICD_VENDORS", files.folder("vendors/").into()),
        ];
        Self { files, is_khronos, variables }
    }

    pub fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.variables.push((name, value.as_ref().to_owned()));
    }

    pub fn unset(&mut self, name: &str) {
        self.variables.retain(|(set, _)| *set != name);
    }

    pub fn with_pocl(self) -> Self {
        self.files.icd("pocl", "libpocl.so.2");
        self
    }

    /// Builds and registers a driver; gives its `.icd` file.
    pub fn register(&self, name: &str, options: &[&str]) -> String {
        self.files
            .icd(name, self.files.driver(&format!("lib{name}.so"), options))
            .display()
            .to_string()
    }

    /// The command, run by a shell after some pasted lines.
    pub fn after(&self, pasted: &str, arguments: &str) -> Command {
        let mut shell = command("sh");
        shell
            .arg("-c")
            .arg(format!("set -e; {{ {pasted}\n:; }} >/dev/null; exec \"$0\" {arguments}"));
        shell
            .arg(env!("CARGO_BIN_EXE_opencl-link"))
            .envs(self.variables.clone())
            .current_dir(self.files.path());
        shell
    }

    pub fn doctor(&self) -> Diagnosis {
        self.doctor_after("", "")
    }

    pub fn doctor_after(&self, pasted: &str, options: &str) -> Diagnosis {
        let ran = self.after(pasted, &format!("doctor --json {options}")).run();
        let report = ran.json();
        ran.exits(i32::from(report["ok"] != true));
        Diagnosis(report)
    }

    /// Pastes the fixes of a finding into a shell, and expects a healthy machine with that device.
    #[track_caller]
    pub fn assert_mended_by(&self, finding: &Value, device: &str) {
        assert_eq!(finding["verified"], true, "{finding:#}");
        let mended = self.doctor_after(finding["fix"].as_str().unwrap(), "");
        assert!(mended.0["ok"] == true && mended.has_device(device), "{finding:#}\n{:#}", mended.0);
    }
}

impl Diagnosis {
    /// The finding with that code whose message has these parts.
    #[track_caller]
    pub fn finding(&self, code: &str, parts: &[&str]) -> &Value {
        let fits = |finding: &&Value| {
            finding["code"] == code
                && parts.iter().all(|part| finding["message"].as_str().unwrap().contains(part))
        };
        self.0["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(fits)
            .unwrap_or_else(|| panic!("no {code} with {parts:?} in {:#}", self.0))
    }

    pub fn problems(&self) -> Vec<&str> {
        let findings = self.0["findings"].as_array().unwrap().iter();
        findings
            .filter(|finding| finding["severity"] == "problem")
            .map(|finding| finding["code"].as_str().unwrap())
            .collect()
    }

    /// Whether a device whose name or platform has this part passed both kernels.
    pub fn has_device(&self, part: &str) -> bool {
        self.0["devices"].as_array().unwrap().iter().any(|device| {
            let named = format!("{} {}", device["name"], device["platform"]).contains(part);
            named
                && device["tests"][0]["result"] == "passed"
                && device["tests"][1]["result"] == "passed"
        })
    }
}
