//! How often each block of machine code runs, as far as a profile says. A call and a return cost
//! time, so code that runs often is left alone.

use rustc_hash::FxHashMap;

use crate::machine::{Location, Owner};
use crate::passes::scalar::control::heat::HeatMap;
use crate::trace::Context;

#[derive(Clone)]
pub struct Heat {
    /// By function and block. It is empty if there is no profile.
    runs: FxHashMap<(Owner, u32), u64>,
    /// A block that runs this often is hot.
    pub threshold: u64,
    /// How many instructions run in all, if each block runs to its end.
    pub executed: u64,
}

impl Heat {
    pub fn without_profile() -> Self {
        Self {
            runs: FxHashMap::default(),
            threshold: u64::MAX,
            executed: 0,
        }
    }

    /// From a loaded profile, or else from `!prof` metadata.
    pub fn new(cx: &mut Context, threshold: u64) -> Self {
        let mut heat = Self {
            threshold,
            ..Self::without_profile()
        };
        let owners = cx.machine().functions(cx.module());
        let functions: Vec<_> = owners.filter_map(|(owner, _)| owner.global()).collect();
        for global in functions {
            cx.focus_on(global);
            let (owner, annotated) = (Owner::Ir(global), HeatMap::new(cx));
            let loaded = (cx.profiles().fullest()).and_then(|it| it.of(cx.module(), global));
            let blocks = cx
                .machine()
                .code(owner)
                .into_iter()
                .flat_map(|it| &it.blocks);
            for (block, index) in blocks.zip(0..) {
                let origin = block.origin.or(cx.entry());
                let counted = origin.and_then(|it| loaded?.block_count(it));
                if let Some(runs) = counted.or_else(|| annotated.count(origin?)) {
                    heat.runs.insert((owner, index), runs);
                    let executed = runs.saturating_mul(block.insts.len() as u64);
                    heat.executed = heat.executed.saturating_add(executed);
                }
            }
        }
        cx.set_focus(None);
        heat
    }

    pub fn runs(&self, at: Location) -> Option<u64> {
        self.runs.get(&(at.owner, at.block)).copied()
    }

    pub fn is_hot(&self, at: Location) -> bool {
        self.runs(at).is_some_and(|runs| runs >= self.threshold)
    }

    /// How often the hottest block runs, if there is a profile.
    pub fn most_runs(&self) -> Option<u64> {
        self.runs.values().copied().max()
    }

    /// Takes note of a new function, each run of which is a detour of so many instructions.
    pub fn add_outlined(
        &mut self,
        number: u32,
        sites: impl Iterator<Item = Location>,
        detour: u64,
    ) {
        if let Some(runs) = sites
            .filter_map(|at| self.runs(at))
            .reduce(u64::saturating_add)
        {
            self.runs.insert((Owner::Outlined(number), 0), runs);
            self.executed = self.executed.saturating_add(runs.saturating_mul(detour));
        }
    }
}
