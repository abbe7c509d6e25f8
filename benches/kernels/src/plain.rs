//! The two kernels as plain Rust loops, on as many threads as there are cores.

use std::time::{Duration, Instant};

use opencl_link::smoke::Picture;

/// The median of five runs after one to warm up, as the smoke tests measure.
fn time<T: Send>(output: &mut [T], unit: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> Duration {
    let cores = std::thread::available_parallelism().unwrap().get();
    let share = (output.len() / unit).div_ceil(cores) * unit;
    let mut times = [(); 6].map(|()| {
        let (start, fill) = (Instant::now(), &fill);
        std::thread::scope(|scope| {
            for (index, part) in output.chunks_mut(share).enumerate() {
                scope.spawn(move || fill(index * share, std::hint::black_box(part)));
            }
        });
        start.elapsed()
    });
    times[1..].sort();
    times[3]
}

pub fn vector_add(len: usize) -> Duration {
    let (a, b) = (Vec::from_iter((0..len).map(|i| i as f32)), vec![1.5_f32; len]);
    time(&mut vec![0.0; len], 1, |start, sums| {
        for ((sum, a), b) in sums.iter_mut().zip(&a[start..]).zip(&b[start..]) {
            *sum = a + b;
        }
    })
}

pub fn rotate(picture: &Picture, degrees: f32) -> Duration {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (source, (sine, cosine)) =
        (picture.rgba().as_chunks::<4>().0, degrees.to_radians().sin_cos());
    let (centre_x, centre_y) = ((width - 1) as f32 / 2.0, (height - 1) as f32 / 2.0);
    let at = |x: i32, y: i32| match (x as usize) < width && (y as usize) < height {
        true => source[y as usize * width + x as usize].map(f32::from),
        false => [0.0; 4],
    };
    time(&mut vec![[0_u8; 4]; width * height], width, |start, rows| {
        for (y, row) in (start / width..).zip(rows.chunks_mut(width)) {
            for (x, pixel) in row.iter_mut().enumerate() {
                let (dx, dy) = (x as f32 - centre_x, y as f32 - centre_y);
                let (from_x, from_y) =
                    (centre_x + cosine * dx - sine * dy, centre_y + sine * dx + cosine * dy);
                // Not `floor`, which is a call on processors without SSE 4.1.
                let (left, top) = ((from_x + 2.0) as i32 - 2, (from_y + 2.0) as i32 - 2);
                let (across, down) = (from_x - left as f32, from_y - top as f32);
                let [a, b, c, d] =
                    [at(left, top), at(left + 1, top), at(left, top + 1), at(left + 1, top + 1)];
                *pixel = std::array::from_fn(|i| {
                    let (upper, lower) =
                        (a[i] + (b[i] - a[i]) * across, c[i] + (d[i] - c[i]) * across);
                    (upper + (lower - upper) * down + 0.5) as u8
                });
            }
        }
    })
}
