//! Asks the drivers for their platforms and devices.

use std::ffi::c_void;

use super::device::{Device, DeviceKind};
use super::error::Error;
use super::opencl::OpenCl;
use super::platform::Platform;
use super::query::{self, Integer, call};
use super::select;
use crate::api::status::Status;
use crate::api::types::{cl_device_id, cl_platform_id};

const CL_PLATFORM_VERSION: u32 = 0x0901;
const CL_PLATFORM_NAME: u32 = 0x0902;
const CL_DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
const CL_DEVICE_TYPE: u32 = 0x1000;
const CL_DEVICE_IMAGE_SUPPORT: u32 = 0x1016;
const CL_DEVICE_GLOBAL_MEM_SIZE: u32 = 0x101f;
const CL_DEVICE_NAME: u32 = 0x102b;
const CL_DRIVER_VERSION: u32 = 0x102d;
const CL_DEVICE_VERSION: u32 = 0x102f;

impl OpenCl {
    /// The platforms, in the loader's order. There is at least one.
    ///
    /// # Errors
    /// [`Error::NoDriver`] if the loader knows none.
    pub fn platforms(&'static self) -> Result<Vec<Platform>, Error> {
        Platform::list(self)
    }

    /// The devices of all platforms, in the loader's order. There is at least one.
    ///
    /// A platform that fails does not hide the devices of the others.
    ///
    /// # Errors
    /// [`Error::NoDriver`] without a platform, and [`Error::NoDevice`] if no platform has a device.
    pub fn devices(&'static self) -> Result<Vec<Device>, Error> {
        let platforms = self.platforms()?;
        let (mut devices, mut failure) = (Vec::new(), None);
        for platform in &platforms {
            match platform.devices() {
                Ok(found) => devices.extend(found),
                Err(error) => failure = Some(error),
            }
        }
        if devices.is_empty() {
            let platforms = platforms.iter().map(|p| p.name().to_owned()).collect();
            return Err(failure.unwrap_or(Error::NoDevice { platforms }));
        }
        Ok(devices)
    }

    /// The first GPU on any platform; without one an accelerator, and else a CPU.
    ///
    /// # Errors
    /// Those of [`devices`](Self::devices).
    pub fn default_device(&'static self) -> Result<Device, Error> {
        self.find_device("")
    }

    /// The device that a user means: an index into [`devices`](Self::devices), or part of the name of
    /// a device or its platform, in any letter case. Of several that match, a GPU is preferred.
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`], which lists the devices, and those of [`devices`](Self::devices).
    pub fn find_device(&'static self, index_or_name: &str) -> Result<Device, Error> {
        select::device(self.devices()?, index_or_name)
    }
}

impl Platform {
    fn list(opencl: &'static OpenCl) -> Result<Vec<Self>, Error> {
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

impl Device {
    fn new(platform: Platform, id: cl_device_id) -> Result<Self, Error> {
        let (name, version, driver_version) = (String::new(), String::new(), String::new());
        let kind = DeviceKind::Other;
        let blank = Self {
            platform,
            id,
            kind,
            name,
            version,
            driver_version,
            memory: 0,
            has_images: false,
        };
        Ok(Self {
            kind: DeviceKind::from_bits(blank.number(CL_DEVICE_TYPE)?),
            name: blank.text(CL_DEVICE_NAME)?,
            version: blank.text(CL_DEVICE_VERSION)?,
            driver_version: blank.text(CL_DRIVER_VERSION)?,
            memory: blank.number(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            has_images: blank.number::<u32>(CL_DEVICE_IMAGE_SUPPORT)? != 0,
            ..blank
        })
    }

    /// The answer to a `clGetDeviceInfo` query whose type is the integer `T`.
    pub(crate) fn number<T: Integer>(&self, key: u32) -> Result<T, Error> {
        // SAFETY: `number` passes a buffer of the capacity that it names.
        query::number(&|capacity, value, size| unsafe { self.info(key, capacity, value, size) })
    }

    /// The answer to a `clGetDeviceInfo` query whose type is a string.
    pub(crate) fn text(&self, key: u32) -> Result<String, Error> {
        // SAFETY: `text` passes a buffer of the capacity that it names.
        query::text(&|capacity, value, size| unsafe { self.info(key, capacity, value, size) })
    }

    /// # Safety
    /// `value` is null or has room for `capacity` bytes, and `size` is null or can be written.
    unsafe fn info(
        &self,
        key: u32,
        capacity: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> Result<(), Error> {
        // SAFETY: the id is the driver's, and the caller vouches for the pointers.
        unsafe { call!(self.platform.opencl, clGetDeviceInfo(self.id, key, capacity, value, size)) }
    }
}
