//! A small Linux machine made to order, in a private mount namespace. It needs root, or `sudo`.
//!
//! It starts with Debian's ICD loader, no driver, no GPU and a bare `/dev`. Each run builds it anew.

pub mod cases;
pub mod doctor;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::{Ran, Run, Scratch, command};

pub const LIB: &str = "/usr/lib/x86_64-linux-gnu";

pub struct Machine {
    /// What is under `root/` here is copied over the machine's `/`.
    files: Scratch,
    setup: String,
    is_nobody: bool,
}

impl Machine {
    pub fn new() -> Self {
        let files = Scratch::default();
        files.folder("root/opt");
        let machine = Self { files, setup: String::new(), is_nobody: false };
        machine.program("opencl-link", crate::OPENCL_LINK)
    }

    /// Runs shell commands as root while the machine is built. Their exports last.
    pub fn sh(mut self, commands: &str) -> Self {
        self.setup += &format!("{commands}\n");
        self
    }

    /// Puts a program on `PATH`.
    pub fn program(self, name: &str, file: impl AsRef<Path>) -> Self {
        let bound = format!("/usr/local/bin/{name}");
        self.sh(&format!(": >{bound}; mount --bind '{}' {bound}", file.as_ref().display()))
    }

    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.file(format!("root{path}"), contents);
        self
    }

    /// A shared library from C source.
    pub fn library(self, path: &str, source: &str, flags: &[&str]) -> Self {
        self.files.shared(&format!("root{path}"), source, flags);
        self
    }

    /// The test driver; `tests/support/c/driver.c` lists the options.
    pub fn driver(self, path: &str, options: &[&str]) -> Self {
        self.files.driver(&format!("root{path}"), options);
        self
    }

    /// Where a file of the machine lies outside it, for the linker.
    pub fn outside(&self, path: &str) -> String {
        format!("{}/root{path}", self.files.path().display())
    }

    pub fn register(self, name: &str, library: &str) -> Self {
        self.file(&format!("/etc/OpenCL/vendors/{name}.icd"), format!("{library}\n"))
    }

    /// Makes this `.icd` file the first that a loader meets.
    pub fn read_first(self, name: &str) -> Self {
        self.sh(&format!("read_first {name}.icd"))
    }

    /// The test driver for a PCI vendor, in an `.icd` file that is named after it.
    pub fn registered_driver(self, path: &str, vendor: u32, options: &[&str]) -> Self {
        let name = path.rsplit_once("/lib").unwrap().1.split('.').next().unwrap();
        self.driver(path, &[options, &[&format!("-DVENDOR={vendor}")]].concat())
            .register(name, path)
    }

    /// With `/opt/list`, a linked program that prints each device.
    pub fn with_lister(self) -> Self {
        self.files.lister("root/opt/list", &[]);
        self
    }

    /// Activates one of the lab's environments. `variable` names it.
    pub fn activate(self, variable: &str, name: &str) -> Self {
        let folder = crate::lab(name).display().to_string();
        self.sh(&format!("export {variable}={folder} PATH={folder}/bin:$PATH"))
    }

    pub fn with_pocl(self) -> Self {
        self.sh("mv /opt/.pocl/* $lib").register("pocl", "libpocl.so.2")
    }

    /// A card on the PCI bus, with the kernel module that drives it, which may be empty. `$slot` is its folder.
    pub fn gpu(self, vendor: u32, device: u32, module: &str) -> Self {
        self.sh(&format!("gpu {vendor:#06x} {device:#06x} '{module}'"))
    }

    /// Files that everybody may open.
    pub fn device_files(self, paths: &str) -> Self {
        self.sh(&format!("for file in {paths}; do install -D -m 666 /dev/null $file; done"))
    }

    pub fn booted_with(self, option: &str) -> Self {
        self.sh(&format!("echo ro {option} quiet >$0/layers/cmdline"))
    }

    pub fn in_container(self) -> Self {
        self.sh(": >/run/.containerenv")
    }

    pub fn run_by_nobody(self) -> Self {
        Self { is_nobody: true, ..self }
    }

    /// Builds the machine and runs a shell script on it.
    pub fn run(&self, script: &str) -> Ran {
        let user =
            if self.is_nobody { "setpriv --reuid=65534 --regid=65534 --clear-groups" } else { "" };
        let build = include_str!("build.sh");
        let whole = format!("{build}\n{}\nexec {user} sh -ec \"$1\"", self.setup);
        in_namespace(&self.files, &whole).arg(script).arg(kernel_cache(self.is_nobody)).run()
    }
}

/// Runs a script in the scratch folder, beside `opencl-link`, with all that this machine has installed.
pub fn on_changed_machine(scratch: &Scratch, script: &str) -> Ran {
    scratch.copy("opencl-link", crate::OPENCL_LINK);
    in_namespace(scratch, script).run()
}

fn in_namespace(scratch: &Scratch, script: &str) -> Command {
    std::fs::set_permissions(scratch.path(), std::fs::Permissions::from_mode(0o755)).unwrap();
    let is_root = command("id").arg("-u").ok().trim() == "0";
    let mut unshare = command(if is_root { "env" } else { "sudo" });
    let script = [include_str!("namespace.sh"), script].concat();
    unshare.args(["unshare", "--mount", "sh", "-ec", &script]).arg(scratch.path());
    unshare
}

/// PoCL takes seconds to compile the doctor's kernels. Its files are private, so each user has a folder.
fn kernel_cache(is_nobody: bool) -> PathBuf {
    let user = if is_nobody { "nobody" } else { "root" };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("kernels-of-{user}"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o777)).unwrap();
    folder
}
