//! A loaded OpenCL library.

use std::fmt;
use std::sync::Mutex;

use super::functions::Functions;

/// The machine's ICD loader.
pub struct OpenCl {
    functions: Functions,
    /// Held while platforms and devices are listed: some drivers set themselves up then, unguarded.
    pub(super) listing: Mutex<()>,
}

impl OpenCl {
    pub(crate) fn new(functions: Functions) -> Self {
        let listing = Mutex::new(());
        Self { functions, listing }
    }

    /// Every function of the API, for calls of your own.
    pub fn functions(&self) -> &Functions {
        &self.functions
    }
}

impl fmt::Debug for OpenCl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenCl").finish_non_exhaustive()
    }
}
