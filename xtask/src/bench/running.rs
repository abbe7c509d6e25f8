//! What a call, a kernel and the doctor cost.

use testkit::{Run, Scratch, command, root};

use super::measure::{built, in_turns, median, ratio};
use crate::shell::{self, Outcome};

pub fn calls() -> Outcome {
    let scratch = Scratch::default();
    let programs = ["link", "runtime"]
        .map(|mode| scratch.copy(mode, built("calls", "release", mode).join("calls")));
    for threads in [1, std::thread::available_parallelism()?.get().max(2)] {
        // Several processes, since where the code happens to lie matters at this scale.
        let [[runtime, direct, cl3], [_, stand_in, _]] = programs.each_ref().map(|program| {
            let runs =
                Vec::from_iter((0..15).map(|_| command(program).arg(threads.to_string()).ok()));
            [0, 1, 2].map(|line| {
                median(runs.iter().map(|run| run.lines().nth(line).unwrap().parse().unwrap()))
            })
        });
        // Both programs have the call through `runtime`, which makes their figures comparable.
        let [direct, stand_in, cl3] = [direct, stand_in, cl3].map(|multiple| multiple * runtime);
        for (way, time, goal) in [
            ("the stand-in", stand_in, Some(1.05)),
            ("`runtime`", runtime, Some(1.05)),
            ("cl3", cl3, None),
        ] {
            ratio(
                &format!("{way} on {threads} thread(s), against a linked call"),
                time,
                direct,
                "ns",
                goal,
            );
        }
    }
    Ok(())
}

pub fn kernels() -> Outcome {
    shell::run(&mut std::process::Command::new(built("kernels", "release", "").join("kernels")))
}

pub fn doctor() -> Outcome {
    shell::run(&mut shell::cargo("build --quiet --release --features cli --target-dir target"))?;
    let doctor = || {
        let mut doctor = std::process::Command::new(root().join("target/release/opencl-link"));
        doctor.arg("doctor");
        doctor
    };
    let [clinfo, doctor] = in_turns(21, [&|| std::process::Command::new("clinfo"), &doctor]);
    ratio("the doctor, against clinfo", doctor.milliseconds, clinfo.milliseconds, "ms", Some(2.0));
    Ok(())
}
