//! Sends a call to the driver that made its handle.

use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use super::abi::*;
use super::platforms::{self, COMMON_SLOTS};
use super::system::{System, explain_missing};

/// The handle by which a call's driver is known.
#[derive(Clone, Copy)]
pub struct Key {
    pub handle: *mut u8,
    /// The call's status if the handle is null. Zero means that it is the loader's own function instead.
    pub if_null: i32,
}

impl Key {
    /// The first handle of a list.
    ///
    /// # Safety
    /// `list` is null or has `count` handles.
    #[inline]
    pub unsafe fn first_of(count: u32, list: *const *mut u8, if_null: i32) -> Self {
        if count == 0 || list.is_null() {
            return Self { handle: null_mut(), if_null: CL_INVALID_VALUE };
        }
        // SAFETY: the caller's promise.
        Self { handle: unsafe { *list }, if_null }
    }

    /// The platform among a context's properties.
    ///
    /// # Safety
    /// `properties` is null, or pairs that end in a zero.
    pub unsafe fn platform_in(mut properties: *const isize) -> Self {
        let mut handle = null_mut();
        // SAFETY: the caller's promise.
        unsafe {
            while !properties.is_null() && *properties != 0 {
                if *properties == CL_CONTEXT_PLATFORM {
                    handle = *properties.add(1).cast();
                }
                properties = properties.add(2);
            }
        }
        Self { handle, if_null: CL_INVALID_PLATFORM }
    }
}

/// Where a call goes.
#[derive(Clone, Copy)]
pub struct Target {
    pub address: *mut u8,
    /// What the call fails with if the address is null.
    pub status: i32,
}

/// The function to call, if a few instructions can tell. Otherwise null, and [`route`] knows.
///
/// # Safety
/// As for [`route`].
#[inline(always)]
pub unsafe fn shortcut(key: Key, slot: u8) -> *mut u8 {
    if key.if_null == 0 || slot >= COMMON_SLOTS.load(Acquire) || key.handle as usize == 0 {
        return null_mut();
    }
    // SAFETY: the caller's promise; the table has this slot, and so has the dispatch data if it is tagged.
    unsafe {
        let is_icd2 = *(*(key.handle as *const Object)).table as usize == ICD2_TAG;
        // The dispatch data follows the table's address. An index costs less than a branch.
        let table = *(key.handle as *const *const AtomicPtr<u8>).add(is_icd2 as usize);
        (*table.add(slot as usize)).load(Relaxed)
    }
}

/// The function to call.
///
/// # Safety
/// The key's handle is null or a driver's, and `name` ends in a zero and is the name of that slot.
#[inline]
pub unsafe fn route<S: System>(key: Key, slot: u8, name: *const u8) -> Target {
    let Key { mut handle, if_null } = key;
    // SAFETY: the caller's promise; there is room for one id.
    unsafe {
        // The null platform is the first.
        if handle.is_null() && if_null == CL_INVALID_PLATFORM {
            platforms::platform_ids(1, &mut handle, null_mut());
        }
        if handle.is_null() || if_null == 0 {
            return Target { address: handle, status: if_null };
        }
        let address = platforms::function(handle.cast(), slot, name);
        if address.is_null() {
            explain_missing::<S>(name);
        }
        Target { address, status: CL_INVALID_OPERATION }
    }
}

/// `clUnloadCompiler`, which has no handle and is only a hint.
pub extern "system" fn unload_compiler() -> i32 {
    0
}

/// What a function gives when it cannot be called. `Last` is the type of its last parameter.
pub trait Failure<Last> {
    /// # Safety
    /// If `last` is an `errcode_ret`, it is null or valid.
    unsafe fn failure(status: i32, last: Last) -> Self;
}

impl<Last> Failure<Last> for i32 {
    #[inline(always)]
    unsafe fn failure(status: i32, _: Last) -> Self {
        status
    }
}

impl<Last> Failure<Last> for () {
    #[inline(always)]
    unsafe fn failure(_: i32, _: Last) {}
}

impl<T> Failure<*mut i32> for *mut T {
    #[inline(always)]
    unsafe fn failure(status: i32, errcode_ret: *mut i32) -> Self {
        if errcode_ret as usize != 0 {
            // SAFETY: the caller's promise.
            unsafe { *errcode_ret = status };
        }
        null_mut()
    }
}

/// `clSVMAlloc`.
impl<T> Failure<u32> for *mut T {
    #[inline(always)]
    unsafe fn failure(_: i32, _: u32) -> Self {
        null_mut()
    }
}

/// `clGetExtensionFunctionAddress`.
impl<T, Char> Failure<*const Char> for *mut T {
    #[inline(always)]
    unsafe fn failure(_: i32, _: *const Char) -> Self {
        null_mut()
    }
}
