//! The list of devices that a program gets, however well each driver works alone.

use super::remedies::leave_out;
use crate::command::doctor::facts::{DeviceFacts, Machine, Program, Run, candidates, marked};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::goal::Goal;
use crate::runtime::ranking::{self, Candidate};
use crate::runtime::select::{self, Wanted};

pub fn judge(machine: &Machine, findings: &mut Vec<Finding>) {
    let run = &machine.listings.linked;
    let is_about_to_change = findings.iter().any(|it| it.is_problem() && !it.goals.is_empty());
    if run.is_fatal() || run.devices.is_empty() || is_about_to_change {
        return;
    }
    let first = first_device(machine, run);
    let (fix, goal) = match &first {
        Some(finding) => (finding.fix.clone(), finding.goals[0].clone()),
        None => (vec![Step::choose(Wanted::All)], Goal::TidyList),
    };
    // One that ended before it had a loader, or ran apart, never saw this list.
    let saw_it = |it: &Program| {
        it.run.settings.apart.is_none() && (it.loader.is_some() || it.libraries.is_empty())
    };
    let has_failed = machine.has_failed_program() && machine.program.iter().all(saw_it);
    let has_platform = |finding: &Finding| {
        let driver = machine.drivers.iter().find(|it| finding.driver.as_ref() == Some(&it.name));
        driver.is_none_or(|driver| driver.is_read() && !driver.alone.platforms.is_empty())
    };
    for finding in findings.iter_mut().filter(|it| run.has_empty_platform() && !it.is_problem()) {
        if matches!(finding.code, Code::DriverNoDevice | Code::RusticlNotEnabled)
            && finding.goals.is_empty()
            && has_platform(finding)
        {
            let line = "A program that asks each platform for its devices gets CL_DEVICE_NOT_FOUND (-1) there, and may stop.";
            *finding =
                finding.clone().and_says(line).verified_by(goal.clone()).problem_if(has_failed);
            finding.fix.extend(fix.clone());
        }
    }
    let twice = twice(&run.devices).map(|finding| Finding { fix, ..finding }.verified_by(goal));
    findings.extend(first.into_iter().chain(twice).map(|it| it.only_warning_if(!has_failed)));
}

/// Where a fix brings a lesser driver for a GPU whose better one is broken, it also leaves that out.
pub fn make_way(machine: &Machine, findings: &mut [Finding]) {
    for broken in machine.read_drivers().filter(|driver| driver.is_broken()) {
        for finding in findings.iter_mut().filter(|it| !it.goals.is_empty()) {
            let new = finding.appeared.iter().filter(|it| !broken.alone.has(it));
            let new = new.map(|it| Candidate { platform_index: usize::MAX, ..it.candidate() });
            let all = Vec::from_iter(candidates(&broken.alone.devices).into_iter().chain(new));
            let mut new = broken.alone.devices.len()..all.len();
            if new.any(|index| ranking::better_twin(&all, index).is_some()) {
                finding.fix.extend(leave_out(machine, broken));
            }
        }
    }
}

pub fn flaws(machine: &Machine, run: &Run) -> impl Iterator<Item = Finding> {
    first_device(machine, run).into_iter().chain(twice(&run.devices))
}

fn first_device(machine: &Machine, run: &Run) -> Option<Finding> {
    let devices = &run.devices;
    let (all, first) = (candidates(devices), devices.first()?);
    let order = ranking::order(&all);
    let index = order.iter().copied().find(|index| devices[*index].is_healthy())?;
    let best = &devices[index];
    let class = |it: &DeviceFacts| (it.kind, it.traits.is_usable, it.traits.has_own_memory);
    let flaw = match first.is_healthy() {
        _ if run.choice.is_some() || machine.variables.is_set(select::VARIABLE) => return None,
        true if class(first) == class(best) || ranking::better_twin(&all, 0) == Some(index) => {
            return None;
        }
        true => "though there is a better one:",
        false => "which fails its tests. It does not get",
    };
    let left_out = Vec::from_iter(machine.drivers.iter().filter(|it| machine.shadows_a_twin(it)));
    let is_kept = |index: &usize| !left_out.iter().any(|it| it.alone.has(&devices[*index]));
    let (indices, kept): (Vec<_>, Vec<_>) =
        (0..devices.len()).filter(is_kept).map(|it| (it, all[it])).unzip();
    let means_it = |it: &Wanted| it.among(&kept).into_iter().map(|it| indices[it]).eq([index]);
    let wanted = [Wanted::Best, Wanted::parse(&best.name)].into_iter().find(means_it);
    let message = format!("A program that takes the first device gets {first}, {flaw} {best}.");
    let fix = vec![
        Step::choose(wanted.unwrap_or(Wanted::Index(index))),
        Step::advise(
            "the fix hides every other device. Go without it if the program needs several",
        ),
    ];
    Some(
        Finding::new(Code::FirstDevice, &message, fix)
            .verified_by(Goal::First(Box::new(best.clone()))),
    )
}

/// A driver that is registered twice has a finding of its own.
fn twice(devices: &[DeviceFacts]) -> Option<Finding> {
    let pair =
        |it: &DeviceFacts| Some((it.clone(), &devices[it.same_gpu_as?])).filter(|(a, b)| !a.is(b));
    let (worse, better) = marked(devices).iter().find_map(pair)?;
    let message = format!(
        "{better} and {worse} are one GPU. A program that uses every device runs on it twice, and one \
         that takes the first gets {}.",
        devices[0]
    );
    Some(Finding::new(Code::GpuListedTwice, &message, Vec::new()))
}
