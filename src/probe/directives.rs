//! What Cargo is told. Directives are values until the last step, which prints them.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::host::Host;
use super::target::{System, Target};
use super::{Kind, Library, stand_in};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    RerunIfVariable(String),
    RerunIfFile(String),
    Warning(String),
    Search(PathBuf),
    FrameworkSearch(PathBuf),
    /// Without `static=`, which breaks LTO, and without modifiers, which clash with `cl-sys`'s attribute.
    Lib(String),
    Framework,
    Argument(String),
}

pub(super) fn reruns(host: &Host) -> Vec<Directive> {
    let (variables, files) = host.watched();
    let mut lines = Vec::from_iter(variables.into_iter().map(Directive::RerunIfVariable));
    lines.extend(files.into_iter().map(Directive::RerunIfFile));
    lines
}

pub(super) fn linking(target: &Target, library: &Library, folder: Option<&Path>) -> Vec<Directive> {
    let mut lines = Vec::from_iter(library.warnings.iter().cloned().map(Directive::Warning));
    let is_apple = target.system == System::MacOs;
    if let Some(folder) = folder {
        lines.push(Directive::Search(folder.to_owned()));
        lines.extend(is_apple.then(|| Directive::FrameworkSearch(folder.to_owned())));
    }

    let mut libraries = Vec::new();
    if library.kind() == Kind::StandIn {
        // Under a name of its own too, or an older version's archive could hide newer functions.
        libraries.push(Directive::Lib(stand_in::versioned_name()));
    }
    libraries.push(if is_apple {
        Directive::Framework
    } else {
        Directive::Lib("OpenCL".to_owned())
    });
    for name in library.link.system_libraries(target) {
        libraries.push(Directive::Lib(name.to_owned()));
    }

    // Cargo gives libraries to a package's library alone, so a binary or test that does not use that
    // gets them as arguments.
    let mut arguments = Vec::new();
    for library in &libraries {
        match library {
            Directive::Lib(name) => arguments.push(target.link_argument(name)),
            _ => arguments.extend(["-framework".to_owned(), "OpenCL".to_owned()]),
        }
    }
    if target.system == System::Cygwin && library.kind() == Kind::StandIn {
        // C code compiled after the probe reaches the archive only at the end of the link, past
        // Cygwin's runtime. This takes the part that needs `dlopen` in before that.
        arguments.push("-Wl,--undefined=clGetPlatformIDs".to_owned());
    }
    lines.extend(libraries);
    lines.extend(arguments.into_iter().map(Directive::Argument));
    lines
}

pub(super) fn render(directives: &[Directive]) -> String {
    let mut text = String::new();
    for directive in directives {
        let line = directive.to_string();
        // Only the watch on a rejected file or an odd variable can be such a line.
        if !line.contains(char::is_control) {
            text += &format!("cargo:{line}\n");
        }
    }
    text
}

pub(super) fn print(directives: &[Directive]) {
    // If Cargo is gone, there is nobody left to tell.
    let _ = std::io::stdout().write_all(render(directives).as_bytes());
}

impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RerunIfVariable(name) => write!(f, "rerun-if-env-changed={name}"),
            Self::RerunIfFile(path) => write!(f, "rerun-if-changed={path}"),
            Self::Warning(text) => write!(f, "warning={text}"),
            Self::Search(folder) => write!(f, "rustc-link-search=native={}", folder.display()),
            Self::FrameworkSearch(folder) => {
                write!(f, "rustc-link-search=framework={}", folder.display())
            }
            Self::Lib(name) => write!(f, "rustc-link-lib={name}"),
            Self::Framework => write!(f, "rustc-link-lib=framework=OpenCL"),
            Self::Argument(argument) => write!(f, "rustc-link-arg={argument}"),
        }
    }
}
