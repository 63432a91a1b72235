//! What the Assembly view shows: one function's machine code at one of its three stages.
//!
//! Where no pass has made that code yet, it is made on the side. So the view can follow the IR from
//! step to step.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::lines::{AssemblyLine, Scribe};
use crate::ir::{Block, Complaint, Global, Inst, Module, verify};
use crate::journal::Stamp;
use crate::machine::{self, *};
use crate::playground::diff::differences;
use crate::playground::graphs::following::subject;
use crate::playground::{Diagnostic, LineChange, Snapshot, Token, TokenClass};
use crate::target::Target;

/// With no function chosen, the listing ends once it has passed this many instructions of IR.
const MOST_OF_A_MODULE: u32 = 2000;
/// How many other functions are shown for being changed by the same step.
const MOST_COMPANIONS: usize = 12;
const MOST_STACK_COLUMNS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    /// On virtual registers.
    Selected,
    /// On real registers, with spills, and without a frame.
    Allocated,
    #[default]
    Final,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssemblyQuery {
    /// With the `@`. `None` is the module from its start.
    pub function: Option<String>,
    /// `None` is the stage that the passes have reached, or the last if they have not begun.
    pub stage: Option<Stage>,
    pub syntax: Syntax,
    pub first: u32,
    pub count: u32,
}

/// A window of lines. In final code, the functions that the step has changed and the outlined
/// functions that are called follow the one that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assembly {
    pub stage: Stage,
    /// No pass has made this code: it is what the IR at the cursor would give.
    pub is_preview: bool,
    /// The module goes on after the last line.
    pub is_cut_short: bool,
    pub total: u32,
    pub first: u32,
    pub lines: Vec<AssemblyLine>,
    /// The first run of changed lines. Before the final stage, the lines that the step is about.
    pub changed: Option<Range<u32>>,
    /// After allocation: the registers and stack slots in use, and what lives in them in the window.
    pub places: Vec<String>,
    pub ranges: Vec<LiveRange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiveRange {
    /// The virtual register, and the IR value that it holds.
    pub name: String,
    pub value: Option<String>,
    /// An index into [`Assembly::places`].
    pub place: u32,
    pub is_spilled: bool,
    pub lines: Range<u32>,
}

/// The code that was made on the side, for one version of the module.
#[derive(Default)]
pub struct Previews {
    stamp: Stamp,
    /// What the passes had made, and what has become of that.
    functions: FxHashMap<Global, (Stages, Stages)>,
}

impl Previews {
    fn of(
        &mut self,
        module: &Module,
        function: Global,
        reached: Stages,
        target: Target,
        limit: RegisterLimit,
    ) -> Result<Stages, Complaint> {
        if std::mem::replace(&mut self.stamp, module.stamp()) != module.stamp() {
            self.functions.clear();
        }
        let stages = self.functions.entry(function).or_default();
        // It goes on from what the passes have made, as Save does.
        if stages.0 != reached {
            *stages = (reached.clone(), reached);
        }
        let stages = &mut stages.1;
        if stages.selected.is_none()
            && let Some(complaint) = verify::function(module, function).into_iter().next()
        {
            let message = format!("the IR is not valid at this point: {}", complaint.message);
            return Err(Complaint::new(complaint.span, message));
        }
        while stages.finished.is_none() {
            stages.advance(module, function, target, limit)?;
        }
        Ok(stages.clone())
    }
}

enum Row<'a> {
    Heading,
    Label(&'a MachineBlock),
    /// With its place in the function, unless the step has removed it.
    Inst(&'a MachineInst, Option<usize>),
}

pub fn assembly_lines(snapshot: Snapshot, query: &AssemblyQuery) -> Result<Assembly, Diagnostic> {
    let (start, end) = snapshot.stretch();
    let changes = snapshot.history.journal().changes(start, end);
    let edited: IndexSet<Owner, FxBuildHasher> =
        (changes.filter_map(|(change, _)| change.as_machine()?.owner())).collect();
    let before = match edited.is_empty() {
        true => &Program::default(),
        false => &snapshot.before().machine,
    };
    let (state, target) = (snapshot.state(), snapshot.plan().target);
    let (module, mut program) = (&state.module, state.machine.clone());
    let (functions, is_cut_short) = functions_meant(module, query.function.as_deref());
    let reached = functions
        .first()
        .map(|&it| program.stages(it))
        .unwrap_or_default();
    let stage = query.stage.unwrap_or(
        match (&reached.selected, &reached.allocated, &reached.finished) {
            (Some(_), None, _) => Stage::Selected,
            (_, Some(_), None) => Stage::Allocated,
            _ => Stage::Final,
        },
    );
    let mut assembly = Assembly {
        stage,
        first: query.first,
        is_cut_short,
        ..Assembly::default()
    };
    for &function in &functions {
        if !stage.is_among(&program.stages(function)) {
            let limit = super::register_limit(snapshot)?;
            let mut previews = snapshot.memo.previews.borrow_mut();
            let preview = previews.of(module, function, program.stages(function), target, limit);
            let preview = preview.map_err(|complaint| snapshot.error(&complaint))?;
            program.apply(&MachineChange::SetStages(function, preview));
            assembly.is_preview = true;
        }
    }
    let mut scribe = Scribe::new(module, snapshot.sources, query.syntax)?;
    let window = query.first..query.first.saturating_add(query.count);
    if stage == Stage::Final {
        let mut owners: IndexSet<_, FxBuildHasher> = functions.into_iter().map(Owner::Ir).collect();
        if snapshot.point.step.is_some() {
            owners.extend(edited.into_iter().take(MOST_COMPANIONS));
        }
        assembly.add_final(&mut scribe, [before, &program], owners, &window);
    } else {
        for function in functions {
            let stages = program.stages(function);
            let listing = match stage {
                Stage::Selected => stages.selected.map(|code| code.listing()),
                _ => stages.allocated.map(|code| code.listing()),
            };
            let subject = subject(snapshot, function);
            listing.inspect(|it| assembly.add_early(&mut scribe, function, it, subject, &window));
        }
    }
    Ok(assembly)
}

impl Stage {
    fn is_among(self, stages: &Stages) -> bool {
        match self {
            Self::Selected => stages.selected.is_some(),
            Self::Allocated => stages.allocated.is_some(),
            Self::Final => stages.finished.is_some(),
        }
    }
}

/// Also gives whether some are left out.
fn functions_meant(module: &Module, name: Option<&str>) -> (Vec<Global>, bool) {
    if let Some(name) = name {
        let function = module
            .function_named(name)
            .filter(|&it| needs_code(module, it));
        return (function.into_iter().collect(), false);
    }
    let (mut functions, mut size) = (Vec::new(), 0);
    for (global, body) in module.functions().filter(|it| needs_code(module, it.0)) {
        if size > MOST_OF_A_MODULE {
            return (functions, true);
        }
        functions.push(global);
        size += body.size();
    }
    (functions, false)
}

impl Assembly {
    /// Counts a line, and makes it only if it is in the window.
    fn add(&mut self, window: &Range<u32>, line: impl FnOnce() -> AssemblyLine) {
        self.lines.extend(window.contains(&self.total).then(line));
        self.total += 1;
    }

    fn add_final(
        &mut self,
        scribe: &mut Scribe,
        [before, now]: [&Program; 2],
        mut owners: IndexSet<Owner, FxBuildHasher>,
        window: &Range<u32>,
    ) {
        let mut done = 0;
        while let Some(&owner) = owners.get_index(done) {
            done += 1;
            let Some(code) = now.code(owner) else {
                continue;
            };
            owners.extend(code.insts().filter_map(|inst| match inst.reference {
                Some(Reference::Outlined(number)) => Some(Owner::Outlined(number)),
                _ => None,
            }));
            let is_new =
                owner.global().is_none() && before.code(owner).is_none() && !before.is_empty();
            let placement = std::cell::LazyCell::new(|| Placement::of(code));
            let mut previous = None;
            for (row, change) in rows(before.code(owner), code, owner) {
                let change = if is_new { LineChange::Added } else { change };
                if change != LineChange::Same {
                    self.note_line();
                }
                self.add(window, || {
                    let mut line = match row {
                        Row::Heading => {
                            scribe.heading(owner, format!("{} bytes", placement.size()))
                        }
                        Row::Label(block) => scribe.label(owner, block.label, block.origin),
                        Row::Inst(inst, index) => AssemblyLine {
                            offset: index.map(|index| placement.offset(index)),
                            bytes: index
                                .map_or_else(|| inst.bytes(), |it| placement.bytes(it, inst)),
                            ..scribe.instruction(owner, inst, &[], previous)
                        },
                    };
                    line.change = change;
                    line
                });
                if let Row::Inst(inst, _) = row {
                    previous = inst.origin.or(previous);
                }
            }
        }
    }

    /// Takes the next line into [`Self::changed`], unless that run has ended.
    fn note_line(&mut self) {
        let run = self.changed.get_or_insert(self.total..self.total);
        run.end += u32::from(run.end == self.total);
    }

    fn add_early(
        &mut self,
        scribe: &mut Scribe,
        function: Global,
        listing: &Listing,
        subject: Option<(Block, Option<Inst>)>,
        window: &Range<u32>,
    ) {
        let owner = Owner::Ir(function);
        self.add(window, || scribe.heading(owner, String::new()));
        let (mut row_of_line, mut previous) = (Vec::new(), None);
        for block in &listing.blocks {
            let is_whole_subject = block.origin.is_some_and(|it| subject == Some((it, None)));
            if is_whole_subject {
                self.note_line();
            }
            self.add(window, || scribe.label(owner, block.label, block.origin));
            for listed in &block.lines {
                let origin = listed.inst.as_ref().and_then(|it| it.origin);
                if is_whole_subject || origin.is_some() && origin == subject.and_then(|it| it.1) {
                    self.note_line();
                }
                row_of_line.push(self.total);
                self.add(window, || {
                    let Some(inst) = &listed.inst else {
                        return scribe.note(owner, &listed.note);
                    };
                    let mut line =
                        scribe.instruction(owner, inst, &listed.virtual_registers, previous);
                    line.tokens.extend((!listed.note.is_empty()).then(|| Token {
                        class: TokenClass::Comment,
                        ..Token::plain(format!("  ({})", listed.note))
                    }));
                    line
                });
                previous = origin.or(previous);
            }
        }
        let mut ranges: Vec<&machine::LiveRange> = listing.ranges.iter().collect();
        ranges.sort_by_key(|range| match range.place {
            machine::Place::Register(register) => (false, register as u32),
            machine::Place::Stack(offset) => (true, offset),
        });
        for range in ranges {
            let place = self.column_of(range.place);
            let ends = row_of_line
                .get(range.first_line)
                .zip(row_of_line.get(range.last_line));
            if let Some((&first, &last)) =
                ends.filter(|it| *it.0 < window.end && *it.1 >= window.start)
            {
                self.ranges.push(LiveRange {
                    name: range.name.clone(),
                    value: range
                        .value
                        .map(|it| scribe.module.function(function).spell(it)),
                    place,
                    is_spilled: matches!(range.place, machine::Place::Stack(_)),
                    lines: first..last + 1,
                });
            }
        }
    }

    fn column_of(&mut self, place: machine::Place) -> u32 {
        let mut name = match place {
            machine::Place::Register(register) => format!("{register:?}").to_lowercase(),
            machine::Place::Stack(offset) => format!("[{offset}]"),
        };
        let stack_columns = self.places.iter().filter(|it| it.starts_with('[')).count();
        if name.starts_with('[')
            && stack_columns >= MOST_STACK_COLUMNS
            && !self.places.contains(&name)
        {
            "[…]".clone_into(&mut name);
        }
        let found = self.places.iter().position(|it| *it == name);
        found.unwrap_or_else(|| {
            self.places.push(name);
            self.places.len() - 1
        }) as u32
    }
}

/// A function's rows, with those that it had before the step among them.
fn rows<'a>(
    before: Option<&'a MachineFunction>,
    now: &'a MachineFunction,
    owner: Owner,
) -> Vec<(Row<'a>, LineChange)> {
    let mut rows = vec![(Row::Heading, LineChange::Same)];
    let mut first_of_block = 0;
    for (number, block) in now.blocks.iter().enumerate() {
        rows.extend(
            owner
                .global()
                .map(|_| (Row::Label(block), LineChange::Same)),
        );
        let old = before.and_then(|it| it.blocks.get(number)).unwrap_or(block);
        let keys = |block: &'a MachineBlock| -> Vec<_> {
            block
                .insts
                .iter()
                .map(|it| (it.code, &it.reference))
                .collect()
        };
        let current = |range: Range<usize>, change| {
            range.map(move |it| {
                (
                    Row::Inst(&block.insts[it], Some(first_of_block + it)),
                    change,
                )
            })
        };
        let mut shown = 0;
        if old != block {
            for (removed, added) in differences(&keys(old), &keys(block)) {
                rows.extend(current(shown..added.start, LineChange::Same));
                let gone = old.insts[removed].iter();
                rows.extend(gone.map(|inst| (Row::Inst(inst, None), LineChange::Removed)));
                shown = added.end;
                rows.extend(current(added, LineChange::Added));
            }
        }
        rows.extend(current(shown..block.insts.len(), LineChange::Same));
        first_of_block += block.insts.len();
    }
    rows
}

/// The first line of the listing that comes from this line of a file. The query's window is ignored.
pub fn first_of_line(
    snapshot: Snapshot,
    query: &AssemblyQuery,
    (file, line): (usize, u32),
) -> Option<u32> {
    let whole = AssemblyQuery {
        first: 0,
        count: u32::MAX,
        ..query.clone()
    };
    let lines = assembly_lines(snapshot, &whole).ok()?.lines;
    let is_of_line = |it: &AssemblyLine| {
        it.source
            .is_some_and(|place| (place.file, place.line) == (file, line))
    };
    Some(lines.iter().position(is_of_line)? as u32)
}
