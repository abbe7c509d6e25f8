//! The one decision: which library and which headers a build gets. Everything else only renders its result.

use super::library::Library;
use super::link::{Kind, Link};
use super::request::{Consumer, Purpose, Request};
use super::search::Search;
use super::sources::place::Place;
use super::warnings::{self, Because};
use super::{failure, headers, install, objection};
use crate::error::{Error, Rejected};
use crate::mode::Mode;
use crate::stand_in::archive;
use crate::stand_in::options::Options;
use crate::text::printable;

pub(super) fn decide(request: &Request<'_>) -> Result<Library, Error> {
    let Request { host, target, mode, consumer, purpose, .. } = *request;
    host.log.step(format_args!("target {}, host {}, mode {mode}", target.triple, host.triple()));
    let mut search = Search::new(request);
    let Choice { link, place, because } = library(request, &mut search)?;
    let source = place.source.clone();
    let headers =
        headers::search::find(request, &link, &mut [place].into_iter().chain(search.places()));
    host.log.step(format_args!("chose {link}, from {source}"));

    let cache = host.cache();
    let archive = match (&link, purpose) {
        (Link::StandIn(options), Purpose::Link) => {
            Some(archive::write(host, target, options, mode)?)
        }
        _ => None,
    };
    let include_dirs = match (consumer, purpose) {
        (Consumer::Cargo, Purpose::Link) if headers.need_a_folder() => {
            headers.compiler_folders(&cache)?
        }
        _ => Vec::from_iter(headers.own_folder()),
    };
    let (link_paths, libs) = link.for_another_linker(target, archive.as_deref());
    Ok(Library {
        target: Some(target.clone()),
        mode,
        link_in_sdk: link_in_sdk(request, &link)?,
        is_stand_in_packed: archive::packed(host, target).is_some(),
        warnings: warnings::about(request, &link, &because, &headers, &search.rejected),
        rejected: [search.rejected, headers.too_old.clone()].concat(),
        link,
        source,
        headers,
        archive,
        include_dirs,
        link_paths,
        libs,
        cache,
    })
}

struct Choice {
    link: Link,
    place: Place,
    because: Because,
}

fn library(request: &Request<'_>, search: &mut Search<'_>) -> Result<Choice, Error> {
    let Request { host, target, mode, .. } = *request;
    if mode == Mode::Runtime {
        return Ok(stand_in(request.stand_in.clone(), Because::Asked));
    }
    if let Some((variable, value)) = host.env.setting(target, "OPENCL_LIB_DIR") {
        let (link, place) = search.named(&variable, &host.env.split(value))?;
        return Ok(Choice { link, place, because: Because::Asked });
    }
    // No real loader gives an empty list.
    if mode == Mode::Auto && request.stand_in.empty_platform_list {
        return Ok(stand_in(request.stand_in.clone(), Because::Asked));
    }

    let Some((link, place)) = search.installed() else {
        return without_a_library(request, search);
    };
    if let Link::File(found) = &link
        && let Some(reason) = objection::for_a_project(request, found)
        && has_stand_in(request)
    {
        search.reject(&found.path, &reason);
        let because = match found.version < request.preferred_version {
            true => Because::TooOld(Rejected::new(&found.path, &reason), found.version),
            false => Because::Asked,
        };
        return Ok(stand_in(request.stand_in.clone(), because));
    }
    Ok(Choice { link, place, because: Because::Found })
}

fn without_a_library(request: &Request<'_>, search: &mut Search<'_>) -> Result<Choice, Error> {
    let Request { host, target, mode, .. } = *request;
    #[cfg(feature = "cli")]
    if target.system.is_windows()
        && request.consumer != Consumer::Cargo
        && (mode == Mode::Link || !has_stand_in(request))
    {
        let link = super::import_library::link(host, target, None)?;
        let place = Place::called("opencl-link's table of functions");
        return Ok(Choice { link, place, because: Because::NoLibrary });
    }
    if mode == Mode::Link {
        let (advice, rejected) = (install::advice(host, target), search.rejected.clone());
        return Err(failure::nothing_to_link(
            &target.triple,
            &printable(host.triple()),
            &advice,
            rejected,
        ));
    }
    let options = Options { fallback: search.off_the_path.take(), ..request.stand_in.clone() };
    Ok(stand_in(options, Because::NoLibrary))
}

/// Build systems do not look for a DLL, so an SDK folder gets an archive that leads to the same one.
fn link_in_sdk(request: &Request<'_>, link: &Link) -> Result<Link, Error> {
    let dll = match link {
        Link::File(dll) if request.target.system.is_windows() && Kind::of(dll) == Kind::Shared => {
            dll
        }
        _ => return Ok(link.clone()),
    };
    #[cfg(feature = "cli")]
    if request.consumer.is_project() && request.purpose == Purpose::Link {
        return super::import_library::link(request.host, request.target, Some(dll));
    }
    Ok(Link::StandIn(Options { fallback: Some(dll.file.clone()), ..Options::default() }))
}

fn has_stand_in(request: &Request<'_>) -> bool {
    request.consumer == Consumer::Cargo || archive::can_be_had(request.host, request.target)
}

fn stand_in(options: Options, because: Because) -> Choice {
    Choice { link: Link::StandIn(options), place: Place::called("stand-in"), because }
}
