//! A string on the stack, in the units of the system's functions.

use core::mem::MaybeUninit;

#[cfg(unix)]
pub type Unit = u8;
#[cfg(windows)]
pub type Unit = u16;

/// Room for one string. It stays below a page of stack, for which Windows would need a helper.
pub struct Text([MaybeUninit<Unit>; Text::CAPACITY]);

impl Text {
    pub const CAPACITY: usize = 1024;
    pub const EMPTY: Self = Self([MaybeUninit::uninit(); Self::CAPACITY]);

    pub fn start(&mut self) -> *mut Unit {
        self.0.as_mut_ptr().cast()
    }

    /// Copies as much as fits, adds a zero, and gives the copy without that.
    pub fn set<T: Copy + Into<Unit>>(&mut self, text: &[T]) -> &[Unit] {
        let (start, mut len) = (self.start(), 0);
        // SAFETY: `len` stays below the capacity, and every unit up to it is written.
        unsafe {
            for &unit in text.iter().take(Self::CAPACITY - 1) {
                start.add(len).write(unit.into());
                len += 1;
            }
            start.add(len).write(0);
            core::slice::from_raw_parts(start, len)
        }
    }
}
