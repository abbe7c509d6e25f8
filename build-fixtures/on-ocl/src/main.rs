//! Adds two vectors through an unchanged `ocl`.

use std::process::ExitCode;

fn main() -> ocl::Result<ExitCode> {
    // Without a platform `ocl` waits ten seconds and then panics, so ask first.
    let mut count = 0;
    // SAFETY: this only asks for the count.
    let status = unsafe { ocl::ffi::clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    if status != 0 || count == 0 {
        println!("no OpenCL: status {status}, {count} platforms");
        return Ok(3.into());
    }

    let queue = ocl::ProQue::builder().src(include_str!("../../common/add.cl")).dims(4).build()?;
    let a = queue.buffer_builder().copy_host_slice(&[1.0_f32, 2.0, 3.0, 4.0]).build()?;
    let b = queue.buffer_builder().copy_host_slice(&[10.0_f32, 20.0, 30.0, 40.0]).build()?;
    let kernel = queue.kernel_builder("add").arg(&a).arg(&b).build()?;
    // SAFETY: the kernel runs once for each of the buffers' four floats.
    unsafe { kernel.enq() }?;
    let mut sum = vec![0.0; 4];
    a.read(&mut sum).enq()?;
    println!("[1, 2, 3, 4] + [10, 20, 30, 40] = {sum:?}");
    Ok(ExitCode::SUCCESS)
}
