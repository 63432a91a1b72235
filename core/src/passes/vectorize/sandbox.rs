//! What all sub-passes share in one function, and the step that holds one region's work.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::dependencies::DependencyGraph;
use super::pipeline::RegionPass;
use super::region::Region;
use super::{processor, tags};
use crate::ir::{Dominators, Inst, Pool, Type};
use crate::target::{Element, Target};
use crate::trace::{Context, Fact, Outcome};

/// A region's step begins with its subject, a count and a noun. The reason is chosen once the
/// outcome is known, and finds its own facts after those three.
macro_rules! region_rules {
    ($($rule:ident $facts:literal $why:literal)*) => {$(
        pub static $rule: $crate::trace::Rule =
            $crate::trace::Rule { name: "region", facts: concat!("subject count noun ", $facts), title: "vectorize {count} {noun} at {subject}", why: $why };
    )*};
}
pub(super) use region_rules;

region_rules! {
    UNJUDGED "" "The sub-passes ran on these {noun}, and none of them weighed the cost."
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub target: Target,
    pub register_bits: Option<u32>,
    pub threshold: i64,
}

pub struct Sandbox {
    pub settings: Settings,
    pub dependencies: DependencyGraph,
    pub dominators: Rc<Dominators>,
    /// What earlier regions have made. A pack that they left is no seed.
    pub made: FxHashSet<Inst>,
}

impl Sandbox {
    pub fn new(cx: &Context, settings: Settings) -> Self {
        Self {
            settings,
            dependencies: DependencyGraph::new(cx),
            dominators: cx.analysis(),
            made: FxHashSet::default(),
        }
    }

    /// How many lanes of this type fill a register. 0 if no vector holds that type.
    pub fn lanes_in_register(&self, pool: &Pool, ty: Type) -> usize {
        let Settings {
            target,
            register_bits,
            ..
        } = self.settings;
        let lanes = |element: Element| {
            register_bits.unwrap_or(target.register_bits(element)) / element.bits()
        };
        Element::of(pool, ty).map_or(0, lanes) as usize
    }

    /// Runs the region passes as one step. `description` is its subject, a count and a noun.
    /// Gives whether the region is dealt with: it was kept, or the user refused it.
    pub fn work_on(
        &mut self,
        cx: &mut Context,
        passes: &[RegionPass],
        description: &[Fact],
        mut region: Region,
    ) -> bool {
        let outcome = cx.trial(&UNJUDGED, description, |step, may_be_forced| {
            region.may_be_forced = may_be_forced;
            for pass in passes {
                pass(step, self, &mut region);
                region.listen(step);
            }
            tags::write(step, &region);
            self.made.extend(region.new_code());
            if region.new_code().next().is_some() {
                processor::add_feature(step, self.settings.target);
            }
            let (rule, facts) = region.conclusion.take().unwrap_or((&UNJUDGED, Vec::new()));
            step.conclude(rule, &facts);
            step.attach(Rc::new(std::mem::take(&mut region.report)));
            (region.outcome, region.is_forced)
        });
        outcome.is_none_or(|outcome| outcome == Outcome::Kept)
    }
}
