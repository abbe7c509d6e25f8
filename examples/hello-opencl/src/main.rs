//! A first OpenCL program: it adds two lists of numbers on the GPU. Run it with `cargo run`.
//!
//! This file is the *host* code, which runs on the CPU and gives the *device* its work.
//! The device runs the *kernel*, in `add.cl`.

use std::error::Error;
use std::process::ExitCode;
use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
use opencl3::platform::get_platforms;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

const LEN: usize = 4;

const NO_OPENCL: &str = "\
this machine has no OpenCL device.
Install your GPU's driver, or PoCL to run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd).
If you have a driver, `opencl-link doctor` says why it is not found.";

fn run() -> Result<(), Box<dyn Error>> {
    let a: [f32; LEN] = [1.0, 2.0, 3.0, 4.0];
    let b: [f32; LEN] = [10.0, 20.0, 30.0, 40.0];
    let mut sum = [0.0_f32; LEN];

    // 1. Choose a device: a GPU if there is one, or else any other.
    let device = first_device(CL_DEVICE_TYPE_GPU).or_else(|| first_device(CL_DEVICE_TYPE_ALL));
    let device = device.ok_or(NO_OPENCL)?;
    println!("device: {}", device.name()?);

    // 2. Make a context, which owns everything below, and a queue, which runs commands in order.
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;

    // 3. Compile the kernel. The driver does that now, for this very device.
    let program = Program::create_and_build_from_source(&context, include_str!("add.cl"), "")?;
    let kernel = Kernel::create(&program, "add")?;

    // 4. Make buffers in the device's memory. "Read" and "write" are what the kernel may do.
    // SAFETY: the null pointer means that the buffer uses none of the host's memory.
    let buffer = |flags| unsafe { Buffer::<f32>::create(&context, flags, LEN, null_mut()) };
    let mut a_buffer = buffer(CL_MEM_READ_ONLY)?;
    let mut b_buffer = buffer(CL_MEM_READ_ONLY)?;
    let sum_buffer = buffer(CL_MEM_WRITE_ONLY)?;

    // 5. Copy the inputs to the device.
    // SAFETY: a blocking call has finished with the array when it returns.
    unsafe {
        queue.enqueue_write_buffer(&mut a_buffer, CL_BLOCKING, 0, &a, &[])?;
        queue.enqueue_write_buffer(&mut b_buffer, CL_BLOCKING, 0, &b, &[])?;
    }

    // 6. Start the kernel, with one work item for each sum. This does not wait for it.
    // SAFETY: the arguments are those of `add`, and each buffer has a float for every work item.
    unsafe {
        ExecuteKernel::new(&kernel)
            .set_arg(&a_buffer)
            .set_arg(&b_buffer)
            .set_arg(&sum_buffer)
            .set_global_work_size(LEN)
            .enqueue_nd_range(&queue)?;
    }

    // 7. Copy the result back. The queue keeps its order, so this waits for the kernel.
    // SAFETY: a blocking call has filled the array when it returns.
    unsafe { queue.enqueue_read_buffer(&sum_buffer, CL_BLOCKING, 0, &mut sum, &[])? };

    println!("{a:?} + {b:?} = {sum:?}");
    Ok(())
}

/// Each installed driver is a *platform* with its own devices. With no driver, listing them fails.
fn first_device(device_type: u64) -> Option<Device> {
    let platforms = get_platforms().ok()?;
    let mut ids = platforms.iter().flat_map(|p| p.get_devices(device_type).unwrap_or_default());
    ids.next().map(Device::new)
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
