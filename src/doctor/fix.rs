//! The steps of a fix, and the command line that a user pastes for them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::facts::files::Files;
use super::facts::registration::{Origin, Registration, VENDORS_KEY};
use super::facts::variables::{VENDORS, Variables};
use crate::advice::{Family, Need};
use crate::text::printable;
use crate::text::quote::{self, shell};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Make the file hold just this line.
    Write {
        file: PathBuf,
        line: OsString,
    },
    /// Rename the file so that loaders pass over it.
    SetAside(PathBuf),
    Set(&'static str, OsString),
    /// Point a variable at a new, empty folder.
    SetToNewFolder(&'static str),
    Unset(String),
    /// Give a registry value under `HKLM` a number (0 is on), or delete it.
    Registry {
        key: &'static str,
        name: OsString,
        number: Option<u32>,
    },
    /// A command that only the user can try.
    Run(String),
    /// Something that no command does.
    Advise(String),
}

impl Step {
    pub fn unset(name: &str) -> Self {
        Self::Unset(name.to_owned())
    }

    pub fn advise(advice: &str) -> Self {
        Self::Advise(advice.to_owned())
    }

    pub fn install(family: Family, need: Need) -> Self {
        family.command(need).map_or_else(|| Self::Advise(family.advice(need)), Self::Run)
    }

    /// Gives a variable like `PATH` these entries.
    pub fn set_list(name: &'static str, entries: impl IntoIterator<Item = OsString>) -> Self {
        match std::env::join_paths(entries) {
            Ok(list) if list.is_empty() => Self::unset(name),
            Ok(list) => Self::Set(name, list),
            Err(_) => Self::Advise(format!("{name} cannot name that path: rename it")),
        }
    }

    /// Makes the loader pass over some drivers or layers, without losing anything.
    pub fn turn_off(registrations: &[&Registration], variables: &Variables) -> Vec<Self> {
        let mut steps = Vec::new();
        for registration in registrations {
            let step = match &registration.origin {
                Origin::File(file) => Self::SetAside(file.clone()),
                Origin::Variable(VENDORS) => Self::unset(VENDORS),
                Origin::Variable(name) => {
                    let mut list = variables.list(name);
                    for gone in registrations.iter().filter(|r| r.origin == registration.origin) {
                        list.retain(|library| *library != gone.library);
                    }
                    Self::set_list(name, list)
                }
                Origin::Registry(key) => {
                    let (name, number) = (registration.library.clone(), Some(1));
                    Self::Registry { key, name, number: number.filter(|_| *key == VENDORS_KEY) }
                }
                Origin::Adapter(_) | Origin::Disk => Self::advise("install the GPU's driver again"),
            };
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps
    }

    /// Makes a registration name this library, in a form that the loader reads.
    pub fn rewrite(old: &Registration, library: OsString, variables: &Variables) -> Vec<Self> {
        match &old.origin {
            Origin::File(file) => vec![Self::Write { file: file.clone(), line: library }],
            Origin::Variable(VENDORS) => vec![Self::Set(VENDORS, library)],
            Origin::Variable(name) => {
                let replace = |entry| if entry == old.library { library.clone() } else { entry };
                vec![Self::set_list(name, variables.list(name).into_iter().map(replace))]
            }
            Origin::Registry(key) => vec![
                Self::Registry { key, name: old.library.clone(), number: None },
                Self::Registry { key, name: library, number: Some(0) },
            ],
            Origin::Adapter(_) | Origin::Disk => vec![Self::advise("install the driver again")],
        }
    }

    pub fn is_advice(&self) -> bool {
        matches!(self, Self::Advise(_))
    }

    /// The command that makes the step's folder, if that is not there.
    fn mkdir(&self, files: &Files) -> Option<String> {
        let Self::Write { file, .. } = self else { return None };
        let folder = file.parent().filter(|folder| !files.exists(folder))?;
        Some(format!("{}mkdir -p {}", files.sudo_for(folder), shell(folder)))
    }

    fn for_sh(&self, files: &Files) -> String {
        let sudo = |path: &Path| files.sudo_for(path);
        match self {
            Self::Write { file, line } => {
                format!("printf '%s\\n' {} | {}tee {}", shell(line), sudo(file), shell(file))
            }
            Self::SetAside(file) => {
                let mut aside = file.clone().into_os_string();
                while aside == *file || files.exists(aside.as_ref()) {
                    aside.push(".off");
                }
                format!(
                    "{}mv {} {}",
                    sudo(file.parent().unwrap_or(file)),
                    shell(file),
                    shell(aside)
                )
            }
            Self::Set(name, value) => format!("export {name}={}", shell(value)),
            Self::SetToNewFolder(name) => format!("export {name}=\"$(mktemp -d)\""),
            Self::Unset(name) => format!("unset {}", shell(name)),
            Self::Run(command) if files.is_root_without_sudo => {
                command.trim_start_matches("sudo ").to_owned()
            }
            Self::Run(text) | Self::Advise(text) => text.clone(),
            Self::Registry { .. } => self.for_cmd(),
        }
    }

    fn for_cmd(&self) -> String {
        // 32-bit and 64-bit programs each see keys of their own.
        let view = usize::BITS;
        let set = |pair: String| quote::windows(pair).map(|pair| format!("set {pair}"));
        let command = match self {
            Self::Registry { key, name, number } => quote::windows(name).map(|name| match number {
                Some(number) => {
                    format!(
                        r#"reg add "HKLM\{key}" /v {name} /t REG_DWORD /d {number} /f /reg:{view}"#
                    )
                }
                None => format!(r#"reg delete "HKLM\{key}" /v {name} /f /reg:{view}"#),
            }),
            Self::Set(name, value) => set(format!("{name}={}", value.display())),
            Self::Unset(name) => set(format!("{name}=")),
            Self::Run(text) | Self::Advise(text) => Some(text.clone()),
            Self::Write { .. } | Self::SetAside(_) | Self::SetToNewFolder(_) => None,
        };
        command.unwrap_or_else(|| "rem change it by hand: it cannot be quoted safely".to_owned())
    }
}

/// One line for this system's shell: `sh`, or on Windows `cmd`. Advice comes last, as a comment.
pub fn command_line(steps: &[Step], files: &Files) -> String {
    let spell = |step: &Step| if cfg!(windows) { step.for_cmd() } else { step.for_sh(files) };
    let (advice, commands): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.is_advice());
    let mut spelled = Vec::new();
    for step in commands {
        let mkdir = step.mkdir(files).filter(|mkdir| !spelled.contains(mkdir));
        spelled.extend(mkdir.into_iter().chain([spell(step)]));
    }
    let mut line = spelled.join(" && ");
    if !advice.is_empty() {
        let (between, comment) = if cfg!(windows) { (" & ", "rem ") } else { ("  ", "# ") };
        line += if line.is_empty() { "" } else { between };
        line += &(comment.to_owned() + &Vec::from_iter(advice.into_iter().map(spell)).join("; "));
    }
    printable(line)
}
