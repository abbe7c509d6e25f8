//! Picks the best fit among the sources' files, or the stand-in, and keeps each loser's reason.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::fit::{self, Fit};
use super::folder::Naming;
use super::host::Host;
use super::library::Link;
use super::reason::{Reason, Rejected};
use super::sources::{Place, Sources};
use super::target::{Format, System, Target};
use super::{Kind, Library, Mode, headers, startup, warnings};
use crate::advice::Need;
use crate::error::Cause;
use crate::text::printable;
use crate::{Error, Version};

pub(super) struct Request<'a> {
    pub host: &'a Host,
    pub target: &'a Target,
    pub mode: Mode,
    pub min_version: Version,
}

struct Search<'a> {
    request: &'a Request<'a>,
    sources: Sources<'a>,
    /// Canonical paths, so that a link and its file are judged once.
    seen: BTreeSet<String>,
    fits: Vec<(Fit, Place)>,
    rejected: Vec<Rejected>,
    /// A fit library that lost only because a program would not find it.
    off_the_path: Option<PathBuf>,
}

pub(super) fn library(request: &Request<'_>) -> Result<Library, Error> {
    let Request { host, target, mode, .. } = *request;
    host.explain(format_args!("target {}, host {}, mode {mode}", target.triple, host.triple()));
    let mut search = Search {
        request,
        sources: Sources::new(host, target),
        seen: BTreeSet::new(),
        fits: Vec::new(),
        rejected: Vec::new(),
        off_the_path: None,
    };
    let (link, place) = search.link()?;
    let headers = headers::find(host, target, &link, &place, &mut search.sources);
    let warnings = warnings::about(request, &link, &headers, &search.rejected);
    host.explain(format_args!("chose {link}, from {}", place.source));
    Ok(Library::new(host, target, link, place.source, headers, search.rejected, warnings))
}

impl Search<'_> {
    fn link(&mut self) -> Result<(Link, Place), Error> {
        let Request { host, target, mode, min_version } = *self.request;
        let from = |source: &str| Place { source: source.to_owned(), ..Place::default() };
        if mode == Mode::Runtime {
            return Ok((Link::StandIn { fallback: None }, from("stand-in")));
        }
        if let Some((variable, value)) = host.setting(target, "OPENCL_LIB_DIR") {
            return self.overridden(variable, &host.split(value));
        }
        match target.system {
            // What an Android build finds by itself is never the phone's library.
            System::Android => {}
            // Every macOS SDK has the framework, so only one that is named needs a look.
            System::MacOs
                if min_version <= Version::V1_2
                    && !host.paths("SDKROOT").iter().any(|sdk| sdk.is_dir()) =>
            {
                return Ok((Link::SystemFramework(None), from("system")));
            }
            _ => self.discover(),
        }
        self.rejected.append(&mut self.sources.dead_ends);
        match self.best() {
            Some((fit, place)) if fit.is_system_framework() => {
                return Ok((Link::SystemFramework(Some(fit.path)), place));
            }
            Some((fit, place)) => return Ok((Link::File(Box::new(fit)), place)),
            None => {}
        }
        if mode == Mode::Link {
            return Err(Cause::NothingToLink {
                target: target.triple.clone(),
                host: printable(host.triple()),
                advice: match target.system {
                    System::Android => "copy the vendor's libOpenCL.so from a device".to_owned(),
                    _ => host.family(target).advice(Need::LinkLibrary),
                },
                rejected: std::mem::take(&mut self.rejected),
            }
            .into());
        }
        Ok((Link::StandIn { fallback: self.off_the_path.clone() }, from("stand-in")))
    }

    /// The first fit of the user's list; there is no falling back.
    fn overridden(&mut self, variable: String, paths: &[PathBuf]) -> Result<(Link, Place), Error> {
        for path in paths {
            let place = match self.sources.named(&variable, path) {
                Ok(place) => place,
                Err(reason) => {
                    self.reject(path, &reason);
                    continue;
                }
            };
            for (file, _) in &place.files {
                if let Some(fit) = self.judge(file) {
                    self.fits.push((fit, place.clone()));
                }
            }
            if let Some((fit, place)) = self.best() {
                return Ok((Link::File(Box::new(fit)), place));
            }
        }
        Err(Cause::UnfitOverride {
            variable,
            target: self.request.target.triple.clone(),
            rejected: std::mem::take(&mut self.rejected),
        }
        .into())
    }

    /// Goes through the sources until one has a library that no later one could beat.
    fn discover(&mut self) {
        let system = self.request.target.system;
        for naming in [Naming::Link, Naming::RunTime] {
            if naming == Naming::RunTime && matches!(system, System::Msvc | System::Cygwin) {
                return;
            }
            let mut index = 0;
            while let Some(place) = self.sources.place(index) {
                if self.look_into(&place, naming) {
                    return;
                }
                index += 1;
            }
        }
        self.look_into(&self.sources.run_time_place(), Naming::RunTime);
    }

    /// Whether the search may end.
    fn look_into(&mut self, place: &Place, naming: Naming) -> bool {
        for (file, _) in place.files.iter().filter(|(_, named)| *named == naming) {
            if let Some(fit) = self.judge(file) {
                match self.objection(&fit) {
                    Some(reason) => self.reject(file, &reason),
                    None => self.fits.push((fit, place.clone())),
                }
            }
        }
        // On macOS only the framework reaches the GPU, however new another loader is.
        self.fits.iter().any(|(fit, _)| fit.version >= Version::V3_0 || fit.is_system_framework())
    }

    fn judge(&mut self, file: &Path) -> Option<Fit> {
        let Request { host, target, min_version, .. } = *self.request;
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if !self.seen.insert(real.to_string_lossy().into_owned()) {
            return None;
        }
        host.watch_file(file);
        let reason = match fit::judge(target, file) {
            Ok(fit) if fit.version >= min_version => {
                host.watch_file(&fit.file);
                return Some(fit);
            }
            Ok(fit) => Reason::TooOld { has: fit.version, wanted: min_version },
            Err(reason) => reason,
        };
        self.reject(file, &reason);
        None
    }

    /// What speaks against a library that nobody named: finding it must not be worse than finding none.
    fn objection(&mut self, fit: &Fit) -> Option<Reason> {
        let Request { host, target, mode, min_version } = *self.request;
        let name = fit.run_time_name().unwrap_or("libOpenCL");
        if fit.binary.format == Format::Elf && !name.to_ascii_lowercase().contains("libopencl") {
            return Some(Reason::NotTheLoader(name.to_owned()));
        }
        if mode != Mode::Auto {
            return None;
        }
        if target.is_static_program() && fit.binary.imports.contains("dlopen") {
            return Some(Reason::DlopenInStaticProgram);
        }
        if host.is_native(target) && !startup::would_start(host, target, fit, min_version) {
            let loadable = match fit.kind() {
                // An SDK for Windows keeps the DLL in `bin`, beside `lib`.
                Kind::Import => {
                    fit.file.parent().and_then(Path::parent).map(|sdk| sdk.join("bin").join(name))
                }
                _ => Some(fit.file.clone()),
            };
            self.off_the_path = self.off_the_path.take().or(loadable.filter(|file| file.is_file()));
            return Some(Reason::WouldNotStart(name.to_owned()));
        }
        None
    }

    /// The newest API wins, any whole 3.0 counting as newest; among equals, the first.
    fn best(&mut self) -> Option<(Fit, Place)> {
        let rank = |fit: &Fit| fit.version.min(Version::V3_0);
        let newest = self.fits.iter().map(|(fit, _)| rank(fit)).max()?;
        let index = self.fits.iter().position(|(fit, _)| rank(fit) == newest)?;
        let (best, place) = self.fits.remove(index);
        for (fit, _) in std::mem::take(&mut self.fits) {
            let winner = best.path.clone();
            let reason = match rank(&fit) < newest {
                true => Reason::Older { has: fit.version, better: best.version, winner },
                false => Reason::Later(winner),
            };
            self.reject(&fit.path, &reason);
        }
        Some((best, place))
    }

    fn reject(&mut self, path: &Path, reason: &Reason) {
        let rejected = Rejected::new(path, reason);
        self.request.host.explain(format_args!("{rejected}"));
        self.rejected.push(rejected);
    }
}
