//! The stand-in's way to open libraries, read variables and explain itself.

use core::ptr::null_mut;

use super::system;
use crate::icd::buffer::{Buffer, Unit};
use crate::icd::names::STATIC_REASON;
use crate::icd::process;
use crate::icd::system::System;
use crate::text::setting::{DEBUG_VARIABLE, is_on, trim};

#[derive(Default)]
pub struct Libraries;

impl System for Libraries {
    #[inline(never)]
    fn variable<'a>(name: &str, room: &'a mut Buffer) -> Option<&'a [Unit]> {
        system::variable(name, room)
    }

    fn open(&mut self, name: &[Unit]) -> *mut u8 {
        let mut room = Buffer::EMPTY;
        if process::is_static() {
            Self::explain(name, STATIC_REASON);
            return null_mut();
        }
        if room.set(name).len() < name.len() {
            Self::explain(name, "the name is too long");
            return null_mut();
        }
        // SAFETY: a buffer that is set ends in a zero.
        let library = unsafe { system::open(room.start(), name) };
        if library.is_null() {
            explain(name, system::reason(&mut room));
        }
        library
    }

    unsafe fn find(library: *mut u8, name: *const u8) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { system::find(library, name) }
    }

    fn explain(subject: &[Unit], outcome: &str) {
        explain(subject, outcome.as_bytes());
    }
}

#[inline(never)]
fn explain<T: Copy + Into<u32>>(subject: &[Unit], outcome: &[T]) {
    let mut room = Buffer::EMPTY;
    if Libraries::variable(DEBUG_VARIABLE, &mut room).is_some_and(|value| is_on(trim(value))) {
        say(b"opencl-link: ");
        if !subject.is_empty() {
            say(subject);
            say(b": ");
        }
        say(outcome);
        system::write_error(b'\n');
    }
}

/// Writes to standard error, with `?` for whatever might steer a terminal.
#[inline(never)]
fn say<T: Copy + Into<u32>>(text: &[T]) {
    for &unit in text {
        system::write_error(match unit.into() {
            plain @ 0x20..0x7f => plain as u8,
            _ => b'?',
        });
    }
}
