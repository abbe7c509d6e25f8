//! The builder, and the order of a probe's steps.

use super::choose::{self, Request};
use super::host::Host;
use super::target::Target;
use super::{Library, Mode, directives, link_folder};
use crate::error::Cause;
use crate::{Error, Version};

/// A probe with options.
///
/// ```no_run
/// use opencl_link::{Config, Mode, Version};
///
/// Config::new().mode(Mode::Link).min_version(Version::V2_0).probe().unwrap();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    mode: Mode,
    min_version: Option<Version>,
    target: Option<String>,
}

impl Config {
    /// [`Mode::Auto`], any version, and Cargo's target.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses between a library and the stand-in. `OPENCL_LINK_MODE` wins over this.
    pub fn mode(&mut self, mode: Mode) -> &mut Self {
        self.mode = mode;
        self
    }

    /// Passes over libraries that lack a function of this version.
    ///
    /// It is judged by the library's exports, and says nothing of any device.
    pub fn min_version(&mut self, version: Version) -> &mut Self {
        self.min_version = Some(version);
        self
    }

    /// Names the target triple. The default is Cargo's `TARGET`, and outside Cargo this machine.
    pub fn target(&mut self, triple: &str) -> &mut Self {
        self.target = Some(triple.to_owned());
        self
    }

    /// Chooses a library and tells Cargo how to link it. Call it from `build.rs`.
    ///
    /// It prints `rerun-if` lines, so Cargo no longer reruns the script for every change in the
    /// package: a script that compiles C must name its own sources with `cargo:rerun-if-changed`.
    ///
    /// # Errors
    /// Those of [`resolve`](Self::resolve); also outside a build script, and if the stand-in is needed
    /// but rustc has no `core` for the target.
    pub fn probe(&self) -> Result<Library, Error> {
        let host = Host::build_script();
        let planned = self.plan(&host);
        // After a failure too: a script that carries on without OpenCL must rerun when that changes.
        let mut lines = directives::reruns(&host);
        let library = planned.map(|(library, linking)| {
            lines.extend(linking);
            library
        });
        directives::print(&lines);
        library
    }

    /// Chooses as [`probe`](Self::probe) does, but prints nothing and builds nothing. It works
    /// outside a build script, and needs no toolchain for the target.
    ///
    /// ```
    /// use opencl_link::{Config, Kind, Mode};
    ///
    /// let library = Config::new().target("i686-pc-windows-gnu").resolve()?;
    /// println!("{} for OpenCL {}", library.kind(), library.version());
    /// for loser in library.rejected() {
    ///     println!("passed over {loser}");
    /// }
    /// # Ok::<(), opencl_link::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the target has no OpenCL, `OPENCL_LINK_MODE` is misspelled, `OPENCL_LIB_DIR` holds nothing
    /// fit, or the mode is [`Mode::Link`] and no library is fit.
    pub fn resolve(&self) -> Result<Library, Error> {
        self.resolve_on(&Host::build_script())
    }

    pub(crate) fn resolve_on(&self, host: &Host) -> Result<Library, Error> {
        if host.is_docs_rs() {
            return Ok(Library::for_documentation(host));
        }
        let target = Target::of_build(host, self.target.as_deref())?;
        host.start_explaining(&target);
        let mode = match host.setting(&target, "OPENCL_LINK_MODE") {
            Some((variable, value)) => {
                Mode::parse(&variable, &crate::text::trimmed(value).to_string_lossy())?
            }
            None => self.mode,
        };
        choose::library(&Request {
            host,
            target: &target,
            mode,
            min_version: self.min_version.unwrap_or(Version::V1_0),
        })
    }

    /// Everything that `probe` does short of printing.
    pub(super) fn plan(&self, host: &Host) -> Result<(Library, Vec<directives::Directive>), Error> {
        let mut library = self.resolve_on(host)?;
        let Some(target) = library.target.clone() else {
            return Ok((library, Vec::new()));
        };
        let out_dir = host.out_dir().ok_or(Cause::NotInBuildScript)?;
        let folder = link_folder::fill(host, &target, &out_dir, &mut library)?;
        library.expose_headers()?;
        let lines = directives::linking(&target, &library, folder.as_deref());
        Ok((library, lines))
    }
}
