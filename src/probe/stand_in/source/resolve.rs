//! Loads the machine's loader on the first call, and finds functions in it.

use core::mem::MaybeUninit;
pub use core::mem::transmute;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr};

use super::system::{self, Unit};
use crate::api::loader;
use crate::text::setting;

/// `CL_INVALID_OPERATION`.
pub const NO_SUCH_FUNCTION: i32 = -59;

/// How long a thread waits for another's first call. That one may need a lock which this one holds,
/// such as the dynamic linker's, so the wait must end.
const PATIENCE_IN_MILLISECONDS: u32 = 10_000;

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

    if !loader::STATIC_PROGRAM && STARTED.swap(true, AcqRel) {
        let mut waited = 0;
        while waited < PATIENCE_IN_MILLISECONDS && !FINISHED.load(Acquire) {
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
    if loader::STATIC_PROGRAM {
        explain(debug, &[], loader::STATIC_REASON.as_bytes());
        return null_mut();
    }
    let trusted = !loader::is_privileged();
    let chosen = setting::trim(system::variable(loader::PATH_VARIABLE, &mut text));
    if trusted && !chosen.is_empty() {
        return open(debug, chosen);
    }
    for name in loader::NAMES {
        let library = open(debug, text.set(name.as_bytes()));
        if !library.is_null() {
            return library;
        }
    }
    match super::super::FALLBACK {
        [_, ..] if trusted => open(debug, super::super::FALLBACK),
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

/// Room for one string. It stays below a page of stack, for which Windows would need a helper.
pub struct Text([MaybeUninit<Unit>; Text::CAPACITY]);

impl Text {
    pub const CAPACITY: usize = 1024;
    pub const EMPTY: Self = Self([MaybeUninit::uninit(); Self::CAPACITY]);

    pub fn start(&mut self) -> *mut Unit {
        self.0.as_mut_ptr().cast()
    }

    /// Copies as much as fits, adds a zero, and gives the copy without that.
    pub fn set<T: Copy + Into<Unit>>(&mut self, text: &[T]) -> &[Unit] {
        let (start, mut len) = (self.start(), 0);
        // SAFETY: `len` stays below the capacity, and every unit up to it is written.
        unsafe {
            for &unit in text.iter().take(Self::CAPACITY - 1) {
                start.add(len).write(unit.into());
                len += 1;
            }
            start.add(len).write(0);
            core::slice::from_raw_parts(start, len)
        }
    }
}
