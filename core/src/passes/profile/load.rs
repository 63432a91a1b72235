//! The loaders read a `.prof` file into the state, for later passes. The module stays as it is.

use std::rc::Rc;

use super::format::ProfileFile;
use super::places::Kind;
use super::{BLOCKS_INPUT, EDGES_INPUT};
use crate::ir::Complaint;
use crate::trace::profiles::{Profile, Profiles};
use crate::trace::{Context, Rule, Step, facts};

static LOAD: Rule = Rule {
    name: "load",
    facts: "file count kind",
    title: "load {file}",
    why: "Each function has the CFG that it had when {file} was written, so the counts of all {count} {kind} apply; the IR does not change.",
};

pub fn blocks(cx: &mut Context) -> Result<(), Complaint> {
    load(cx, Kind::Blocks)
}

pub fn edges(cx: &mut Context) -> Result<(), Complaint> {
    load(cx, Kind::Edges)
}

pub(super) fn file_name<'a>(cx: &'a Context, kind: Kind) -> &'a str {
    match kind {
        Kind::Blocks => BLOCKS_INPUT.value(cx.environment()),
        Kind::Edges => EDGES_INPUT.value(cx.environment()),
    }
}

pub(super) fn load(cx: &mut Context, kind: Kind) -> Result<(), Complaint> {
    let name = file_name(cx, kind);
    let refusal = |reason: String| Complaint::without_place(format!("{name} {reason}"));
    let profile = read(cx, name, kind).map_err(refusal)?;
    let (statistic, covered) = kind.statistic(cx.module());
    let [name, what] = [name, &kind.to_string()].map(|text| cx.pool().symbol(text));
    cx.required_step(&LOAD, facts![name, covered, what], |step| {
        install(step, kind, profile);
    });
    cx.count(statistic, covered);
    Ok(())
}

fn read(cx: &Context, name: &str, kind: Kind) -> Result<Profile, String> {
    let Some(content) = cx.environment().files.get(name) else {
        let profiler = kind.prefix();
        return Err(format!(
            "is not there; a program writes it when it is run after {profiler}-profiler"
        ));
    };
    let file = ProfileFile::read(&content.0)?;
    if file.kind != kind {
        return Err(format!("counts {}, and not {kind}", file.kind));
    }
    file.for_module(cx.module())
}

pub(super) fn install(step: &mut Step, kind: Kind, profile: Profile) {
    let mut profiles = Profiles::clone(step.context().profiles());
    match kind {
        Kind::Blocks => profiles.blocks = Some(Rc::new(profile)),
        Kind::Edges => profiles.edges = Some(Rc::new(profile)),
    }
    step.set_profiles(profiles);
}
