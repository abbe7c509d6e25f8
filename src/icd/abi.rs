//! The numbers, layouts and signatures that a loader shares with drivers (`cl_khr_icd`).
//!
//! The stand-in is compiled without `api/`, so they are repeated here, and a test there compares them.

/// The one function that every driver exports.
pub const ENTRY_POINT: *const u8 = c"clGetExtensionFunctionAddress".as_ptr().cast();

/// For each version of OpenCL from 1.0 on, the slots that a driver's table is sure to have.
pub const TABLE_SIZES: [u8; 8] = [74, 89, 109, 136, 144, 146, 149, 150];
pub const MIN_SLOTS: u8 = TABLE_SIZES[0];
pub const MAX_SLOTS: u8 = TABLE_SIZES[TABLE_SIZES.len() - 1];

pub const PLATFORM_INFO_SLOT: u8 = 1;
pub const DEVICE_IDS_SLOT: u8 = 2;
pub const UNLOAD_COMPILER_SLOT: u8 = 31;
pub const ADDRESS_FOR_PLATFORM_SLOT: u8 = 107;

/// `CL_ICD2_TAG_KHR`. A table with this in its first slot holds no functions.
pub const ICD2_TAG: usize =
    if usize::BITS == 64 { 0x4f50_454e_434c_3331_u64 as usize } else { 0x434c_3331 };

pub const CL_INVALID_VALUE: i32 = -30;
pub const CL_INVALID_PLATFORM: i32 = -32;
pub const CL_INVALID_DEVICE: i32 = -33;
pub const CL_INVALID_EVENT: i32 = -58;
/// What a function gives that the loader or driver lacks.
pub const CL_INVALID_OPERATION: i32 = -59;
pub const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;

pub const CL_PLATFORM_VERSION: u32 = 0x0901;
pub const CL_PLATFORM_ICD_SUFFIX_KHR: u32 = 0x0920;
pub const CL_CONTEXT_PLATFORM: isize = 0x1084;
pub const CL_DEVICE_TYPE_GPU: u64 = 4;
pub const CL_DEVICE_TYPE_ALL: u64 = 0xffff_ffff;

/// How every object of a driver starts.
#[repr(C)]
pub struct Object {
    pub table: *const *mut u8,
    /// Only in ICD 2: what a loader gave the object's platform.
    pub dispatch_data: *mut u8,
}

/// The signature of [`ENTRY_POINT`].
pub type Entry = unsafe extern "system" fn(*const u8) -> *mut u8;
pub type PlatformIds = unsafe extern "system" fn(u32, *mut *mut Object, *mut u32) -> i32;
pub type PlatformInfo =
    unsafe extern "system" fn(*mut Object, u32, usize, *mut u8, *mut usize) -> i32;
pub type DeviceIds = unsafe extern "system" fn(*mut Object, u64, u32, *mut u8, &mut u32) -> i32;
/// Finds one of a platform's functions by its name.
pub type Lookup = unsafe extern "system" fn(*mut Object, *const u8) -> *mut u8;
pub type SetDispatchData<Data> = unsafe extern "system" fn(*mut Object, *const Data) -> i32;
