//! The environment as a value. Reading a user's variable here is what registers its rerun line.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::rc::Rc;

use super::reruns::Reruns;
use crate::paths;
use crate::target::Target;
use crate::text::{self, setting};

pub(crate) struct Environment {
    variables: Vec<(String, OsString)>,
    /// Whether `TARGET`, `OUT_DIR` and the like are Cargo's. Makefiles and shells use such names too.
    under_cargo: bool,
    reruns: Rc<Reruns>,
}

impl Environment {
    pub fn new(variables: Vec<(String, OsString)>, under_cargo: bool, reruns: Rc<Reruns>) -> Self {
        Self { variables, under_cargo, reruns }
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
        self.reruns.watch_variable(name);
        let value = self.raw(name).or_else(|| {
            let mut variables = self.variables.iter();
            let (key, value) = variables.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            self.reruns.watch_variable(key);
            Some(value)
        });
        value.filter(|value| !text::trimmed(value).is_empty())
    }

    /// One of this crate's own variables, with the name that it was found under.
    pub fn setting(&self, target: &Target, name: &str) -> Option<(String, &OsStr)> {
        for name in [format!("{}_{name}", target.upper_triple()), name.to_owned()] {
            if let Some(value) = self.variable(&name) {
                return Some((name, value));
            }
        }
        None
    }

    /// One of this crate's own switches, if it is set.
    pub fn switch(&self, target: &Target, name: &str) -> Option<bool> {
        let (_, value) = self.setting(target, name)?;
        Some(setting::is_on(text::trimmed(value).as_encoded_bytes()))
    }

    /// A variable as the `cc` and `pkg-config` crates look it up.
    pub fn tool_variable(&self, target: &Target, name: &str) -> Option<&OsStr> {
        let triple = &target.triple;
        let side = if *triple == self.host_triple() { "HOST" } else { "TARGET" };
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

    /// The paths in a variable's value.
    pub fn split(&self, value: &OsStr) -> Vec<PathBuf> {
        paths::split(value, &|| self.variable("HOME").map(PathBuf::from))
    }

    pub fn host_triple(&self) -> String {
        self.cargo_text("HOST").map_or_else(Target::own_triple, str::to_owned)
    }

    pub fn out_dir(&self) -> Option<PathBuf> {
        self.cargo("OUT_DIR").map(PathBuf::from)
    }

    pub fn is_docs_rs(&self) -> bool {
        self.under_cargo && self.variable("DOCS_RS").is_some()
    }
}

#[allow(clippy::disallowed_methods)] // The lint sends every other reader here.
pub(super) fn of_process() -> Vec<(String, OsString)> {
    let mut variables = Vec::new();
    for (name, value) in std::env::vars_os() {
        if let Ok(name) = name.into_string() {
            variables.push((name, value));
        }
    }
    variables
}

/// `cargo run` sets `OUT_DIR` too, and shells set `HOST`; only a build script gets it with a triple in `HOST`.
pub(super) fn is_build_script(variables: &[(String, OsString)]) -> bool {
    let value = |name| variables.iter().find(|(key, _)| key == name).map(|(_, value)| value);
    let has_triple = || Target::parse(&value("HOST")?.to_string_lossy()).ok();
    value("CARGO_CFG_TARGET_ARCH").is_some() || value("OUT_DIR").is_some() && has_triple().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shells_host_and_a_makefiles_target_are_not_cargos() {
        let is = |variables: &[(&str, &str)]| {
            is_build_script(&Vec::from_iter(
                variables.iter().map(|(name, value)| (name.to_string(), value.into())),
            ))
        };
        let triple = "x86_64-unknown-linux-gnu";
        assert!(!is(&[("HOST", "mybox"), ("TARGET", "all")]));
        assert!(!is(&[("HOST", triple), ("TARGET", "all")]));
        assert!(!is(&[("HOST", "mybox"), ("OUT_DIR", "/set/by/cargo-run")]));
        assert!(is(&[("HOST", triple), ("TARGET", triple), ("OUT_DIR", "/out")]));
    }
}
