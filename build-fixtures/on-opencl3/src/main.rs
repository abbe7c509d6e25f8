//! Adds two vectors through an unchanged `opencl3`.

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let program =
        Program::create_and_build_from_source(&context, include_str!("../../common/add.cl"), "")?;
    let kernel = Kernel::create(&program, "add")?;
    let (mut sum, mut terms) = ([1.0_f32, 2.0, 3.0, 4.0], [10.0_f32, 20.0, 30.0, 40.0]);
    // SAFETY: each buffer is copied from four floats, and the kernel runs once for each of them.
    unsafe {
        let a = Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, 4, sum.as_mut_ptr().cast())?;
        let b =
            Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, 4, terms.as_mut_ptr().cast())?;
        ExecuteKernel::new(&kernel)
            .set_arg(&a)
            .set_arg(&b)
            .set_global_work_size(4)
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&a, 1, 0, &mut sum, &[])?;
    }
    println!("[1, 2, 3, 4] + [10, 20, 30, 40] = {sum:?}");
    Ok(())
}
