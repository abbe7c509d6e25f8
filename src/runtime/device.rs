//! A device and the facts that people ask about it.

use std::fmt;

use super::ffi::cl_device_id;
use super::query::{self, call};
use super::{Error, Platform};
use crate::text::printable;

const CL_DEVICE_TYPE: u32 = 0x1000;
const CL_DEVICE_IMAGE_SUPPORT: u32 = 0x1016;
const CL_DEVICE_GLOBAL_MEM_SIZE: u32 = 0x101f;
const CL_DEVICE_NAME: u32 = 0x102b;
const CL_DRIVER_VERSION: u32 = 0x102d;
const CL_DEVICE_VERSION: u32 = 0x102f;

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// An FPGA, a DSP or the like.
    Accelerator,
    /// The machine's own processor.
    Cpu,
    /// Anything else.
    Other,
}

impl DeviceKind {
    fn from_bits(bits: u64) -> Self {
        // A simulator claims every kind at once; it runs on the CPU.
        let kinds = [(2, Self::Cpu), (4, Self::Gpu), (8, Self::Accelerator)];
        let claimed = kinds.into_iter().find(|(bit, _)| bits & bit != 0);
        claimed.map_or(Self::Other, |(_, kind)| kind)
    }
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "GPU",
            Self::Accelerator => "accelerator",
            Self::Cpu => "CPU",
            Self::Other => "other",
        })
    }
}

/// An OpenCL device. It prints as its name, kind and platform, without control characters.
#[derive(Clone, Debug)]
pub struct Device {
    platform: Platform,
    id: cl_device_id,
    kind: DeviceKind,
    name: String,
    version: String,
    driver_version: String,
    memory: u64,
    has_images: bool,
}

// SAFETY: a root device's id is valid for the life of the process, and OpenCL takes it on any thread.
unsafe impl Send for Device {}
// SAFETY: as for `Send`; nothing in it changes.
unsafe impl Sync for Device {}

impl Device {
    pub(super) fn new(platform: Platform, id: cl_device_id) -> Result<Self, Error> {
        let info = |key| Self::info(&platform, id, key);
        let kind = DeviceKind::from_bits(query::number(&info(CL_DEVICE_TYPE))?);
        let name = query::text(&info(CL_DEVICE_NAME))?;
        let version = query::text(&info(CL_DEVICE_VERSION))?;
        let driver_version = query::text(&info(CL_DRIVER_VERSION))?;
        let memory = query::number(&info(CL_DEVICE_GLOBAL_MEM_SIZE))?;
        let has_images = query::number::<u32>(&info(CL_DEVICE_IMAGE_SUPPORT))? != 0;
        Ok(Self { platform, id, kind, name, version, driver_version, memory, has_images })
    }

    fn info(
        platform: &Platform,
        id: cl_device_id,
        key: u32,
    ) -> impl Fn(usize, *mut std::ffi::c_void, *mut usize) -> Result<(), Error> + use<> {
        let opencl = platform.opencl;
        // SAFETY: the id is the driver's, and `query` passes a buffer of the capacity that it names.
        move |capacity, value, size| unsafe {
            call!(opencl, clGetDeviceInfo(id, key, capacity, value, size))
        }
    }

    /// The answer to a `clGetDeviceInfo` query whose type is the integer `T`.
    pub(crate) fn number<T: From<u8>>(&self, key: u32) -> Result<T, Error> {
        query::number(&Self::info(&self.platform, self.id, key))
    }

    /// The handle, for calls of your own.
    pub fn id(&self) -> cl_device_id {
        self.id
    }

    /// The platform that it belongs to.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    /// What sort of processor it is.
    pub fn kind(&self) -> DeviceKind {
        self.kind
    }

    /// The name, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The OpenCL version as the driver words it, such as `OpenCL 3.0 CUDA`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The driver's own version.
    pub fn driver_version(&self) -> &str {
        &self.driver_version
    }

    /// Its global memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Whether it has image objects.
    pub fn has_images(&self) -> bool {
        self.has_images
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, platform) = (printable(&self.name), printable(self.platform.name()));
        write!(f, "{name} ({}, {platform})", self.kind)
    }
}
