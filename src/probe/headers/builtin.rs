//! The built-in C headers: the files of `templates/`, with each line that starts with `@` filled in.

use super::{declarations, numbers};
use crate::api::version::Version;

const NOTICE: &str = "/* Written by opencl-link, for a machine without OpenCL's headers. */\n";

const TEMPLATES: [(&str, &str); 8] = [
    ("cl.h", include_str!("templates/cl.h.in")),
    ("cl_egl.h", include_str!("templates/cl_egl.h.in")),
    ("cl_ext.h", include_str!("templates/cl_ext.h.in")),
    ("cl_gl.h", include_str!("templates/cl_gl.h.in")),
    ("cl_gl_ext.h", include_str!("templates/cl_gl_ext.h.in")),
    ("cl_platform.h", include_str!("templates/cl_platform.h.in")),
    ("cl_version.h", include_str!("templates/cl_version.h.in")),
    ("opencl.h", include_str!("templates/opencl.h.in")),
];

/// Each header's path in an include folder, and its text.
pub(crate) fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for (name, template) in TEMPLATES {
        let mut text = NOTICE.to_owned();
        for line in template.lines() {
            text += &expand(line);
        }
        files.push((format!("CL/{name}"), text.into_bytes()));
    }
    files
}

fn expand(line: &str) -> String {
    let (directive, section) = line.split_once(' ').unwrap_or((line, ""));
    match directive {
        "@begin" => "#ifdef __cplusplus\nextern \"C\" {\n#endif\n".to_owned(),
        "@end" => "#ifdef __cplusplus\n}\n#endif\n".to_owned(),
        "@table" => declarations::types_and_constants(section),
        "@core" => declarations::prototypes(section, |name| !name.contains("GL")),
        "@gl" => declarations::prototypes(section, |name| name.contains("GL")),
        "@functions" => declarations::prototypes(section, |_| true),
        // Only for an extension that the header holds all of.
        "@extension" => format!(
            "#define {section} 1\n{}{}{}",
            declarations::types_and_constants(section),
            declarations::prototypes(section, |_| true),
            declarations::pointer_types(section),
        ),
        "@versions" => for_each_version(
            Version::NEWEST,
            "#if CL_TARGET_OPENCL_VERSION >= <XY0> && !defined(CL_VERSION_<X_Y>)\n\
             #define CL_VERSION_<X_Y> 1\n\
             #endif\n\
             #define CL_API_SUFFIX__VERSION_<X_Y> CL_API_SUFFIX_COMMON\n",
        ),
        "@deprecations" => for_each_version(
            Version::V2_2,
            "#if CL_TARGET_OPENCL_VERSION <= <XY0> && !defined(CL_USE_DEPRECATED_OPENCL_<X_Y>_APIS)\n\
             #define CL_USE_DEPRECATED_OPENCL_<X_Y>_APIS\n\
             #endif\n",
        ),
        // Khronos' other headers and C++ bindings put these on their declarations too.
        "@markers" => for_each_version(
            Version::V2_2,
            "#ifdef CL_USE_DEPRECATED_OPENCL_<X_Y>_APIS\n\
             #define CL_API_PREFIX__VERSION_<X_Y>_DEPRECATED\n\
             #define CL_API_SUFFIX__VERSION_<X_Y>_DEPRECATED\n\
             #else\n\
             #define CL_API_PREFIX__VERSION_<X_Y>_DEPRECATED CL_API_PREFIX_DEPRECATED\n\
             #define CL_API_SUFFIX__VERSION_<X_Y>_DEPRECATED CL_API_SUFFIX_DEPRECATED\n\
             #endif\n",
        ),
        "@floats" => numbers::floats(),
        "@vectors" => numbers::vectors(),
        _ => format!("{line}\n"),
    }
}

fn for_each_version(last: Version, pattern: &str) -> String {
    let mut text = String::new();
    for (_, number) in &Version::ALL[..=last as usize] {
        let digits = number.replace('.', "") + "0";
        text += &pattern.replace("<X_Y>", &number.replace('.', "_")).replace("<XY0>", &digits);
    }
    text
}
