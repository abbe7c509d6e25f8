fn main() {
    let folders = opencl_link::probe().unwrap().header_dirs().unwrap();
    let bindings = bindgen::builder()
        .header_contents("wrapper.h", "#include <OpenCL/cl.h>")
        .clang_args(folders.iter().map(|folder| format!("-I{}", folder.display())))
        .allowlist_item("clGetPlatformIDs|CL_SUCCESS")
        .generate()
        .unwrap();
    bindings.write_to_file(std::env::var("OUT_DIR").unwrap() + "/bindings.rs").unwrap();
}
