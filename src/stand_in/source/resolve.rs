//! Loads the machine's loader on the first call, and finds functions in it.

pub use core::mem::transmute;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr};

use super::buffer::{Text, Unit};
use super::{options, system};
use crate::icd::{names, privilege};
use crate::text::setting;

/// `CL_INVALID_OPERATION`.
pub const NO_SUCH_FUNCTION: i32 = -59;

/// How long a thread waits for another's first call. That one may need a lock which this one holds,
/// such as the dynamic linker's, so the wait must end.
const TIMEOUT_MILLISECONDS: u32 = 10_000;

/// Fails as a loader without drivers does.
///
/// # Safety
/// `count` is null or points to a `cl_uint`.
#[inline(always)]
pub unsafe fn no_platforms(count: *mut u8) -> i32 {
    if count as usize != 0 {
        // SAFETY: the caller's promise.
        unsafe { *(count as *mut u32) = 0 };
    }
    -1001
}

/// Fails as a function that creates something does.
///
/// # Safety
/// `code` is null or points to a `cl_int`.
#[inline(always)]
pub unsafe fn no_object(code: *mut u8) -> *mut u8 {
    if code as usize != 0 {
        // SAFETY: the caller's promise.
        unsafe { *(code as *mut i32) = NO_SUCH_FUNCTION };
    }
    null_mut()
}

/// Where one function jumps to.
pub struct Slot {
    address: AtomicPtr<u8>,
    is_absent: AtomicBool,
}

impl Slot {
    pub const fn empty() -> Self {
        Self { address: AtomicPtr::new(null_mut()), is_absent: AtomicBool::new(false) }
    }

    /// Null until it is filled.
    #[inline(always)]
    pub fn get(&self) -> *mut u8 {
        self.address.load(Acquire)
    }

    /// The loader's function, or null if there is none.
    ///
    /// # Safety
    /// `name` ends in a zero.
    #[cold]
    #[inline(never)]
    pub unsafe fn fill(&self, name: *const u8) -> *mut u8 {
        if self.is_absent.load(Relaxed) {
            return null_mut();
        }
        let address = match library() {
            none if none.is_null() => none,
            // SAFETY: the library is open for good, and the caller vouches for the name.
            library => unsafe { system::find(library, name) },
        };
        self.is_absent.store(address.is_null(), Relaxed);
        self.address.store(address, Release);
        address
    }
}

/// The loader, or null. It is never unloaded: exit handlers may call it, and some drivers crash.
fn library() -> *mut u8 {
    static LIBRARY: AtomicPtr<u8> = AtomicPtr::new(null_mut());
    static STARTED: AtomicBool = AtomicBool::new(false);
    static FINISHED: AtomicBool = AtomicBool::new(false);

    if !names::STATIC_PROGRAM && STARTED.swap(true, AcqRel) {
        let mut waited = 0;
        while waited < TIMEOUT_MILLISECONDS && !FINISHED.load(Acquire) {
            system::sleep_a_millisecond();
            waited += 1;
        }
    }
    if !FINISHED.load(Acquire) {
        LIBRARY.store(load(), Release);
        FINISHED.store(true, Release);
    }
    LIBRARY.load(Acquire)
}

fn load() -> *mut u8 {
    let mut text = Text::EMPTY;
    let debug = setting::is_on(setting::trim(system::variable(setting::DEBUG_VARIABLE, &mut text)));
    if names::STATIC_PROGRAM {
        explain(debug, &[], names::STATIC_REASON.as_bytes());
        return null_mut();
    }
    let trusted = !privilege::is_privileged();
    let chosen = setting::trim(system::variable(names::PATH_VARIABLE, &mut text));
    if trusted && !chosen.is_empty() {
        return open(debug, chosen);
    }
    for name in names::NAMES {
        let library = open(debug, text.set(name.as_bytes()));
        if !library.is_null() {
            return library;
        }
    }
    match options::FALLBACK {
        [_, ..] if trusted => open(debug, options::FALLBACK),
        _ => null_mut(),
    }
}

#[inline(never)]
fn open(debug: bool, name: &[Unit]) -> *mut u8 {
    let mut text = Text::EMPTY;
    if text.set(name).len() < name.len() {
        explain(debug, name, b"the name is too long");
        return null_mut();
    }
    // SAFETY: a `Text` ends in a zero.
    let library = unsafe { system::open(text.start(), name) };
    if library.is_null() {
        explain(debug, name, system::reason(&mut text));
        return library;
    }
    // SAFETY: the library is open, and the name ends in a zero.
    let platform_ids = unsafe { system::find(library, c"clGetPlatformIDs".as_ptr().cast()) };
    if platform_ids.is_null() {
        explain(debug, name, b"is not an OpenCL loader: it has no clGetPlatformIDs");
        return null_mut();
    }
    explain(debug, name, b"loaded");
    // Older loaders find their drivers in the first call, and are not safe in a race for it.
    type PlatformIds = unsafe extern "system" fn(u32, *mut u8, &mut u32) -> i32;
    // SAFETY: this is that function's signature, and the call only asks for the count.
    unsafe { transmute::<*mut u8, PlatformIds>(platform_ids)(0, null_mut(), &mut 0) };
    library
}

#[inline(always)]
fn explain<T: Copy + Into<u32>>(debug: bool, name: &[Unit], outcome: &[T]) {
    if debug {
        say(b"opencl-link: ");
        if !name.is_empty() {
            say(name);
            say(b": ");
        }
        say(outcome);
        system::write_error(b'\n');
    }
}

/// Writes to standard error, with `?` for whatever might steer a terminal.
#[inline(never)]
fn say<T: Copy + Into<u32>>(text: &[T]) {
    for &unit in text {
        system::write_error(match unit.into() {
            plain @ 0x20..0x7f => plain as u8,
            _ => b'?',
        });
    }
}
