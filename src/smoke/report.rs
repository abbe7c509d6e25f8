//! What a smoke test that passed has measured.

use std::time::Duration;

/// Where a kernel read its input from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Storage {
    /// Plain buffers.
    Buffer,
    /// An image object, through a bilinear sampler.
    Image,
}

/// What a smoke test that passed has measured. Times come from the device's profiling events, and are
/// the median of up to five runs. With nothing to compute, they and the speeds are zero.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub(super) storage: Storage,
    /// Read and written, by the kernel and by the copy alike.
    pub(super) bytes: u64,
    pub(super) kernel_time: Duration,
    pub(super) copy_time: Duration,
}

impl Report {
    pub(super) const EMPTY: Self = Self {
        storage: Storage::Buffer,
        bytes: 0,
        kernel_time: Duration::ZERO,
        copy_time: Duration::ZERO,
    };

    /// Where the kernel read its input from.
    pub fn storage(&self) -> Storage {
        self.storage
    }

    /// How long the kernel ran.
    pub fn kernel_time(&self) -> Duration {
        self.kernel_time
    }

    /// The kernel's speed, counting each input and the output once.
    pub fn gigabytes_per_second(&self) -> f64 {
        self.speed(self.kernel_time)
    }

    /// The device's own speed at copying as many bytes. A healthy device's kernels come near it.
    pub fn copy_gigabytes_per_second(&self) -> f64 {
        self.speed(self.copy_time)
    }

    fn speed(&self, time: Duration) -> f64 {
        if time.is_zero() { 0.0 } else { self.bytes as f64 / time.as_nanos() as f64 }
    }
}
