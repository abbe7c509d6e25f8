//! Finds the built-in loader's drivers: those that are registered, or else the GPU drivers known by name.

use core::mem::MaybeUninit;

use super::abi::ENTRY_POINT;
use super::buffer::{Buffer, ends_with};
use super::files::{self, Listing};
use super::icd_file;
use super::names::{BUILT_IN_VARIABLE, GPU_DRIVERS, LINUX_OR_BSD, VENDORS_FOLDER};
use super::platforms::{self, Added};
use super::system::{System, setting};
use crate::text::setting::next_item;

/// An `.icd` file of this size or more is passed over.
const MAX_FILE_SIZE: usize = 4096;

/// Loads the drivers, and says whether any has a platform.
#[inline(never)]
pub fn load<S: System>() -> bool {
    if !LINUX_OR_BSD {
        return false;
    }
    let (mut first, mut second, mut third) = (Buffer::EMPTY, Buffer::EMPTY, Buffer::EMPTY);
    let is_off = matches!(setting::<S>(BUILT_IN_VARIABLE, &mut first), Some([b'0']));
    S::explain(b"the built-in loader", if is_off { "is turned off" } else { "looks for drivers" });
    if is_off {
        return false;
    }

    let libraries = setting::<S>("OCL_ICD_FILENAMES", &mut first);
    let vendors = setting::<S>("OCL_ICD_VENDORS", &mut second);
    let vendor_path = setting::<S>("OPENCL_VENDOR_PATH", &mut third);
    add_libraries::<S>(libraries.unwrap_or_default());
    let folder =
        if let Some(path @ [_, ..]) = vendor_path { path } else { VENDORS_FOLDER.as_bytes() };
    match (vendors, add_folder::<S>(vendors.unwrap_or(folder))) {
        // Whatever is in the folder, such as `nvidia.icd.off`, is somebody's choice.
        (None, Listing::Missing | Listing::Empty)
            if libraries.is_none() && vendor_path.is_none() =>
        {
            add_libraries::<S>(GPU_DRIVERS.as_bytes());
        }
        // As in ocl-icd, this variable may also name one `.icd` file or one library.
        (Some(name @ [_, ..]), Listing::Missing | Listing::Unreadable) => {
            if !ends_with(name, b".icd") {
                add_library::<S>(name);
            } else if !add_file::<S>(folder, name) {
                add_file::<S>(if let [b'/', ..] = name { b"" } else { b"." }, name);
            }
        }
        _ => {}
    }
    platforms::finish()
}

fn add_folder<S: System>(folder: &[u8]) -> Listing {
    let mut path = Buffer::EMPTY;
    path.set(folder);
    let visit = |name: &[u8]| {
        if ends_with(name, b".icd") {
            add_file::<S>(folder, name);
        }
    };
    // SAFETY: a buffer that is set ends in a zero.
    let listing = unsafe { files::list(path.start(), visit) };
    if !matches!(listing, Listing::Listed) {
        S::explain(folder, "has no files");
    }
    listing
}

/// Whether the file names a library.
#[inline(never)]
fn add_file<S: System>(folder: &[u8], name: &[u8]) -> bool {
    let (mut path, mut room) = (Buffer::EMPTY, [MaybeUninit::uninit(); MAX_FILE_SIZE]);
    let path = path.join(&[folder, b"/", name]);
    // SAFETY: a zero follows what a buffer gives.
    let library = unsafe { files::contents(path.as_ptr(), &mut room) }.and_then(icd_file::library);
    match library {
        Some(library) => add_library::<S>(library),
        None => S::explain(path, "is unreadable, blank or too large"),
    }
    library.is_some()
}

#[inline(never)]
fn add_libraries<S: System>(mut list: &[u8]) {
    while let Some(name) = next_item(&mut list, b':') {
        add_library::<S>(name);
    }
}

#[inline(never)]
fn add_library<S: System>(name: &[u8]) {
    let library = S::default().open(name);
    if !library.is_null() {
        // SAFETY: the library is open for good, and a function of this name is a driver's entry point.
        let added = unsafe { platforms::add(S::find(library, ENTRY_POINT)) };
        S::explain(name, describe(added));
    }
}

fn describe(added: Added) -> &'static str {
    if matches!(added, Added::Platform) {
        "loaded as a driver"
    } else if matches!(added, Added::NoPlatform) {
        "has no platform"
    } else if matches!(added, Added::NotADriver) {
        "is not an OpenCL driver"
    } else {
        "has too many platforms"
    }
}
