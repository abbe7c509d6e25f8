//! Where the loader looks for drivers, what it finds there, and what it overlooks nearby.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

use super::icd_file::{self, IcdFile};
use super::loader::{FILENAMES, Loader, LoaderKind, VENDOR_PATH, VENDORS};
use crate::host::Host;
use crate::text::printable;

pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

/// Endings by which people and package managers put a file aside.
const SET_ASIDE: [&str; 10] =
    [".off", ".disabled", ".bak", ".old", ".orig", "~", ".dpkg-", ".rpm", ".pac", ".swp"];

/// One mention of a driver.
#[derive(Clone, Debug)]
pub struct Registration {
    pub library: OsString,
    pub origin: Origin,
    pub standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(PathBuf),
    Variable(&'static str),
    /// A key under `HKLM`.
    #[cfg_attr(not(windows), allow(dead_code))]
    Registry(String),
    /// Nothing mentions it; it is only installed.
    Disk,
}

/// What the loader makes of a mention. The nearer it came to working, the earlier it stands here.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Read,
    Misread { flaw: String, read: OsString },
    WrongExtension,
    TurnedOff,
    IgnoredVariable(&'static str),
    OtherFolder,
    Unregistered,
}

/// The loader's variables, exactly as they are set.
#[derive(Clone, Default)]
pub struct Variables {
    pub vendors: Option<OsString>,
    pub vendor_path: Option<OsString>,
    pub filenames: Option<OsString>,
}

/// What the loader takes its `.icd` files from.
#[derive(Clone, PartialEq, Eq)]
pub enum Vendors {
    /// `by` is the variable that chose it.
    Folder {
        path: PathBuf,
        by: Option<&'static str>,
    },
    /// ocl-icd also takes one `.icd` file, or one library, in `OCL_ICD_VENDORS`.
    File(PathBuf),
    Library(OsString),
    /// `OCL_ICD_VENDORS` holds this, which is of no use to the loader.
    Useless(OsString),
    Nothing,
}

impl Variables {
    pub fn of(host: &Host) -> Self {
        let raw = |name| host.env.raw(name).map(OsStr::to_owned);
        Self { vendors: raw(VENDORS), vendor_path: raw(VENDOR_PATH), filenames: raw(FILENAMES) }
    }

    pub fn vendors(&self, loader: &Loader) -> Vendors {
        let Some(own) = &loader.own_folder else {
            return Vendors::Nothing;
        };
        let (usual, by) = match self
            .vendor_path
            .as_ref()
            .filter(|path| loader.reads(VENDOR_PATH) && !path.is_empty())
        {
            Some(path) => (PathBuf::from(path), Some(VENDOR_PATH)),
            None => (own.clone(), None),
        };
        let is_ocl_icd = loader.kind == LoaderKind::OclIcd;
        let value = self
            .vendors
            .as_ref()
            .filter(|value| loader.reads(VENDORS) && !(is_ocl_icd && value.is_empty()));
        let Some((value, path)) = value.map(|value| (value.clone(), PathBuf::from(value))) else {
            return Vendors::Folder { path: usual, by };
        };
        let lacks_slash = loader.needs_last_slash() && !value.as_encoded_bytes().ends_with(b"/");
        if path.is_dir() && !lacks_slash {
            Vendors::Folder { path, by: Some(VENDORS) }
        } else if !is_ocl_icd || Path::new(crate::text::trimmed(&value)).is_dir() {
            Vendors::Useless(value)
        } else if is_icd(&path) {
            let in_usual = Some(usual.join(&path))
                .filter(|file| path.components().count() == 1 && file.exists());
            Vendors::File(in_usual.unwrap_or(path))
        } else {
            Vendors::Library(value)
        }
    }

    pub fn libraries(&self) -> Vec<OsString> {
        let list = std::env::split_paths(self.filenames.as_deref().unwrap_or_default());
        list.map(PathBuf::into_os_string).filter(|name| !name.is_empty()).collect()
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

/// Every mention of a driver, those that the loader reads first.
pub fn all(host: &Host, loader: &Loader, variables: &Variables) -> Vec<Registration> {
    let mut found = Vec::new();
    let in_variable = |name, library, standing| Registration {
        library,
        origin: Origin::Variable(name),
        standing,
    };
    for library in variables.libraries() {
        let standing = if loader.reads(FILENAMES) {
            Standing::Read
        } else {
            Standing::IgnoredVariable(FILENAMES)
        };
        found.push(in_variable(FILENAMES, library, standing));
    }
    let vendors = variables.vendors(loader);
    match &vendors {
        Vendors::Folder { path, .. } => found.extend(in_folder(loader, path)),
        Vendors::File(path) => found.extend(in_file(loader, path)),
        Vendors::Library(library) => {
            found.push(in_variable(VENDORS, library.clone(), Standing::Read))
        }
        Vendors::Useless(_) | Vendors::Nothing => {}
    }
    #[cfg(windows)]
    found.extend(super::registry::registrations());

    let ignored = variables.vendor_path.as_ref().filter(|_| !loader.reads(VENDOR_PATH));
    let overlooked = [
        (ignored.map(PathBuf::from), Standing::IgnoredVariable(VENDOR_PATH)),
        (loader.own_folder.clone(), Standing::OtherFolder),
        (Some(host.fixed(SYSTEM_FOLDER)), Standing::OtherFolder),
    ];
    for (folder, standing) in overlooked {
        let folder = folder.filter(|folder| vendors.folder() != Some(folder));
        for mut entry in folder.iter().flat_map(|folder| in_folder(loader, folder)) {
            if entry.standing == Standing::Read {
                entry.standing = standing.clone();
                found.push(entry);
            }
        }
    }
    found
}

pub fn is_icd(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".icd")
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.sort();
    files
}

fn in_folder(loader: &Loader, folder: &Path) -> Vec<Registration> {
    files_in(folder).iter().filter_map(|path| in_file(loader, path)).collect()
}

fn in_file(loader: &Loader, path: &Path) -> Option<Registration> {
    let unread =
        |flaw: String| (OsString::new(), Standing::Misread { flaw, read: OsString::new() });
    let (library, mut standing) = match icd_file::contents(path) {
        Some(Ok(bytes)) => match icd_file::parse(loader.kind, &bytes) {
            IcdFile { meant, flaw: None, .. } => (meant, Standing::Read),
            IcdFile { meant, read, flaw: Some(flaw) } => {
                (meant, Standing::Misread { flaw: flaw.to_owned(), read })
            }
        },
        Some(Err(error)) => unread(format!("cannot be read ({error})")),
        None => unread("is not a regular file".to_owned()),
    };
    if !is_icd(path) {
        // Only a file that names a library was meant for the loader; a README was not.
        let named = library.to_string_lossy();
        if !(named.contains(".so") || named.ends_with(".dylib") || named.ends_with(".dll"))
            || named.contains(' ') && !named.starts_with('/')
        {
            return None;
        }
        let name = path.file_name()?.to_string_lossy();
        let set_aside = SET_ASIDE.iter().any(|ending| name.contains(ending));
        standing = if set_aside { Standing::TurnedOff } else { Standing::WrongExtension };
    }
    Some(Registration { library, origin: Origin::File(path.to_owned()), standing })
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => f.write_str(&printable(path)),
            Self::Variable(name) => f.write_str(name),
            Self::Registry(key) => write!(f, r"HKLM\{}", printable(key)),
            Self::Disk => f.write_str("not registered"),
        }
    }
}
