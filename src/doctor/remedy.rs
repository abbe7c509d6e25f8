//! The steps of a fix, and the command line that a user pastes for them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::loader::FILENAMES;
use super::registrations::{Origin, Registration, Variables};
use crate::advice::{Family, Need};
use crate::text::printable;
use crate::text::quote::{self, shell};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Make the file hold just this line.
    Write {
        file: PathBuf,
        line: OsString,
    },
    /// Rename the file so that loaders pass over it.
    SetAside(PathBuf),
    Set(&'static str, OsString),
    Unset(&'static str),
    /// Give a registry value under `HKLM` a number (0 is on), or delete it.
    Registry {
        key: String,
        name: OsString,
        number: Option<u32>,
    },
    /// A command that only the user can try.
    Run(String),
    /// Something that no command does.
    Advise(String),
}

impl Step {
    pub fn install(need: Need) -> Self {
        let family = Family::here();
        family.command(need).map_or_else(|| Self::Advise(family.advice(need)), Self::Run)
    }

    /// Makes the loader pass over a driver, without losing anything.
    pub fn turn_off(mention: &Registration, variables: &Variables) -> Self {
        match &mention.origin {
            Origin::File(file) => Self::SetAside(file.clone()),
            Origin::Variable(FILENAMES) => {
                let others =
                    variables.libraries().into_iter().filter(|library| *library != mention.library);
                match std::env::join_paths(others) {
                    Ok(others) if !others.is_empty() => Self::Set(FILENAMES, others),
                    _ => Self::Unset(FILENAMES),
                }
            }
            Origin::Variable(name) => Self::Unset(name),
            Origin::Registry(key) if key.ends_with("Vendors") => {
                Self::Registry { key: key.clone(), name: mention.library.clone(), number: Some(1) }
            }
            Origin::Registry(_) | Origin::Disk => {
                Self::Advise("install the GPU's driver again".to_owned())
            }
        }
    }

    /// Makes a mention name this library, in a form that the loader reads.
    pub fn rewrite(mention: &Registration, library: OsString, variables: &Variables) -> Vec<Self> {
        match &mention.origin {
            Origin::File(file) => vec![Self::Write { file: file.clone(), line: library }],
            Origin::Variable(FILENAMES) => {
                let mend =
                    |old: OsString| if old == mention.library { library.clone() } else { old };
                let list = std::env::join_paths(variables.libraries().into_iter().map(mend));
                vec![Self::Set(FILENAMES, list.unwrap_or(library))]
            }
            Origin::Variable(name) => vec![Self::Set(name, library)],
            Origin::Registry(key) => vec![
                Self::Registry { key: key.clone(), name: mention.library.clone(), number: None },
                Self::Registry { key: key.clone(), name: library, number: Some(0) },
            ],
            Origin::Disk => Vec::new(),
        }
    }

    fn for_posix(&self) -> String {
        match self {
            Self::Write { file, line } => {
                let (sudo, line, quoted) = (sudo_for(file), shell(line), operand(file));
                let missing = file.parent().filter(|folder| !folder.is_dir());
                let make = missing.map(|folder| format!("{sudo}mkdir -p {} && ", operand(folder)));
                format!("{}printf '%s\\n' {line} | {sudo}tee {quoted}", make.unwrap_or_default())
            }
            Self::SetAside(file) => {
                let mut aside = file.clone().into_os_string();
                aside.push(".off");
                while Path::new(&aside).symlink_metadata().is_ok() {
                    aside.push(".off");
                }
                format!(
                    "{}mv {} {}",
                    sudo_for(file.parent().unwrap_or(file)),
                    operand(file),
                    operand(aside.as_ref())
                )
            }
            Self::Set(name, value) => format!("export {name}={}", shell(value)),
            Self::Unset(name) => format!("unset {name}"),
            Self::Run(command) => command.clone(),
            Self::Advise(advice) => format!("# {advice}"),
            Self::Registry { .. } => self.for_windows(),
        }
    }

    fn for_windows(&self) -> String {
        // 32-bit and 64-bit programs each see keys of their own.
        let view = usize::BITS;
        let command = match self {
            Self::Registry { key, name, number } => quote::windows(name).map(|name| match number {
                Some(number) => {
                    format!(
                        r#"reg add "HKLM\{key}" /v {name} /t REG_DWORD /d {number} /f /reg:{view}"#
                    )
                }
                None => format!(r#"reg delete "HKLM\{key}" /v {name} /f /reg:{view}"#),
            }),
            Self::Set(name, value) => quote::windows(format!("{name}={}", value.display()))
                .map(|pair| format!("set {pair}")),
            Self::Unset(name) => Some(format!("set \"{name}=\"")),
            Self::Run(command) => Some(command.clone()),
            Self::Advise(advice) => Some(format!("rem {advice}")),
            Self::Write { .. } | Self::SetAside(_) => None,
        };
        command
            .unwrap_or_else(|| "rem change it by hand: its name cannot be quoted safely".to_owned())
    }
}

/// One line for this system's shell: `sh`, or on Windows `cmd`.
pub fn command_line(steps: &[Step]) -> String {
    let spell = if cfg!(windows) { Step::for_windows } else { Step::for_posix };
    printable(Vec::from_iter(steps.iter().map(spell)).join(" && "))
}

/// Absolute, so that it can neither pass for an option nor depend on the folder that it is pasted in.
fn operand(path: &Path) -> String {
    shell(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Containers often have no `sudo`, and need none.
pub fn sudo_for(path: &Path) -> &'static str {
    let nearest = path.ancestors().find(|path| path.exists()).unwrap_or(".".as_ref());
    if may_write(nearest) { "" } else { "sudo " }
}

#[cfg(unix)]
fn may_write(path: &Path) -> bool {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes());
    // SAFETY: the path ends in a zero.
    path.is_ok_and(|path| unsafe { libc::access(path.as_ptr(), libc::W_OK) } == 0)
}

#[cfg(not(unix))]
fn may_write(_: &Path) -> bool {
    true
}
