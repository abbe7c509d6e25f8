#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opencl_link::fuzzing::system_files(bytes));
