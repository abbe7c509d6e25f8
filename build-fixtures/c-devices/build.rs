fn main() {
    let mut build = cc::Build::new();
    opencl_link::probe().unwrap().configure(&mut build).unwrap();
    build.files(["src/devices.c", "src/apple_spelling.c"]).compile("devices");
    println!("cargo:rerun-if-changed=src");
}
