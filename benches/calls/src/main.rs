//! Prints the nanoseconds that one of OpenCL's cheapest calls takes, made in three ways.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::null_mut;
use std::time::Instant;

use opencl_link::runtime::{Device, OpenCl};

const CL_DEVICE_TYPE: u32 = 0x1000;
const CALLS: u32 = 1_000_000;

unsafe extern "system" {
    fn clGetDeviceInfo(
        device: *mut c_void,
        key: u32,
        room: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> i32;
}

/// The best of several rounds on each thread, and of those the worst.
#[inline(never)]
fn time(
    threads: usize,
    device: &Device,
    call: impl Fn(*mut c_void, *mut c_void) -> i32 + Sync,
) -> f64 {
    let round = |_| {
        let (id, mut value, start) = (device.id().cast(), 0_u64, Instant::now());
        for _ in 0..CALLS {
            assert_eq!(call(black_box(id), (&raw mut value).cast()), 0);
        }
        start.elapsed()
    };
    let slowest = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..threads).map(|_| scope.spawn(|| (0..15).map(round).min().unwrap())));
        threads.into_iter().map(|thread| thread.join().unwrap()).max().unwrap()
    });
    slowest.as_nanos() as f64 / f64::from(CALLS)
}

fn main() {
    let threads = std::env::args().nth(1).unwrap().parse().unwrap();
    let opencl = OpenCl::load().unwrap();
    let device = opencl.find_device("portable").unwrap();
    // SAFETY: the device is real, and `value` has room for its type.
    let times = unsafe {
        [
            time(threads, &device, |id, value| {
                clGetDeviceInfo(id, CL_DEVICE_TYPE, 8, value, null_mut())
            }),
            time(threads, &device, |id, value| {
                opencl
                    .functions()
                    .clGetDeviceInfo
                    .map_or(-1, |info| info(id.cast(), CL_DEVICE_TYPE, 8, value, null_mut()))
            }),
            time(threads, &device, |id, value| {
                let runtime = cl3::load_library().as_ref().ok();
                runtime
                    .and_then(|cl| cl.clGetDeviceInfo(id, CL_DEVICE_TYPE, 8, value, null_mut()))
                    .unwrap_or(-1)
            }),
        ]
    };
    println!("{} {} {}", times[0], times[1], times[2]);
}
