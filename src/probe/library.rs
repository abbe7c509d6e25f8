//! The result of a probe.

use std::path::{Path, PathBuf};

use super::headers::Headers;
use super::link::{Kind, Link};
use crate::api::version::Version;
use crate::error::{Error, Rejected};
use crate::host::cache::Cache;
use crate::target::Target;

/// What a probe chose, and what it rejected. It never changes once it is made.
#[derive(Clone, Debug)]
pub struct Library {
    /// `None` on docs.rs, where nothing is linked.
    pub(crate) target: Option<Target>,
    pub(crate) link: Link,
    pub(crate) source: String,
    pub(crate) headers: Headers,
    pub(crate) rejected: Vec<Rejected>,
    pub(crate) warnings: Vec<String>,
    /// Where `configure` puts the headers that it generates.
    pub(crate) cache: Cache,
    pub(crate) files: Files,
}

/// The paths that depend on whether anything was written for the library.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    /// The stand-in, if it was compiled.
    pub archive: Option<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
}

impl Library {
    /// What sort of thing is linked.
    pub fn kind(&self) -> Kind {
        match &self.link {
            Link::File(found) => Kind::of(found),
            Link::SystemFramework(_) => Kind::Framework,
            Link::StandIn(_) => Kind::StandIn,
        }
    }

    /// The file that was found. For the stand-in it is the archive, once `probe` has built it; for
    /// Apple's framework it is known only when `SDKROOT` is set.
    pub fn path(&self) -> Option<&Path> {
        match &self.link {
            Link::File(found) => Some(&found.path),
            Link::SystemFramework(path) => path.as_deref(),
            Link::StandIn(_) => self.files.archive.as_deref(),
        }
    }

    /// The newest version whose functions all link. It says nothing of any device.
    pub fn version(&self) -> Version {
        match &self.link {
            Link::File(found) => found.version,
            Link::SystemFramework(_) => Version::V1_2,
            Link::StandIn(_) => Version::NEWEST,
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
        &self.files.include_dirs
    }

    /// Each candidate that was looked at and rejected, with its reason.
    pub fn rejected(&self) -> &[Rejected] {
        &self.rejected
    }

    /// What a user should hear about this choice, one line each. `probe` passes them on to Cargo.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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
        build.includes(self.headers.compiler_folders(&self.cache)?);
        Ok(())
    }
}
