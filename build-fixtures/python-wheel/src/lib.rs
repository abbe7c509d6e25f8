//! A Python module that counts the OpenCL platforms.

#[pyo3::pymodule]
mod python_wheel {
    #[pyo3::pyfunction]
    fn platform_count() -> u32 {
        let mut count = 0;
        // SAFETY: this only asks for the count.
        unsafe { cl_sys::clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
        count
    }
}
