//! Counts the platforms through generated bindings.
#![allow(non_camel_case_types)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));

fn main() {
    let mut count = 0;
    // SAFETY: this only asks for the count.
    let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    assert_eq!(status, CL_SUCCESS as i32);
    println!("platforms: {count}");
}
