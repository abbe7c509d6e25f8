//! OpenCL's functions, read from the text of the crate's table.

pub struct Function {
    pub name: &'static str,
    /// The `N` of `_name@N`.
    pub stdcall_bytes: usize,
}

/// The functions up to a version such as `1.2`.
pub fn functions(version: &str) -> Vec<Function> {
    let last = format!("V{} {{", version.replace('.', "_"));
    let is_wide = |parameter: &str| {
        let kind = parameter.split(": ").nth(1).unwrap_or_default();
        !kind.starts_with('*')
            && ["_flags", "cl_device_type", "queue_properties"]
                .iter()
                .any(|end| kind.ends_with(end))
    };
    let mut functions = Vec::new();
    for line in include_str!("../api/table.rs").lines().map(str::trim) {
        if line.starts_with('V') && line > last.as_str() || line == "$($more)*" {
            break;
        }
        if let Some((name, rest)) = line.split_once('(').filter(|_| line.starts_with("cl")) {
            let parameters =
                rest.split(") ->").next().unwrap().split(", ").filter(|p| !p.is_empty());
            functions.push(Function {
                name,
                stdcall_bytes: parameters.map(|p| if is_wide(p) { 8 } else { 4 }).sum(),
            });
        }
    }
    functions
}

/// `clFinish`.
pub fn names(version: &str) -> Vec<String> {
    functions(version).iter().map(|function| function.name.to_owned()).collect()
}

/// `clFinish@4`.
pub fn stdcall_names(version: &str) -> Vec<String> {
    functions(version)
        .iter()
        .map(|function| format!("{}@{}", function.name, function.stdcall_bytes))
        .collect()
}
