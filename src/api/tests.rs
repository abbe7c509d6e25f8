//! Checks the table against Khronos' headers, with the C compiler as the judge.

use crate::testing::{Run, Scratch, command};

use super::signatures::FUNCTIONS;
use super::table::with_functions;
use super::types::{CALLBACKS, SCALARS, cl_image_desc, cl_image_format};
use super::{status, version::Version};

macro_rules! spell {
    ($($_since:ident { $($name:ident($($_:ident: $parameter:ty),*) -> $result:ty;)* })*) => {
        const SPELLED: &[(&str, &[&str], &str)] =
            &[$($((stringify!($name), &[$(stringify!($parameter)),*], stringify!($result)),)*)*];
    };
}

with_functions!(spell);

fn in_c(rust: &str) -> String {
    match rust.replace("* ", "*").split_once(' ') {
        Some(("*const", inner)) => format!("{} const *", in_c(inner)),
        Some(("*mut", inner)) => format!("{} *", in_c(inner)),
        _ => match rust {
            "()" | "c_void" => "void",
            "c_char" => "char",
            "u8" => "unsigned char",
            "usize" => "size_t",
            same => same,
        }
        .to_owned(),
    }
}

fn parameters(rust: &[&str]) -> String {
    let list = Vec::from_iter(rust.iter().map(|parameter| in_c(parameter))).join(", ");
    if list.is_empty() { "void".to_owned() } else { list }
}

fn compiles(version: &str, body: &str) -> crate::testing::Ran {
    let scratch = Scratch::default();
    let version = version.replace('.', "");
    let file = scratch.file(
        "check.c",
        format!("#define CL_TARGET_OPENCL_VERSION {version}0\n#include <CL/cl_icd.h>\n{body}"),
    );
    command("cc")
        .args(["-fsyntax-only", "-w", "-fmax-errors=3", "-DCL_USE_DEPRECATED_OPENCL_1_0_APIS"])
        .arg(file)
        .run()
}

#[test]
fn each_version_has_its_number_of_functions() {
    let counts =
        Version::ALL.map(|(version, _)| FUNCTIONS.iter().filter(|f| f.since <= version).count());
    assert_eq!(counts, [74, 82, 98, 111, 118, 120, 123, 124]);
}

#[test]
#[ignore = "needs Khronos' headers: run `cargo xtask test`"]
fn signatures_types_and_codes_are_those_of_the_headers() {
    let mut body = String::new();
    let mut require =
        |condition: String| body += &format!("_Static_assert({condition}, \"{condition}\");\n");
    for (name, size, signed) in SCALARS {
        require(format!("sizeof({name}) == {size} && (({name})-1 < 0) == {}", u8::from(*signed)));
    }
    require(format!("sizeof(cl_image_desc) == {}", size_of::<cl_image_desc>()));
    require(format!("sizeof(cl_image_format) == {}", size_of::<cl_image_format>()));
    for (code, name) in status::NAMES {
        require(format!("{name} == {code}"));
    }
    for (slot, function) in FUNCTIONS.iter().enumerate().filter(|(_, f)| f.since == Version::V1_0) {
        require(format!(
            "__builtin_offsetof(cl_icd_dispatch, {}) == {slot} * sizeof(void *)",
            function.name
        ));
    }
    for (name, taken) in CALLBACKS {
        body += &format!("typedef void (*{name})({});\n", parameters(taken));
    }
    for ((name, taken, result), function) in SPELLED.iter().zip(FUNCTIONS) {
        // Headers from before 3.1 have its one function as an extension.
        let name =
            if function.since > Version::V3_0 { format!("{name}KHR") } else { name.to_string() };
        let ours = format!("{}({})", in_c(result), parameters(taken));
        body += &format!(
            "_Static_assert(__builtin_types_compatible_p(__typeof__({name}), {ours}), \"{name}\");\n"
        );
    }
    compiles("3.0", &body).exits(0);
}

#[test]
#[ignore = "needs Khronos' headers: run `cargo xtask test`"]
fn each_function_is_declared_from_its_version_on() {
    for (version, number) in &Version::ALL[..7] {
        let mut body = String::new();
        for function in FUNCTIONS
            .iter()
            .filter(|function| function.is_required() && function.since <= Version::V3_0)
        {
            let name = function.name;
            // The first needs a declaration, and the second clashes with one.
            body += &if function.since <= *version {
                format!("void *uses_{name} = {name};\n")
            } else {
                format!("int {name};\n")
            };
        }
        compiles(number, &body).exits(0);
    }
}
