//! Lists the devices through C code.

use std::ffi::{CStr, c_char};

unsafe extern "C" {
    fn list_devices(show: unsafe extern "C" fn(*const c_char, *const c_char)) -> i32;
}

unsafe extern "C" fn show(name: *const c_char, version: *const c_char) {
    // SAFETY: the C code passes two strings that end in a zero.
    let (name, version) = unsafe { (CStr::from_ptr(name), CStr::from_ptr(version)) };
    println!("device {name:?} has {version:?}");
}

fn main() {
    // SAFETY: `show` is the kind of function that it takes.
    println!("status {}", unsafe { list_devices(show) });
}
