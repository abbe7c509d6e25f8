//! Sizes that the memory does not allow get an error, never an abort.

use std::ffi::OsStr;

use testkit::{Ran, Run, Scratch, assert_has, command};

use crate::example;

/// Runs an example in 4 GB of address space, on a device that claims a terabyte.
fn capped(name: &str, arguments: &[impl AsRef<OsStr>], scratch: &Scratch) -> Ran {
    let roomy = ["-DKEY=CL_DEVICE_GLOBAL_MEM_SIZE", "-DANSWER=1ULL<<40"];
    command("sh")
        .args(["-c", "ulimit -v 4000000 && exec \"$@\"", "sh"])
        .arg(example(name).get_program())
        .args(arguments)
        .env("OPENCL_DYLIB_PATH", scratch.meddler("loader.so", &roomy))
        // Each of PoCL's threads takes address space.
        .env("POCL_MAX_PTHREAD_COUNT", "2")
        .run()
}

fn png_header(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    bytes
}

fn jpeg_header(side: u16) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
    let mut bytes = bytes.into_inner();
    let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice(&side.to_be_bytes().repeat(2));
    bytes
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_header_that_claims_more_than_the_process_may_have_is_refused() {
    let scratch = Scratch::default();
    let output = scratch.at("out.png");
    for (name, contents) in [
        ("square.ppm", b"P6\n40000 40000\n255\n".to_vec()),
        ("grows.pgm", b"P5\n32000 32000\n255\n".to_vec()),
        ("deep.png", png_header(22_000, 22_000)),
        ("wide.png", png_header(1 << 30, 1)),
        ("photo.jpg", jpeg_header(40_000)),
    ] {
        let ran = capped("image_rotate", &[&scratch.file(name, contents), &output], &scratch);
        assert_has(ran.exits(1).stderr.to_lowercase(), &[name, "memory"]);
        assert!(!output.exists());
    }
    let small = scratch.file("small.ppm", "P6 1 1 255 abc");
    capped("image_rotate", &[&small, &output], &scratch).exits(0);
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_size_past_what_the_process_may_have_is_refused() {
    let scratch = Scratch::default();
    for (name, size) in [("image_rotate", "--size=20000x20000"), ("vector_add", "--len=400000000")]
    {
        assert_has(capped(name, &[size], &scratch).exits(1).stderr, &["memory"]);
    }
}
