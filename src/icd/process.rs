//! Questions to the dynamic linker of Linux and the BSDs. Other systems bind each name to one library.

use core::ptr::null_mut;

use super::names::{LINUX_OR_BSD, STATIC_PROGRAM};

const RTLD_DEFAULT: isize = if cfg!(target_os = "linux") { 0 } else { -2 };
const RTLD_LAZY: i32 = 1;
const RTLD_GLOBAL: i32 =
    if cfg!(all(any(target_arch = "mips", target_arch = "mips64"), not(target_env = "musl"))) {
        4
    } else {
        0x100
    };

/// C's `Dl_info`.
#[repr(C)]
pub struct Place {
    /// Null if the address is in no file.
    pub file: *const u8,
    base: *mut u8,
    symbol: [*mut u8; 2],
}

unsafe extern "C" {
    fn dlopen(name: *const u8, flags: i32) -> *mut u8;
    fn dlsym(library: *mut u8, name: *const u8) -> *mut u8;
    fn dladdr(address: *mut u8, place: &mut Place) -> i32;
}

/// The file that some code was loaded from.
#[inline(never)]
pub fn place_of(address: *mut u8) -> Place {
    let mut place = Place { file: null_mut(), base: null_mut(), symbol: [null_mut(); 2] };
    // SAFETY: the address is not read, and the record has C's layout.
    unsafe { dladdr(address, &mut place) };
    place
}

/// Whether the program has no dynamic linker, in which case a library that it opens crashes.
#[inline]
pub fn is_static() -> bool {
    // C code can link the stand-in with `-static` long after Rust has compiled it.
    // SAFETY: the name ends in a zero.
    STATIC_PROGRAM
        || LINUX_OR_BSD && unsafe { dlsym(RTLD_DEFAULT as _, c"getenv".as_ptr().cast()) }.is_null()
}

/// The function that the dynamic linker would bind this name to, unless it is in the file that holds `skipped`.
///
/// # Safety
/// `name` ends in a zero.
#[inline(never)]
pub unsafe fn function(name: *const u8, skipped: *mut u8) -> *mut u8 {
    if !LINUX_OR_BSD || STATIC_PROGRAM {
        return null_mut();
    }
    // SAFETY: the caller's promise.
    let found = unsafe { dlsym(RTLD_DEFAULT as _, name) };
    // Where the stand-in's own functions cannot be hidden, they would call themselves.
    let file = place_of(found).base;
    let is_skipped = file == place_of(function as *mut u8).base || file == place_of(skipped).base;
    if is_skipped { null_mut() } else { found }
}

/// Lets other libraries see the symbols of the library that holds this address, as if it were linked.
#[inline]
pub fn make_global(address: *mut u8) {
    if LINUX_OR_BSD && !STATIC_PROGRAM {
        // SAFETY: the name is the linker's own for a library that is loaded, or null for the program.
        unsafe { dlopen(place_of(address).file, RTLD_LAZY | RTLD_GLOBAL) };
    }
}
