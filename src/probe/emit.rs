//! Writes what a chosen library needs under `OUT_DIR`, and says how to link it.

use std::path::Path;

use super::import_pointers;
use super::library::Library;
use super::link::{Kind, Link};
use crate::cache::files;
use crate::cargo::directive::{self, Directive};
use crate::cargo::script::LinkFolder;
use crate::error::Error;
use crate::host::Host;
use crate::inspect::compatible::Compatible;
use crate::stand_in;
use crate::target::{System, Target};
use crate::zig::Zig;

pub(super) fn emit(host: &Host, library: &Library) -> Result<Vec<Directive>, Error> {
    let Some(target) = &library.target else {
        return Ok(Vec::new());
    };
    let linking = match (&library.link, &library.archive) {
        (Link::File(found), _) => link_file(host, target, found)?,
        (_, Some(archive)) => stand_in::emit::emit(host, target, &files::read(archive)?)?,
        (_, None) => {
            LinkFolder::emptied(host)?;
            directive::linking(target, &[], &[], &[])
        }
    };
    let warnings = library.warnings.iter().cloned().map(Directive::Warning);
    Ok(warnings.chain(linking).collect())
}

fn link_file(host: &Host, target: &Target, found: &Compatible) -> Result<Vec<Directive>, Error> {
    let folder = LinkFolder::emptied(host)?;
    match Zig::as_elf_linker(&host.env, target) {
        Some(zig) if Kind::of(found) == Kind::Static => {
            zig.link_static(&folder.path(), &found.file)?
        }
        Some(zig) => {
            let functions = Vec::from_iter(found.binary.exports.iter().map(String::as_str));
            zig.link_shared(&folder.path(), &found.file, found.soname(), &functions)?
        }
        None => place(target, found, &folder.path())?,
    }
    let mut after = found.system_libraries(target);
    if let Some(archive) = import_pointers::archive(target, found) {
        files::write(&folder.path().join(target.archive_name(import_pointers::NAME)), &archive)?;
        after.insert(0, import_pointers::NAME);
    }
    Ok(directive::linking(target, &[folder.ranked_last()], &[], &after))
}

fn place(target: &Target, found: &Compatible, folder: &Path) -> Result<(), Error> {
    let name = match (target.system, Kind::of(found)) {
        // As a framework, so that other crates' `-framework OpenCL` finds it too.
        (System::MacOs, _) if found.is_text_stub() => "OpenCL.framework/OpenCL.tbd".to_owned(),
        (System::MacOs, _) => "OpenCL.framework/OpenCL".to_owned(),
        (System::MinGw | System::Cygwin, Kind::Shared) => "libOpenCL.dll".to_owned(),
        // Its linker reads no scripts.
        (System::Solaris, Kind::Shared) => "libOpenCL.so".to_owned(),
        _ => target.archive_name("OpenCL"),
    };
    let file = found.file.display().to_string();
    // A script has no way to write a quote; linkers know a file by its contents, whatever its name.
    if Kind::of(found) == Kind::Shared && name.ends_with(".a") && !file.contains('"') {
        return files::write(&folder.join(name), format!("INPUT(\"{file}\")\n").as_bytes());
    }
    files::link(&found.file, &folder.join(name))
}
