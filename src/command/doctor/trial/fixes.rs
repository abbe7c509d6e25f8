//! Tries the commands that the report will print, each fix alone and all of them together.

use super::{FOR_FIXES, Trials, choice_in};
use crate::command::child::pool::side_by_side;
use crate::command::child::protocol::Job;
use crate::command::doctor::facts::Run;
use crate::command::doctor::finding::Finding;
use crate::command::doctor::fix::command::Command;
use crate::command::doctor::fix::{plan, written};
use crate::command::doctor::goal::costs_a_device;

const WITHHELD: &str = "the usual fix would cost a device or stop programs here, so it is not offered. Apply the \
    other fixes, then run the doctor again";
const FAILED: &str = "the usual fix did not work in a trial, so it is not offered. Apply the other \
    fixes, then run the doctor again";

type Fix<'a> = (&'a Finding, Vec<Command>);

pub struct Prescription {
    pub finding: Finding,
    pub commands: Vec<Command>,
    /// Whether programs got the device after these commands, both alone and with all the other fixes.
    pub is_verified: bool,
}

pub fn prescribe(trials: &Trials<'_>, findings: &[Finding]) -> Vec<Prescription> {
    // The findings come in order of importance, so of two fixes that clash the first stays.
    let mut kept: Vec<&Finding> = Vec::new();
    let objections = Vec::from_iter(findings.iter().map(|finding| {
        kept.push(finding);
        let objection = objection(trials, finding)
            .or_else(|| (!is_sound(trials, &kept)).then(|| WITHHELD.to_owned()));
        kept.truncate(kept.len() - usize::from(objection.is_some()));
        objection
    }));

    let fixes = planned(trials, &kept);
    let together = paste_together(trials, &fixes);
    let mut verdicts = side_by_side(&fixes, |fix| verdict(trials, fix, &together)).into_iter();
    let prescribe = |(finding, objection): (&Finding, Option<String>)| {
        let (commands, is_verified) = match objection {
            Some(why) => (vec![Command::Advice(why)], false),
            None => verdicts.next().unwrap_or_default(),
        };
        Prescription { finding: finding.clone(), commands, is_verified }
    };
    findings.iter().zip(objections).map(prescribe).collect()
}

/// The devices that programs get after all the fixes that are offered, if a trial can tell.
pub fn outcome(trials: &Trials<'_>, findings: &[Finding]) -> Option<Run> {
    let prescriptions = prescribe(trials, findings);
    let fixes = Vec::from_iter(prescriptions.iter().map(|it| (&it.finding, it.commands.clone())));
    match fixes.iter().rfind(|(_, commands)| choice_in(commands).is_some()) {
        Some(last) => paste(trials, std::slice::from_ref(last)),
        None => trials.run(&parts_to_try(&fixes)?, &Job::Loader { test: true }, FOR_FIXES),
    }
}

/// The advice in the place of a fix whose new devices all fail a test, where another may work.
fn objection(trials: &Trials<'_>, finding: &Finding) -> Option<String> {
    let (machine, fix) = (trials.machine, planned(trials, &[finding]));
    let run = paste(trials, &fix)?;
    let new = Vec::from_iter((0..run.devices.len()).filter(|it| !machine.shows(&run.devices[*it])));
    let name = &run.devices[*new.first()?].name;
    (new.iter().all(|it| run.fails(*it)) && machine.has_rival(finding.driver.as_ref())).then(|| {
        let line = written::of(machine, &fix[0].1, machine.surroundings.root, None).line;
        format!(
            "the usual fix would let in {name}, which fails a test kernel, and programs could take it \
             before a device that works. To see why it fails, run the doctor after `{line}`"
        )
    })
}

/// The commands to offer, and whether they are verified.
fn verdict(trials: &Trials<'_>, fix: &Fix<'_>, together: &Option<Run>) -> (Vec<Command>, bool) {
    let ((finding, commands), alone) = (fix, paste(trials, std::slice::from_ref(fix)));
    // A fix through `run` has the variables of all the others in it.
    let runs = [&alone, if choice_in(commands).is_some() { &alone } else { together }];
    let is_whole = commands.iter().all(Command::can_be_tried);
    let instead = |advice: &str| (vec![Command::Advice(advice.to_owned())], false);
    if alone.as_ref().is_some_and(|run| costs_a_device(trials.machine, run)) {
        instead(WITHHELD)
    } else if is_whole && runs.iter().copied().all(|run| refutes(trials, finding, run)) {
        instead(FAILED)
    } else {
        (commands.clone(), is_whole && runs.iter().all(|run| cures(trials, finding, run)))
    }
}

fn planned<'a>(trials: &Trials<'_>, findings: &[&'a Finding]) -> Vec<Fix<'a>> {
    let steps = Vec::from_iter(findings.iter().map(|finding| finding.fix.as_slice()));
    findings.iter().copied().zip(plan::commands(trials.machine, &steps)).collect()
}

/// Whether the fixes together cost no device, and undo none that works alone.
fn is_sound(trials: &Trials<'_>, findings: &[&Finding]) -> bool {
    let pasted = |findings: &[&Finding]| paste_together(trials, &planned(trials, findings));
    let together = pasted(findings);
    let is_undone = |(finding, commands): Fix<'_>| {
        choice_in(&commands).is_none()
            && !finding.goals.is_empty()
            && !cures(trials, finding, &together)
            && cures(trials, finding, &pasted(&[finding]))
    };
    together.as_ref().is_none_or(|run| {
        !costs_a_device(trials.machine, run)
            && !planned(trials, findings).into_iter().any(is_undone)
    })
}

/// `run` is meant to hide devices, so the fixes that use it are tried only alone.
fn paste_together(trials: &Trials<'_>, fixes: &[Fix<'_>]) -> Option<Run> {
    paste(trials, &Vec::from_iter(fixes.iter().filter(|(_, it)| choice_in(it).is_none()).cloned()))
}

/// Lists the devices as a linked program does after the fixes, and tests them if one is new.
fn paste(trials: &Trials<'_>, fixes: &[Fix<'_>]) -> Option<Run> {
    let commands = parts_to_try(fixes)?;
    let list = |test| trials.run(&commands, &Job::Loader { test }, FOR_FIXES);
    let run = list(fixes.iter().any(|(finding, _)| finding.needs_tests()))?;
    if run.devices.iter().all(|it| trials.machine.shows(it)) { Some(run) } else { list(true) }
}

/// A fix that cannot be tried as a whole may still set a variable that costs a device.
fn parts_to_try(fixes: &[Fix<'_>]) -> Option<Vec<Command>> {
    let parts = fixes.iter().flat_map(|(_, commands)| {
        let is_whole = commands.iter().all(Command::can_be_tried);
        commands.iter().filter(move |it| is_whole && !it.is_advice() || it.variable().is_some())
    });
    Some(Vec::from_iter(parts.cloned())).filter(|parts| !parts.is_empty())
}

fn cures(trials: &Trials<'_>, finding: &Finding, run: &Option<Run>) -> bool {
    run.as_ref().is_some_and(|run| {
        !finding.goals.is_empty()
            && !run.devices.is_empty()
            && finding.goals.iter().all(|goal| goal.is_met(trials.machine, run))
    })
}

/// Whether the trial shows that the fix does not work, and not only that something else is wrong too.
fn refutes(trials: &Trials<'_>, finding: &Finding, run: &Option<Run>) -> bool {
    let machine = trials.machine;
    let could_work =
        !finding.appeared.is_empty() || machine.drivers.iter().any(|it| it.has_device());
    run.as_ref().is_some_and(|run| {
        let tells = if run.is_fatal() { !machine.listings.linked.is_fatal() } else { run.opened() };
        could_work
            && (tells || run.choice.is_some())
            && !finding.goals.iter().all(|it| it.is_met(machine, run))
    })
}
