fn main() {
    let found = pkg_config::probe_library("OpenCL");
    // Without the argument the machine may well have no `OpenCL.pc`; asking still takes its time.
    if std::env::args().any(|argument| argument == "must-find") {
        found.unwrap();
    }
}
