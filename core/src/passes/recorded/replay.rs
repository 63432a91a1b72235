//! The passes of a dump: one for each that LLVM ran, and a pipeline that stands for them all.
//!
//! A delta says what LLVM made of one exact state. On any other state it would give a program that
//! nobody has made. So a pass runs only where the one before it has left the module.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::delta::{Delta, Listing};
use super::dump::{File, Record};
use super::scan::Parts;
use super::steps::{self, Account};
use super::update::Source;
use crate::ir::{Complaint, Module, Pool};
use crate::journal::Stamp;
use crate::passes::{About, Pass, Scope};
use crate::text::Vocabulary;
use crate::trace::{Context, Rule, facts};

/// The name of the pipeline.
pub const PIPELINE: &str = "dump";

static FOLDED: Rule = Rule {
    name: "folded",
    facts: "function pass cause",
    title: "no state of {function}",
    why: "What {pass} made of {function} cannot be rebuilt from the dump, so it shows in a later step: {cause}. With -print-module-scope, LLVM prints every state whole.",
};

/// The pipeline, and then its passes.
pub fn passes(file: &File) -> Vec<Rc<dyn Pass>> {
    let names = (file.records.iter().zip(1..)).map(|(it, place)| format!("{}.{place}", it.0));
    let own = |&(author, json): &(&str, &str)| (author.to_owned(), json.to_owned());
    let replay = Rc::new(Replay {
        start: file.start.clone(),
        names: names.collect(),
        records: file.records.iter().map(own).collect(),
        progress: RefCell::default(),
    });
    let member = |place| Rc::new(Member(replay.clone(), place)) as Rc<dyn Pass>;
    let pipeline = std::iter::once(replay.clone() as Rc<dyn Pass>);
    pipeline
        .chain((0..file.records.len()).map(member))
        .collect()
}

struct Replay {
    start: String,
    names: Vec<String>,
    /// LLVM's name for each pass, and its record. That is read only when the pass runs.
    records: Vec<(String, String)>,
    progress: RefCell<Option<Progress>>,
}

/// What the passes have learned about one reading of the input.
struct Progress {
    pool: Rc<Pool>,
    vocabulary: Vocabulary,
    /// The text after so many passes.
    listing: (usize, Listing),
    /// The versions of the module that are LLVM's state after so many passes.
    reached: FxHashSet<(usize, Stamp)>,
    outdated: Vec<String>,
}

struct Member(Rc<Replay>, usize);

impl Pass for Replay {
    fn about(&self) -> About<'_> {
        let summary = "The passes that the input has recorded; dump<N> is the first N of them";
        About::new(PIPELINE, summary, Scope::Pipeline(&[]))
    }

    fn run(&self, _: &mut Context) -> Result<(), Complaint> {
        unreachable!("a pipeline only stands for its members")
    }

    fn members(&self) -> Option<&[String]> {
        Some(&self.names)
    }
}

impl Pass for Member {
    fn about(&self) -> About<'_> {
        let summary = "A pass of another compiler, as the input has recorded it";
        About::new(&self.0.names[self.1], summary, Scope::Module)
    }

    fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
        if cx.is_stopped() {
            return Ok(());
        }
        (self.0.run_member(cx, self.1)).map_err(Complaint::without_place)
    }
}

const DAMAGED: &str = "its record in the file is damaged; open the dump again";

fn diverged(place: usize) -> String {
    format!(
        "the dump tells only what this pass made of the IR that it was given, and a veto, an edit or another pass has changed that IR. Roll back to before this pass ({PIPELINE}<{place}> is the passes up to there), and go on with Passwalk's"
    )
}

impl Replay {
    fn record(&self, place: usize) -> Result<Record, String> {
        serde_json::from_str(&self.records[place].1).map_err(|_| DAMAGED.to_owned())
    }

    fn first_listing(&self) -> (usize, Listing) {
        (0, Listing::of(&Parts::of(&self.start)))
    }

    fn begin(&self, input: &Module) -> Progress {
        Progress {
            pool: input.pool().clone(),
            vocabulary: Vocabulary::of_input(input),
            listing: self.first_listing(),
            reached: FxHashSet::from_iter([(0, input.stamp())]),
            outdated: Vec::new(),
        }
    }

    fn run_member(&self, cx: &mut Context, place: usize) -> Result<(), String> {
        let (mut progress, stamp) = (self.progress.borrow_mut(), cx.module().stamp());
        progress.take_if(|it| !Rc::ptr_eq(&it.pool, cx.pool()));
        if progress.is_none() && stamp == Stamp::default() {
            *progress = Some(self.begin(cx.module()));
        }
        let Some(progress) = (progress.as_mut()).filter(|it| it.reached.contains(&(place, stamp)))
        else {
            return Err(diverged(place));
        };

        // The listing is taken out, so that it is made again if this pass ends early.
        let mut listing = self.listing_before(progress, place)?;
        let Record {
            deltas,
            mut remarks,
        } = self.record(place)?;
        for (index, delta) in deltas.iter().enumerate() {
            listing.apply(delta).ok_or(DAMAGED)?;
            let author = &self.records[place].0;
            let source = Source {
                listing: &listing,
                delta,
                vocabulary: &mut progress.vocabulary,
                outdated: &progress.outdated,
            };
            match source.update(cx.module()) {
                Ok(update) => {
                    let account = Account {
                        author,
                        includes: &delta.includes,
                        remarks: &mut remarks,
                    };
                    if !steps::make(cx, update, account) {
                        let is_over = cx.is_stopped() || index + 1 == deltas.len();
                        return is_over.then_some(()).ok_or_else(|| diverged(place));
                    }
                }
                Err(cause) if delta.is_partial => progress.fold(cx, delta, author, &cause),
                Err(cause) => return Err(format!("its result cannot be read: {cause}")),
            }
        }
        steps::tell_missed(cx, &remarks);
        progress.listing = (place + 1, listing);
        progress.reached.insert((place + 1, cx.module().stamp()));
        Ok(())
    }

    /// Passes mostly run one after another. On a new branch, the deltas are applied from the start.
    fn listing_before(&self, progress: &mut Progress, place: usize) -> Result<Listing, String> {
        let latest = std::mem::replace(&mut progress.listing, (usize::MAX, Listing::default()));
        let (done, mut listing) = match latest.0 <= place {
            true => latest,
            false => self.first_listing(),
        };
        for earlier in done..place {
            for delta in self.record(earlier)?.deltas {
                listing.apply(&delta).ok_or(DAMAGED)?;
            }
        }
        Ok(listing)
    }
}

impl Progress {
    /// Leaves the functions of a delta as they are, until a later one brings their whole text.
    fn fold(&mut self, cx: &mut Context, delta: &Delta, author: &str, cause: &str) {
        for name in delta.edits.iter().map(|edit| &edit.piece) {
            if !self.outdated.contains(name) {
                self.outdated.push(name.clone());
            }
            let [function, pass, cause] = [name, author, cause].map(|it| self.pool.symbol(it));
            cx.set_focus(cx.module().function_named(name));
            cx.missed(&FOLDED, facts![function, pass, cause]);
        }
    }
}
