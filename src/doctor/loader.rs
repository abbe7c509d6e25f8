//! Which loader a file is and how it behaves, told by the strings in it: builds differ more than names do.

use std::ffi::OsString;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Loaders have well under 1 MB; what is larger is a driver that serves as one.
const MAX_BYTES: u64 = 8 << 20;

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
            let _ = file.take(MAX_BYTES).read_to_end(&mut bytes);
        }
        Self::from_bytes(path, &bytes)
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let mut variables = vec![VENDORS, FILENAMES, VENDOR_PATH];
        variables.retain(|name| text.contains(name));
        let own_folder = text.split('\0').find_map(vendors_folder).map(PathBuf::from);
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

    /// Older Khronos loaders, CUDA's among them, put nothing between the folder and a file's name.
    pub fn needs_last_slash(&self) -> bool {
        let own = self.own_folder.as_ref().filter(|_| self.kind == LoaderKind::Khronos);
        own.is_some_and(|own| own.as_os_str().as_encoded_bytes().ends_with(b"/"))
    }

    /// A folder as `OCL_ICD_VENDORS` must spell it for this loader.
    pub fn spell(&self, folder: &Path) -> OsString {
        if self.needs_last_slash() { folder.join("").into() } else { folder.into() }
    }
}

/// The folder at the end of a string, before which other data may stand.
fn vendors_folder(string: &str) -> Option<&str> {
    let string =
        Some(string).filter(|string| string.trim_end_matches('/').ends_with("/vendors"))?;
    let text =
        string.rsplit(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER).next()?;
    text.get(text.find('/')?..)
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", crate::text::printable(&self.path), self.kind)
    }
}
