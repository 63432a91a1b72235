//! Makes an update, with a step for each global that it changes.

use rustc_hash::FxHashSet;

use super::dump::Remark;
use super::update::{Update, next_header};
use crate::ir::*;
use crate::text::differences;
use crate::trace::{Context, Fact, Rule, Step, facts};
use crate::transform::matching::{Matching, Tally};

static CHANGE: Rule = Rule {
    name: "change",
    facts: "global author more what",
    title: "change {global}",
    why: "In {global}, {author} {what}.{more}",
};
static ADD: Rule = Rule {
    name: "add",
    facts: "author more globals",
    title: "add {globals..}",
    why: "{author} added {globals..} to the module.{more}",
};
static ERASE: Rule = Rule {
    name: "erase",
    facts: "author more globals",
    title: "erase {globals..}",
    why: "{author} erased {globals..} from the module.{more}",
};
static REMAKE: Rule = Rule {
    name: "remake",
    facts: "author more globals",
    title: "remake {globals..}",
    why: "{author} made {globals..} anew, with other parameters or with no body, and changed what refers to that.{more}",
};
static REARRANGE: Rule = Rule {
    name: "rearrange",
    facts: "author more",
    title: "rearrange the module",
    why: "{author} changed the order of the globals, or the module's settings or metadata.{more}",
};
static REMARK: Rule = Rule {
    name: "remark",
    facts: "words pass",
    title: "{words}",
    why: "LLVM's {pass} says: {words}",
};

/// Who has made an update, and what is known of the reasons.
pub struct Account<'a> {
    pub author: &'a str,
    /// Earlier passes whose work is in it.
    pub includes: &'a [String],
    /// Those that have not been told yet.
    pub remarks: &'a mut Vec<Remark>,
}

struct Maker<'a> {
    update: Update,
    account: Account<'a>,
    /// Whether what is added to the module is there yet. It comes with the first step that is taken.
    has_begun: bool,
}

/// Gives whether every step was allowed.
pub fn make(cx: &mut Context, update: Update, account: Account) -> bool {
    let mut maker = Maker {
        update,
        account,
        has_begun: false,
    };
    cx.set_focus(None);
    if maker.update.retired.is_empty() {
        return maker.take_steps(cx);
    }
    // The module is not valid until all that referred to those functions has changed too.
    let facts = maker.facts_of_list(cx.pool(), &maker.update.retired);
    let remake = |step: &mut Step| {
        for &global in &maker.update.retired {
            step.erase_global(global);
        }
        maker.take_steps(&mut step.context())
    };
    cx.step(&REMAKE, &facts, remake).is_some()
}

/// Tells remarks that have no step to go with.
pub fn tell_missed(cx: &mut Context, remarks: &[Remark]) {
    for remark in remarks {
        let name = cx.pool().name(&remark.function);
        let function = cx.module().named(name);
        cx.set_focus(function.filter(|&it| cx.module().body(it).is_some()));
        let facts = facts_of_remark(cx.pool(), remark);
        cx.missed(&REMARK, &facts);
    }
}

fn facts_of_remark(pool: &Pool, remark: &Remark) -> [Fact; 2] {
    [&remark.words, &remark.pass].map(|text| pool.symbol(text).into())
}

impl Maker<'_> {
    fn take_steps(&mut self, cx: &mut Context) -> bool {
        let changed = std::mem::take(&mut self.update.changed);
        let has_other_steps = !changed.is_empty() || !self.update.removed.is_empty();
        let mut is_whole = true;
        for (global, matching) in changed {
            is_whole &= self.change(cx, global, matching);
        }
        cx.set_focus(None);
        if has_other_steps {
            // A function whose step was refused may still need what is to be erased.
            return is_whole && (self.update.removed.is_empty() || self.erase(cx));
        }
        let facts = self.facts_of_list(cx.pool(), &[]);
        if let Some(first) = self.update.added.first() {
            // A title can name only what is in the module already.
            let name = self.update.target.spell(*first);
            let others = match self.update.added.len() - 1 {
                0 => name,
                more => format!("{name} and {more} more"),
            };
            let facts = [facts[0], facts[1], cx.pool().symbol(&others).into()];
            return cx.step(&ADD, &facts, |step| self.begin(step)).is_some();
        }
        let is_same = self.moves(cx.module()).is_empty() && self.has_same_settings(cx.module());
        is_same || (cx.step(&REARRANGE, &facts, |step| self.begin(step))).is_some()
    }

    fn change(&mut self, cx: &mut Context, global: Global, matching: Option<Matching>) -> bool {
        let pool = cx.pool().clone();
        let name = cx.module().name_text(global);
        let is_its = |remark: &mut Remark| remark.is_done && remark.function == name;
        let remarks = Vec::from_iter(self.account.remarks.extract_if(.., is_its));
        let reason = remarks.first().map(|it| format!(" It says: {}.", it.words));
        let more = pool.symbol(&(reason.unwrap_or_default() + &self.about_includes()));
        let author = pool.symbol(self.account.author);
        cx.set_focus(cx.module().body(global).map(|_| global));
        let taken = cx.step(&CHANGE, facts![global, author, more], |step| {
            self.begin(step);
            let target = &self.update.target;
            let header = next_header(step.module(), target, global);
            let has_new_header = header != *step.module().header(global);
            step.edit_header(global, |old| *old = header);
            let tally = matching.map(|matching| matching.apply(step, target.function(global)));
            step.note(pool.symbol(&summary(has_new_header, tally)));
            for remark in &remarks {
                step.sub_step(&REMARK, &facts_of_remark(&pool, remark), |_| {});
            }
        });
        taken.is_some()
    }

    fn erase(&mut self, cx: &mut Context) -> bool {
        let facts = self.facts_of_list(cx.pool(), &self.update.removed);
        let taken = cx.step(&ERASE, &facts, |step| {
            self.begin(step);
            for &global in &self.update.removed {
                step.erase_global(global);
            }
            let needed = self.update.target.preamble().comdats.clone();
            step.edit_preamble(|preamble| preamble.comdats = needed);
        });
        taken.is_some()
    }

    fn facts_of_list(&self, pool: &Pool, globals: &[Global]) -> Vec<Fact> {
        let texts = [self.account.author, &self.about_includes()].map(|it| pool.symbol(it).into());
        let globals = globals.iter().map(|&global| global.into());
        texts.into_iter().chain(globals).collect()
    }

    fn about_includes(&self) -> String {
        match self.account.includes {
            [] => String::new(),
            passes => format!(
                " Some of this may be the work of {}, whose result could not be rebuilt from the dump.",
                passes.join(", ")
            ),
        }
    }

    /// Adds what is new, and puts the globals in their order.
    fn begin(&mut self, step: &mut Step) {
        if std::mem::replace(&mut self.has_begun, true) {
            return;
        }
        let target = &self.update.target;
        step.reserve_globals_of(target);
        let preamble = self.next_preamble(step.module());
        step.edit_preamble(|old| *old = preamble);
        let unordered = self.update.added.iter().map(|&global| (global, None));
        let mut moves = self.moves(step.module());
        let moved: FxHashSet<Global> = moves.iter().map(|it| it.0).collect();
        moves.extend(unordered.filter(|it| !moved.contains(&it.0)));
        for (global, before) in moves {
            if step.module().contains(global) {
                step.move_global(global, before);
                continue;
            }
            let mut header = target.header(global).clone();
            header.span = Span::default();
            let body = target.body(global).map(Function::without_spans);
            step.place_global(global, header, body, before);
        }
    }

    /// The globals that are not in their places, each with the one that it goes before. Functions
    /// and variables are printed apart, so they have an order only among themselves.
    fn moves(&self, module: &Module) -> Vec<(Global, Option<Global>)> {
        let Some(order) = &self.update.order else {
            return Vec::new();
        };
        let mut moves = Vec::new();
        for wants_functions in [false, true] {
            let is_wanted = |it: &Global| {
                self.update.target.header(*it).signature().is_some() == wants_functions
            };
            let present = Vec::from_iter(module.globals().filter(is_wanted));
            let wanted = Vec::from_iter(order.iter().copied().filter(is_wanted));
            for (removed, added) in differences(&present, &wanted) {
                let before = present.get(removed.end).copied();
                moves.extend(wanted[added].iter().map(|&global| (global, before)));
            }
        }
        moves
    }

    fn has_same_settings(&self, module: &Module) -> bool {
        let (old, new) = (module.preamble(), self.update.target.preamble());
        (old.triple, &old.assembly, &old.named_metadata)
            == (new.triple, &new.assembly, &new.named_metadata)
            && new.comdats.iter().all(|it| old.comdats.contains(it))
    }

    /// It keeps the comdats of what is yet to be erased. The IR view shows a group of attributes by
    /// its number, so each new group gets one.
    fn next_preamble(&self, module: &Module) -> Preamble {
        let (old, mut new) = (module.preamble(), self.update.target.preamble().clone());
        let groups = std::mem::replace(&mut new.attribute_groups, old.attribute_groups.clone());
        let mut listed: FxHashSet<AttrSet> = old.attribute_groups.iter().map(|it| it.1).collect();
        for (_, set) in groups.into_iter().filter(|it| listed.insert(it.1)) {
            let number = new.attribute_groups.last().map_or(0, |last| last.0 + 1);
            new.attribute_groups.push((number, set));
        }
        if new.comdats != old.comdats {
            let names: FxHashSet<Symbol> = new.comdats.iter().map(|it| it.0).collect();
            (new.comdats).extend(old.comdats.iter().filter(|it| !names.contains(&it.0)));
        }
        new
    }
}

/// "added 2 instructions, erased 1 and altered 3"
fn summary(has_new_header: bool, tally: Option<Tally>) -> String {
    let counts = tally.unwrap_or_default();
    let counts = [
        ("added", counts.added),
        ("erased", counts.erased),
        ("altered", counts.altered),
        ("moved", counts.moved),
    ];
    let mut deeds = Vec::new();
    for (verb, count) in counts.into_iter().filter(|it| it.1 > 0) {
        deeds.push(match (deeds.is_empty(), count) {
            (true, 1) => format!("{verb} 1 instruction"),
            (true, _) => format!("{verb} {count} instructions"),
            (false, _) => format!("{verb} {count}"),
        });
    }
    if deeds.is_empty() && tally.is_some() {
        deeds.push("changed only names, debug records or the order of blocks".to_owned());
    }
    deeds.extend(has_new_header.then(|| "changed the header".to_owned()));
    let last = deeds.pop().unwrap_or_default();
    match deeds.is_empty() {
        true => last,
        false => format!("{} and {last}", deeds.join(", ")),
    }
}
