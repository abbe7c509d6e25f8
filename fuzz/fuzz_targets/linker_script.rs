#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opencl_link::fuzzing::linker_script(bytes));
