//! Puts the stand-in's source together: its fixed files, and one line for each function of the table.

use crate::api::signatures::{APPLE_EXTENSIONS, EXTENSIONS, FUNCTIONS, Function, Scalar};
use crate::api::slots::SLOT_COUNT;
use crate::target::{Format, Target};

/// The text of a folder's `mod.rs`, with each `mod name;` filled in.
macro_rules! folder {
    ($path:literal: $($name:ident)*) => {
        include_str!(concat!($path, "/mod.rs"))$(.replacen(
            concat!("mod ", stringify!($name), ";"),
            concat!("mod ", stringify!($name), " {\n", include_str!(concat!($path, "/", stringify!($name), ".rs")), "}"),
            1,
        ))*
    };
}

/// Functions in one module, and so in one object file. Each file costs the compiler 4 ms, and a linker
/// that drops no sections takes all of it. The groups must stay as they are, and never span API versions,
/// or the archives of two releases would define a function twice in one link.
const GROUP: usize = 6;

pub(super) fn source(target: &Target) -> String {
    // The shared files keep the module paths that they have in this crate.
    let icd = folder!("../icd": abi buffer dispatch files icd_file known macros names own platform
        platforms privilege process search vendors);
    let icd = icd.replace("pub mod libraries;", "pub use crate::source::libraries;");
    let icd = icd.replace("mod dispatchers;", &dispatchers(target));
    let own = folder!("source": export fallback libraries lock options table unix windows);
    let groups = groups(target);
    let mut source = format!(
        "#![no_std]\n#![no_builtins]\nmod api {{ pub mod slots {{\n{}}} }}\nmod icd {{\n{icd}}}\n\
         mod text {{ pub mod setting {{\n{}}} }}\n#[macro_use] mod source {{\n{own}}}\n",
        slots(&groups),
        include_str!("../text/setting.rs"),
    );
    // A checkout with CRLF must give the same archive.
    source = source.replace('\r', "");

    for group in groups {
        source += &format!("mod with_{} {{\nuse crate::source::table;\n", group[0].name);
        let mut names = Vec::new();
        for function in group {
            let (forwarder, signature) = (forwarder(function), signature(function));
            source += &format!("export!({forwarder}, {signature}{});\n", import(target, function));
            names.push(function.name);
        }
        source += &format!("hide!(\"{}\");\n}}\n", names.join(", "));
    }
    source
}

/// A quick one takes longer to compile, so it is for the functions that a driver answers within nanoseconds.
fn forwarder(function: &Function) -> &'static str {
    let name = function.name;
    let counts_references = name.starts_with("clRetain") || name.starts_with("clRelease");
    let is_cheap =
        counts_references || name.starts_with("clSetKernelArg") || name.ends_with("Info");
    if is_cheap { "quick_forwarder" } else { "forwarder" }
}

/// What the built-in loader's `clGetExtensionFunctionAddress` hands out. The exported functions would
/// bring in their object files, and clash with a program that has symbols of those names.
fn dispatchers(target: &Target) -> String {
    let mut module = "mod dispatchers { super::macros::dispatchers! { forwarder:\n".to_owned();
    let extensions = if target.system.format() == Format::Elf { EXTENSIONS } else { &[] };
    for extension in extensions {
        for function in *extension {
            if function.if_null() != 0 {
                module += &format!("{};\n", signature(function));
            }
        }
    }
    module + "} }"
}

/// What `icd/` uses of `api::slots`. Apple's functions, which no driver's table has, get slots after the rest.
fn slots(groups: &[&[Function]]) -> String {
    let mut variants = String::new();
    // The names are one string, as a pointer to each would take more room than the name.
    let (mut names, mut starts) = ("\0".to_owned(), vec![0; SLOT_COUNT]);
    for group in groups {
        for Function { name, slot, .. } in *group {
            let slot = usize::from(*slot).min(starts.len());
            if slot == starts.len() {
                starts.push(0);
            }
            starts[slot] = names.len();
            variants += &format!("{name} = {slot}, ");
            names += &format!("{name}\0");
        }
    }
    let count = starts.len();
    format!(
        "#[derive(Clone, Copy)] pub enum Slot {{ {variants}}}\npub const SLOT_COUNT: usize = {count};\n\
         static NAME_STARTS: [u16; SLOT_COUNT] = {starts:?};\n\
         pub fn function_name(slot: usize) -> Option<&'static core::ffi::CStr> {{\n\
         let start @ 1.. = *NAME_STARTS.get(slot)? else {{ return None }};\n\
         Some(unsafe {{ core::ffi::CStr::from_ptr({names:?}.as_ptr().add(start as usize).cast()) }})\n}}\n"
    )
}

/// Each extension is a group of its own, so that a program may define the functions of another itself.
fn groups(target: &Target) -> Vec<&'static [Function]> {
    let mut groups = Vec::new();
    for version in FUNCTIONS.chunk_by(|a, b| a.since == b.since) {
        groups.extend(version.chunks(GROUP));
    }
    groups.extend_from_slice(EXTENSIONS);
    if target.system.format() == Format::MachO {
        groups.extend_from_slice(APPLE_EXTENSIONS);
    }
    groups
}

/// As the macros `export!` and `dispatchers!` take it.
fn signature(function: &Function) -> String {
    let mut parameters = String::new();
    for (index, scalar) in function.parameters.iter().enumerate() {
        // A function that returns a pointer has `errcode_ret` last, if at all.
        let is_last = index + 1 == function.parameters.len();
        let is_code = is_last && [*scalar, function.result] == [Scalar::MutPointer; 2];
        let separator = if is_last { "" } else { ", " };
        let rust = if is_code { "*mut i32" } else { rust_type(*scalar) };
        parameters += &format!("a{index}: {rust}{separator}");
    }
    let (name, result) = (function.name, rust_type(function.result));
    format!("{name}({parameters}) -> {result}, {}", function.if_null())
}

/// Code that declares a function `dllimport` calls through a pointer of this name. `\x01` forbids a prefix.
fn import(target: &Target, function: &Function) -> String {
    let name = function.name;
    match (target.system.is_windows(), target.decorates_names()) {
        (_, true) => format!(", \"\\x01__imp__{name}@{}\"", function.stdcall_bytes()),
        (true, _) => format!(", \"__imp_{name}\""),
        _ => String::new(),
    }
}

fn rust_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Nothing => "()",
        Scalar::I32 => "i32",
        Scalar::U32 => "u32",
        Scalar::U64 => "u64",
        Scalar::Size => "usize",
        Scalar::ConstPointer => "*const u8",
        Scalar::MutPointer => "*mut u8",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_object_files_of_the_first_release_hold_the_same_functions() {
        let released = "clGetPlatformIDs clRetainContext clGetCommandQueueInfo clReleaseMemObject \
            clReleaseSampler clBuildProgram clRetainKernel clGetEventInfo clEnqueueReadBuffer \
            clEnqueueCopyImageToBuffer clEnqueueTask clCreateFromGLBuffer clEnqueueAcquireGLObjects \
            clSetEventCallback clEnqueueWriteBufferRect clCreateSubDevices clLinkProgram \
            clEnqueueMarkerWithWaitList clCreateCommandQueueWithProperties clEnqueueSVMMemcpy \
            clSetKernelExecInfo clCloneKernel clSetDefaultDeviceCommandQueue \
            clSetProgramReleaseCallback clCreateBufferWithProperties clGetKernelSuggestedLocalWorkSize";
        let groups = groups(&Target::parse("x86_64-unknown-linux-gnu").unwrap());
        let first = Vec::from_iter(groups[..26].iter().map(|group| group[0].name));
        assert_eq!(first.join(" "), released);
        assert_eq!(groups[..26].iter().map(|group| group.len()).sum::<usize>(), 124);
    }
}
