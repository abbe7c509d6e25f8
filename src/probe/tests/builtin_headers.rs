//! Holds the built-in headers against Khronos' installed ones, with Clang as the judge.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::testing::{Run, Scratch, assert_has, command};

use crate::probe::headers::builtin;

const TARGETS: [&str; 9] = [
    "x86_64-unknown-linux-gnu",
    "i686-unknown-linux-gnu",
    "armv7-unknown-linux-gnueabihf",
    "x86_64-pc-windows-msvc",
    "i686-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "i686-pc-windows-gnu",
    "x86_64-pc-cygwin",
    "arm64-apple-macos11",
];
const EVERYTHING: &str = "#include <CL/opencl.h>\n#include <CL/cl_egl.h>\n";

fn ours(scratch: &Scratch) -> PathBuf {
    for (name, text) in builtin::files() {
        scratch.file(format!("ours/{name}"), text);
    }
    scratch.at("ours")
}

fn khronos(scratch: &Scratch) -> PathBuf {
    scratch.copy("khronos/CL", "/usr/include/CL");
    scratch.at("khronos")
}

/// Clang for one target and `CL_TARGET_OPENCL_VERSION`, with no C library.
struct Judge<'a> {
    scratch: &'a Scratch,
    target: &'a str,
    version: u32,
}

/// What a set of headers declares.
#[derive(Default)]
struct Names {
    /// Each macro, type and function, with the header that names it first.
    files: BTreeMap<String, String>,
    numbers: BTreeSet<String>,
    macros: BTreeSet<String>,
    /// A structure or union, and one of its members.
    members: Vec<(String, String)>,
}

impl Judge<'_> {
    fn clang(&self, headers: &Path, source: &str) -> Command {
        let mut clang = command("clang");
        // `__MINGW64__` would bring in MinGW's own <intrin.h>.
        clang.args(["-target", self.target, "-ffreestanding", "-nostdlibinc", "-U__MINGW64__"]);
        clang.arg(format!("-DCL_TARGET_OPENCL_VERSION={}", self.version)).arg("-I").arg(headers);
        clang.args(["-w", "-std=c++14"]).arg(self.scratch.file("judged.cpp", source));
        clang
    }

    fn names(&self, headers: &Path) -> Names {
        let (mut names, mut file, mut code) = (Names::default(), None, String::new());
        for line in self.clang(headers, EVERYTHING).args(["-E", "-dD"]).ok().lines() {
            if line.starts_with("# ") {
                file = line.split_once("/CL/").and_then(|(_, rest)| rest.split('"').next());
            } else if let (Some(file), Some(rest)) = (file, line.strip_prefix("#define ")) {
                let (name, value) = rest.split_once(' ').unwrap_or((rest, ""));
                let is_marker = ["CL_API", "CL_CALLBACK"].iter().any(|s| name.starts_with(s));
                if !is_marker && !value.is_empty() && !value.contains("__LINE__") {
                    names.numbers.insert(name.to_owned());
                }
                let name = words(name).next().unwrap();
                names.macros.insert(name.to_owned());
                names.add(name, file);
            } else if let Some(file) = file.filter(|_| !line.starts_with('#')) {
                words(line).for_each(|name| names.add(name, file));
                code += line;
            }
        }
        for record in code.split("typedef").filter(|text| text.contains('}')) {
            let Some((_, body)) = record.split_once('{').filter(|(head, _)| !head.contains(';'))
            else {
                continue;
            };
            let end = body.match_indices('}').find(|(at, _)| is_api(words(&body[*at..]).next()));
            let (body, tail) = body.split_at(end.unwrap().0);
            let mut before_members = Vec::from_iter(body.split([',', ';']));
            before_members.retain(|text| words(text).next().is_some());
            for text in before_members {
                let member = words(text.split('[').next().unwrap()).last().unwrap();
                names.members.push((words(tail).next().unwrap().to_owned(), member.to_owned()));
            }
        }
        names
    }

    /// The values, and in mangled names the exact types and calling conventions, of these names.
    fn facts(&self, headers: &Path, names: &Names, shared: &BTreeSet<&str>) -> Vec<String> {
        let mut source = format!("{EVERYTHING}template <class> struct Is {{}};\n");
        let mut value = |label: &str, expression: &str| {
            writeln!(source, "auto value_{label} = {expression};").unwrap();
            writeln!(source, "void type_{label}(Is<decltype({expression})>) {{}}").unwrap();
        };
        for &name in shared {
            if names.numbers.contains(name) {
                value(name, name);
            } else if names.macros.contains(name) {
                continue;
            } else if name.contains('_') || name.starts_with("CLegl") {
                value(name, &format!("({name} *)0"));
                value(
                    &format!("{name}_layout"),
                    &format!("sizeof({name}) * 1000 + alignof({name})"),
                );
            } else {
                value(name, &format!("&{name}"));
            }
        }
        for (record, member) in &names.members {
            let path = match (record.as_str(), member.as_str()) {
                _ if !shared.contains(record.as_str()) || member.starts_with("__") => continue,
                ("cl_device_topology_amd", "raw" | "pcie" | "type") => continue,
                ("cl_device_topology_amd", "data") => "raw.data".to_owned(),
                ("cl_device_topology_amd", _) => format!("pcie.{member}"),
                _ => member.clone(),
            };
            let size = format!("sizeof((({record} *)0)->{path})");
            let layout = format!("__builtin_offsetof({record}, {path}) * 1000 + {size}");
            value(&format!("{record}_{member}"), &layout);
        }
        if shared.contains("CL_MAKE_VERSION") {
            value("packed", "CL_MAKE_VERSION(0x5A5, 0x7C3, 0x1ABC)");
            for part in ["MAJOR", "MINOR", "PATCH"] {
                value(part, &format!("CL_VERSION_{part}(0xDEADBEEFu)"));
            }
        }
        let code = self.clang(headers, &source).args(["-S", "-emit-llvm", "-o", "-"]).ok();
        // MSVC's mangling tells a parameter `void *list[]` from `void **list`, which is the same type.
        let code = code.replace("IQEAPEAX", "IPEAPEAX").replace("IQAPAX", "IPAPAX");
        let is_fact = |line: &&str| line.contains("value_") || line.starts_with("define");
        // The rest of a function's line names structures as LLVM numbers them.
        let fact = |line: &str| match line.strip_prefix("define") {
            Some(line) => line.split('(').next().unwrap().to_owned(),
            None => line.to_owned(),
        };
        code.lines().filter(is_fact).map(fact).collect()
    }

    fn compare(&self, ours: &Path, khronos: &Path) {
        let context = format!("for {} at {}", self.target, self.version);
        let (our_names, their_names) = (self.names(ours), self.names(khronos));
        for (name, file) in &their_names.files {
            let is_optional = file == "cl_ext.h" || name.to_lowercase().contains("intel");
            let ours = our_names.files.contains_key(name);
            assert!(ours || is_optional, "{name} of {file} is missing {context}");
        }
        let mut shared = BTreeSet::from_iter(our_names.files.keys().map(String::as_str));
        shared.remove("CL_API_SUFFIX__VERSION_3_1");
        for name in &shared {
            assert!(their_names.files.contains_key(*name), "{name} is too much {context}");
        }
        if self.target.starts_with("i686-pc-windows") {
            // Khronos gives its callback no calling convention. No Windows has the function.
            shared.remove("clSetMemObjectDestructorAPPLE");
        }
        let [ours, theirs] = [ours, khronos].map(|set| self.facts(set, &their_names, &shared));
        assert!(ours.len() > 2500 && ours.len() == theirs.len(), "{} facts {context}", ours.len());
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours, theirs, "{context}");
        }
    }
}

impl Names {
    fn add(&mut self, name: &str, file: &str) {
        if is_api(Some(name)) {
            self.files.entry(name.to_owned()).or_insert_with(|| file.to_owned());
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_api(name: Option<&str>) -> bool {
    name.is_some_and(|name| name.starts_with("cl") || name.starts_with("CL"))
}

#[test]
#[ignore = "needs Clang and Khronos' headers: run `cargo xtask test`"]
fn every_constant_type_layout_and_prototype_is_khronos_own_on_each_system() {
    let scratch = &Scratch::default();
    let (ours, khronos) = (ours(scratch), khronos(scratch));
    for target in TARGETS {
        Judge { scratch, target, version: 300 }.compare(&ours, &khronos);
    }
}

#[test]
#[ignore = "needs Clang and Khronos' headers: run `cargo xtask test`"]
fn an_older_target_version_hides_what_it_hides_in_khronos_headers() {
    let scratch = &Scratch::default();
    let (ours, khronos) = (ours(scratch), khronos(scratch));
    for version in [100, 110, 120, 200, 210, 220] {
        Judge { scratch, target: TARGETS[2], version }.compare(&ours, &khronos);
    }
}

#[test]
#[ignore = "needs Clang and Khronos' headers: run `cargo xtask test`"]
fn an_extension_whose_macro_is_defined_is_there_in_full() {
    let scratch = &Scratch::default();
    let judge = Judge { scratch, target: TARGETS[2], version: 300 };
    let (ours, khronos) = (judge.names(&ours(scratch)), judge.names(&khronos(scratch)));
    // In Khronos' header an extension runs from its macro to the next one, or to a banner of stars.
    let text = std::fs::read_to_string("/usr/include/CL/cl_ext.h").unwrap();
    let mut checked = 0;
    for part in text.split("\n#define cl_").filter_map(|part| part.split("\n/****").next()) {
        let extension = format!("cl_{}", words(part).next().unwrap());
        if ours.macros.contains(&extension) {
            checked += 1;
            for name in words(part).filter(|name| khronos.files.contains_key(*name)) {
                assert!(ours.files.contains_key(name), "{extension} lacks {name}");
            }
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
#[ignore = "needs GCC and Clang: run `cargo xtask test`"]
fn each_header_compiles_alone_as_c99_and_cpp11_without_a_warning() {
    let scratch = Scratch::default();
    let ours = ours(&scratch);
    let sources = Vec::from_iter(builtin::files().iter().map(|(name, _)| {
        scratch.file(format!("{name}.c"), format!("#include <{name}>\nint nothing_else;\n"))
    }));
    let msvc = "clang -target i686-pc-windows-msvc -ffreestanding";
    for (compiler, version) in [("gcc", 310), ("gcc", 100), ("clang", 120), (msvc, 300)] {
        for language in [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]] {
            let mut words = compiler.split(' ');
            let mut compile = command(words.next().unwrap());
            compile.args(words).args(language).arg(format!("-DCL_TARGET_OPENCL_VERSION={version}"));
            compile.args(["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Wundef", "-I"]);
            assert_eq!(compile.arg(&ours).args(&sources).run().exits(0).stderr, "", "{compile:?}");
        }
    }
}

#[test]
#[ignore = "needs Clang and Khronos' headers: run `cargo xtask test`"]
fn the_same_functions_are_deprecated() {
    let scratch = &Scratch::default();
    let judge = Judge { scratch, target: TARGETS[2], version: 300 };
    let (ours, khronos) = (ours(scratch), khronos(scratch));
    let mut source = format!("{EVERYTHING}void use(void) {{\n");
    for name in judge.names(&ours).files.keys().filter(|name| !name.contains(['_', 'L'])) {
        writeln!(source, "(void){name};").unwrap();
    }
    let source = scratch.file("use.c", source + "(void)clCreateFromGLTexture2D;\n}\n");
    let [ours, theirs] = [ours, khronos].map(|headers| {
        let ran = command("clang").args(["-fsyntax-only", "-I"]).arg(headers).arg(&source).run();
        let lines = ran.stderr.lines().filter(|line| line.contains("is deprecated"));
        Vec::from_iter(lines.map(str::to_owned))
    });
    assert_has(ours.concat(), &["'clCreateCommandQueue'"]);
    assert_eq!(ours, theirs);
}

#[cfg(feature = "runtime")]
#[test]
#[ignore = "needs a C compiler: run `cargo xtask test`"]
fn rusts_structures_and_constants_agree_with_the_headers() {
    use crate::runtime::ffi::*;

    macro_rules! checks {
        ($($record:ident)*; $($constant:ident)*) => {[
            $(format!("sizeof({}) == {}", stringify!($record), size_of::<$record>()),)*
            $(format!("{} == {}", stringify!($constant), $constant),)*
        ]};
    }
    let checks = checks!(
        cl_buffer_region cl_name_version cl_device_pci_bus_info_khr cl_image_desc
        cl_device_integer_dot_product_acceleration_properties;
        CL_DEVICE_TYPE_ALL CL_MEM_COPY_HOST_PTR CL_BLOCKING CL_PLATFORM_NOT_FOUND_KHR CL_DEVICE_UUID
    );
    let mut source = format!("#define CL_TARGET_OPENCL_VERSION 310\n{EVERYTHING}");
    for check in checks {
        writeln!(source, "_Static_assert({check}, \"{check}\");").unwrap();
    }
    let scratch = Scratch::default();
    let mut compile = command("cc");
    compile.args(["-fsyntax-only", "-I"]).arg(ours(&scratch)).arg(scratch.file("a.c", source)).ok();
}
