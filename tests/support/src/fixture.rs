//! Builds the consumer crates of `build-fixtures/` with the real Cargo.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;

use crate::{Ran, Run, Scratch, command, root};

pub fn host_triple() -> &'static str {
    static TRIPLE: OnceLock<String> = OnceLock::new();
    TRIPLE.get_or_init(|| command("rustc").args(["--print", "host-tuple"]).ok().trim().to_owned())
}

pub struct Fixture {
    package: String,
    target: String,
    workspace: PathBuf,
    target_dir: PathBuf,
    variables: Vec<(String, std::ffi::OsString)>,
    arguments: Vec<String>,
    /// What cargo-zigbuild gets after the triple, if it is to build.
    zig: Option<String>,
}

/// A finished build, with its files copied out of the shared target folder.
pub struct Built {
    /// What Cargo told the user.
    pub stderr: String,
    /// The output of the package's build script.
    pub directives: String,
    pub compiled_something: bool,
    target: String,
    package: String,
    files: Scratch,
}

impl Fixture {
    pub fn new(package: &str) -> Self {
        Self {
            package: package.to_owned(),
            target: host_triple().to_owned(),
            workspace: root().join("build-fixtures"),
            target_dir: root().join("target/fixtures"),
            variables: Vec::new(),
            arguments: Vec::new(),
            zig: None,
        }
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn mode(self, mode: &str) -> Self {
        self.env("OPENCL_LINK_MODE", mode)
    }

    pub fn target(self, target: &str) -> Self {
        Self { target: target.to_owned(), ..self }
    }

    /// Builds with cargo-zigbuild. `suffix` is empty, or a version of glibc such as `.2.17`.
    pub fn zig(self, suffix: &str) -> Self {
        // It changes the flags of the build dependencies, which would otherwise compile over and over.
        Self { zig: Some(suffix.to_owned()), ..self }.target_dir(root().join("target/zig"))
    }

    pub fn target_dir(self, target_dir: PathBuf) -> Self {
        Self { target_dir, ..self }
    }

    /// Builds in another workspace, such as a changed copy of the fixtures.
    pub fn workspace(self, workspace: &Path) -> Self {
        Self { workspace: workspace.to_owned(), ..self }
    }

    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.arguments.extend(arguments.iter().map(|argument| argument.to_string()));
        self
    }

    /// Adds flags for the target's code alone, to any that the lab sets.
    pub fn rustflags(self, flags: &str) -> Self {
        let variable = target_variable(&self.target, "RUSTFLAGS");
        let flags = format!("{} {flags}", std::env::var(&variable).unwrap_or_default());
        self.env(&variable, flags)
    }

    /// Runs a Cargo command on the package.
    pub fn cargo(&self, subcommand: &str) -> Ran {
        self.alone(|| self.command(subcommand).run())
    }

    #[track_caller]
    pub fn build(&self) -> Built {
        self.alone(|| self.build_now())
    }

    /// Holds off other tests' builds in this target folder, which they share so that dependencies compile once.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        std::fs::create_dir_all(&self.target_dir).unwrap();
        let mut lock = fd_lock::RwLock::new(
            std::fs::File::create(self.target_dir.join("tests.lock")).unwrap(),
        );
        let _held = lock.write().unwrap();
        work()
    }

    /// For use inside [`alone`](Self::alone).
    #[track_caller]
    pub fn build_now(&self) -> Built {
        let ran = self.command("build").arg("--message-format=json-render-diagnostics").run();
        assert_eq!(ran.code, Some(0), "{} for {}:\n{}", self.package, self.target, ran.stderr);
        let mut built = Built {
            stderr: ran.stderr,
            directives: String::new(),
            compiled_something: false,
            target: self.target.clone(),
            package: self.package.clone(),
            files: Scratch::default(),
        };
        for message in ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            built.compiled_something |= message["fresh"] == false;
            let id = message["package_id"].as_str().unwrap_or_default();
            if !id.contains(&format!("/{}#", self.package)) {
                continue;
            }
            if let Some(out_dir) = message["out_dir"].as_str().map(Path::new) {
                built.directives =
                    std::fs::read_to_string(out_dir.with_file_name("output")).unwrap();
                if out_dir.join("opencl-link/lib").exists() {
                    built.files.copy("lib", out_dir.join("opencl-link/lib"));
                }
            } else if message["target"]["kind"][0] != "custom-build" {
                for file in message["filenames"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|file| Path::new(file.as_str().unwrap()))
                {
                    built.files.copy(file.file_name().unwrap(), file);
                }
            }
        }
        built
    }

    /// With `--target`, so that a test's flags leave the build dependencies as they are.
    fn command(&self, subcommand: &str) -> Command {
        let mut cargo = command("cargo");
        cargo.current_dir(&self.workspace).env("CARGO_TARGET_DIR", &self.target_dir);
        let (subcommand, target) = match &self.zig {
            Some(suffix) => ("zigbuild", format!("{}{suffix}", self.target)),
            None => (subcommand, self.target.clone()),
        };
        cargo
            .args([subcommand, "--package", &self.package, "--target", &target])
            .args(&self.arguments);
        if self.zig.is_some() {
            // cargo-zigbuild would keep the lab's linker, and it needs no SDK for macOS.
            cargo.env_remove(target_variable(&self.target, "LINKER")).env_remove("SDKROOT");
        }
        cargo.envs(self.variables.clone());
        cargo
    }
}

pub fn target_variable(target: &str, name: &str) -> String {
    format!("CARGO_TARGET_{}_{name}", target.to_uppercase().replace('-', "_"))
}

/// A command for a program of any target, through the lab's runner if there is one.
pub fn runner(target: &str, program: &Path) -> Command {
    let runner = std::env::var(target_variable(target, "RUNNER")).unwrap_or_default();
    let mut words = runner.split_whitespace().map(OsStr::new).chain([program.as_os_str()]);
    let mut run = command(words.next().unwrap());
    run.args(words);
    run
}

impl Built {
    /// A product of the build; the probe's own are under `lib/`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    pub fn path(&self) -> PathBuf {
        let with_extension = self.file(&format!("{}.exe", self.package));
        if with_extension.exists() { with_extension } else { self.file(&self.package) }
    }

    pub fn program(&self) -> Command {
        runner(&self.target, &self.path())
    }

    /// Whether the ELF program asks for an OpenCL library when it starts.
    pub fn needs_opencl(&self) -> bool {
        let dynamic = command("readelf").arg("-d").arg(self.path()).ok();
        dynamic.lines().any(|line| line.contains("NEEDED") && line.contains("OpenCL"))
    }

    #[track_caller]
    pub fn assert_adds(&self) {
        crate::assert_has(
            self.program().ok(),
            &["[1, 2, 3, 4] + [10, 20, 30, 40] = [11.0, 22.0, 33.0, 44.0]"],
        );
    }

    #[track_caller]
    pub fn assert_no_platform(&self, variables: &[(&str, &str)]) -> Ran {
        let ran = self.program().envs(variables.iter().copied()).run().exits(3);
        crate::assert_has(&ran.stdout, &["no OpenCL: status -1001, 0 platforms"]);
        ran
    }
}
