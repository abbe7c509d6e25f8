//! The commands of a fix. None deletes or overwrites anything.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::command::quote::shell;
use crate::runtime::select::Wanted;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    Set(String, OsString),
    Unset(String),
    /// Point a variable at a new, empty folder.
    SetToNewFolder(&'static str),
    /// Let `opencl-link run` choose the devices, with these further options. It is the last command of its fix.
    Choose(Wanted, Vec<OsString>),
    File {
        change: FileChange,
        as_root: bool,
    },
    /// Turn a driver in Windows' registry on or off.
    Registry {
        library: OsString,
        is_on: bool,
    },
    /// A command that only the user can try.
    AsUser(String),
    AsRoot(String),
    /// Something that no command does.
    Advice(String),
}

/// What is made is readable by all users, whatever the `umask`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileChange {
    /// The outermost is first.
    MakeFolders(Vec<PathBuf>),
    Create {
        file: PathBuf,
        line: OsString,
    },
    SetAside {
        file: PathBuf,
        to: PathBuf,
    },
    /// Pasted a second time, it leaves the first backup alone.
    BackUp {
        file: PathBuf,
        to: PathBuf,
    },
}

impl FileChange {
    #[cfg(unix)]
    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::MakeFolders(folders) => folders.iter_mut().collect(),
            Self::Create { file, .. } => vec![file],
            Self::SetAside { file, to } | Self::BackUp { file, to } => vec![file, to],
        }
    }

    pub fn for_sh(&self, sudo: &str) -> String {
        match self {
            Self::MakeFolders(folders) => format!("{sudo}mkdir -p -m 755 {}", words(folders)),
            Self::Create { file, line } => {
                let (file, line) = (shell(file), shell(line));
                format!("printf '%s\\n' {line} | {sudo}tee {file} && {sudo}chmod 644 {file}")
            }
            Self::SetAside { file, to } => format!("{sudo}mv {}", words(&[file, to])),
            Self::BackUp { file, to } => format!("{sudo}mv -n {}", words(&[file, to])),
        }
    }
}

impl Command {
    pub fn set_list(name: &str, entries: impl IntoIterator<Item = OsString>) -> Self {
        match std::env::join_paths(entries) {
            Ok(list) if list.is_empty() => Self::Unset(name.to_owned()),
            Ok(list) => Self::Set(name.to_owned(), list),
            Err(_) => Self::Advice(format!("{name} cannot name that path: rename it")),
        }
    }

    /// The variable that it changes.
    pub fn variable(&self) -> Option<&str> {
        match self {
            Self::Set(name, _) | Self::Unset(name) => Some(name),
            Self::SetToNewFolder(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it changes only the shell that it is pasted in.
    pub fn is_for_this_shell(&self) -> bool {
        self.variable().is_some() || self.choice().is_some()
    }

    /// Whether a trial can run it without changing the machine.
    pub fn can_be_tried(&self) -> bool {
        !matches!(self, Self::Registry { .. } | Self::AsUser(_) | Self::AsRoot(_))
    }

    pub fn is_advice(&self) -> bool {
        matches!(self, Self::Advice(_))
    }

    pub fn choice(&self) -> Option<&Wanted> {
        if let Self::Choose(wanted, _) = self { Some(wanted) } else { None }
    }

    /// All the options for `opencl-link run`, if it is that.
    pub fn options_for_run(&self) -> Option<Vec<OsString>> {
        let Self::Choose(wanted, more) = self else { return None };
        let device = ["--device".into(), wanted.to_string().into()];
        Some(device.into_iter().filter(|_| *wanted != Wanted::Best).chain(more.clone()).collect())
    }
}

fn words(paths: &[impl AsRef<Path>]) -> String {
    Vec::from_iter(paths.iter().map(|path| shell(path.as_ref()))).join(" ")
}
