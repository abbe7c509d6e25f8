//! Calls one vendor driver through the built-in loader, so that no other driver is in the process.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::built_in;
use super::libraries::{self, Libraries, file_of};
use super::opencl::OpenCl;
use crate::icd::abi::ENTRY_POINT;
use crate::icd::platforms::{self, Added};
use crate::icd::system::System;

pub(crate) struct Driver {
    entry: *mut u8,
    path: PathBuf,
}

impl Driver {
    /// Opens it as an ICD loader would, and calls none of its functions.
    pub fn open(name: &OsStr) -> Result<Self, String> {
        // With `LOAD_WITH_ALTERED_SEARCH_PATH`, what the driver needs may also be on `PATH`.
        #[cfg(windows)]
        let library = libraries::os::open_with(name, 0, 8)?;
        #[cfg(not(windows))]
        let library = libraries::open(name)?;
        // SAFETY: the library is open, and the name ends in a zero.
        let entry = unsafe { Libraries::find(library, ENTRY_POINT) };
        if entry.is_null() {
            return Err("it is not an OpenCL driver: it lacks clGetExtensionFunctionAddress".into());
        }
        Ok(Self { entry, path: file_of(entry) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` if it has no platform. Its platforms join any that the built-in loader has already.
    pub fn start(&self) -> Result<Option<&'static OpenCl>, String> {
        // SAFETY: that is the entry point of a library that stays loaded.
        match unsafe { platforms::add(self.entry) } {
            Added::NotADriver => {
                Err("it is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR, \
                                      or a part of ICD 2"
                    .into())
            }
            Added::NoPlatform => Ok(None),
            Added::Platform | Added::TooMany => {
                platforms::finish();
                Ok(Some(Box::leak(Box::new(built_in::opencl()))))
            }
        }
    }
}
