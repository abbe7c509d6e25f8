//! A loaded OpenCL library.

use std::fmt;
use std::path::{Path, PathBuf};

use super::functions::Functions;

/// An ICD loader: the machine's, or the built-in one.
pub struct OpenCl {
    pub(super) functions: Functions,
    pub(super) path: PathBuf,
}

impl OpenCl {
    /// Every function of the API, for calls of your own.
    pub fn functions(&self) -> &Functions {
        &self.functions
    }

    /// The file that was loaded: the ICD loader or, with the built-in loader, the first platform's driver.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Debug for OpenCl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenCl").field("path", &self.path).finish_non_exhaustive()
    }
}
