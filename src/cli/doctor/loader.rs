//! Which loader a file is and how it behaves, told by the strings in it: builds differ more than names do.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Loaders have well under 1 MB; what is larger is a driver that serves as one.
const MOST_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderKind {
    Khronos,
    OclIcd,
    /// Apple's framework, Wine's DLL, or a phone's driver: no drivers are registered with it.
    Other,
}

impl fmt::Display for LoaderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Khronos => "Khronos",
            Self::OclIcd => "ocl-icd",
            Self::Other => "other",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Loader {
    pub path: PathBuf,
    pub kind: LoaderKind,
    /// The folder of `.icd` files that it was built with.
    pub own_folder: Option<PathBuf>,
    /// Which of the variables below it reads.
    variables: Vec<&'static str>,
}

pub const VENDORS: &str = "OCL_ICD_VENDORS";
pub const FILENAMES: &str = "OCL_ICD_FILENAMES";
pub const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";

impl Loader {
    pub fn at(path: &Path) -> Self {
        let mut bytes = Vec::new();
        if let Some(file) = path.is_file().then(|| std::fs::File::open(path).ok()).flatten() {
            let _ = file.take(MOST_BYTES).read_to_end(&mut bytes);
        }
        Self::from_bytes(path, &bytes)
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let mut variables = vec![VENDORS, FILENAMES, VENDOR_PATH];
        variables.retain(|name| text.contains(name));
        let is_folder = |string: &&str| {
            string.starts_with('/') && string.trim_end_matches('/').ends_with("/vendors")
        };
        let own_folder = text.split('\0').find(is_folder).map(PathBuf::from);
        let kind = if text.contains("OCL_ICD_DEBUG") || variables.contains(&VENDOR_PATH) {
            LoaderKind::OclIcd
        } else if own_folder.is_some() || text.contains(r"Khronos\OpenCL\Vendors") {
            LoaderKind::Khronos
        } else {
            LoaderKind::Other
        };
        Self { path: path.to_owned(), kind, own_folder, variables }
    }

    pub fn reads(&self, variable: &str) -> bool {
        self.variables.contains(&variable)
    }
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", crate::text::printable(&self.path), self.kind)
    }
}
