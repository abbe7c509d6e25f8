//! A context and a queue on one device, with the few calls that the smoke tests need.
//!
//! Only functions of OpenCL 1.0 are used, so every loader and driver has them.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{null, null_mut};
use std::time::Duration;

use super::error::Error;
use super::picture::Picture;
use crate::runtime::ffi::*;
use crate::runtime::query::{self, call};
use crate::runtime::{self, Device, OpenCl, Status};

const CL_TRUE: u32 = 1;
const CL_QUEUE_PROFILING_ENABLE: u64 = 2;
const CL_MEM_READ_WRITE: u64 = 1;
const CL_MEM_READ_ONLY_COPY_HOST_PTR: u64 = 4 | 32;
const CL_DEVICE_MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
const CL_PROGRAM_BUILD_LOG: u32 = 0x1183;
const CL_PROFILING_COMMAND_START: u32 = 0x1282;
const CL_PROFILING_COMMAND_END: u32 = 0x1283;
const RGBA_UNORM_INT8: cl_image_format =
    cl_image_format { image_channel_order: 0x10b5, image_channel_data_type: 0x10d2 };
/// `CL_OUT_OF_RESOURCES`, `CL_INVALID_WORK_GROUP_SIZE` and `CL_INVALID_WORK_ITEM_SIZE`.
const GROUP_REFUSED: [Status; 3] = [Status(-5), Status(-54), Status(-55)];

/// An OpenCL object that is released when it is dropped.
pub(super) struct Owned<T> {
    pub handle: *mut T,
    release: Option<unsafe extern "system" fn(*mut T) -> cl_int>,
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if let Some(release) = self.release.filter(|_| !self.handle.is_null()) {
            // SAFETY: this holds the one reference that the object was created with.
            unsafe { release(self.handle) };
        }
    }
}

/// Calls a function that creates an object. It expands to an unsafe call.
macro_rules! create {
    ($opencl:expr, $name:ident($($argument:expr),*), $release:ident) => {{
        let (functions, mut code) = ($opencl.functions(), 0);
        let mut made = Owned { handle: null_mut(), release: functions.$release };
        if let Some(function) = functions.$name {
            made.handle = function($($argument,)* &mut code);
        }
        query::check(stringify!($name), functions.$name.and(Some(code))).map(|()| made)
    }};
}

/// A kernel's argument: a memory object's handle or a plain number.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a>(&'a dyn Plain);

pub(super) trait Plain {}
impl Plain for cl_mem {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for i64 {}
impl Plain for f32 {}

impl<'a, T: Plain> From<&'a T> for Argument<'a> {
    fn from(value: &'a T) -> Self {
        Self(value)
    }
}

pub(super) struct Session<'a> {
    opencl: &'static OpenCl,
    device: &'a Device,
    queue: Owned<_cl_command_queue>,
    context: Owned<_cl_context>,
}

impl<'a> Session<'a> {
    /// A session with room for `count` objects of `bytes` each.
    pub fn new(device: &'a Device, count: u8, bytes: u128) -> Result<Self, Error> {
        let largest = device.number::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?.min(isize::MAX as u64);
        let limits = [
            (bytes, largest, "the device's largest buffer"),
            (bytes * u128::from(count), device.memory(), "the device's memory"),
        ];
        for (needed, limit, what) in limits {
            if needed > u128::from(limit) {
                return Err(Error::TooLarge { needed, limit, what });
            }
        }

        let (opencl, id) = (device.platform().opencl, device.id());
        // SAFETY: the list holds one device, and the queue is for that device of that context.
        unsafe {
            let context = create!(
                opencl,
                clCreateContext(null(), 1, &id, None, null_mut()),
                clReleaseContext
            )?;
            let timed = CL_QUEUE_PROFILING_ENABLE;
            let queue = create!(
                opencl,
                clCreateCommandQueue(context.handle, id, timed),
                clReleaseCommandQueue
            )?;
            Ok(Self { opencl, device, queue, context })
        }
    }

    pub fn buffer(&self, bytes: usize) -> Result<Owned<_cl_mem>, Error> {
        let context = self.context.handle;
        // SAFETY: the context is alive, and no host memory is given.
        Ok(unsafe {
            create!(
                self.opencl,
                clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, null_mut()),
                clReleaseMemObject
            )
        }?)
    }

    pub fn image(&self, picture: &Picture) -> Result<Owned<_cl_mem>, Error> {
        let (context, flags) = (self.context.handle, CL_MEM_READ_ONLY_COPY_HOST_PTR);
        let (width, height) = (picture.width as usize, picture.height as usize);
        let pixels = picture.rgba.as_ptr().cast_mut().cast();
        // SAFETY: a picture has four bytes for each pixel; they are only read, during the call.
        Ok(unsafe {
            create!(
                self.opencl,
                clCreateImage2D(context, flags, &RGBA_UNORM_INT8, width, height, 0, pixels),
                clReleaseMemObject
            )
        }?)
    }

    pub fn write(&self, buffer: &Owned<_cl_mem>, offset: usize, bytes: &[u8]) -> Result<(), Error> {
        let (queue, len, from) = (self.queue.handle, bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the call blocks until it has read the slice, and the driver checks the buffer's bounds.
        Ok(unsafe {
            call!(
                self.opencl,
                clEnqueueWriteBuffer(
                    queue,
                    buffer.handle,
                    CL_TRUE,
                    offset,
                    len,
                    from,
                    0,
                    null(),
                    null_mut()
                )
            )
        }?)
    }

    pub fn read(
        &self,
        buffer: &Owned<_cl_mem>,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        let (queue, len, into) = (self.queue.handle, bytes.len(), bytes.as_mut_ptr().cast());
        // SAFETY: the call blocks until it has filled the slice, and the driver checks the buffer's bounds.
        Ok(unsafe {
            call!(
                self.opencl,
                clEnqueueReadBuffer(
                    queue,
                    buffer.handle,
                    CL_TRUE,
                    offset,
                    len,
                    into,
                    0,
                    null(),
                    null_mut()
                )
            )
        }?)
    }

    pub fn kernel(
        &self,
        source: &str,
        options: &str,
        name: &CStr,
    ) -> Result<Owned<_cl_kernel>, Error> {
        let (opencl, context, device) = (self.opencl, self.context.handle, self.device.id());
        let (mut text, len) = (source.as_ptr().cast(), source.len());
        let options = CString::new(options).unwrap_or_default();
        // SAFETY: the source has the stated length, the other strings end in a zero, and `text` passes a
        // buffer of the capacity that it names. A kernel keeps its program alive.
        unsafe {
            let program = create!(
                opencl,
                clCreateProgramWithSource(context, 1, &mut text, &len),
                clReleaseProgram
            )?;
            let program = program.handle;
            if let Err(error) = call!(
                opencl,
                clBuildProgram(program, 1, &device, options.as_ptr(), None, null_mut())
            ) {
                let log = query::text(&|capacity, value, size| {
                    call!(
                        opencl,
                        clGetProgramBuildInfo(
                            program,
                            device,
                            CL_PROGRAM_BUILD_LOG,
                            capacity,
                            value,
                            size
                        )
                    )
                });
                let log = format!("{error}\n{}", log.unwrap_or_default());
                return Err(Error::Build { log });
            }
            Ok(create!(opencl, clCreateKernel(program, name.as_ptr()), clReleaseKernel)?)
        }
    }

    /// Runs a kernel on at least `items` work items, in groups of `group` if the device allows.
    ///
    /// # Safety
    /// With these arguments the kernel must stay within its memory objects, for any number of items.
    pub unsafe fn run(
        &self,
        kernel: &Owned<_cl_kernel>,
        arguments: &[Argument<'_>],
        items: &[usize],
        group: &[usize],
    ) -> Result<Duration, Error> {
        let (opencl, queue, kernel) = (self.opencl, self.queue.handle, kernel.handle);
        for (index, Argument(value)) in (0..).zip(arguments) {
            let address = std::ptr::from_ref(*value).cast::<c_void>();
            // SAFETY: the value has the stated size, and is copied during the call.
            unsafe { call!(opencl, clSetKernelArg(kernel, index, size_of_val(*value), address)) }?;
        }
        let mut global = Vec::new();
        for (items, group) in items.iter().zip(group) {
            global.push(items.next_multiple_of(*group));
        }
        let (rank, global) = (global.len() as u32, global.as_ptr());
        let launch = |group| {
            // SAFETY: both lists have `rank` entries, and the caller vouches for the kernel.
            self.median_time(&|event| unsafe {
                call!(
                    opencl,
                    clEnqueueNDRangeKernel(
                        queue,
                        kernel,
                        rank,
                        null(),
                        global,
                        group,
                        0,
                        null(),
                        event
                    )
                )
            })
        };
        match launch(group.as_ptr()) {
            Err(runtime::Error::Call { status, .. }) if GROUP_REFUSED.contains(&status) => {
                Ok(launch(null())?)
            }
            time => Ok(time?),
        }
    }

    /// How long the device takes to copy one buffer onto another.
    pub fn copy_time(
        &self,
        from: &Owned<_cl_mem>,
        to: &Owned<_cl_mem>,
        bytes: usize,
    ) -> Result<Duration, Error> {
        let queue = self.queue.handle;
        // SAFETY: both buffers are alive, and the driver checks their bounds.
        Ok(self.median_time(&|event| unsafe {
            call!(
                self.opencl,
                clEnqueueCopyBuffer(queue, from.handle, to.handle, 0, 0, bytes, 0, null(), event)
            )
        })?)
    }

    /// The first run warms up; a slow command is repeated less often.
    fn median_time(&self, enqueue: Enqueue<'_>) -> Result<Duration, runtime::Error> {
        let runs = if self.time(enqueue)? < Duration::from_millis(500) { 5 } else { 1 };
        let mut times = Vec::new();
        for _ in 0..runs {
            let time = self.time(enqueue)?;
            times.insert(times.partition_point(|earlier| *earlier < time), time);
        }
        Ok(times[runs / 2])
    }

    fn time(&self, enqueue: Enqueue<'_>) -> Result<Duration, runtime::Error> {
        let opencl = self.opencl;
        let mut event = Owned { handle: null_mut(), release: opencl.functions().clReleaseEvent };
        enqueue(&mut event.handle)?;
        // SAFETY: the list holds one live event, and `number` passes a buffer of the capacity that it names.
        unsafe {
            call!(opencl, clWaitForEvents(1, &event.handle))?;
            let moment = |key| {
                query::number::<u64>(&|capacity, value, size| {
                    call!(opencl, clGetEventProfilingInfo(event.handle, key, capacity, value, size))
                })
            };
            let (start, end) =
                (moment(CL_PROFILING_COMMAND_START)?, moment(CL_PROFILING_COMMAND_END)?);
            Ok(Duration::from_nanos(end.saturating_sub(start)))
        }
    }
}

/// Enqueues a command, given the place for its event.
type Enqueue<'a> = &'a dyn Fn(*mut cl_event) -> Result<(), runtime::Error>;
