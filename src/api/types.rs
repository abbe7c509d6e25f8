//! The C types that OpenCL's functions take, under the names that the headers give them.
#![allow(non_camel_case_types)]

use core::ffi::{c_char, c_void};
use core::marker::PhantomData;

macro_rules! scalars {
    ($($rust:ty: $($name:ident)+;)*) => {
        $($(
            #[doc = concat!("C's `", stringify!($name), "`.")]
            pub type $name = $rust;
        )+)*

        /// Each scalar's name, its size, and whether it is signed.
        #[cfg(all(test, feature = "build", feature = "runtime"))]
        pub(super) const SCALARS: &[(&str, usize, bool)] =
            &[$($((stringify!($name), size_of::<$name>(), $name::MIN != 0),)+)*];
    };
}

scalars! {
    i32: cl_int cl_GLint;
    u32: cl_uint cl_bool cl_GLenum cl_GLuint cl_addressing_mode cl_buffer_create_type
        cl_channel_order cl_channel_type cl_command_queue_info cl_context_info cl_device_info
        cl_event_info cl_filter_mode cl_gl_object_type cl_gl_texture_info cl_image_info
        cl_kernel_arg_info cl_kernel_exec_info cl_kernel_info cl_kernel_sub_group_info
        cl_kernel_work_group_info cl_mem_info cl_mem_object_type cl_pipe_info cl_platform_info
        cl_profiling_info cl_program_build_info cl_program_info cl_sampler_info;
    u64: cl_ulong cl_command_queue_properties cl_device_type cl_map_flags cl_mem_flags
        cl_mem_migration_flags cl_mem_properties cl_queue_properties cl_sampler_properties
        cl_svm_mem_flags;
    isize: cl_context_properties cl_device_partition_property cl_pipe_properties;
}

macro_rules! handles {
    ($($handle:ident: $object:ident,)*) => {$(
        #[doc = concat!("What a [`", stringify!($handle), "`] points to. Only the driver can read it.")]
        #[repr(C)]
        pub struct $object([u8; 0], PhantomData<*mut u8>);

        #[doc = concat!("C's `", stringify!($handle), "`.")]
        pub type $handle = *mut $object;
    )*};
}

handles! {
    cl_platform_id: _cl_platform_id,
    cl_device_id: _cl_device_id,
    cl_context: _cl_context,
    cl_command_queue: _cl_command_queue,
    cl_mem: _cl_mem,
    cl_program: _cl_program,
    cl_kernel: _cl_kernel,
    cl_event: _cl_event,
    cl_sampler: _cl_sampler,
}

macro_rules! callbacks {
    ($($(#[$doc:meta])* $name:ident($($parameter:ty),*);)*) => {
        $($(#[$doc])* pub type $name = Option<unsafe extern "system" fn($($parameter),*)>;)*

        /// Each callback's name and parameters.
        #[cfg(all(test, feature = "build", feature = "runtime"))]
        pub(super) const CALLBACKS: &[(&str, &[&str])] =
            &[$((stringify!($name), &[$(stringify!($parameter)),*]),)*];
    };
}

callbacks! {
    /// Told of an error in a context: the message, private data and its size, and the user's data.
    ContextErrorCallback(*const c_char, *const c_void, usize, *mut c_void);
    /// Told that a context is being destroyed.
    ContextCallback(cl_context, *mut c_void);
    /// Told that an event has reached a status.
    EventCallback(cl_event, cl_int, *mut c_void);
    /// Told that a memory object is being destroyed.
    MemCallback(cl_mem, *mut c_void);
    /// Told that a program has been built or released.
    ProgramCallback(cl_program, *mut c_void);
    /// Frees shared virtual memory: the queue, the count, the pointers and the user's data.
    SvmFreeCallback(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);
    /// A host function that runs as a kernel.
    NativeKernel(*mut c_void);
}

/// How an image stores one pixel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct cl_image_format {
    /// The channels and their order.
    pub image_channel_order: cl_channel_order,
    /// The type of one channel.
    pub image_channel_data_type: cl_channel_type,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct cl_image_desc {
    /// The number of dimensions, and whether it is an array.
    pub image_type: cl_mem_object_type,
    /// Pixels in a row.
    pub image_width: usize,
    /// Rows in a slice.
    pub image_height: usize,
    /// Slices in a 3D image.
    pub image_depth: usize,
    /// Images in an array.
    pub image_array_size: usize,
    /// Bytes from one row to the next.
    pub image_row_pitch: usize,
    /// Bytes from one slice to the next.
    pub image_slice_pitch: usize,
    /// Zero.
    pub num_mip_levels: cl_uint,
    /// Zero.
    pub num_samples: cl_uint,
    /// The buffer or image whose memory it shares, or null.
    pub mem_object: cl_mem,
}
