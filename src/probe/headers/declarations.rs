//! The tables of `api` as C declarations, one section at a time.

use crate::api::constants::SECTIONS;
use crate::api::table::{with_apple_extensions, with_extensions, with_functions};
use crate::api::types::{CALLBACKS, TYPEDEFS};

/// A function's section, name, parameters and result, as the table spells them.
type Function = [&'static str; 4];

macro_rules! as_text {
    ($($section:ident { $($name:ident $parameters:tt -> $result:ty;)* })*) => {
        &[$($([stringify!($section), stringify!($name), stringify!($parameters), stringify!($result)],)*)*]
    };
}

const FUNCTIONS: [&[Function]; 3] =
    [with_functions!(as_text), with_extensions!(as_text), with_apple_extensions!(as_text)];

/// The last version in which these functions were not deprecated.
const DEPRECATED_AFTER: [(&str, &str); 5] = [
    ("1_0", WITHDRAWN),
    (
        "1_1",
        "clCreateFromGLTexture2D clCreateFromGLTexture3D clCreateImage2D clCreateImage3D \
         clEnqueueBarrier clEnqueueMarker clEnqueueWaitForEvents clGetExtensionFunctionAddress \
         clUnloadCompiler",
    ),
    ("1_2", "clCreateCommandQueue clCreateSampler clEnqueueTask"),
    ("2_0", "clGetKernelSubGroupInfoKHR"),
    ("2_2", "clSetProgramReleaseCallback"),
];

/// Declared only for a program that asks for OpenCL 1.0's deprecated functions.
const WITHDRAWN: &str = "clSetCommandQueueProperty";

pub(super) fn types_and_constants(section: &str) -> String {
    let mut text = String::new();
    for (_, base, names) in TYPEDEFS.iter().filter(|(known, ..)| *known == section) {
        for name in names.split_whitespace() {
            text += &format!("typedef {} {name};\n", c_type(base));
        }
    }
    let table = SECTIONS.iter().find(|(known, _)| *known == section).map_or("", |(_, text)| text);
    for entry in without_spaces(table).split([';', '{', '}']) {
        match entry.split_once('=') {
            Some((name, bit)) if bit.contains("<<") => {
                text += &format!("#define {name} ({})\n", bit.replace("<<", " << "));
            }
            Some((name, value)) => text += &format!("#define {name} {value}\n"),
            None => {}
        }
    }
    text
}

pub(super) fn prototypes(section: &str, is_wanted: fn(&str) -> bool) -> String {
    let mut text = String::new();
    for &[_, name, parameters, result] in functions(section) {
        if !is_wanted(name) {
            continue;
        }
        let mut declaration =
            format!("{} CL_API_CALL {name}({})", c_type(result), c_parameters(parameters));
        for (version, names) in DEPRECATED_AFTER {
            if names.split(' ').any(|deprecated| deprecated == name) {
                let marker = format!("__VERSION_{version}_DEPRECATED");
                declaration = format!("CL_API_PREFIX{marker} {declaration} CL_API_SUFFIX{marker}");
            }
        }
        let line = format!("extern CL_API_ENTRY {declaration} CL_API_SUFFIX_COMMON;\n");
        text += &match name {
            WITHDRAWN => format!("#ifdef CL_USE_DEPRECATED_OPENCL_1_0_APIS\n{line}#endif\n"),
            _ => line,
        };
    }
    text
}

/// The types that a program casts an extension function's address to.
pub(super) fn pointer_types(section: &str) -> String {
    let mut text = String::new();
    for [_, name, parameters, result] in functions(section) {
        let (result, parameters) = (c_type(result), c_parameters(parameters));
        text += &format!("typedef {result} (CL_API_CALL *{name}_fn)({parameters});\n");
    }
    text
}

fn functions(section: &str) -> Vec<&'static Function> {
    let mut found = Vec::new();
    for table in FUNCTIONS {
        found.extend(table.iter().filter(|[known, ..]| *known == section));
    }
    found
}

fn c_parameters(rust: &str) -> String {
    let mut parameters = Vec::new();
    for parameter in without_spaces(rust).split(['(', ',', ')']) {
        let Some((name, kind)) = parameter.split_once(':') else { continue };
        parameters.push(match CALLBACKS.iter().find(|(callback, _)| *callback == kind) {
            Some((_, taken)) => {
                let taken = Vec::from_iter(taken.iter().map(|kind| c_type(kind)));
                format!("void (CL_CALLBACK *{name})({})", taken.join(", "))
            }
            None => format!("{} {name}", c_type(kind)).replace("* ", "*"),
        });
    }
    if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") }
}

fn c_type(rust: &str) -> String {
    let rust = without_spaces(rust);
    if let Some(inner) = rust.strip_prefix("*const") {
        return format!("{} const *", c_type(inner));
    }
    if let Some(inner) = rust.strip_prefix("*mut") {
        return format!("{} *", c_type(inner));
    }
    match rust.as_str() {
        "()" | "c_void" => "void".to_owned(),
        "c_char" => "char".to_owned(),
        "f32" => "float".to_owned(),
        "f64" => "double".to_owned(),
        "isize" => "intptr_t".to_owned(),
        "usize" => "size_t".to_owned(),
        "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &rust[1..]),
        "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &rust[1..]),
        _ => rust,
    }
}

/// `stringify!` does not promise where it puts them.
fn without_spaces(text: &str) -> String {
    text.replace([' ', '\n'], "")
}
