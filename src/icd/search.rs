//! Decides where a program's OpenCL functions come from. `docs/stand-in.md` lists the rules.

use core::mem::{take, transmute};
use core::ptr::null_mut;

use super::abi::{ENTRY_POINT, PlatformIds};
use super::buffer::{Buffer, Unit};
use super::names::{NAMES, PATH_VARIABLE};
use super::privilege::is_privileged;
use super::system::{System, setting};
use super::{process, vendors};
use crate::text::setting::next_item;

/// The function whose presence shows that a library is OpenCL.
const PROBE_SYMBOL: *const u8 = c"clGetPlatformIDs".as_ptr().cast();

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Origin {
    /// There is no OpenCL.
    Nowhere = 1,
    /// One library, and nothing else.
    Library,
    /// What the process has already, and then the system's loader, if there is one.
    Process,
    /// The same where the process had no entry point at first, so that a library with one is a driver.
    ProcessButDrivers,
    /// The built-in loader, which has a platform.
    BuiltIn,
}

#[derive(Clone, Copy)]
pub struct Source {
    pub origin: Origin,
    /// Null, or a loader from [`System::open`].
    pub library: *mut u8,
}

impl Source {
    fn new(origin: Origin, library: *mut u8) -> Self {
        Self { origin: if library.is_null() { Origin::Nowhere } else { origin }, library }
    }

    /// The function that a linked program would get, or null. The built-in loader has no such list.
    ///
    /// # Safety
    /// `S` opened the library, and `name` ends in a zero.
    #[inline(never)]
    pub unsafe fn address<S: System>(self, name: *const u8) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe {
            if matches!(self.origin, Origin::Process | Origin::ProcessButDrivers) {
                // A driver that makes its symbols global would come after a linked loader.
                let skipped = match self.origin {
                    Origin::Process => null_mut(),
                    _ => process::function(ENTRY_POINT, null_mut()),
                };
                let function = process::function(name, skipped);
                if !function.is_null() {
                    // A tracer passes the call on to the next library that has the name.
                    process::make_global(exported::<S>(self.library, PROBE_SYMBOL));
                    return function;
                }
            }
            exported::<S>(self.library, name)
        }
    }
}

/// Follows all the rules. `fallback` is empty, or a loader's path to try after the system's names.
pub fn load<S: System>(system: &mut S, mut fallback: &[Unit]) -> Source {
    let mut room = Buffer::EMPTY;
    if let Some(library) = open_chosen(system) {
        // SAFETY: `system` opened it.
        unsafe { has_platform::<S>(library) };
        return Source::new(Origin::Library, library);
    }

    // SAFETY: the names end in a zero.
    let is_in_process = |name| !unsafe { process::function(name, null_mut()) }.is_null();
    let is_preloaded = is_in_process(PROBE_SYMBOL);
    let origin =
        if is_in_process(ENTRY_POINT) { Origin::Process } else { Origin::ProcessButDrivers };
    if is_preloaded {
        S::explain(&[], "OpenCL is preloaded");
    }
    let (mut names, mut first) = (NAMES.iter(), null_mut::<u8>());
    loop {
        let name = match names.next() {
            Some(name) => room.set(name.as_bytes()),
            None if fallback.is_empty() || is_privileged() => break,
            None => take(&mut fallback),
        };
        let library = open_loader(system, name);
        if library.is_null() {
            continue;
        }
        // A simulator must not meet the loader's drivers: two copies of LLVM crash.
        // SAFETY: `system` opened it.
        if is_preloaded || unsafe { has_platform::<S>(library) } {
            return Source::new(origin, library);
        }
        S::explain(name, "has no platform");
        if first.is_null() {
            first = library;
        }
    }
    if is_preloaded {
        Source { origin, library: null_mut() }
    } else if vendors::load::<S>() {
        Source { origin: Origin::BuiltIn, library: null_mut() }
    } else {
        Source::new(origin, first)
    }
}

/// The first loader of `OPENCL_DYLIB_PATH` that opens, or null; `None` if the variable names none.
pub fn open_chosen<S: System>(system: &mut S) -> Option<*mut u8> {
    let mut room = Buffer::EMPTY;
    let (mut list, mut chosen) = (setting::<S>(PATH_VARIABLE, &mut room)?, None::<*mut u8>);
    while chosen.is_none_or(|library| library.is_null())
        && let Some(name) = next_item(&mut list, b';')
    {
        chosen = Some(open_loader(system, name));
    }
    chosen
}

/// Null unless the library opens and is OpenCL. No OpenCL function is called.
#[inline(never)]
pub fn open_loader<S: System>(system: &mut S, name: &[Unit]) -> *mut u8 {
    let library = system.open(name);
    if library.is_null() {
        return library;
    }
    // SAFETY: the library is open, the names end in a zero, and `enableOpenCL` takes nothing.
    unsafe {
        // The library of Google's Pixel phones is shut until this is called.
        let enable = S::find(library, c"enableOpenCL".as_ptr().cast());
        if let Some(enable) = transmute::<*mut u8, Option<unsafe extern "C" fn()>>(enable) {
            enable();
        }
        if exported::<S>(library, PROBE_SYMBOL).is_null() {
            system.reject(name, "is not an OpenCL loader: it has no clGetPlatformIDs");
            return null_mut();
        }
    }
    S::explain(name, "loaded");
    library
}

/// This is also the first call, in which older loaders find their drivers and are not safe in a race.
///
/// # Safety
/// `library` is a result of [`open_loader`] with this `S`.
#[inline(never)]
pub unsafe fn has_platform<S: System>(library: *mut u8) -> bool {
    let mut count = 0;
    // SAFETY: this is that function's signature, null is `None`, and the call only asks for the count.
    unsafe {
        transmute::<*mut u8, Option<PlatformIds>>(exported::<S>(library, PROBE_SYMBOL))
            .is_some_and(|platform_ids| platform_ids(0, null_mut(), &mut count) == 0 && count > 0)
    }
}

/// # Safety
/// `library` is null or `S` opened it, and `name` ends in a zero.
#[inline(never)]
unsafe fn exported<S: System>(library: *mut u8, name: *const u8) -> *mut u8 {
    type Lookup = unsafe extern "C" fn(*const u8) -> *mut u8;
    if library.is_null() {
        return library;
    }
    // SAFETY: the caller's promise. The Pixel's library hands out its functions through this one.
    unsafe {
        let lookup = S::find(library, c"loadOpenCLPointer".as_ptr().cast());
        match transmute::<*mut u8, Option<Lookup>>(lookup) {
            Some(lookup) => lookup(name),
            None => S::find(library, name),
        }
    }
}
