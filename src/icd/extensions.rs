//! The built-in loader's `clGetExtensionFunctionAddress` and `clGetExtensionFunctionAddressForPlatform`.

use core::mem::transmute;
use core::ptr::null_mut;

use super::abi::{ADDRESS_FOR_PLATFORM_SLOT, CL_PLATFORM_ICD_SUFFIX_KHR, Lookup};
use super::buffer::{Buffer, c_string, ends_with};
use super::platforms;

/// The functions that pass a call to whichever driver made its handle. `dispatchers!` implements this.
pub trait Dispatchers {
    /// Null if there is none of that name.
    fn find(name: &[u8]) -> *mut u8;
}

/// Whether it is the name of an extension's function that is no vendor's own.
#[inline]
pub fn is_shared_extension(name: &[u8]) -> bool {
    matches!(name, [.., b'K', b'H', b'R'] | [.., b'E', b'X', b'T'])
}

/// An extension with a slot in the table serves every platform, so a loader answers for it.
fn dispatcher<D: Dispatchers>(name: &[u8]) -> *mut u8 {
    if is_shared_extension(name) { D::find(name) } else { null_mut() }
}

/// Asks the driver whose suffix ends the name.
///
/// # Safety
/// `name` is null or ends in a zero.
pub unsafe extern "system" fn address<D: Dispatchers>(name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise.
    let text = unsafe { c_string(name) };
    let (mut address, mut room) = (dispatcher::<D>(text), Buffer::EMPTY);
    for platform in platforms::all() {
        if address.is_null()
            && let suffix @ [_, ..] = platform.text(CL_PLATFORM_ICD_SUFFIX_KHR, &mut room)
            && ends_with(text, suffix)
        {
            // SAFETY: the name has a suffix, so it is not null.
            address = unsafe { platform.extension(name) };
        }
    }
    address
}

/// # Safety
/// `platform` is null or a driver's, and `name` is null or ends in a zero.
pub unsafe extern "system" fn address_for_platform<D: Dispatchers>(
    mut platform: *mut u8,
    name: *const u8,
) -> *mut u8 {
    let own_name = c"clGetExtensionFunctionAddressForPlatform".as_ptr().cast();
    // SAFETY: the caller's promise; there is room for one id; and the slot has this name and signature.
    unsafe {
        if platform.is_null() {
            platforms::platform_ids(1, &mut platform, null_mut());
        }
        let address = dispatcher::<D>(c_string(name));
        if !address.is_null() || name.is_null() || platform.is_null() {
            return address;
        }
        let ask = platforms::function(platform.cast(), ADDRESS_FOR_PLATFORM_SLOT, own_name);
        transmute::<*mut u8, Option<Lookup>>(ask)
            .map_or(null_mut(), |ask| ask(platform.cast(), name))
    }
}
