//! One of two libraries that each call `probe()`. It calls one function that the other does, and one more.

use std::ffi::c_void;
use std::ptr::null_mut;

unsafe extern "system" {
    fn clGetPlatformIDs(room: u32, platforms: *mut *mut c_void, count: *mut u32) -> i32;
    fn clGetPlatformInfo(
        platform: *mut c_void,
        key: u32,
        room: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> i32;
}

/// Whether the first platform has a name.
pub fn has_platform() -> bool {
    let (mut platform, mut size) = (null_mut(), 0);
    // SAFETY: there is room for one platform, and only the size of its name is asked for.
    unsafe {
        clGetPlatformIDs(1, &mut platform, null_mut()) == 0
            && clGetPlatformInfo(platform, 0x902, 0, null_mut(), &mut size) == 0
    }
}
