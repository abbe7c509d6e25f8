//! Puts the stand-in's source together: its fixed files, and one line for each function of the table.

use std::path::Path;

use super::options::Options;
use crate::api::signatures::{FUNCTIONS, Function, Scalar};
use crate::target::{System, Target};

/// The shared files keep the module paths that they have in this crate.
const FIXED: [&str; 17] = [
    "#![no_std]\n#![no_builtins]\nmod icd { pub mod names {\n",
    include_str!("../icd/names.rs"),
    "}\npub mod privilege {\n",
    include_str!("../icd/privilege.rs"),
    "} }\nmod text { pub mod setting {\n",
    include_str!("../text/setting.rs"),
    "} }\n#[macro_use] mod source {\n#[macro_use] mod forward {\n",
    include_str!("source/forward.rs"),
    "}\nmod buffer {\n",
    include_str!("source/buffer.rs"),
    "}\npub mod resolve {\n",
    include_str!("source/resolve.rs"),
    "}\n#[cfg(unix)] mod system {\n",
    include_str!("source/unix.rs"),
    "}\n#[cfg(windows)] mod system {\n",
    include_str!("source/windows.rs"),
    "}\n",
];

/// Functions in one module, and so in one object file. Each file costs the compiler 4 ms, and a linker
/// that drops no sections takes all of it. The groups must stay as they are, and never span API versions,
/// or the archives of two releases would define a function twice in one link.
const GROUP: usize = 6;

pub(super) fn source(target: &Target, options: &Options) -> String {
    // A checkout with CRLF must give the same archive.
    let mut source = FIXED.concat().replace('\r', "");

    // As numbers, so that nothing in a path can be taken for code.
    let fallback = options.fallback.as_deref().and_then(Path::to_str).unwrap_or_default();
    let units: Vec<u16> = match target.system {
        System::Msvc | System::MinGw => fallback.encode_utf16().collect(),
        _ => fallback.bytes().map(u16::from).collect(),
    };
    source += &format!(
        "mod options {{\npub const FALLBACK: &[super::buffer::Unit] = &{units:?};\n\
         pub const EMPTY_PLATFORM_LIST: bool = {};\n}}\n}}\n",
        options.empty_platform_list
    );

    for version in FUNCTIONS.chunk_by(|a, b| a.since == b.since) {
        for group in version.chunks(GROUP) {
            source += &format!("mod with_{} {{\nuse crate::source::resolve::*;\n", group[0].name);
            let mut names = Vec::new();
            for function in group {
                source += &forward(target, function);
                names.push(function.name);
            }
            source += &format!("hide!(\"{}\");\n}}\n", names.join(", "));
        }
    }
    source
}

fn forward(target: &Target, function: &Function) -> String {
    let name = function.name;
    let mut parameters = Vec::new();
    for (index, scalar) in function.parameters.iter().enumerate() {
        parameters.push(format!("a{index}: {}", rust_type(*scalar)));
    }
    let last = format!("a{}", parameters.len().saturating_sub(1));
    let failure = match (function.result, function.parameters.last()) {
        _ if name == "clGetPlatformIDs" => format!("no_platforms({last})"),
        (Scalar::I32, _) => "NO_SUCH_FUNCTION".to_owned(),
        (Scalar::Nothing, _) => "()".to_owned(),
        // A function that returns a pointer has `errcode_ret` last, if at all.
        (_, Some(Scalar::MutPointer)) => format!("no_object({last})"),
        _ => "0 as _".to_owned(),
    };
    // Code that declares a function `dllimport` calls through this pointer. `\x01` forbids a prefix.
    let import = match (target.system.is_windows(), target.decorates_names()) {
        (_, true) => format!(", \"\\x01__imp__{name}@{}\"", function.stdcall_bytes()),
        (true, _) => format!(", \"__imp_{name}\""),
        _ => String::new(),
    };
    let (parameters, result) = (parameters.join(", "), rust_type(function.result));
    format!("forward!({name}({parameters}) -> {result}, {failure}{import});\n")
}

fn rust_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Nothing => "()",
        Scalar::I32 => "i32",
        Scalar::U32 => "u32",
        Scalar::U64 => "u64",
        Scalar::Size => "usize",
        Scalar::ConstPointer | Scalar::MutPointer => "*mut u8",
    }
}
