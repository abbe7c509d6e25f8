//! What a user should hear about a build that succeeds.

use super::choose::Request;
use super::fit::CYGWIN_LOADER;
use super::headers::Headers;
use super::library::Link;
use super::target::System;
use super::{Mode, Rejected, startup};
use crate::advice::Need;
use crate::text::printable;

/// Each warning is one line, as Cargo wants it.
pub(super) fn about(
    request: &Request<'_>,
    link: &Link,
    headers: &Headers,
    rejected: &[Rejected],
) -> Vec<String> {
    let mut warnings = Vec::from_iter(about_link(request, link, rejected).map(printable));
    if let Headers::Unfit { variable, rejected } = headers {
        for loser in rejected {
            warnings.push(format!("{variable} names no OpenCL headers: {loser}"));
        }
    }
    warnings
}

fn about_link(request: &Request<'_>, link: &Link, rejected: &[Rejected]) -> Option<String> {
    let Request { host, target, mode, min_version } = *request;
    let triple = &target.triple;
    match link {
        Link::StandIn { .. } if target.is_static_program() => Some(format!(
            "a statically linked program for {triple} cannot load OpenCL, and will find no platform \
             (-1001). Build it with `-C target-feature=-crt-static`."
        )),
        Link::StandIn { .. } if mode == Mode::Auto => {
            let first = rejected.first().map(|loser| format!(" ({loser})")).unwrap_or_default();
            let mut warning = format!(
                "no OpenCL library fits {triple}{first}, so the program will load OpenCL when it runs. \
                 OPENCL_LINK_MODE=runtime accepts that; OPENCL_LIB_DIR names a library."
            );
            if target.system == System::Android {
                warning += &format!(" Also {}.", host.family(target).advice(Need::Loader));
            }
            Some(warning)
        }
        Link::File(fit) => {
            let name = fit.run_time_name()?;
            if name.eq_ignore_ascii_case(CYGWIN_LOADER) {
                return Some(format!(
                    "{link} is Cygwin's own loader, which sees only Cygwin's drivers (PoCL, on the CPU). \
                     OPENCL_LINK_MODE=runtime reaches the GPU, through Windows' OpenCL.dll."
                ));
            }
            (host.is_native(target) && !startup::would_start(host, target, fit, min_version)).then(|| {
                format!(
                    "{link} is linked, but when the program starts it will find no {name}, or an older one. \
                     Put it on the library path, or set OPENCL_LINK_MODE=runtime and OPENCL_DYLIB_PATH."
                )
            })
        }
        Link::StandIn { .. } | Link::SystemFramework(_) => None,
    }
}
