//! Reads a variable's value as people write it.
//!
//! This file is also compiled into the stand-in, so it must not allocate or be able to panic.

/// Makes the build and the program explain each step on standard error.
pub const DEBUG_VARIABLE: &str = "OPENCL_LINK_DEBUG";

/// Drops the white space and matching quotes around a value, be it bytes or UTF-16.
pub fn trim<Unit: Copy + PartialEq + From<u8>>(mut value: &[Unit]) -> &[Unit] {
    let is = |unit: &Unit, set: &[u8]| set.iter().any(|byte| *unit == Unit::from(*byte));
    loop {
        value = match value {
            [first, rest @ ..] if is(first, b" \t\r\n") => rest,
            [rest @ .., last] if is(last, b" \t\r\n") => rest,
            [first, rest @ .., last] if first == last && is(first, b"\"'") => rest,
            _ => return value,
        };
    }
}

/// Whether a trimmed value turns a switch on: all do but nothing and `0`.
pub fn is_on<Unit: Copy + PartialEq + From<u8>>(value: &[Unit]) -> bool {
    match value {
        [] => false,
        [only] => *only != Unit::from(b'0'),
        _ => true,
    }
}
