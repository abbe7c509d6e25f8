//! Calls linked OpenCL at awkward moments, and calls functions that an old loader lacks.

#[path = "../../common/first_call.rs"]
mod first_call;

use std::ffi::c_void;
use std::ptr::null_mut;

unsafe extern "system" {
    fn clGetPlatformIDs(room: u32, platforms: *mut c_void, count: *mut u32) -> i32;
    fn clCreateCommandQueueWithProperties(
        context: *mut c_void,
        device: *mut c_void,
        properties: *mut u64,
        status: *mut i32,
    ) -> *mut c_void;
    fn clSetKernelArgSVMPointer(kernel: *mut c_void, index: u32, value: *mut c_void) -> i32;
    fn clSVMAlloc(context: *mut c_void, flags: u64, size: usize, alignment: u32) -> *mut c_void;
    fn clSVMFree(context: *mut c_void, memory: *mut c_void);
}

fn count() -> usize {
    let mut count = 0;
    // SAFETY: this only asks for the count.
    unsafe { clGetPlatformIDs(0, null_mut(), &mut count) };
    count as usize
}

fn main() {
    let moment = std::env::args().nth(1).unwrap_or_default();
    if moment != "version-2" {
        return first_call::run(&moment, count);
    }
    let (none, mut status) = (null_mut(), 0);
    // SAFETY: OpenCL refuses null handles. Each call is made twice, as the first takes another path.
    unsafe {
        for _ in 0..2 {
            let queue = clCreateCommandQueueWithProperties(none, none, null_mut(), &mut status);
            let (code, memory) =
                (clSetKernelArgSVMPointer(none, 2, none), clSVMAlloc(none, 5 << 32, 6, 7));
            clSVMFree(none, none);
            println!("queue {queue:?} status {status}, code {code}, memory {memory:?}");
        }
    }
}
