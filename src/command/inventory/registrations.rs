//! Reads the drivers and layers that the loader is told of, and those that it overlooks nearby.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::disk::{files_in, head, same_file};
use super::environments::Environments;
use super::facts::icd_file::IcdFile;
use super::facts::{
    FILENAMES, LAYER_PATH, LAYERS, Loader, LoaderKind, Loaders, NamedIn, Registration,
    RegistrationState, Use, VENDOR_PATH, VENDORS, Variables, Vendors, VendorsFlaw, icd_file,
};
use super::permissions::barrier;
use crate::text::trimmed;

pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

/// Prefixes under which NixOS, `make install` and vendors' installers put a vendors folder of their own.
const OTHER_PREFIXES: [&str; 5] =
    ["/run/opengl-driver", "/usr/local", "/usr", "/opt/rocm", "/opt/intel"];

/// Endings by which people and package managers put a file aside.
const SET_ASIDE: [&str; 10] =
    [".off", ".disabled", ".bak", ".old", ".orig", "~", ".dpkg-", ".rpm", ".pac", ".swp"];

/// An `.icd` file holds one path.
pub const MAX_FILE_BYTES: u64 = 16 << 10;

/// The folder that the loader reads without `OCL_ICD_VENDORS`, and the variable that chose it.
pub fn usual_folder(
    variables: &Variables,
    loader: &Loader,
) -> Option<(PathBuf, Option<&'static str>)> {
    let own = loader.own_folder.clone()?;
    let named =
        variables.get(VENDOR_PATH).filter(|path| loader.reads(VENDOR_PATH) && !path.is_empty());
    Some(named.map_or((own, None), |path| (absolute(path), Some(VENDOR_PATH))))
}

pub fn vendors(variables: &Variables, loader: &Loader) -> Vendors {
    let Some((usual, by)) = usual_folder(variables, loader) else {
        return Vendors::None;
    };
    let named = variables.get(VENDORS).filter(|_| loader.reads(VENDORS));
    let is_ocl_icd = loader.kind == LoaderKind::OclIcd;
    let Some(value) = named.filter(|value| !(is_ocl_icd && value.is_empty())) else {
        return Vendors::Folder { path: usual, by };
    };
    let (path, meant) = (absolute(value), absolute(trimmed(value)));
    let lacks_slash = loader.needs_last_slash() && !value.as_encoded_bytes().ends_with(b"/");
    let is_bare = Path::new(value).components().count() == 1;
    let is_absent = |path: &Path| path.try_exists().is_ok_and(|exists| !exists);
    Vendors::Unusable(match () {
        _ if path.is_dir() && lacks_slash => VendorsFlaw::NoLastSlash(path),
        _ if path.is_dir() => return Vendors::Folder { path, by: Some(VENDORS) },
        _ if meant.is_dir() => VendorsFlaw::Quoted(meant),
        _ if is_ocl_icd && ends_in(&path, ".icd") => {
            let in_usual = Some(usual.join(value)).filter(|_| is_bare);
            match in_usual.into_iter().chain([path]).find(|file| !is_absent(file)) {
                Some(file) => return Vendors::File(file),
                None => VendorsFlaw::Missing,
            }
        }
        _ if is_ocl_icd && (is_bare || !is_absent(&path)) => {
            return Vendors::Library(value.to_owned());
        }
        _ if meant.is_file() && ends_in(&meant, ".icd") => VendorsFlaw::IcdFile(meant),
        _ if meant.is_file() => VendorsFlaw::Library(meant),
        _ if value.is_empty() => VendorsFlaw::Empty,
        _ => VendorsFlaw::Missing,
    })
}

/// Every registration of a driver, those that the loader reads first.
pub fn drivers(
    environments: &Environments,
    variables: &Variables,
    loaders: &Loaders,
    vendors: &Vendors,
) -> Vec<Registration> {
    let loader = &loaders.used;
    let mut found = in_variable(variables, loader, FILENAMES);
    // Behind a flawed variable, the folder that was meant is examined, so that one round of fixes is enough.
    let folder = match vendors {
        Vendors::Unusable(flaw) => {
            flaw.folder().map(Path::to_owned).or_else(|| Some(usual_folder(variables, loader)?.0))
        }
        _ => vendors.folder().map(Path::to_owned),
    };
    found.extend(folder.iter().flat_map(|path| in_folder(loader, path, ".icd")));
    match vendors {
        Vendors::File(path) => found.extend(in_file(loader, path, ".icd")),
        Vendors::Library(library) => found.push(Registration {
            library: library.clone(),
            named_in: NamedIn::Variable(VENDORS),
            state: RegistrationState::Read,
        }),
        Vendors::Unusable(VendorsFlaw::Library(file)) => found.push(Registration {
            library: file.into(),
            named_in: NamedIn::Variable(VENDORS),
            state: RegistrationState::IgnoredVariable(VENDORS),
        }),
        Vendors::Folder { .. } | Vendors::Unusable(_) | Vendors::None => {}
    }
    #[cfg(windows)]
    found.extend(super::windows::drivers());

    let ignored = variables.get(VENDOR_PATH).filter(|_| !loader.reads(VENDOR_PATH)).map(absolute);
    let ignored = ignored.map(|folder| (folder, RegistrationState::IgnoredVariable(VENDOR_PATH)));
    let others =
        other_folders(environments, loaders).map(|folder| (folder, RegistrationState::OtherFolder));
    let mut visited = Vec::from_iter(folder);
    for (folder, state) in ignored.into_iter().chain(others) {
        if !visited.iter().any(|other| same_file(other, &folder)) {
            let read = in_folder(loader, &folder, ".icd").into_iter().filter(Registration::is_read);
            found.extend(read.map(|entry| Registration { state: state.clone(), ..entry }));
            visited.push(folder);
        }
    }
    found
}

pub fn has_flawed_own_folder(loader: &Loader) -> bool {
    let mut all = loader.own_folder.iter().flat_map(|folder| in_folder(loader, folder, ".icd"));
    all.any(|it| !it.is_read() && it.state != RegistrationState::TurnedOff)
}

fn other_folders(environments: &Environments, loaders: &Loaders) -> impl Iterator<Item = PathBuf> {
    let own = environments.prefixes.iter().map(PathBuf::as_path);
    let prefixes = OTHER_PREFIXES.into_iter().map(Path::new).chain(own);
    let of_loaders = loaders.others.iter().filter_map(|other| other.own_folder.clone());
    (loaders.used.own_folder.clone().into_iter())
        .chain([SYSTEM_FOLDER.into()])
        .chain(prefixes.map(|prefix| prefix.join(&SYSTEM_FOLDER[1..])))
        .chain(of_loaders)
        .chain(environments.wheel_folders())
}

/// Every layer that the loader loads.
pub fn layers(variables: &Variables, loader: &Loader) -> Vec<Registration> {
    let named = variables.get(LAYER_PATH).filter(|path| !path.is_empty());
    let folder = loader.layers_folder.clone().map(|own| named.map_or(own, absolute));
    let mut layers = Vec::from_iter(folder.iter().flat_map(|path| in_folder(loader, path, ".lay")));
    #[cfg(windows)]
    layers.extend(
        super::windows::layers().into_iter().filter(|_| loader.variables.contains(&LAYERS)),
    );
    layers.extend(in_variable(variables, loader, LAYERS));
    layers.retain(Registration::is_read);
    layers
}

fn in_variable(variables: &Variables, loader: &Loader, name: &'static str) -> Vec<Registration> {
    let state = match loader.reads(name) {
        true => RegistrationState::Read,
        false => RegistrationState::IgnoredVariable(name),
    };
    let entry =
        |library| Registration { library, named_in: NamedIn::Variable(name), state: state.clone() };
    variables.list(name).into_iter().map(entry).collect()
}

fn in_folder(loader: &Loader, folder: &Path, ending: &str) -> Vec<Registration> {
    if let Some(barrier) = barrier(folder, Use::Read) {
        let (named_in, state) =
            (NamedIn::File(folder.into()), RegistrationState::Forbidden(barrier));
        return vec![Registration { library: OsString::new(), named_in, state }];
    }
    files_in(folder).iter().filter_map(|path| in_file(loader, path, ending)).collect()
}

fn in_file(loader: &Loader, path: &Path, ending: &str) -> Option<Registration> {
    let (library, mut state) =
        match head(path, MAX_FILE_BYTES).map(|bytes| icd_file::parse(loader.kind, &bytes)) {
            Ok(IcdFile { meant, flaw: None, .. }) => (meant, RegistrationState::Read),
            Ok(IcdFile { meant, read, flaw: Some(flaw) }) => {
                (meant, RegistrationState::Misread { flaw: flaw.to_owned(), read })
            }
            Err(error) => (OsString::new(), state_of_unread(path, &error)),
        };
    if !ends_in(path, ending) {
        // Only a file that names a library was meant for the loader; a README was not.
        let named = library.to_string_lossy();
        if !(named.contains(".so") || named.ends_with(".dylib") || named.ends_with(".dll"))
            || named.contains(' ') && !named.starts_with('/')
        {
            return None;
        }
        let name = path.file_name()?.to_string_lossy();
        state = match SET_ASIDE.iter().any(|ending| name.contains(ending)) {
            true => RegistrationState::TurnedOff,
            false => RegistrationState::WrongExtension,
        };
    }
    Some(Registration { library, named_in: NamedIn::File(path.to_owned()), state })
}

fn state_of_unread(path: &Path, error: &io::Error) -> RegistrationState {
    let flaw = match (barrier(path, Use::Read), path.read_link()) {
        _ if path.is_dir() => "is a folder".to_owned(),
        (Some(_), _) if path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0) => {
            "is empty".to_owned()
        }
        (Some(barrier), _) => return RegistrationState::Forbidden(barrier),
        (_, Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            format!("is a link to {}, which does not exist", target.display())
        }
        (_, Ok(target)) => format!("is a link to {}", target.display()),
        _ => format!("cannot be read ({error})"),
    };
    RegistrationState::Misread { flaw, read: OsString::new() }
}

/// So that a fix neither depends on the folder that it is pasted in, nor passes a path off as an option.
fn absolute(path: &OsStr) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes())
}
