//! What the stand-in needs of a Unix, Cygwin included.

use super::buffer::Text;

unsafe extern "C" {
    fn dlopen(name: *const u8, flags: i32) -> *mut u8;
    fn dlsym(library: *mut u8, name: *const u8) -> *mut u8;
    fn dlerror() -> *const u8;
    fn getenv(name: *const u8) -> *const u8;
    fn write(file: i32, bytes: *const u8, count: usize) -> isize;
    fn poll(files: *mut u8, count: usize, milliseconds: i32) -> i32;
}

/// `RTLD_LAZY`, and `RTLD_LOCAL` where that is not the default.
const FLAGS: i32 = if cfg!(target_vendor = "apple") { 1 | 4 } else { 1 };

/// # Safety
/// `terminated` is the name with a zero after it.
pub unsafe fn open(terminated: *const u8, _name: &[u8]) -> *mut u8 {
    // Cygwin's `dlopen` ends in Windows' default search, which includes the current folder.
    #[cfg(target_os = "cygwin")]
    {
        use crate::icd::names::{SEARCH_DEFAULT_DIRS, WINDOWS_LOADER};
        unsafe extern "system" {
            fn LoadLibraryExA(name: *const u8, file: *mut u8, flags: u32) -> *mut u8;
        }
        if _name.iter().copied().eq(WINDOWS_LOADER.bytes()) {
            // SAFETY: the caller's promise. Cygwin's library handles are Windows' module handles.
            return unsafe {
                LoadLibraryExA(terminated, core::ptr::null_mut(), SEARCH_DEFAULT_DIRS)
            };
        }
    }
    // SAFETY: the caller's promise.
    unsafe { dlopen(terminated, FLAGS) }
}

/// # Safety
/// `library` is open, and `name` ends in a zero.
pub unsafe fn find(library: *mut u8, name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { dlsym(library, name) }
}

/// Why the last `open` failed.
pub fn reason(_: &mut Text) -> &[u8] {
    // SAFETY: `dlerror` gives null or a string that lasts until this thread's next such call.
    match unsafe { string(dlerror()) } {
        [] => b"cannot be loaded",
        reason => reason,
    }
}

/// Empty if it is unset.
pub fn variable<'a>(name: &str, room: &'a mut Text) -> &'a [u8] {
    room.set(name.as_bytes());
    // SAFETY: a `Text` ends in a zero, and nobody may change the environment while threads read it.
    unsafe { string(getenv(room.start())) }
}

/// # Safety
/// `start` is null, or a string that ends in a zero and lasts for `'a`.
unsafe fn string<'a>(start: *const u8) -> &'a [u8] {
    if start.is_null() {
        return &[];
    }
    let mut len = 0;
    // SAFETY: the caller's promise.
    unsafe {
        while *start.add(len) != 0 {
            len += 1;
        }
        core::slice::from_raw_parts(start, len)
    }
}

pub fn write_error(byte: u8) {
    // SAFETY: one byte is read, from a valid place.
    unsafe { write(2, &byte, 1) };
}

pub fn sleep_a_millisecond() {
    // SAFETY: with a count of zero, no memory is read.
    unsafe { poll(core::ptr::null_mut(), 0, 1) };
}
