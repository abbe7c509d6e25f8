//! The result of a probe.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Rejected;
use super::fit::Fit;
use super::headers::Headers;
use super::host::Host;
use super::target::{System, Target};
use crate::{Error, Version};

/// What sort of thing is linked. It prints as `shared`, `import`, `static`, `framework` or `stand-in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A shared library, or with MinGW the DLL itself.
    Shared,
    /// A Windows import library.
    Import,
    /// A static loader.
    Static,
    /// Apple's `OpenCL.framework`.
    Framework,
    /// This crate's own archive, which loads OpenCL when the program first calls it.
    StandIn,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shared => "shared",
            Self::Import => "import",
            Self::Static => "static",
            Self::Framework => "framework",
            Self::StandIn => "stand-in",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Link {
    File(Box<Fit>),
    /// The framework of whichever SDK the linker uses; with its path, if that SDK is known.
    SystemFramework(Option<PathBuf>),
    /// `fallback` is a loader off the library path, to try after the system's names.
    StandIn {
        fallback: Option<PathBuf>,
    },
}

impl Link {
    /// The system's libraries that must follow it on the command line.
    pub fn system_libraries(&self, target: &Target) -> Vec<&'static str> {
        match self {
            Self::File(fit) => fit.system_libraries(target),
            Self::StandIn { .. } if target.system.is_windows() => vec!["kernel32"],
            Self::StandIn { .. } if target.system == System::Glibc && !target.crt_static => {
                vec!["dl"]
            }
            Self::StandIn { .. } | Self::SystemFramework(_) => Vec::new(),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(fit) => f.write_str(&crate::text::printable(&fit.path)),
            Self::SystemFramework(_) => f.write_str("OpenCL.framework"),
            Self::StandIn { .. } => f.write_str("the stand-in"),
        }
    }
}

/// What a probe chose, and what it passed over.
#[derive(Clone, Debug)]
pub struct Library {
    /// `None` on docs.rs, where nothing is linked.
    pub(crate) target: Option<Target>,
    pub(crate) link: Link,
    /// The stand-in, once it is built.
    pub(crate) archive: Option<PathBuf>,
    pub(crate) headers: Headers,
    pub(crate) warnings: Vec<String>,
    pub(crate) work_dir: Option<PathBuf>,
    source: String,
    include_dirs: Vec<PathBuf>,
    rejected: Vec<Rejected>,
}

impl Library {
    pub(super) fn new(
        host: &Host,
        target: &Target,
        link: Link,
        source: String,
        headers: Headers,
        rejected: Vec<Rejected>,
        warnings: Vec<String>,
    ) -> Self {
        Self {
            target: Some(target.clone()),
            link,
            archive: None,
            include_dirs: Vec::from_iter(headers.own_folder()),
            headers,
            warnings,
            work_dir: host.work_dir(),
            source,
            rejected,
        }
    }

    pub(super) fn for_documentation(host: &Host) -> Self {
        Self {
            target: None,
            link: Link::StandIn { fallback: None },
            archive: None,
            headers: super::headers::of_host(host),
            warnings: Vec::new(),
            work_dir: host.work_dir(),
            source: "DOCS_RS".to_owned(),
            include_dirs: Vec::new(),
            rejected: Vec::new(),
        }
    }

    /// What sort of thing is linked.
    pub fn kind(&self) -> Kind {
        match &self.link {
            Link::File(fit) => fit.kind(),
            Link::SystemFramework(_) => Kind::Framework,
            Link::StandIn { .. } => Kind::StandIn,
        }
    }

    /// The file that was found. For the stand-in it is the archive, once `probe` has built it; for
    /// Apple's framework it is known only when `SDKROOT` is set.
    pub fn path(&self) -> Option<&Path> {
        match &self.link {
            Link::File(fit) => Some(&fit.path),
            Link::SystemFramework(path) => path.as_deref(),
            Link::StandIn { .. } => self.archive.as_deref(),
        }
    }

    /// The newest version whose functions all link. It says nothing of any device.
    pub fn version(&self) -> Version {
        match &self.link {
            Link::File(fit) => fit.version,
            Link::SystemFramework(_) => Version::V1_2,
            Link::StandIn { .. } => Version::NEWEST,
        }
    }

    /// What led to the library, for people to read: a variable, a tool or an SDK.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Folders that hold `CL/cl.h`; none if there are no headers.
    ///
    /// Apple's headers, and the host's in a cross build, need a generated folder, so they are
    /// listed only after [`Config::probe`](crate::Config::probe).
    pub fn include_dirs(&self) -> &[PathBuf] {
        &self.include_dirs
    }

    /// Each candidate that was looked at and lost, with its reason.
    pub fn rejected(&self) -> &[Rejected] {
        &self.rejected
    }

    /// Makes both `<CL/cl.h>` and `<OpenCL/cl.h>` work in C code, on every system.
    ///
    /// ```no_run
    /// let mut build = cc::Build::new();
    /// opencl_link::probe()?.configure(&mut build)?;
    /// build.file("src/devices.c").compile("devices");
    /// println!("cargo:rerun-if-changed=src/devices.c");
    /// # Ok::<(), opencl_link::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no headers. The message names the package to install.
    pub fn configure(&self, build: &mut cc::Build) -> Result<(), Error> {
        build.includes(self.headers.compiler_folders(self.work_dir.as_deref())?);
        Ok(())
    }

    /// Gives `include_dirs` the headers that have no usable folder of their own.
    pub(super) fn expose_headers(&mut self) -> Result<(), Error> {
        if matches!(self.headers, Headers::Borrowed(_) | Headers::Framework) {
            self.include_dirs = self.headers.compiler_folders(self.work_dir.as_deref())?;
        }
        Ok(())
    }
}
