//! The choice between linking a library and loading it later.

use std::fmt;
use std::str::FromStr;

use crate::error::{Cause, Error};

/// Whether to link a library or the stand-in. `OPENCL_LINK_MODE` wins over the mode set in code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Link a fit library if there is one; else link the stand-in, with a warning.
    #[default]
    Auto,
    /// Link a fit library; having none is an error.
    Link,
    /// Always link the stand-in, so that the program also starts on a machine without OpenCL.
    Runtime,
}

impl Mode {
    /// `origin` says in an error where the text came from.
    pub(crate) fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        for mode in [Self::Auto, Self::Link, Self::Runtime] {
            if text.trim().eq_ignore_ascii_case(&mode.to_string()) {
                return Ok(mode);
            }
        }
        let (origin, value) = (origin.to_owned(), text.to_owned());
        Err(Cause::UnknownMode { origin, value }.into())
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Link => "link",
            Self::Runtime => "runtime",
        })
    }
}

impl FromStr for Mode {
    type Err = Error;

    /// Reads `auto`, `link` or `runtime`, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse("the value", text)
    }
}
