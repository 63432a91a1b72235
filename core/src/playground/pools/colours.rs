//! Gives each pool the colour that its objects have in the Heap view.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::analysis::dsa::Dsa;
use crate::graph::STRUCTURE_COLOURS;
use crate::ir::{Module, Name};
use crate::passes::poolalloc;
use crate::playground::analyses::structure_colours;

/// Finding a function's colours replays the analysis, so only this many functions are asked.
const MOST_HOMES: usize = 6;

/// By the name of each pool's descriptor, for the module as it is before the pass.
///
/// The Heap view counts its colours anew in each function. Where two functions' structures would
/// share one, the later takes the next that is free.
pub fn of_pools(module: &Module) -> FxHashMap<Name, u8> {
    let dsa = std::rc::Rc::new(Dsa::for_pools(module));
    let mut homes = IndexMap::<_, Vec<_>>::new();
    // Callers come last in the plan, and it is their graphs that show most.
    for (name, home, node) in poolalloc::descriptors(module, &dsa).into_iter().rev() {
        homes.entry(home).or_default().push((name, node));
    }
    let (mut colours, mut taken) = (FxHashMap::default(), Vec::new());
    for (place, (home, pools)) in homes.into_iter().enumerate() {
        let drawn = (place < MOST_HOMES).then(|| structure_colours(module, dsa.clone(), home));
        let mut granted = FxHashMap::default();
        for (name, node) in pools {
            let wanted = drawn.as_ref().and_then(|drawn| drawn.get(&node).copied());
            let mut grant = || {
                let free = wanted
                    .into_iter()
                    .chain(1..=STRUCTURE_COLOURS)
                    .find(|it| !taken.contains(it));
                let colour = free
                    .or(wanted)
                    .unwrap_or(taken.len() as u8 % STRUCTURE_COLOURS + 1);
                taken.push(colour);
                colour
            };
            let colour = match wanted {
                Some(wanted) => *granted.entry(wanted).or_insert_with(grant),
                None => grant(),
            };
            colours.insert(name, colour);
        }
    }
    colours
}
