fn main() {
    let sdk = opencl_link::probe().unwrap().sdk().unwrap();
    let installed = cmake::Config::new("native").define("CMAKE_PREFIX_PATH", sdk).build();
    println!("cargo:rustc-link-search=native={}", installed.join("lib").display());
    println!("cargo:rustc-link-lib=static=platforms");
    println!("cargo:rerun-if-changed=native");
}
