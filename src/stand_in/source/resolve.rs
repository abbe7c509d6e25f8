//! Loads OpenCL on the first call, and finds each function on that function's first call.

pub use core::mem::transmute;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8};

use super::libraries::Libraries;
use super::options::{EMPTY_PLATFORM_LIST, FALLBACK};
use super::system;
use crate::icd::abi::{
    CL_INVALID_OPERATION, CL_PLATFORM_NOT_FOUND_KHR, ENTRY_POINT, Entry, Object, PlatformIds,
};
use crate::icd::buffer::c_string;
use crate::icd::dispatch::{self, Key, Target};
use crate::icd::extensions::is_shared_extension;
use crate::icd::names::{LINUX_OR_BSD, STATIC_PROGRAM};
use crate::icd::search::{self, Origin, Source};
use crate::icd::system::explain_missing;

/// How long a thread waits for another's first call. That one may need a lock which this one holds,
/// such as the dynamic linker's, so the wait must end.
const MAX_WAIT_SECONDS: u32 = 10;

/// An [`Origin`], or zero until the first call has found one.
static ORIGIN: AtomicU8 = AtomicU8::new(0);
static LIBRARY: AtomicPtr<u8> = AtomicPtr::new(null_mut());

/// Where one function jumps to. With the built-in loader it stays empty, since that depends on the handle.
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
}

/// Keeps the code after it out of the way of the usual call.
#[cold]
#[inline(always)]
pub fn unlikely() {}

/// Where a call goes whose slot is empty. `index` is the function's place in a driver's table.
///
/// `_saved` keeps the caller's arguments in memory meanwhile. Kept in registers, they would be moved
/// there and back on every call.
///
/// # Safety
/// As for [`dispatch::route`].
#[cold]
#[inline(never)]
pub unsafe fn find(key: Key, index: u8, name: *const u8, slot: &Slot, _saved: *mut u8) -> Target {
    let (source, mut address) = (source(), null_mut());
    // SAFETY: the caller's promise, and `Libraries` opened the source.
    unsafe {
        if LINUX_OR_BSD && matches!(source.origin, Origin::BuiltIn) {
            return dispatch::route::<Libraries>(key, index, name);
        }
        if matches!(source.origin, Origin::Nowhere) {
            // The built-in `clGetPlatformIDs` has no platform, and fails as any loader would.
            if index == 0 {
                address = key.handle;
            }
        } else if !slot.is_absent.load(Relaxed) {
            address = function(source, name);
            slot.is_absent.store(address.is_null(), Relaxed);
        }
    }
    if EMPTY_PLATFORM_LIST && index == 0 {
        PLATFORM_IDS.store(address, Relaxed);
        address = platform_ids_or_none as *mut u8;
    }
    slot.address.store(address, Release);
    Target { address, status: CL_INVALID_OPERATION }
}

/// # Safety
/// `Libraries` opened the source, and `name` ends in a zero.
unsafe fn function(source: Source, name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise; null is `None`, and the entry point has this signature.
    unsafe {
        let mut address = source.address::<Libraries>(name);
        // Khronos' loader has the extensions that ocl-icd exports, but only hands them out.
        if address.is_null() && is_shared_extension(c_string(name)) {
            let entry = source.address::<Libraries>(ENTRY_POINT);
            if let Some(entry) = transmute::<*mut u8, Option<Entry>>(entry) {
                address = entry(name);
            }
        }
        if address.is_null() {
            explain_missing::<Libraries>(name);
        }
        address
    }
}

/// What [`platform_ids_or_none`] stands in front of.
static PLATFORM_IDS: AtomicPtr<u8> = AtomicPtr::new(null_mut());

/// `clGetPlatformIDs`, but with no platform it succeeds.
///
/// # Safety
/// As for that function; [`PLATFORM_IDS`] is set.
unsafe extern "system" fn platform_ids_or_none(
    capacity: u32,
    ids: *mut *mut Object,
    count: *mut u32,
) -> i32 {
    // SAFETY: the caller's promise.
    unsafe {
        let status =
            transmute::<*mut u8, PlatformIds>(PLATFORM_IDS.load(Relaxed))(capacity, ids, count);
        if status != CL_PLATFORM_NOT_FOUND_KHR {
            return status;
        }
        if !count.is_null() {
            *count = 0;
        }
    }
    0
}

/// Nothing is ever unloaded: exit handlers may call OpenCL, and some drivers crash.
fn source() -> Source {
    static STARTED: AtomicBool = AtomicBool::new(false);

    let is_known = || ORIGIN.load(Acquire) != 0;
    if !STATIC_PROGRAM && !is_known() && STARTED.swap(true, AcqRel) {
        let start = system::seconds();
        while !is_known() && system::seconds().wrapping_sub(start) < MAX_WAIT_SECONDS {
            system::sleep_a_millisecond();
        }
    }
    if !is_known() {
        let source = search::load(&mut Libraries, FALLBACK);
        LIBRARY.store(source.library, Relaxed);
        ORIGIN.store(source.origin as u8, Release);
    }
    // SAFETY: it is not zero now, and nothing else but an `Origin` is stored.
    let origin = unsafe { transmute::<u8, Origin>(ORIGIN.load(Acquire)) };
    Source { origin, library: LIBRARY.load(Relaxed) }
}
