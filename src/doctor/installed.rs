//! Finds libraries on the disk: loaders, and drivers whether or not they are registered.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::host::Host;
use crate::inspect::{folder, library_path};
use crate::target::Target;

/// Drivers' file names, each with the name that its `.icd` file usually has.
const KNOWN_DRIVERS: [(&str, &str); 9] = [
    ("libnvidia-opencl.so.1", "nvidia"),
    ("libamdocl64.so", "amdocl64"),
    ("libigdrcl.so", "intel"),
    ("libintelocl.so", "intel64"),
    ("libRusticlOpenCL.so.1", "rusticl"),
    ("libMesaOpenCL.so.1", "mesa"),
    ("libpocl.so.2", "pocl"),
    ("libmali.so", "mali"),
    ("libMaliOpenCL.so.1", "mali"),
];

/// Folders off the library path where makers put their drivers.
const MAKERS_FOLDERS: [&str; 9] = [
    "/usr/local/nvidia/lib64",
    "/opt/rocm/lib",
    "/opt/rocm/opencl/lib",
    "/opt/amdgpu-pro/lib64",
    "/opt/amdgpu-pro/lib/x86_64-linux-gnu",
    "/opt/intel/oneapi/compiler/latest/lib",
    "/usr/local/lib/intel-opencl",
    "/usr/local/lib",
    "/run/opengl-driver/lib",
];

pub struct Disk<'a> {
    pub host: &'a Host,
    pub target: &'a Target,
}

impl Disk<'_> {
    /// The files that the system would try for a name or path, in its order.
    pub fn on_the_path(&self, name: &OsStr) -> Vec<PathBuf> {
        let path = Path::new(name);
        match name.to_str().filter(|name| !name.is_empty() && path.components().count() == 1) {
            Some(name) => {
                let mut files = library_path::configured(self.host, self.target, name);
                files.extend(library_path::in_system(self.host, self.target, name));
                files.retain(|file| file.is_file());
                files
            }
            None => Vec::from_iter(path.exists().then(|| path.to_owned())),
        }
    }

    /// A file of that name where the system does not look.
    pub fn off_the_path(&self, name: &OsStr) -> Option<PathBuf> {
        let mut folders = MAKERS_FOLDERS.map(|folder| self.host.fixed(folder)).to_vec();
        for variable in ["ROCM_PATH", "CONDA_PREFIX", "CMPLR_ROOT"] {
            folders.extend(self.host.env.paths(variable).iter().map(|root| root.join("lib")));
        }
        for system in library_path::system_folders(self.host, self.target) {
            folders.extend([system.join("intel-opencl"), system.join("nvidia/current")]);
        }
        let opt = self.host.fixed("/opt");
        for rocm in folder::newest_first(folder::names(&opt))
            .iter()
            .filter(|name| name.starts_with("rocm-"))
        {
            folders.extend([opt.join(rocm).join("lib"), opt.join(rocm).join("opencl/lib")]);
        }
        folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
    }

    /// A name that would load the library that a stale name was meant for.
    pub fn successor(&self, stale: &OsStr) -> Option<OsString> {
        let name = Path::new(stale).file_name()?;
        // After an upgrade, `libpocl.so.2.8.0` is `libpocl.so.2`.
        let unversioned = known(name).map(|(library, _)| OsStr::new(library));
        [Some(name), unversioned].into_iter().flatten().find_map(|name| self.loadable(name))
    }

    /// The known drivers that are there, by names that load them.
    pub fn drivers(&self) -> Vec<OsString> {
        KNOWN_DRIVERS.iter().filter_map(|(library, _)| self.loadable(library.as_ref())).collect()
    }

    fn loadable(&self, name: &OsStr) -> Option<OsString> {
        match self.on_the_path(name).is_empty() {
            false => Some(name.to_owned()),
            true => self.off_the_path(name).map(PathBuf::into_os_string),
        }
    }
}

fn stem(library: &OsStr) -> String {
    let name = Path::new(library).file_name().unwrap_or_default().to_string_lossy();
    name.split('.').next().unwrap_or_default().to_owned()
}

fn known(library: &OsStr) -> Option<(&'static str, &'static str)> {
    KNOWN_DRIVERS.into_iter().find(|(name, _)| stem(name.as_ref()) == stem(library))
}

/// A file in the folder that can register the library without replacing another.
pub fn free_icd_file(folder: &Path, library: &OsStr) -> PathBuf {
    let stem = stem(library);
    let plain: String =
        stem.trim_start_matches("lib").chars().filter(char::is_ascii_alphanumeric).collect();
    let name =
        known(library).map_or(if plain.is_empty() { "driver" } else { &plain }, |(_, icd)| icd);
    let mut file = folder.join(format!("{name}.icd"));
    let mut number = 1;
    while file.symlink_metadata().is_ok() {
        number += 1;
        file = folder.join(format!("{name}-{number}.icd"));
    }
    file
}
