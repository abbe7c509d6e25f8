//! Scales a vector with CLBlast, which its crate builds with CMake and binds with bindgen.

fn main() -> ocl::Result<()> {
    let device = ocl::Device::first(ocl::Platform::first()?)?;
    let queue = ocl::Queue::new(&ocl::Context::builder().devices(device).build()?, device, None)?;
    let mut numbers = vec![1.0_f32, 2.0, 3.0];
    let builder = ocl::Buffer::builder().queue(queue.clone()).len(numbers.len());
    let buffer = builder.copy_host_slice(&numbers).build()?;
    let (memory, no_event) = (buffer.as_core().as_ptr(), std::ptr::null_mut());
    // SAFETY: the buffer holds three numbers, and it and the queue are alive.
    let status =
        unsafe { clblast_sys::CLBlastSscal(3, 2.0, memory, 0, 1, &mut queue.as_ptr(), no_event) };
    buffer.read(&mut numbers).enq()?;
    println!("status {status}: {numbers:?}");
    Ok(())
}
