//! Finds the C headers, and makes both `<CL/…>` and `<OpenCL/…>` lead to them.

use std::path::{Path, PathBuf};

use super::generated;
use super::host::{Host, tidy};
use super::library::Link;
use super::reason::{Reason, Rejected, speakable};
use super::sources::{Place, Sources};
use super::target::{System, Target};
use super::{Kind, folder};
use crate::advice::{Family, Need};
use crate::error::{Cause, Error};

const FRAMEWORK_HEADERS: [&str; 6] =
    ["cl.h", "cl_ext.h", "cl_gl.h", "cl_gl_ext.h", "cl_platform.h", "opencl.h"];

/// These also hold the host's C library, which a cross compiler must not see.
const HOST_FOLDERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// Khronos' largest has about 200 kB.
const MOST_HEADER_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Headers {
    /// A `CL` folder whose parent can go on the include path.
    Folder(PathBuf),
    /// A `CL` folder whose parent cannot. The headers suit every target, so they are copied.
    Borrowed(PathBuf),
    /// Apple's.
    Framework,
    Missing(Family),
    /// `OPENCL_INCLUDE_DIR` holds none. Like `Missing`, that is an error only when they are asked for.
    Unfit {
        variable: String,
        rejected: Vec<Rejected>,
    },
}

/// The user's choice; else those of the library's own SDK; else the first of any source.
pub(super) fn find(
    host: &Host,
    target: &Target,
    link: &Link,
    chosen: &Place,
    sources: &mut Sources<'_>,
) -> Headers {
    let in_folder = |include: &Path| {
        let cl = cl_folder(include)?;
        host.watch_file(&cl.join("cl.h"));
        let is_hosts = HOST_FOLDERS.iter().any(|own| cl.parent() == Some(&host.fixed(own)));
        // MinGW on Cygwin shares the machine, but not the C library.
        let foreign = !host.is_native(target) || !host.is(target.system);
        Ok(if is_hosts && foreign || !cl.ends_with("CL") {
            Headers::Borrowed(cl)
        } else {
            Headers::Folder(cl)
        })
    };
    if let Some((variable, value)) = host.setting(target, "OPENCL_INCLUDE_DIR") {
        let mut rejected = Vec::new();
        for path in host.split(value) {
            // People also name `CL` itself.
            let parent = path.parent().filter(|_| path.join("cl.h").is_file());
            match in_folder(parent.unwrap_or(&path)) {
                Ok(headers) => return headers,
                Err(reason) => rejected.push(Rejected::new(&path, &reason)),
            }
        }
        return Headers::Unfit { variable, rejected };
    }

    let is_own_loader = matches!(link, Link::File(fit) if fit.kind() != Kind::Framework);
    let has_framework = target.system == System::MacOs && sdk_has_headers(host);
    if has_framework && !is_own_loader {
        return Headers::Framework;
    }
    let (mut place, mut index) = (Some(chosen.clone()), 0);
    while let Some(Place { includes, .. }) = &place {
        if let Some(headers) = includes.iter().find_map(|include| in_folder(include).ok()) {
            return headers;
        }
        place = sources.place(index);
        index += 1;
    }
    if has_framework { Headers::Framework } else { of_host(host) }
}

/// The last resort.
pub(super) fn of_host(host: &Host) -> Headers {
    let found = HOST_FOLDERS.iter().find_map(|own| cl_folder(&host.fixed(own)).ok());
    found.map_or_else(|| Headers::Missing(Family::here()), Headers::Borrowed)
}

/// An SDK that nobody named is taken to be Apple's own, which has them.
fn sdk_has_headers(host: &Host) -> bool {
    let header = "System/Library/Frameworks/OpenCL.framework/Headers/cl.h";
    host.paths("SDKROOT").iter().all(|sdk| !sdk.is_dir() || sdk.join(header).is_file())
}

fn cl_folder(include: &Path) -> Result<PathBuf, Reason> {
    speakable(include)?;
    if !include.exists() {
        return Err(Reason::Missing);
    }
    let cl = folder::find(&tidy(include), "CL").filter(|cl| cl.join("cl.h").is_file());
    cl.ok_or(Reason::NoHeaders)
}

impl Headers {
    /// The folder that holds `CL/`, if a compiler can be given it as it is.
    pub fn own_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Folder(cl) => cl.parent().map(Path::to_owned),
            _ => None,
        }
    }

    /// The include path for a C compiler. It generates whichever spelling is missing.
    pub fn compiler_folders(&self, work_dir: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
        let forward = |from: &str, name: &str, to: &str| {
            (format!("{from}/{name}"), format!("#include <{to}/{name}>\n").into_bytes())
        };
        let mut files = Vec::new();
        match self {
            Self::Missing(family) => {
                return Err(Cause::NoHeaders { advice: family.advice(Need::Headers) }.into());
            }
            Self::Unfit { variable, rejected } => {
                let (variable, rejected) = (variable.clone(), rejected.clone());
                return Err(Cause::UnfitHeaders { variable, rejected }.into());
            }
            Self::Framework => {
                files.extend(FRAMEWORK_HEADERS.map(|name| forward("CL", name, "OpenCL")))
            }
            Self::Folder(cl) | Self::Borrowed(cl) => {
                for name in header_names(cl) {
                    files.push(forward("OpenCL", &name, "CL"));
                    if matches!(self, Self::Borrowed(_))
                        && let Ok(header) = std::fs::read(cl.join(&name))
                    {
                        files.push((format!("CL/{name}"), header));
                    }
                }
            }
        }
        let generated = generated::folder(work_dir, "include", &files, &|_| Ok(()))?;
        Ok(self.own_folder().into_iter().chain([generated]).collect())
    }
}

impl std::fmt::Display for Headers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder(cl) => write!(f, "{}", cl.display()),
            Self::Borrowed(cl) => write!(f, "a copy of {}", cl.display()),
            Self::Framework => f.write_str("the framework's"),
            Self::Missing(family) => {
                write!(f, "none; for C code, {}", family.advice(Need::Headers))
            }
            Self::Unfit { variable, .. } => write!(f, "none where {variable} points"),
        }
    }
}

fn header_names(cl: &Path) -> Vec<String> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let mut names = folder::names(cl);
    names.retain(|name| {
        let is_sane = |file: std::fs::Metadata| file.is_file() && file.len() <= MOST_HEADER_BYTES;
        name.chars().all(plain) && cl.join(name).metadata().is_ok_and(is_sane)
    });
    folder::newest_first(names)
}
