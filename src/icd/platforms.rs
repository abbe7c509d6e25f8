//! The built-in loader's platforms, and the functions that each of them has.
//!
//! Everything here is atomic, and adding a driver again writes the same values. So it is sound for a
//! thread that tires of waiting for another's first call to load the drivers too.

use core::mem::{MaybeUninit, transmute};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8};

use super::abi::*;
use super::buffer::{Buffer, c_string};

pub const MAX_PLATFORMS: usize = 32;

#[repr(C)]
pub struct Platform {
    /// Only in ICD 2: the table that stands in for the driver's own, filled as functions are called.
    /// It is the dispatch data, and comes first as in the other loaders.
    functions: [AtomicPtr<u8>; MAX_SLOTS as usize],
    /// Null in an unused record.
    id: AtomicPtr<Object>,
    entry: AtomicPtr<u8>,
    /// Only in ICD 2: `clIcdGetFunctionAddressForPlatformKHR`.
    lookup: AtomicPtr<u8>,
    /// The slots that its table has beyond those of OpenCL 1.0.
    more_slots: AtomicU8,
    /// 2 with a GPU, and 1 with any other device.
    rank: AtomicU8,
    is_dispatch_data: AtomicBool,
}

// SAFETY: zero is a valid value of every atomic.
static PLATFORMS: [Platform; MAX_PLATFORMS] = unsafe { core::mem::zeroed() };
static COUNT: AtomicU8 = AtomicU8::new(0);

/// The slots that can be read without asking which platform an object belongs to: every table has
/// them, and the dispatch data of every ICD 2 platform is a table too.
pub static COMMON_SLOTS: AtomicU8 = AtomicU8::new(0);

/// In the order in which they were added.
#[inline]
pub fn all() -> &'static [Platform] {
    PLATFORMS.get(..usize::from(COUNT.load(Acquire))).unwrap_or(&[])
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Added {
    Platform,
    NoPlatform,
    NotADriver,
    TooMany,
}

/// Adds a driver's platforms, but none of them twice.
///
/// # Safety
/// `entry` is null, or the [`ENTRY_POINT`] of a library that stays loaded.
pub unsafe fn add(entry: *mut u8) -> Added {
    let mut ids = [MaybeUninit::<*mut Object>::uninit(); MAX_PLATFORMS];
    let (mut count, mut added) = (0, Added::NoPlatform);
    // SAFETY: null is `None`; `cl_khr_icd` gives functions of these names these signatures; the
    // driver writes `count` ids; and each starts as an `Object` does.
    unsafe {
        let Some(find) = transmute::<*mut u8, Option<Entry>>(entry) else {
            return Added::NotADriver;
        };
        let list = find(c"clIcdGetPlatformIDsKHR".as_ptr().cast());
        let Some(list) = transmute::<*mut u8, Option<PlatformIds>>(list) else {
            return Added::NotADriver;
        };
        if list(0, null_mut(), &mut count) != 0 {
            return added;
        }
        if count > MAX_PLATFORMS as u32 {
            return Added::TooMany;
        }
        if count == 0 || list(count, ids.as_mut_ptr().cast(), null_mut()) != 0 {
            return added;
        }
        for id in ids.get_unchecked(..count as usize) {
            let id = id.assume_init();
            if id.is_null() || (*id).table.is_null() {
                continue;
            }
            added = add_platform(find, id);
        }
    }
    added
}

/// # Safety
/// `id` is a platform of the driver whose entry point is `find`, and has a table.
unsafe fn add_platform(find: Entry, id: *mut Object) -> Added {
    let (mut lookup, mut set_data) = (null_mut(), null_mut());
    // SAFETY: a table has the slots of OpenCL 1.0, an ICD 2 object has dispatch data, and `cl_khr_icd`
    // gives functions of these names these signatures.
    unsafe {
        let table = (*id).table;
        let is_icd2 = *table as usize == ICD2_TAG;
        if is_icd2 {
            lookup = find(c"clIcdGetFunctionAddressForPlatformKHR".as_ptr().cast());
            set_data = find(c"clIcdSetPlatformDispatchDataKHR".as_ptr().cast());
        }
        let has_second_tag = *table.add(UNLOAD_COMPILER_SLOT as usize) as usize == ICD2_TAG;
        if is_icd2 != has_second_tag || is_icd2 && (lookup.is_null() || set_data.is_null()) {
            return Added::NotADriver;
        }

        let mut index = 0;
        let platform = loop {
            let Some(record) = PLATFORMS.get(index) else { return Added::TooMany };
            let _ = record.id.compare_exchange(null_mut(), id, Relaxed, Relaxed);
            index += 1;
            if record.id() == id {
                break record;
            }
        };
        COUNT.fetch_max(index as u8, Release);
        platform.entry.store(find as *mut u8, Relaxed);
        platform.lookup.store(lookup, Relaxed);
        // Another loader in the process would call through whatever replaced its own data.
        if is_icd2 && (*id).dispatch_data.is_null() {
            transmute::<*mut u8, SetDispatchData<Platform>>(set_data)(id, platform);
            platform.is_dispatch_data.store(true, Relaxed);
        }

        // The version reads "OpenCL 1.2 ...", and each major version has had at most three minor ones.
        let mut room = Buffer::EMPTY;
        if let [_, _, _, _, _, _, _, major, b'.', minor, ..] =
            platform.text(CL_PLATFORM_VERSION, &mut room)
        {
            let version = ((major & 0xf) * 3 + (minor & 0xf)).saturating_sub(3);
            let slots = *TABLE_SIZES.get(usize::from(version)).unwrap_or(&MAX_SLOTS);
            platform.more_slots.store(slots - MIN_SLOTS, Relaxed);
        }
    }
    Added::Platform
}

/// Makes the platforms ready for calls, and says whether there is any.
pub fn finish() -> bool {
    let (platforms, mut slots) = (all(), MAX_SLOTS);
    for platform in platforms {
        // Many programs take the first platform. A lone driver need not start its devices for that.
        if platforms.len() > 1 {
            let has = |kinds| u8::from(platform.has_device(kinds));
            platform.rank.store(has(CL_DEVICE_TYPE_GPU) + has(CL_DEVICE_TYPE_ALL), Relaxed);
        }
        if platform.slots() < slots {
            slots = platform.slots();
        }
        if !platform.lookup.load(Relaxed).is_null() && !platform.is_dispatch_data.load(Relaxed) {
            slots = 0;
        }
    }
    COMMON_SLOTS.store(if platforms.is_empty() { 0 } else { slots }, Release);
    !platforms.is_empty()
}

/// `clGetPlatformIDs`.
///
/// # Safety
/// As for that function.
pub unsafe extern "system" fn platform_ids(
    capacity: u32,
    ids: *mut *mut u8,
    count: *mut u32,
) -> i32 {
    let (mut listed, mut rank) = (0, 3);
    while rank > 0 {
        rank -= 1;
        for platform in all() {
            if platform.rank.load(Relaxed) == rank {
                if listed < capacity && !ids.is_null() {
                    // SAFETY: the caller has room for `capacity` ids.
                    unsafe { *ids.add(listed as usize) = platform.id().cast() };
                }
                listed += 1;
            }
        }
    }
    if !count.is_null() {
        // SAFETY: the caller's promise.
        unsafe { *count = listed };
    }
    let asks_for_nothing = if ids.is_null() { count.is_null() } else { capacity == 0 };
    if listed == 0 {
        CL_PLATFORM_NOT_FOUND_KHR
    } else if asks_for_nothing {
        CL_INVALID_VALUE
    } else {
        0
    }
}

/// The entry point of the driver whose platform is listed first, or null.
pub fn first_entry_point() -> *mut u8 {
    let first = all().iter().rev().max_by_key(|platform| platform.rank.load(Relaxed));
    first.map_or(null_mut(), |platform| platform.entry.load(Relaxed))
}

/// The function that serves an object, or null if its driver has none.
///
/// # Safety
/// `object` is a driver's, and `name` ends in a zero and is the name of that slot.
#[inline(never)]
pub unsafe fn function(object: *mut Object, slot: u8, name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise. Only the tag says that an object has dispatch data, and a slot
    // is read only if the platform's version vouches for it, or no platform has that table.
    unsafe {
        let table = (*object).table;
        let is_icd2 = *table as usize == ICD2_TAG;
        let mut owner = None;
        for platform in all() {
            let id = platform.id();
            if (*id).table == table {
                owner = Some(platform);
                if id == object || !is_icd2 || (*id).dispatch_data == (*object).dispatch_data {
                    break;
                }
            }
        }
        match owner {
            Some(platform) if is_icd2 => platform.looked_up(slot, name),
            // The table may end before this slot, but an extension can be asked for by name.
            Some(platform) if slot >= platform.slots() => platform.extension(name),
            None if is_icd2 => null_mut(),
            _ => *table.add(slot as usize),
        }
    }
}

impl Platform {
    fn id(&self) -> *mut Object {
        self.id.load(Relaxed)
    }

    /// How many slots its table is sure to have.
    fn slots(&self) -> u8 {
        MIN_SLOTS + self.more_slots.load(Relaxed)
    }

    /// The answer of the driver's `clGetExtensionFunctionAddress`.
    ///
    /// # Safety
    /// `name` ends in a zero.
    pub(crate) unsafe fn extension(&self, name: *const u8) -> *mut u8 {
        // SAFETY: the caller's promise; `entry` is null, which is `None`, or that function.
        unsafe {
            match transmute::<*mut u8, Option<Entry>>(self.entry.load(Relaxed)) {
                Some(entry) => entry(name),
                None => null_mut(),
            }
        }
    }

    /// Each function is asked for on its first call, so that a program need not carry every name.
    ///
    /// # Safety
    /// As for [`function`].
    unsafe fn looked_up(&self, slot: u8, name: *const u8) -> *mut u8 {
        let Some(known) = self.functions.get(usize::from(slot)) else { return null_mut() };
        // SAFETY: the caller's promise; `lookup` is null, which is `None`, or that function.
        unsafe {
            if known.load(Relaxed).is_null()
                && let Some(lookup) =
                    transmute::<*mut u8, Option<Lookup>>(self.lookup.load(Relaxed))
            {
                known.store(lookup(self.id(), name), Relaxed);
            }
        }
        known.load(Relaxed)
    }

    /// The answer to a `clGetPlatformInfo` query for a string; empty if it fails.
    pub(crate) fn text<'a>(&self, query: u32, room: &'a mut Buffer) -> &'a [u8] {
        let (id, text) = (self.id(), room.start().cast::<u8>());
        // SAFETY: the slot has this name and signature, and the room is as stated.
        unsafe {
            let info = function(id, PLATFORM_INFO_SLOT, c"clGetPlatformInfo".as_ptr().cast());
            *text = 0;
            match transmute::<*mut u8, Option<PlatformInfo>>(info) {
                Some(info) if info(id, query, Buffer::CAPACITY, text, null_mut()) == 0 => {
                    c_string(text)
                }
                _ => &[],
            }
        }
    }

    #[inline(never)]
    fn has_device(&self, kinds: u64) -> bool {
        let (id, mut count) = (self.id(), 0);
        // SAFETY: the slot has this name and signature, and the call only asks for the count.
        unsafe {
            let list = function(id, DEVICE_IDS_SLOT, c"clGetDeviceIDs".as_ptr().cast());
            transmute::<*mut u8, Option<DeviceIds>>(list)
                .is_some_and(|list| list(id, kinds, 0, null_mut(), &mut count) == 0 && count > 0)
        }
    }
}
