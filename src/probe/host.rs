//! The build machine as one value. Reading a variable here is what registers its rerun line.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::target::{System, Target};
use crate::advice::Family;
use crate::text::{self, setting};

pub(crate) struct Host {
    variables: Vec<(String, OsString)>,
    /// Whether `TARGET`, `OUT_DIR` and the like are Cargo's. Makefiles use such names too.
    under_cargo: bool,
    /// Where a simulated machine's `/` is. Such a machine runs no tools.
    simulated_root: Option<PathBuf>,
    /// `None` on a machine that has no OpenCL itself.
    pub machine: Option<Target>,
    explaining: Cell<bool>,
    watched_variables: RefCell<BTreeSet<String>>,
    watched_files: RefCell<BTreeSet<String>>,
}

impl Host {
    pub fn build_script() -> Self {
        Self::new(environment(), true, None)
    }

    #[cfg(feature = "cli")]
    pub fn command_line() -> Self {
        Self::new(environment(), false, None)
    }

    /// A machine whose files lie under `root`. The variable `HOST` says what kind it is.
    #[cfg(any(test, fuzzing))]
    pub fn simulated(root: &Path, variables: Vec<(String, OsString)>) -> Self {
        Self::new(variables, true, Some(root.to_owned()))
    }

    fn new(variables: Vec<(String, OsString)>, under_cargo: bool, root: Option<PathBuf>) -> Self {
        let mut host = Self {
            variables,
            under_cargo,
            simulated_root: root,
            machine: None,
            explaining: Cell::new(false),
            watched_variables: RefCell::default(),
            watched_files: RefCell::default(),
        };
        host.machine = Target::parse(&host.triple()).ok();
        host
    }

    pub fn triple(&self) -> String {
        self.cargo_text("HOST").map_or_else(Target::own_triple, str::to_owned)
    }

    /// Whether the machine's own folders can hold libraries for the target, whatever the processor.
    pub fn shares_system_with(&self, target: &Target) -> bool {
        self.machine.as_ref().is_some_and(|machine| {
            machine.system == target.system
                || machine.system.is_windows() && target.system.is_windows()
        })
    }

    /// Whether the target's programs are this machine's own.
    pub fn is_native(&self, target: &Target) -> bool {
        let same_processor = |machine: &Target| machine.processor == target.processor;
        self.shares_system_with(target) && self.machine.as_ref().is_some_and(same_processor)
    }

    pub fn is(&self, system: System) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.system == system)
    }

    pub fn is_docs_rs(&self) -> bool {
        self.under_cargo && self.variable("DOCS_RS").is_some()
    }

    pub fn runs_tools(&self) -> bool {
        self.simulated_root.is_none()
    }

    /// Whose packages serve the target.
    pub fn family(&self, target: &Target) -> Family {
        match target.system {
            System::Msvc | System::MinGw => Family::Windows,
            System::Cygwin => Family::Cygwin,
            System::MacOs => Family::MacOs,
            System::Android => Family::Android,
            _ if self.is_native(target) => Family::here(),
            _ => Family::OtherUnix,
        }
    }

    /// A well-known absolute path on this machine.
    pub fn fixed(&self, path: &str) -> PathBuf {
        match &self.simulated_root {
            Some(root) => root.join(path.trim_start_matches('/')),
            None => PathBuf::from(path),
        }
    }

    /// The value exactly as it is, even if empty. This registers nothing.
    pub fn raw(&self, name: &str) -> Option<&OsStr> {
        let found = self.variables.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_os_str())
    }

    /// A variable that Cargo sets, and so watches, itself.
    pub fn cargo(&self, name: &str) -> Option<&OsStr> {
        self.raw(name).filter(|value| self.under_cargo && !value.is_empty())
    }

    pub fn cargo_text(&self, name: &str) -> Option<&str> {
        self.cargo(name)?.to_str()
    }

    /// A user's variable, unless it is blank. The name may be in any letter case, as on Windows.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.watch_variable(name);
        let value = self.raw(name).or_else(|| {
            let mut variables = self.variables.iter();
            let (key, value) = variables.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            self.watch_variable(key);
            Some(value)
        });
        value.filter(|value| !text::trimmed(value).is_empty())
    }

    /// One of this crate's own variables, with the name that it was found under.
    pub fn setting(&self, target: &Target, name: &str) -> Option<(String, &OsStr)> {
        let prefix = target.triple.to_ascii_uppercase().replace(['-', '.'], "_");
        for name in [format!("{prefix}_{name}"), name.to_owned()] {
            if let Some(value) = self.variable(&name) {
                return Some((name, value));
            }
        }
        None
    }

    /// A variable as the `cc` and `pkg-config` crates look it up.
    pub fn tool_variable(&self, target: &Target, name: &str) -> Option<&OsStr> {
        let triple = &target.triple;
        let side = if *triple == self.triple() { "HOST" } else { "TARGET" };
        self.variable(&format!("{name}_{triple}"))
            .or_else(|| self.variable(&format!("{name}_{}", triple.replace('-', "_"))))
            .or_else(|| self.variable(&format!("{side}_{name}")))
            .or_else(|| self.variable(name))
    }

    pub fn names_starting_with(&self, prefix: &str) -> Vec<String> {
        let mut names = Vec::new();
        for (name, _) in &self.variables {
            if name.to_ascii_uppercase().starts_with(prefix) {
                names.push(name.clone());
            }
        }
        names
    }

    /// The paths in a variable.
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.variable(name).map_or_else(Vec::new, |value| self.split(value))
    }

    /// Reads one path or a list in the manner of `PATH`, and makes each absolute.
    pub fn split(&self, value: &OsStr) -> Vec<PathBuf> {
        // A real name may hold a separator, a quote or a last space.
        for whole in [value, text::trimmed(value)] {
            if Path::new(whole).exists() {
                return vec![tidy(whole.as_ref())];
            }
        }
        let mut paths = Vec::new();
        for written in std::env::split_paths(value) {
            let path = match written.to_str() {
                Some(text) if !written.exists() => {
                    self.expand_home(text.trim_matches(['"', '\'', ' ', '\t', '\r', '\n']))
                }
                _ => written,
            };
            if !path.as_os_str().is_empty() {
                paths.push(tidy(&path));
            }
        }
        paths
    }

    /// A shell leaves `~` alone inside quotes, and so does Cargo's configuration.
    fn expand_home(&self, path: &str) -> PathBuf {
        match path.strip_prefix("~/").and_then(|rest| Some((self.variable("HOME")?, rest))) {
            Some((home, rest)) => Path::new(home).join(rest),
            None => PathBuf::from(path),
        }
    }

    pub fn out_dir(&self) -> Option<PathBuf> {
        self.cargo("OUT_DIR").map(PathBuf::from)
    }

    /// Where generated files go: under `OUT_DIR`, or else in the user's cache.
    pub fn work_dir(&self) -> Option<PathBuf> {
        if let Some(out_dir) = self.out_dir() {
            return Some(out_dir.join("opencl-link"));
        }
        let home_cache = if self.is(System::MacOs) { "Library/Caches" } else { ".cache" };
        for (name, below) in [("XDG_CACHE_HOME", ""), ("LOCALAPPDATA", ""), ("HOME", home_cache)] {
            if let Some(base) = self.variable(name) {
                let cache = Path::new(text::trimmed(base)).join(below);
                return Some(tidy(&cache.join("opencl-link")));
            }
        }
        None
    }

    pub fn watch_variable(&self, name: &str) {
        self.watched_variables.borrow_mut().insert(name.to_owned());
    }

    /// Only files are watched: Cargo reruns in every build for a missing path, and walks a folder.
    pub fn watch_file(&self, path: &Path) {
        if let Some(text) = path.to_str().filter(|_| path.is_file()) {
            self.watched_files.borrow_mut().insert(text.to_owned());
        }
    }

    /// The variables that were read, and the files that mattered.
    pub fn watched(&self) -> (BTreeSet<String>, BTreeSet<String>) {
        (self.watched_variables.borrow().clone(), self.watched_files.borrow().clone())
    }

    pub fn start_explaining(&self, target: &Target) {
        if let Some((_, value)) = self.setting(target, setting::DEBUG_VARIABLE) {
            self.explaining.set(setting::is_on(text::trimmed(value).as_encoded_bytes()));
        }
    }

    pub fn explain(&self, step: std::fmt::Arguments<'_>) {
        if self.explaining.get() {
            text::explain(&step.to_string());
        }
    }
}

#[allow(clippy::disallowed_methods)] // The one door.
fn environment() -> Vec<(String, OsString)> {
    let mut variables = Vec::new();
    for (name, value) in std::env::vars_os() {
        if let Ok(name) = name.into_string() {
            variables.push((name, value));
        }
    }
    variables
}

/// Absolute, without a last slash.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().collect()
}
