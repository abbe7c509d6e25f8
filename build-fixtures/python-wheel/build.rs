fn main() {
    // A linked ICD loader would be copied into the wheel, and would hide the user's own.
    opencl_link::stand_in::link().unwrap();
}
