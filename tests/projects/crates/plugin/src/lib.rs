//! Cargo links this as a shared library too, before any build script of its dependents counts.

#[unsafe(no_mangle)]
pub extern "C" fn platforms() -> u32 {
    let mut count = 0;
    // SAFETY: this only asks for the count.
    unsafe { cl_sys::clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    count
}
