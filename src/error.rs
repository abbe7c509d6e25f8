//! Why a probe failed, and the way out.

use std::path::PathBuf;
use std::{fmt, io};

use crate::probe::Rejected;
use crate::text::printable;

/// Why a probe failed. `Debug` gives the same readable message as `Display`, so `unwrap()` is enough.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

#[cfg(feature = "cli")]
impl Error {
    pub(crate) fn cause(&self) -> &Cause {
        &self.0
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("{origin} is {value:?}, which is no mode. The choices are auto, link and runtime.")]
    UnknownMode { origin: String, value: String },

    #[error("{value:?} is no OpenCL version. The choices are {choices}.")]
    UnknownVersion { value: String, choices: String },

    #[error(
        "{triple:?} is no target that opencl-link knows. `rustc --print target-list` shows the names."
    )]
    UnknownTarget { triple: String },

    #[error(
        "OpenCL does not exist on {}, so there is nothing to link for {}.\n\
         Leave OpenCL out of this build: put it behind a feature, or test CARGO_CFG_TARGET_OS in build.rs.",
        printable(.system), printable(.triple)
    )]
    NoOpenClThere { triple: String, system: String },

    #[error(
        "{variable} names no OpenCL library that fits {target}:{}\n\
         Point {variable} at the library or its folder, or unset it to let opencl-link search.",
        listed(.rejected)
    )]
    UnfitOverride { variable: String, target: String, rejected: Vec<Rejected> },

    #[error(
        "no OpenCL library fits {target} (on the host {host}), and the mode is `link`.{}\n\
         Any of these helps:\n  \
         - {advice}\n  \
         - set OPENCL_LIB_DIR to the folder that holds the library\n  \
         - set OPENCL_LINK_MODE=auto, to load OpenCL when the program runs",
        listed(.rejected)
    )]
    NothingToLink { target: String, host: String, advice: String, rejected: Vec<Rejected> },

    #[error(
        "no OpenCL headers (CL/cl.h) were found: {advice}, or set OPENCL_INCLUDE_DIR to the folder that holds CL/."
    )]
    NoHeaders { advice: String },

    #[error("{variable} names no usable OpenCL headers:{}\nPoint it at the folder that holds CL/, or unset it.", listed(.rejected))]
    UnfitHeaders { variable: String, rejected: Vec<Rejected> },

    #[error(
        "OUT_DIR is not set: `probe()` belongs in a build script. Elsewhere, use `Config::resolve`."
    )]
    NotInBuildScript,

    #[error(
        "there is no folder for generated files: set XDG_CACHE_HOME or HOME (LOCALAPPDATA on Windows)."
    )]
    NoCacheFolder,

    #[error(
        "the build folder {} has a control character or is not UTF-8, so Cargo cannot be told about it. \
         Set CARGO_TARGET_DIR to another folder.",
        printable(.folder)
    )]
    UnspeakableOutDir { folder: PathBuf },

    #[error(
        "the OpenCL stand-in is needed for {target}, but {} cannot be run to compile it: {cause}.\n\
         Install Rust, set RUSTC, or set OPENCL_LIB_DIR to a real OpenCL library.",
        printable(.rustc)
    )]
    NoRustc { target: String, rustc: PathBuf, cause: io::Error },

    #[error(
        "the OpenCL stand-in is needed for {target}, but rustc's sysroot has no `core` for that target.\n\
         Run `rustup target add {target}`. A -Zbuild-std build keeps `core` out of the sysroot: \
         there, set OPENCL_LIB_DIR to a real OpenCL library, or use the `runtime` module."
    )]
    NoCore { target: String },

    #[error(
        "rustc could not compile the OpenCL stand-in for {target}:\n{output}\nOPENCL_LIB_DIR can name a real OpenCL library instead."
    )]
    StandInFailed { target: String, output: String },

    #[error("cannot write {}: {cause}. Check the folder's permissions and free space.", printable(.path))]
    Write { path: PathBuf, cause: io::Error },
}

fn listed(rejected: &[Rejected]) -> String {
    let mut lines = String::new();
    for loser in rejected {
        lines += &format!("\n  {loser}");
    }
    lines
}
