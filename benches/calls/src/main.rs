//! Times one of OpenCL's cheapest calls. It prints the nanoseconds through `runtime`, then a linked
//! call and `cl3`'s as multiples of that. The three take turns, so that a drift in speed hits all alike.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::null_mut;
use std::time::Instant;

use opencl_link::runtime::{Device, OpenCl};

const CL_DEVICE_TYPE: u32 = 0x1000;
const CALLS: u32 = 20_000;

unsafe extern "system" {
    fn clGetDeviceInfo(
        device: *mut c_void,
        key: u32,
        room: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> i32;
}

#[inline(never)]
fn time(device: &Device, call: impl Fn(*mut c_void, *mut c_void) -> i32) -> f64 {
    let (id, mut value, start) = (device.id().cast(), 0_u64, Instant::now());
    for _ in 0..CALLS {
        assert_eq!(call(black_box(id), (&raw mut value).cast()), 0);
    }
    start.elapsed().as_nanos() as f64 / f64::from(CALLS)
}

fn round(opencl: &OpenCl, device: &Device) -> [f64; 3] {
    // SAFETY: the device is real, and `value` has room for its type.
    unsafe {
        let linked =
            time(device, |id, value| clGetDeviceInfo(id, CL_DEVICE_TYPE, 8, value, null_mut()));
        let runtime = time(device, |id, value| {
            opencl
                .functions()
                .clGetDeviceInfo
                .map_or(-1, |info| info(id.cast(), CL_DEVICE_TYPE, 8, value, null_mut()))
        });
        let cl3 = time(device, |id, value| {
            let library = cl3::load_library().as_ref().ok();
            library
                .and_then(|cl| cl.clGetDeviceInfo(id, CL_DEVICE_TYPE, 8, value, null_mut()))
                .unwrap_or(-1)
        });
        [runtime, linked / runtime, cl3 / runtime]
    }
}

fn main() {
    let threads = std::env::args().nth(1).unwrap().parse().unwrap();
    let opencl = OpenCl::load().unwrap();
    let device = opencl.find_device("portable").unwrap();
    let mut rounds = std::thread::scope(|scope| {
        let work = || Vec::from_iter((0..300).map(|_| round(opencl, &device)));
        let threads = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
    });
    for column in 0..3 {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        println!("{}", rounds[rounds.len() / 2][column]);
    }
}
