//! A platform: one driver, as the loader shows it.

use super::ffi::cl_platform_id;
use super::query::{self, call};
use super::{Device, Error, OpenCl, Status};

const CL_PLATFORM_VERSION: u32 = 0x0901;
const CL_PLATFORM_NAME: u32 = 0x0902;
const CL_DEVICE_TYPE_ALL: u64 = 0xffff_ffff;

/// One driver, as the loader shows it.
#[derive(Clone, Debug)]
pub struct Platform {
    pub(crate) opencl: &'static OpenCl,
    id: cl_platform_id,
    name: String,
    version: String,
}

// SAFETY: a platform's id is valid for the life of the process, and OpenCL takes it on any thread.
unsafe impl Send for Platform {}
// SAFETY: as for `Send`; nothing in it changes.
unsafe impl Sync for Platform {}

impl Platform {
    pub(super) fn list(opencl: &'static OpenCl) -> Result<Vec<Self>, Error> {
        let _turn = opencl.listing.lock();
        // SAFETY: `ids` passes a buffer of the capacity that it names.
        let ids = query::ids(Status::PLATFORM_NOT_FOUND, &|capacity, ids, count| unsafe {
            call!(opencl, clGetPlatformIDs(capacity, ids, count))
        })?;
        if ids.is_empty() {
            return Err(Error::NoDriver {});
        }
        Ok(ids.into_iter().map(|id| Self::new(opencl, id)).collect())
    }

    fn new(opencl: &'static OpenCl, id: cl_platform_id) -> Self {
        // A platform that will not name itself may still have devices that work.
        let text = |key| {
            // SAFETY: the id is the loader's, and `text` passes a buffer of the capacity that it names.
            let answer = query::text(&|capacity, value, size| unsafe {
                call!(opencl, clGetPlatformInfo(id, key, capacity, value, size))
            });
            answer.unwrap_or_default()
        };
        Self { opencl, id, name: text(CL_PLATFORM_NAME), version: text(CL_PLATFORM_VERSION) }
    }

    /// The handle, for calls of your own.
    pub fn id(&self) -> cl_platform_id {
        self.id
    }

    /// The name, such as `NVIDIA CUDA`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version as the driver words it, such as `OpenCL 3.0 CUDA 13.0.97`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Its devices. There may be none.
    ///
    /// # Errors
    /// [`Error::Call`] if the driver fails a query.
    pub fn devices(&self) -> Result<Vec<Device>, Error> {
        let (opencl, id) = (self.opencl, self.id);
        let _turn = opencl.listing.lock();
        // SAFETY: the id is the loader's, and `ids` passes a buffer of the capacity that it names.
        let ids = query::ids(Status::DEVICE_NOT_FOUND, &|capacity, ids, count| unsafe {
            call!(opencl, clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, capacity, ids, count))
        })?;
        let mut devices = Vec::new();
        for id in ids {
            devices.push(Device::new(self.clone(), id)?);
        }
        Ok(devices)
    }
}
