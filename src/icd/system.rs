//! What the search needs of the program that it is part of.

use super::buffer::{Buffer, Unit, c_string};
use super::privilege::is_privileged;
use crate::text::setting::trim;

/// The stand-in implements this with the system's functions, and `runtime` with `libloading`.
pub trait System: Default {
    /// `None` if it is unset.
    fn variable<'a>(name: &str, room: &'a mut Buffer) -> Option<&'a [Unit]>;

    /// A library that stays loaded for good; or null, and then the library has been rejected.
    fn open(&mut self, name: &[Unit]) -> *mut u8;

    /// Null if the library has no such symbol.
    ///
    /// # Safety
    /// `library` is a result of [`open`](Self::open) other than null, and `name` ends in a zero.
    unsafe fn find(library: *mut u8, name: *const u8) -> *mut u8;

    /// Writes one step of `OPENCL_LINK_DEBUG`'s account, if that is on.
    fn explain(subject: &[Unit], outcome: &str);

    /// Records why a library does not serve.
    #[inline(always)]
    fn reject(&mut self, name: &[Unit], reason: &str) {
        Self::explain(name, reason);
    }
}

/// The trimmed value of a variable that chooses code to run. A privileged program has none.
#[inline(never)]
pub fn setting<'a, S: System>(name: &str, room: &'a mut Buffer) -> Option<&'a [Unit]> {
    if is_privileged() { None } else { S::variable(name, room).map(trim) }
}

/// # Safety
/// `function` ends in a zero.
#[inline(never)]
pub unsafe fn explain_missing<S: System>(function: *const u8) {
    let mut room = Buffer::EMPTY;
    // SAFETY: the caller's promise.
    S::explain(room.set(unsafe { c_string(function) }), "the loader or driver lacks it");
}
