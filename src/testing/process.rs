//! Child processes that the machine's own OpenCL settings do not reach.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

const FOREIGN: [&str; 16] = [
    "OPENCL_",
    "OCL_",
    "CUDA_",
    "ROCM_",
    "CONDA_PREFIX",
    "ONEAPI_",
    "CMPLR_",
    "VCPKG",
    "PKG_CONFIG",
    "LD_LIBRARY_PATH",
    "RUSTFLAGS",
    "RUSTICL_",
    "DOCS_RS",
    "CLICOLOR",
    "NO_COLOR",
    "CARGO_TERM_",
];

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if FOREIGN.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "\n--- stdout\n{}\n--- stderr\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub trait Run {
    fn run(&mut self) -> Ran;

    /// The output of a command that must succeed.
    #[track_caller]
    fn ok(&mut self) -> String {
        self.run().exits(0).stdout
    }
}

impl Run for Command {
    #[track_caller]
    fn run(&mut self) -> Ran {
        let mut output = self.output();
        // Another thread's child can hold a program that was just written open for a moment.
        for _ in 0..100 {
            if output
                .as_ref()
                .is_err_and(|error| error.kind() == std::io::ErrorKind::ExecutableFileBusy)
            {
                std::thread::sleep(std::time::Duration::from_millis(20));
                output = self.output();
            }
        }
        let output = output.unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
