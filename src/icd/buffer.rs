//! Strings for the system's functions, with no allocation and no call into a C library.

use core::mem::MaybeUninit;
use core::slice::from_raw_parts;

/// What the system's names are made of.
#[cfg(windows)]
pub type Unit = u16;
/// What the system's names are made of.
#[cfg(not(windows))]
pub type Unit = u8;

/// Room for one string. It stays below a page of stack, for which Windows would need a helper.
pub struct Buffer([MaybeUninit<Unit>; Buffer::CAPACITY]);

impl Buffer {
    pub const CAPACITY: usize = 1024;
    pub const EMPTY: Self = Self([MaybeUninit::uninit(); Self::CAPACITY]);

    #[inline(always)]
    pub(crate) fn start(&mut self) -> *mut Unit {
        self.0.as_mut_ptr().cast()
    }

    /// Copies as much as fits, adds a zero, and gives the copy without that.
    #[inline(never)]
    pub(crate) fn set<T: Copy + Into<Unit>>(&mut self, text: &[T]) -> &[Unit] {
        self.join(&[text])
    }

    /// As [`set`](Self::set), for several parts in a row.
    #[inline(never)]
    pub(crate) fn join<T: Copy + Into<Unit>>(&mut self, parts: &[&[T]]) -> &[Unit] {
        let (start, mut len) = (self.start(), 0);
        // SAFETY: `len` stays below the capacity, and every unit up to it is written.
        unsafe {
            for part in parts {
                for &unit in *part {
                    if len < Self::CAPACITY - 1 {
                        start.add(len).write(unit.into());
                        len += 1;
                    }
                }
            }
            start.add(len).write(0);
            from_raw_parts(start, len)
        }
    }
}

/// A C string's bytes; none for null.
///
/// # Safety
/// `start` is null, or a string that ends in a zero and lasts for `'a`.
#[inline(never)]
pub unsafe fn c_string<'a>(start: *const u8) -> &'a [u8] {
    if start.is_null() {
        return &[];
    }
    let mut len = 0;
    // SAFETY: the caller's promise.
    unsafe {
        while *start.add(len) != 0 {
            len += 1;
        }
        from_raw_parts(start, len)
    }
}

/// The slice's own method would call `memcmp`.
pub fn ends_with(mut text: &[u8], mut end: &[u8]) -> bool {
    while let ([text_rest @ .., a], [end_rest @ .., b]) = (text, end)
        && a == b
    {
        (text, end) = (text_rest, end_rest);
    }
    end.is_empty()
}
