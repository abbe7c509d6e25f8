//! What the stand-in needs of a Unix, Cygwin included.

use core::ffi::c_long;

use crate::icd::buffer::{Buffer, c_string};

unsafe extern "C" {
    fn dlopen(name: *const u8, flags: i32) -> *mut u8;
    fn dlsym(library: *mut u8, name: *const u8) -> *mut u8;
    fn dlerror() -> *const u8;
    fn getenv(name: *const u8) -> *const u8;
    fn write(file: i32, bytes: *const u8, count: usize) -> isize;
    fn poll(files: *mut u8, count: usize, milliseconds: i32) -> i32;
    #[cfg_attr(target_os = "netbsd", link_name = "__clock_gettime50")]
    fn clock_gettime(clock: i32, time: &mut [c_long; 4]) -> i32;
}

/// `RTLD_LAZY`, and `RTLD_LOCAL` where that is not the default.
const FLAGS: i32 = if cfg!(target_vendor = "apple") { 1 | 4 } else { 1 };

const CLOCK_MONOTONIC: i32 = if cfg!(any(target_os = "linux", target_os = "android")) {
    1
} else if cfg!(target_vendor = "apple") {
    6
} else if cfg!(any(target_os = "netbsd", target_os = "openbsd")) {
    3
} else if cfg!(any(
    target_os = "cygwin",
    target_os = "dragonfly",
    target_os = "freebsd",
    target_os = "illumos",
    target_os = "solaris"
)) {
    4
} else {
    // Elsewhere this is a clock too, if only the wall clock.
    0
};

/// # Safety
/// `terminated` is the name with a zero after it.
#[inline]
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
#[inline]
pub unsafe fn find(library: *mut u8, name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { dlsym(library, name) }
}

/// Why the last `open` failed.
#[inline]
pub fn reason(_: &mut Buffer) -> &[u8] {
    // SAFETY: `dlerror` gives null or a string that lasts until this thread's next such call.
    match unsafe { c_string(dlerror()) } {
        [] => b"cannot be loaded",
        reason => reason,
    }
}

#[inline]
pub fn variable<'a>(name: &str, room: &'a mut Buffer) -> Option<&'a [u8]> {
    // SAFETY: a zero follows what a buffer gives, and nobody may change the environment while threads read it.
    unsafe {
        let value = getenv(room.set(name.as_bytes()).as_ptr());
        (!value.is_null()).then(|| c_string(value))
    }
}

#[inline]
pub fn write_error(byte: u8) {
    // SAFETY: one byte is read, from a valid place.
    unsafe { write(2, &byte, 1) };
}

#[inline]
pub fn sleep_a_millisecond() {
    // SAFETY: with a count of zero, no memory is read.
    unsafe { poll(core::ptr::null_mut(), 0, 1) };
}

/// A clock that counts seconds from any start, and wraps.
#[inline(never)]
pub fn seconds() -> u32 {
    let mut time = [0; 4];
    // SAFETY: that is room for any system's `timespec`, which starts with the seconds.
    unsafe { clock_gettime(CLOCK_MONOTONIC, &mut time) };
    time[0] as u32
}
