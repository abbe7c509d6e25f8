//! Puts an ELF library where `zig cc` finds it, in a form that it can link.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::Error;
use crate::host::{files, linker};
use crate::inspect::compatible::Compatible;
use crate::inspect::contents::Form;

// zig tells a file's kind by its extension.
const SHARED: &str = "opencl-library.so";
const STATIC: &str = "opencl-library.a";

pub(super) fn place(zig: &Path, found: &Compatible, folder: &Path) -> Result<(), Error> {
    let name = if found.binary.form == Form::Static { STATIC } else { SHARED };
    linker::write_script_for_zig(folder, "OpenCL", name)?;
    match found.soname() {
        Some(soname) if make_stub(zig, found, soname, folder)? => Ok(()),
        _ => files::link(&found.file, &folder.join(name)),
    }
}

/// A library with the loader's soname and function names, and nothing else.
///
/// zig links against a glibc of the user's choosing, and refuses a library that needs a newer one,
/// as this machine's loader may. The program gets the loader of the machine where it runs.
fn make_stub(zig: &Path, found: &Compatible, soname: &str, folder: &Path) -> Result<bool, Error> {
    let is_c_name = |name: &&String| name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let functions = found.binary.exports.iter().filter(is_c_name);
    let source = folder.join(SHARED).with_extension("c");
    files::write(
        &source,
        String::from_iter(functions.map(|name| format!("void {name}(void) {{}}\n"))).as_bytes(),
    )?;

    let mut link = Command::new(zig);
    link.args(["-shared", "-fPIC", "-nostdlib", "-Xlinker", "-soname", "-Xlinker", soname]);
    link.arg(source).arg("-o").arg(folder.join(SHARED)).stdin(Stdio::null());
    Ok(link.output().is_ok_and(|output| output.status.success()))
}
