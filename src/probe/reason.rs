//! Why a candidate lost.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::processor::Processor;
use super::target::{Format, System};
use crate::Version;
use crate::text::printable;

/// A file or folder that was looked at and passed over. It prints as its path and its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejected {
    path: PathBuf,
    reason: String,
}

impl Rejected {
    pub(crate) fn new(path: &Path, reason: &Reason) -> Self {
        Self { path: path.to_owned(), reason: printable(reason.to_string()) }
    }

    /// The file or folder; for a tool that failed, the tool's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why it lost, such as `is a link to libOpenCL.so.1, which does not exist`. The wording may change.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", printable(&self.path), self.reason)
    }
}

/// Each message follows the candidate's path.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Reason {
    // The path.
    #[error("does not exist")]
    Missing,
    #[error("holds no OpenCL library")]
    EmptyFolder,
    #[error("holds no CL/cl.h")]
    NoHeaders,
    #[error("has a path that is not UTF-8, which Cargo cannot pass on; rename it")]
    NotUtf8,
    #[error("has a line break or another control character in its path; rename it")]
    ControlCharacter,
    #[error("is a link to {}, which does not exist", .0.display())]
    DanglingLink(PathBuf),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),

    // What the file is.
    #[error("is {0}, not a library")]
    NotALibrary(&'static str),
    #[error("is text that begins {0:?}, not a library")]
    Text(String),
    #[error("is cut short or damaged ({0})")]
    Damaged(String),
    #[error("is past the limit of {0}")]
    PastLimit(&'static str),
    #[error("is an archive {0}")]
    UnusableArchive(&'static str),
    #[error("is a linker script for {}, which {reason}", .input.display())]
    ScriptInput { input: PathBuf, reason: Box<Reason> },

    // How it suits the target.
    #[error("is for {file}; the target is {target}")]
    WrongFormat { file: Format, target: System },
    #[error("is for {}; the target is {target}{}", either(.file), widths(.file, *.target))]
    WrongProcessor { file: Vec<Processor>, target: Processor },
    #[error("was built for {file}; the target is {target}")]
    WrongRuntime { file: System, target: System },
    #[error("is a DLL, which MSVC cannot link; it needs OpenCL.lib")]
    DllForMsvc,
    #[error(
        "is a shared library, which a statically linked program cannot use; build with `-C target-feature=-crt-static`"
    )]
    SharedInStaticProgram,
    #[error("loads its drivers with dlopen, which crashes in a statically linked program")]
    DlopenInStaticProgram,
    #[error("stands for {0}, not for the OpenCL loader; one vendor's driver does not serve")]
    NotTheLoader(String),
    #[error("is one vendor's driver, not the OpenCL loader")]
    Driver,
    #[error("is not OpenCL: it does not export clGetPlatformIDs")]
    NotOpenCl,
    #[error("lacks {0}, a function of OpenCL 1.0")]
    Incomplete(String),
    #[error(
        "lacks the stdcall names, such as _clGetPlatformIDs@12, that 32-bit Windows code asks for"
    )]
    Undecorated,
    #[error(
        "imports names with `@N`, which OpenCL.dll does not export; make it with `dlltool --kill-at`"
    )]
    DecoratedImports,
    #[error("has OpenCL {has}; at least {wanted} was asked for")]
    TooOld { has: Version, wanted: Version },

    // How it compares.
    #[error("needs {0}, which the program would not find when it starts")]
    WouldNotStart(String),
    #[error("has OpenCL {has}; {} has {better}", .winner.display())]
    Older { has: Version, better: Version, winner: PathBuf },
    #[error("fits too, but {} comes first", .0.display())]
    Later(PathBuf),

    // A tool.
    #[error("gave no answer: {0}")]
    Tool(String),
}

impl From<object::Error> for Reason {
    fn from(error: object::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn either(processors: &[Processor]) -> String {
    let names: Vec<String> = processors.iter().map(Processor::to_string).collect();
    names.join(" and ")
}

fn widths(file: &[Processor], target: Processor) -> String {
    match (file, file.first().and_then(|only| only.bits()), target.bits()) {
        ([_], Some(file), Some(target)) if file != target => {
            format!(" (the file is {file}-bit, the target {target}-bit)")
        }
        _ => String::new(),
    }
}

/// Refuses a path that a line of Cargo's protocol cannot carry.
pub(crate) fn speakable(path: &Path) -> Result<&str, Reason> {
    let text = path.to_str().ok_or(Reason::NotUtf8)?;
    if text.contains(char::is_control) {
        return Err(Reason::ControlCharacter);
    }
    Ok(text)
}
