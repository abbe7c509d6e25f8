//! What the stand-in needs of Windows: kernel32, and nothing of any C runtime.

use core::ptr::null_mut;
use core::slice::from_raw_parts;

use crate::icd::buffer::Buffer;
use crate::icd::names::{SEARCH_DEFAULT_DIRS, SEARCH_DLL_LOAD_DIR};
use crate::text::setting;

const ROOM: u32 = Buffer::CAPACITY as u32;
const STD_ERROR_HANDLE: u32 = -12_i32 as u32;
const SEM_FAILCRITICALERRORS: u32 = 1;
const FORMAT_MESSAGE_FROM_SYSTEM_WITHOUT_INSERTS: u32 = 0x1200;

// SAFETY: these are kernel32's signatures, and those marked safe take any value.
unsafe extern "system" {
    fn LoadLibraryExW(name: *const u16, file: *mut u8, flags: u32) -> *mut u8;
    fn GetProcAddress(library: *mut u8, name: *const u8) -> *mut u8;
    fn GetFullPathNameW(name: *const u16, room: u32, full: *mut u16, part: *mut *mut u16) -> u32;
    fn GetEnvironmentVariableW(name: *const u16, value: *mut u16, room: u32) -> u32;
    fn SetThreadErrorMode(mode: u32, previous: *mut u32) -> i32;
    fn FormatMessageW(
        flags: u32,
        source: *mut u8,
        code: u32,
        language: u32,
        text: *mut u16,
        room: u32,
        arguments: *mut u8,
    ) -> u32;
    fn WriteFile(
        file: *mut u8,
        bytes: *const u8,
        count: u32,
        written: *mut u32,
        overlapped: *mut u8,
    ) -> i32;
    safe fn GetStdHandle(which: u32) -> *mut u8;
    safe fn GetLastError() -> u32;
    safe fn GetTickCount() -> u32;
    safe fn SetLastError(code: u32);
    safe fn Sleep(milliseconds: u32);
}

/// # Safety
/// `terminated` is the name with a zero after it.
#[inline(never)]
pub unsafe fn open(mut terminated: *const u16, name: &[u16]) -> *mut u8 {
    let (mut full, mut flags, mut mode) = (Buffer::EMPTY, SEARCH_DEFAULT_DIRS, 0);
    let is_path = name.iter().any(|&unit| unit == u16::from(b'/') || unit == u16::from(b'\\'));
    // SAFETY: the caller vouches for the name, and `full` has the room that is stated.
    unsafe {
        if is_path
            && (1..ROOM).contains(&GetFullPathNameW(terminated, ROOM, full.start(), null_mut()))
        {
            terminated = full.start();
            flags |= SEARCH_DLL_LOAD_DIR;
        }
        // A broken DLL must fail, not raise a dialog.
        SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mut mode);
        let library = LoadLibraryExW(terminated, null_mut(), flags);
        let code = GetLastError();
        SetThreadErrorMode(mode, null_mut());
        SetLastError(code);
        library
    }
}

/// # Safety
/// `library` is open, and `name` ends in a zero.
pub unsafe fn find(library: *mut u8, name: *const u8) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { GetProcAddress(library, name) }
}

/// Why the last `open` failed.
pub fn reason(room: &mut Buffer) -> &[u16] {
    let flags = FORMAT_MESSAGE_FROM_SYSTEM_WITHOUT_INSERTS;
    // SAFETY: the room is as stated, and the result counts the units that were written.
    setting::trim(unsafe {
        let len =
            FormatMessageW(flags, null_mut(), GetLastError(), 0, room.start(), ROOM, null_mut());
        from_raw_parts(room.start(), len as usize)
    })
}

/// An empty variable counts as unset.
#[inline(never)]
pub fn variable<'a>(name: &str, room: &'a mut Buffer) -> Option<&'a [u16]> {
    let mut terminated = Buffer::EMPTY;
    terminated.set(name.as_bytes());
    // SAFETY: a `Buffer` ends in a zero, the room is as stated, and a result below it counts the units written.
    unsafe {
        match GetEnvironmentVariableW(terminated.start(), room.start(), ROOM) {
            0 => None,
            len @ ..ROOM => Some(from_raw_parts(room.start(), len as usize)),
            // It is set, so it must not pass for unset; no file can have this name.
            _ => Some(room.set(b"<a value that is too long>")),
        }
    }
}

pub fn write_error(byte: u8) {
    // SAFETY: one byte is read, from a valid place; a bad handle only fails the call.
    unsafe { WriteFile(GetStdHandle(STD_ERROR_HANDLE), &byte, 1, &mut 0, null_mut()) };
}

pub fn sleep_a_millisecond() {
    Sleep(1);
}

/// A clock that counts seconds from any start, and wraps.
pub fn seconds() -> u32 {
    GetTickCount() / 1000
}
