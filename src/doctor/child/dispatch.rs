//! Calls one driver as a loader would (`cl_khr_icd`), so that no other driver is in the process.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;

use crate::Version;
use crate::api::signatures::FUNCTIONS;
use crate::runtime::ffi::cl_platform_id;
use crate::runtime::open::Opened;
use crate::runtime::{Functions, Status};

/// `clGetExtensionFunctionAddress`, the one function that every driver exports.
pub type Entry = unsafe extern "system" fn(*const c_char) -> *mut c_void;
type PlatformIds = unsafe extern "system" fn(u32, *mut cl_platform_id, *mut u32) -> i32;
type ForPlatform = unsafe extern "system" fn(cl_platform_id, *const c_char) -> *mut c_void;

pub fn entry(library: &Opened) -> Result<Entry, String> {
    let address = library.address("clGetExtensionFunctionAddress");
    // SAFETY: null is `None`, and a function of this name has this signature.
    let entry = unsafe { transmute::<*mut c_void, Option<Entry>>(address) };
    entry.ok_or_else(|| {
        "it is no OpenCL driver, for it lacks clGetExtensionFunctionAddress".to_owned()
    })
}

/// The functions of OpenCL 1.0 for the driver's platforms; `None` if it has no platform.
pub fn functions(entry: Entry) -> Result<Option<Functions>, String> {
    // SAFETY: the name ends in a zero.
    let extension = |name: &CStr| unsafe { entry(name.as_ptr()) };
    // SAFETY: null is `None`, and the extension gives functions of these names these signatures.
    let (platform_ids, for_platform) = unsafe {
        (
            transmute::<*mut c_void, Option<PlatformIds>>(extension(c"clIcdGetPlatformIDsKHR")),
            transmute::<*mut c_void, Option<ForPlatform>>(extension(
                c"clIcdGetFunctionAddressForPlatformKHR",
            )),
        )
    };
    let platform_ids =
        platform_ids.ok_or("it is no OpenCL driver, for it lacks clIcdGetPlatformIDsKHR")?;

    let (mut count, mut platform) = (0, null_mut());
    // SAFETY: the first call only counts, and the second has room for the one platform that it asks for.
    let has_platform = unsafe {
        Status(platform_ids(0, null_mut(), &mut count)) == Status::SUCCESS
            && count > 0
            && Status(platform_ids(1, &mut platform, null_mut())) == Status::SUCCESS
    };
    if !has_platform || platform.is_null() {
        return Ok(None);
    }

    let mut find = |name: &str| {
        let slot = FUNCTIONS.iter().position(|f| f.name == name && f.since == Version::V1_0);
        match (slot, for_platform, CString::new(name)) {
            (Some(0), ..) => platform_ids as *mut c_void,
            // SAFETY: the platform is the driver's, and the name ends in a zero.
            (Some(_), Some(for_platform), Ok(name)) => unsafe {
                for_platform(platform, name.as_ptr())
            },
            // SAFETY: every object of a driver starts with a pointer to its table, which has 1.0's slots.
            (Some(slot), ..) => unsafe { *(*platform.cast::<*const *mut c_void>()).add(slot) },
            (None, ..) => null_mut(),
        }
    };
    // SAFETY: each address is the driver's function of that name, and the driver stays loaded.
    Ok(Some(unsafe { Functions::fill(&mut find) }))
}
