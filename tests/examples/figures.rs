//! The figures that the examples print, and what they say about them.

#[path = "../../examples/common/speed.rs"]
mod speed;

use opencl_link::runtime::DeviceKind;
use speed::{Limit, verdict};
use testkit::{Run, Scratch, assert_has};

use crate::{example, meddled};

#[test]
fn a_kernel_that_memory_limits_is_judged_by_the_copy_if_it_has_enough_data() {
    let judged = |bytes, speed| {
        verdict(
            DeviceKind::Gpu,
            Limit::Memory { bytes, speed, copy_speed: 500.0, least_share: 0.4 },
        )
    };
    assert_has(judged(2e8, 200.0), &["as expected for a GPU: 40% of", "500.0 GB/s"]);
    assert_has(judged(2e8, 195.0), &["slower than expected for a GPU: 39% of", "Another program"]);
    assert_has(judged(1e6, 1.0), &["too little data"]);
}

#[test]
fn a_kernel_that_arithmetic_limits_is_judged_by_the_core() {
    let judged = |pixels, cores| {
        let limit = Limit::Arithmetic { pixels, seconds: 0.1, cores, least_per_core: 10e6 };
        verdict(DeviceKind::Cpu, limit)
    };
    assert_has(judged(4e6, 2), &["as expected for a CPU: 20.0 million"]);
    assert_has(judged(4e6, 8), &["slower than expected for a CPU: 5.0 million"]);
    assert_has(judged(1e4, 2), &["too few pixels"]);
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn the_default_length_is_enough_to_judge_and_shrinks_to_fit_a_small_device() {
    assert_has(
        example("vector_add").args(["--device", "portable"]).ok(),
        &["compiling it took", "expected for a CPU", "result 0, tolerance 0"],
    );

    let scratch = Scratch::default();
    let small = scratch.meddler("l.so", &["-DKEY=CL_DEVICE_GLOBAL_MEM_SIZE", "-DANSWER=320000"]);
    for (name, size) in [("vector_add", "all 10000 sums"), ("image_rotate", "100x100 turned")] {
        assert_has(example(name).env("OPENCL_DYLIB_PATH", &small).ok(), &[size]);
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn the_largest_difference_is_measured_and_printed_beside_the_tolerance() {
    let scaled = |factor: &str| {
        meddled("image_rotate", &["-DOLD=\"* 255.0f\"", &format!("-DNEW=\"* {factor}\"")])
    };
    assert_has(scaled("253.0f").exits(0).stdout, &["result 2, tolerance 3 (of 255)"]);
    assert_has(scaled("249.0f").exits(1).stderr, &["wrong result", "with a tolerance of 3"]);
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn every_example_has_help_which_needs_no_opencl() {
    for name in ["devices", "vector_add", "image_rotate"] {
        let help = example(name).arg("--help").env("OPENCL_DYLIB_PATH", "/missing.so").ok();
        assert_has(help, &[&format!("Usage: {name}"), "--device"]);
        example(name).arg("--no-such-option").run().exits(2);
    }
}
