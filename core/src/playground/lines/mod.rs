//! The IR view: a window of lines, each marked with what the cursor's step did to it.
//!
//! The journal says which lines may have changed. Only those are printed before and after the
//! step, so the cost follows the step and its function, and never the module.

mod listing;

use std::hash::Hash;

use listing::{Item, ListedLine, Listing};
use rustc_hash::FxHashSet;

use super::*;
use crate::ir::{Block, BodyChange, Change, Function, Global, Module, Name, Value};
use crate::journal::Position;

/// The lines of one scope across one stretch of the journal, kept for scrolling.
pub(super) struct CachedDiff {
    scope: Scope,
    stretch: (Position, Position),
    function: Option<Global>,
    lines: Vec<(LineChange, ListedLine)>,
}

pub fn of(snapshot: Snapshot, query: &LineQuery) -> Lines {
    let mut cached = snapshot.memo.diff.borrow_mut();
    cached.take_if(|diff| diff.scope != query.scope || diff.stretch != snapshot.stretch());
    let diff = cached.get_or_insert_with(|| lines_across(snapshot, &query.scope));
    window(snapshot, diff, query, subject(snapshot, diff.function))
}

/// The lines of one module against those of another, where no journal says what differs.
pub(super) fn between(snapshot: Snapshot, old: &Module, new: &Module, query: &LineQuery) -> Lines {
    let [old, new] = [old, new].map(|module| match &query.scope {
        Scope::Module => Listing {
            module,
            function: None,
        }
        .lines(|_| true),
        Scope::Function(name) => match module.function_named(name) {
            None => Vec::new(),
            function => Listing { module, function }.lines(|_| true),
        },
    });
    let lines = merged(&old, &new, |entry| entry.text.as_deref());
    window(
        snapshot,
        &CachedDiff {
            scope: query.scope.clone(),
            stretch: Default::default(),
            function: None,
            lines,
        },
        query,
        None,
    )
}

/// The blocks of a function in which the cursor's pass, step or change did something.
pub(super) fn touched_blocks(snapshot: Snapshot, global: Global) -> FxHashSet<Block> {
    let stretch = snapshot.stretch();
    let mut blocks = FxHashSet::default();
    for module in snapshot.both_modules() {
        let function = module.function(global);
        let changes = snapshot.history.journal().changes(stretch.0, stretch.1);
        for change in changes.filter_map(|(change, _)| change.as_ir()) {
            if let Change::Body(changed, change) = *change
                && changed == global
            {
                blocks.extend(match change.subject(function) {
                    Value::Inst(inst) => function.contains(inst).then(|| function.block_of(inst)),
                    subject => subject.as_block(),
                });
            }
        }
    }
    blocks
}

fn lines_across(snapshot: Snapshot, scope: &Scope) -> CachedDiff {
    let [before, after] = snapshot.both_modules();
    let mut diff = CachedDiff {
        scope: scope.clone(),
        stretch: snapshot.stretch(),
        function: None,
        lines: Vec::new(),
    };
    if let Scope::Function(name) = scope {
        // The step may have made the function, or erased it.
        diff.function = after.function_named(name).or(before.function_named(name));
        if diff.function.is_none() {
            return diff;
        }
    }
    let (function, mut touched) = (diff.function, FxHashSet::default());
    for module in [after, before] {
        collect_touched(snapshot, module, function, &mut touched);
    }
    let [old, new] = [before, after]
        .map(|module| Listing { module, function }.lines(|item| touched.contains(&item)));
    diff.lines = merged(&old, &new, |entry| (entry.item, entry.text.as_deref()));
    diff
}

/// Adds the items whose text or place the stretch may have changed, as far as this module shows.
fn collect_touched(
    snapshot: Snapshot,
    module: &Module,
    function: Option<Global>,
    touched: &mut FxHashSet<Item>,
) {
    let (from, to) = snapshot.stretch();
    let changes = snapshot
        .history
        .journal()
        .changes(from, to)
        .flat_map(|(change, inverse)| [change, inverse]);
    for change in changes.filter_map(|change| change.as_ir()) {
        match *change {
            Change::Body(global, change) if function == Some(global) => {
                touch(global, module.function(global), change, touched);
            }
            Change::Body(..) => {}
            _ => touched.extend(change.global().map(Item::Header)),
        }
    }
}

/// The item that the cursor's step is about.
fn subject(snapshot: Snapshot, function: Option<Global>) -> Option<Item> {
    let step = snapshot.history.step(snapshot.point)?;
    let subject = snapshot
        .history
        .run(snapshot.point.pass?)
        .log
        .facts(step)
        .first()?;
    match (subject, subject.local()) {
        (crate::trace::Captured::Global(global, _), _) => Some(Item::Header(*global)),
        _ if step.function.map(|(global, _)| global) != function => None,
        (_, local) => item_of(function?, local?),
    }
}

fn window(
    snapshot: Snapshot,
    diff: &CachedDiff,
    query: &LineQuery,
    subject: Option<Item>,
) -> Lines {
    const MOST_MARKS: usize = 400;
    let total = diff.lines.len() as u32;
    let indices = || diff.lines.iter().zip(0..);
    let changed: Vec<u32> = indices()
        .filter(|((change, _), _)| *change != LineChange::Same)
        .map(|(_, index)| index)
        .collect();
    let of_subject = || {
        indices()
            .find(|((_, entry), _)| Some(entry.item) == subject)
            .map(|(_, index)| index)
    };
    let chosen = || {
        changed
            .first()
            .copied()
            .or_else(of_subject)
            .unwrap_or(0)
            .saturating_sub(query.count / 3)
    };
    let first = query
        .first
        .unwrap_or_else(|| chosen().min(total.saturating_sub(query.count)))
        .min(total);
    let shown = first..first.saturating_add(query.count).min(total);
    Lines {
        total,
        first,
        lines: shown
            .map(|index| line(snapshot, diff, index as usize, subject))
            .collect(),
        changed: changed
            .iter()
            .copied()
            .step_by(changed.len().div_ceil(MOST_MARKS).max(1))
            .collect(),
    }
}

fn line(snapshot: Snapshot, diff: &CachedDiff, index: usize, subject: Option<Item>) -> Line {
    let listing = Listing {
        module: snapshot.module(),
        function: diff.function,
    };
    let pool = listing.module.pool();
    let tokens_at = |index: usize| match &diff.lines[index].1 {
        ListedLine {
            text: Some(text), ..
        } => tokens::of_code(pool, text),
        entry => tokens::of_code(pool, &listing.text(entry.item)),
    };
    let (change, entry) = &diff.lines[index];
    let mut tokens = tokens_at(index);
    match change {
        LineChange::Old => tokens::mark_against(&mut tokens, &tokens_at(index + 1)),
        LineChange::New => tokens::mark_against(&mut tokens, &tokens_at(index - 1)),
        _ => {}
    }
    let spell = |sigil, name| (name != Name::NONE).then(|| pool.spell(sigil, name));
    Line {
        change: *change,
        tokens,
        defines: spell(
            if matches!(entry.item, Item::Header(_)) {
                '@'
            } else {
                '%'
            },
            entry.name,
        ),
        block: spell('%', entry.block),
        index: entry.index,
        lane: match (entry.item, diff.function) {
            (Item::Inst(inst), Some(function)) => vector::lane_of(snapshot, function, inst),
            _ => None,
        },
        cost: listing
            .cost(snapshot.plan().target, entry)
            .filter(|_| !matches!(change, LineChange::Old | LineChange::Removed)),
        subject: Some(entry.item) == subject,
        source: snapshot.sources.place(entry.span),
        debug_line: match (entry.item, diff.function) {
            (Item::Inst(inst), Some(function)) => {
                origins::debug_line(listing.module.function(function), inst)
            }
            _ => None,
        },
    }
}

/// Two lines are versions of each other if they define the same name, or else print the same item.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Name(Name),
    Item(Item),
}

/// `content` gives what two lines must share to count as the same.
fn merged<'a, C: Hash + Eq>(
    old: &'a [ListedLine],
    new: &'a [ListedLine],
    content: fn(&'a ListedLine) -> C,
) -> Vec<(LineChange, ListedLine)> {
    let changed_names = |entries: &[ListedLine]| {
        let changed = entries
            .iter()
            .filter(|entry| entry.text.is_some() && entry.name != Name::NONE);
        changed.map(|entry| entry.name).collect::<FxHashSet<Name>>()
    };
    let lasting_names = &changed_names(old) & &changed_names(new);
    let identity = |entry: &ListedLine| match lasting_names.contains(&entry.name) {
        true => Identity::Name(entry.name),
        false => Identity::Item(entry.item),
    };
    diff::merge(old, new, content, identity)
        .into_iter()
        .map(|(change, entry)| (change, entry.clone()))
        .collect()
}

fn item_of(function: Global, value: Value) -> Option<Item> {
    match value {
        Value::Inst(inst) => Some(Item::Inst(inst)),
        Value::Block(block) => Some(Item::Label(block)),
        Value::Arg(_) => Some(Item::Header(function)),
        Value::Const(_) => None,
    }
}

fn touch(global: Global, function: &Function, change: BodyChange, touched: &mut FxHashSet<Item>) {
    let subject = change.subject(function);
    touched.extend(item_of(global, subject));
    // A label lists the block's predecessors, so it changes with the edges and names of those.
    match change {
        BodyChange::SetName { value, .. } => {
            let uses = function.uses(value).chain(function.weak_uses(value));
            touched.extend(uses.map(|operand| Item::Inst(function.user(operand))));
            touched.extend(
                value
                    .as_block()
                    .into_iter()
                    .flat_map(|block| function.successors(block))
                    .map(Item::Label),
            );
        }
        BodyChange::SetOperand { value, .. } | BodyChange::InsertOperand { value, .. } => {
            touched.extend(value.as_block().map(Item::Label));
        }
        BodyChange::Attach { inst, .. } | BodyChange::Move { inst, .. } => {
            touched.extend(
                function
                    .operands(inst)
                    .iter()
                    .filter_map(|operand| operand.as_block())
                    .map(Item::Label),
            );
        }
        _ => {}
    }
}
