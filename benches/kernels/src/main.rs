//! The smoke kernels on every device, beside their baselines. It needs no Cargo where it runs.

mod plain;

use std::process::Command;
use std::time::Duration;

use opencl_link::runtime::{Device, DeviceKind, OpenCl};
use opencl_link::smoke::{self, Error, Picture, Report};

const ANGLES: [f32; 3] = [30.0, 45.0, 90.0];

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The baselines' name, and their milliseconds for the sum and then for each angle.
fn baselines(device: &Device, picture: &Picture) -> ([&'static str; 2], Vec<f64>) {
    let side = picture.width() as usize;
    if device.kind() == DeviceKind::Cpu {
        let rotations = ANGLES.map(|degrees| plain::rotate(picture, degrees));
        return (
            ["plain Rust"; 2],
            [plain::vector_add(side * side)]
                .into_iter()
                .chain(rotations)
                .map(milliseconds)
                .collect(),
        );
    }
    let mut python = Command::new("python3");
    python
        .args(["-c", include_str!("nvidia.py"), &side.to_string()])
        .args(ANGLES.map(|degrees| degrees.to_string()));
    let output = python
        .stderr(std::process::Stdio::inherit())
        .output()
        .ok()
        .filter(|output| output.status.success());
    let text = String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default())
        .into_owned();
    (["torch.add", "nppiRotate"], text.lines().filter_map(|line| line.parse().ok()).collect())
}

fn show(what: &str, report: &Report, peer: &str, peers_time: Option<&f64>) {
    let (time, speed) = (milliseconds(report.kernel_time()), report.gigabytes_per_second());
    let beside = match peers_time {
        Some(theirs) => format!("{peer} {theirs:.3} ms: {:.3}x its speed", theirs / time),
        None => format!("{peer} could not be run"),
    };
    println!(
        "  {what:<22} {time:8.3} ms {speed:7.1} GB/s, {:.3}x the copy's time; {beside}",
        report.copy_gigabytes_per_second() / speed
    );
}

fn main() -> Result<(), Error> {
    for device in OpenCl::load()?.devices()? {
        println!("{device}");
        let side = if device.kind() == DeviceKind::Cpu { 8192 } else { 16384 };
        let picture = Picture::test_pattern(side, side)?;
        let (peers, times) = baselines(&device, &picture);
        let added = smoke::vector_add(&device, (side * side) as usize)?;
        show(&format!("add 2^{} floats", side.ilog2() * 2), &added, peers[0], times.first());
        for (index, degrees) in ANGLES.into_iter().enumerate() {
            let (_, turned) = smoke::image_rotate(&device, &picture, degrees.into())?;
            show(&format!("rotate {side}² by {degrees}°"), &turned, peers[1], times.get(index + 1));
        }
    }
    Ok(())
}
