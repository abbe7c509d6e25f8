//! Finds and opens the loader, on each system in the way that leaves the current folder out.

use std::ffi::{OsStr, OsString, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use super::error::{Attempt, Error};
use super::functions::Functions;
use super::opencl::OpenCl;
use crate::icd::names::{self, NAMES, PATH_VARIABLE, PROBE_SYMBOL};
use crate::icd::privilege;
use crate::text::{self, setting};

impl OpenCl {
    /// Loads OpenCL on the first call, and gives the same answer on every later one.
    ///
    /// `OPENCL_DYLIB_PATH` names the one library to try; otherwise the system's names are tried.
    /// The library is never unloaded, because that crashes some drivers.
    ///
    /// # Errors
    /// [`Error::NoLoader`], with each name that was tried.
    pub fn load() -> Result<&'static Self, Error> {
        static LOADED: OnceLock<Result<OpenCl, Error>> = OnceLock::new();
        let loaded = LOADED.get_or_init(|| {
            let functions = loader()?;
            // Older loaders find their drivers in the first call, and are not safe in a race for it.
            if let Some(platform_ids) = functions.clGetPlatformIDs {
                // SAFETY: this only asks for the count, into a valid place.
                unsafe { platform_ids(0, null_mut(), &mut 0) };
            }
            Ok(Self::new(functions))
        });
        loaded.as_ref().map_err(Error::clone)
    }
}

/// The functions of the first name that opens and is OpenCL. None of them is called.
pub(crate) fn loader() -> Result<Functions, Error> {
    let debug = variable(setting::DEBUG_VARIABLE);
    let debug = debug.is_some_and(|value| setting::is_on(value.as_encoded_bytes()));
    let chosen = variable(PATH_VARIABLE).filter(|_| !privilege::is_privileged());
    let overridden = chosen.is_some();
    let names = match chosen {
        Some(name) => vec![name],
        None => NAMES.iter().map(OsString::from).collect(),
    };

    let mut attempts = Vec::new();
    for name in names {
        let opened = opencl(&name);
        if debug {
            let outcome = opened.as_ref().err().map_or("loaded", String::as_str);
            text::explain(&format!("{}: {outcome}", name.display()));
        }
        match opened {
            Ok(functions) => return Ok(functions),
            Err(reason) => attempts.push(Attempt { name, reason }),
        }
    }
    Err(Error::NoLoader { attempts, overridden })
}

#[allow(clippy::disallowed_methods)] // A running program has no rerun lines to register.
fn variable(name: &str) -> Option<OsString> {
    let value = std::env::var_os(name)?;
    Some(text::trimmed(&value).to_owned()).filter(|value| !value.is_empty())
}

fn opencl(name: &OsStr) -> Result<Functions, String> {
    let library = Opened::new(name)?;
    if library.address(PROBE_SYMBOL).is_null() {
        return Err(format!("is not an OpenCL loader: it has no {PROBE_SYMBOL}"));
    }
    // SAFETY: a library with OpenCL's names has OpenCL's functions, and `Opened` never unloads.
    Ok(unsafe { Functions::fill(&mut |name| library.address(name)) })
}

cfg_if::cfg_if! {
    if #[cfg(any(unix, windows))] {
        /// A library that stays loaded until the process ends.
        pub(crate) struct Opened(std::mem::ManuallyDrop<libloading::Library>);

        impl Opened {
            /// The error is the system's reason.
            pub fn new(name: &OsStr) -> Result<Self, String> {
                if names::STATIC_PROGRAM {
                    return Err(names::STATIC_REASON.to_owned());
                }
                Ok(Self(std::mem::ManuallyDrop::new(open(name)?)))
            }

            /// Null if the library has no such symbol.
            pub fn address(&self, symbol: &str) -> *mut c_void {
                // SAFETY: the address is only copied, as a plain pointer.
                let found = unsafe { self.0.get::<*mut c_void>(symbol) };
                found.map_or(std::ptr::null_mut(), |address| *address)
            }
        }

        fn reason(error: libloading::Error) -> String {
            std::error::Error::source(&error).unwrap_or(&error).to_string()
        }
    } else {
        enum Opened {}

        impl Opened {
            fn new(_: &OsStr) -> Result<Self, String> {
                Err("this system cannot load libraries".to_owned())
            }

            fn address(&self, _: &str) -> *mut c_void {
                match *self {}
            }
        }
    }
}

#[cfg(unix)]
fn open(name: &OsStr) -> Result<libloading::Library, String> {
    // Cygwin's `dlopen` ends in Windows' default search, which includes the current folder.
    #[cfg(target_os = "cygwin")]
    if name == names::WINDOWS_LOADER {
        unsafe extern "system" {
            fn LoadLibraryExW(name: *const u16, file: *mut c_void, flags: u32) -> *mut c_void;
            fn GetLastError() -> u32;
        }
        let name: Vec<u16> = names::WINDOWS_LOADER.encode_utf16().chain([0]).collect();
        let flags = names::SEARCH_DEFAULT_DIRS;
        // SAFETY: the name ends in a zero, and Cygwin's library handles are Windows' module handles.
        return unsafe {
            match LoadLibraryExW(name.as_ptr(), std::ptr::null_mut(), flags) {
                module if module.is_null() => Err(format!("Windows error {}", GetLastError())),
                module => Ok(libloading::os::unix::Library::from_raw(module).into()),
            }
        };
    }
    // SAFETY: this runs the library's initialisers, as linking it would.
    unsafe { libloading::Library::new(name) }.map_err(reason)
}

#[cfg(windows)]
fn open(name: &OsStr) -> Result<libloading::Library, String> {
    let mut name = std::path::PathBuf::from(name);
    let mut flags = names::SEARCH_DEFAULT_DIRS;
    if name.components().count() > 1 {
        name = std::path::absolute(name).map_err(|error| error.to_string())?;
        flags |= names::SEARCH_DLL_LOAD_DIR;
    }
    // SAFETY: this runs the library's initialisers, as linking it would.
    let opened = unsafe { libloading::os::windows::Library::load_with_flags(&name, flags) };
    opened.map(Into::into).map_err(reason)
}
