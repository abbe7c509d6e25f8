//! OpenCL's functions as plain declarations, with no `#[link]` attribute.

use std::ffi::{c_char, c_void};

type Handle = *mut c_void;
type Callback = Option<extern "system" fn()>;

#[rustfmt::skip]
unsafe extern "system" {
    pub fn clGetPlatformIDs(room: u32, platforms: *mut Handle, count: *mut u32) -> i32;
    pub fn clGetDeviceIDs(platform: Handle, kinds: u64, room: u32, devices: *mut Handle, count: *mut u32) -> i32;
    pub fn clGetDeviceInfo(device: Handle, key: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    pub fn clCreateContext(properties: *const isize, count: u32, devices: *const Handle, callback: Callback, data: *mut c_void, status: *mut i32) -> Handle;
    pub fn clCreateCommandQueue(context: Handle, device: Handle, properties: u64, status: *mut i32) -> Handle;
    pub fn clCreateBuffer(context: Handle, flags: u64, size: usize, from: *mut c_void, status: *mut i32) -> Handle;
    pub fn clCreateProgramWithSource(context: Handle, count: u32, texts: *const *const c_char, lengths: *const usize, status: *mut i32) -> Handle;
    pub fn clBuildProgram(program: Handle, count: u32, devices: *const Handle, options: *const c_char, callback: Callback, data: *mut c_void) -> i32;
    pub fn clCreateKernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle;
    pub fn clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const c_void) -> i32;
    pub fn clEnqueueNDRangeKernel(queue: Handle, kernel: Handle, rank: u32, offset: *const usize, items: *const usize, group: *const usize, waits: u32, list: *const Handle, event: *mut Handle) -> i32;
    pub fn clEnqueueReadBuffer(queue: Handle, buffer: Handle, block: u32, offset: usize, size: usize, into: *mut c_void, waits: u32, list: *const Handle, event: *mut Handle) -> i32;
}
