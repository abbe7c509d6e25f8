//! The function table as data: what a linker and a calling convention see of each function.

use core::ffi::{c_char, c_void};

use super::table::with_functions;
use super::types::*;
use super::version::Version;

/// How a value travels in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Nothing,
    I32,
    U32,
    U64,
    Size,
    ConstPointer,
    MutPointer,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: &'static str,
    pub since: Version,
    pub parameters: &'static [Scalar],
    pub result: Scalar,
}

impl Function {
    /// The `N` of `_name@N` on 32-bit Windows: the bytes of arguments on the stack.
    pub fn stdcall_bytes(&self) -> usize {
        let size = |scalar: &Scalar| if *scalar == Scalar::U64 { 8 } else { 4 };
        self.parameters.iter().map(size).sum()
    }

    /// Whether a library must export it to count as its version. OpenGL sharing is an extension,
    /// and OpenCL 1.1 withdrew `clSetCommandQueueProperty`.
    pub fn is_required(&self) -> bool {
        !self.name.contains("GL") && self.name != "clSetCommandQueueProperty"
    }
}

trait Passed {
    const AS: Scalar;
}

macro_rules! passed {
    ($($(<$generic:ident>)? ($rust:ty) => $scalar:ident,)*) => {
        $(impl$(<$generic>)? Passed for $rust { const AS: Scalar = Scalar::$scalar; })*
    };
}

passed! {
    (()) => Nothing,
    (i32) => I32,
    (u32) => U32,
    (u64) => U64,
    (usize) => Size,
    <T> (*const T) => ConstPointer,
    <T> (*mut T) => MutPointer,
    <Callback> (Option<Callback>) => ConstPointer,
}

macro_rules! describe {
    ($($since:ident { $($name:ident($($_:ident: $parameter:ty),*) -> $result:ty;)* })*) => {
        pub(crate) static FUNCTIONS: &[Function] = &[$($(Function {
            name: stringify!($name),
            since: Version::$since,
            parameters: &[$(<$parameter>::AS),*],
            result: <$result>::AS,
        },)*)*];
    };
}

with_functions!(describe);
