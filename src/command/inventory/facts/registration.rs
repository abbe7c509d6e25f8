//! The places that name a driver or a layer, and what the loader makes of each.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use super::Barrier;
use crate::text::printable;

/// Where the loader looks, and the registrations that belong to no driver that is opened.
#[derive(Debug, Default)]
pub struct Registrations {
    pub vendors: Vendors,
    /// The folder that the loader reads without `OCL_ICD_VENDORS`.
    pub usual_folder: Option<PathBuf>,
    /// Whether a variable keeps the loader from its own folder, and it would misread or pass over a file there.
    pub has_flawed_own_folder: bool,
    /// Files that name no library at all.
    pub blank: Vec<Registration>,
    /// Installed drivers that somebody turned off. They are never opened.
    pub turned_off: Vec<Registration>,
    pub layers: Vec<Registration>,
}

impl Registrations {
    /// The files and folders that this user may not read, and which may therefore name any driver.
    pub fn unread(&self) -> impl Iterator<Item = (&Path, &Barrier)> {
        self.blank.iter().filter_map(|it| match &it.state {
            RegistrationState::Forbidden(barrier) => Some((it.file()?, barrier)),
            _ => None,
        })
    }

    pub fn has_unread_file(&self) -> bool {
        self.unread().next().is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Registration {
    pub library: OsString,
    pub named_in: NamedIn,
    pub state: RegistrationState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(windows), allow(dead_code))]
pub enum NamedIn {
    File(PathBuf),
    Variable(&'static str),
    /// A key under `HKLM` whose values are named after libraries.
    Registry(&'static str),
    /// A display adapter's key under `HKLM`.
    Adapter(String),
    /// It is only installed.
    Nothing,
}

/// The nearer a registration came to working, the earlier its state stands here.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RegistrationState {
    Read,
    /// `flaw` follows the file's name in a sentence; the loader looks for `read`.
    Misread {
        flaw: String,
        read: OsString,
    },
    /// This user may not read the file, or a folder on the way to it.
    Forbidden(Barrier),
    WrongExtension,
    TurnedOff,
    IgnoredVariable(&'static str),
    OtherFolder,
    Unregistered,
}

impl Registration {
    pub fn is_read(&self) -> bool {
        self.state == RegistrationState::Read
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.named_in {
            NamedIn::File(file) => Some(file),
            _ => None,
        }
    }

    /// Whether somebody meant this loader to open the library.
    pub fn is_intended(&self) -> bool {
        self.state <= RegistrationState::WrongExtension
    }
}

impl fmt::Display for NamedIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => f.write_str(&printable(path)),
            Self::Variable(name) => f.write_str(name),
            Self::Registry(key) => write!(f, r"HKLM\{key}"),
            Self::Adapter(key) => write!(f, r"HKLM\{}", printable(key)),
            Self::Nothing => f.write_str("not registered"),
        }
    }
}

/// What the loader takes its `.icd` files from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Vendors {
    /// `by` is the variable that chose it.
    Folder {
        path: PathBuf,
        by: Option<&'static str>,
    },
    /// ocl-icd also takes one `.icd` file, or one library, in `OCL_ICD_VENDORS`.
    File(PathBuf),
    Library(OsString),
    /// `OCL_ICD_VENDORS` is of no use to the loader.
    Unusable(VendorsFlaw),
    /// The loader reads no `.icd` files.
    #[default]
    None,
}

/// Each path is the one that was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VendorsFlaw {
    NoLastSlash(PathBuf),
    Quoted(PathBuf),
    IcdFile(PathBuf),
    Library(PathBuf),
    Empty,
    Missing,
}

impl VendorsFlaw {
    /// The folder of `.icd` files that was meant.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::NoLastSlash(folder) | Self::Quoted(folder) => Some(folder),
            Self::IcdFile(file) => file.parent(),
            Self::Library(_) | Self::Empty | Self::Missing => None,
        }
    }
}

impl Vendors {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder { path, .. } => Some(path),
            _ => None,
        }
    }
}
