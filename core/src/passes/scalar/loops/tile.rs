//! Loop tiling: finish one small block of a nest's iterations before the next, so that what the
//! block touches stays in the cache.
//!
//! ```text
//! for (i = 0; i < n; i++)             for (ii = 0; ii < n; ii += 32)
//!   for (j = 0; j < n; j++)     =>      for (jj = 0; jj < n; jj += 32)
//!     a[j][i] = b[i][j];                  for (i = ii; i < min(ii + 32, n); i++)
//!                                           for (j = jj; j < min(jj + 32, n); j++)
//!                                             a[j][i] = b[i][j];
//! ```
//!
//! That is legal if the loops could run in any order, which is so if no dependence vector has a `>`.
//!
//! Makes its own preheaders and exits. Needs a rectangular [nest](super::nest).

use super::nest::{self, Constraints, Model, Nest, Obstacle, Sample, Sweep};
use crate::analysis::dependence::{Dependence, Direction};
use crate::ir::Complaint;
use crate::passes::PassOption;
use crate::trace::{Context, Rule, Verdict, facts};

/// How many iterations of each loop a tile has.
pub const SIZE: PassOption = PassOption {
    name: "loop-tile-size",
    default: "auto",
    is_input_file: false,
};

/// Short loops cost time, so a smaller size is chosen only if it halves the misses.
const USUAL_SIZES: [u32; 3] = [32, 16, 8];
/// Tiling must save a miss in this many iterations. A loop that walks along memory misses less
/// often than that, and the processor fetches its lines ahead anyway.
const ITERATIONS_PER_MISS: u64 = 4;

static TILE: Rule = Rule {
    name: "tile",
    facts: "header size sample before after",
    title: "cut the nest at {header} into tiles of {size}",
    why: "No dependence leads backwards in any loop. Over {sample}, a cache of 32 KiB misses {before} times before and {after} after. That must save half of the misses, and one in every four iterations.",
};

static BACKWARDS: Rule = Rule {
    name: "backwards",
    facts: "header inner kind vector source sink",
    title: "leave the nest at {header}",
    why: "The {kind} dependence {vector} from {source} to {sink} leads backwards in the loop at {inner}, so its sink could lie in an earlier tile than its source.",
};

static ONE_TILE: Rule = Rule {
    name: "one-tile",
    facts: "header size",
    title: "leave the nest at {header}",
    why: "No inner loop runs more than {size} times, so tiles would not change the order.",
};

pub fn run(cx: &mut Context) {
    let sizes = match SIZE.value(cx.environment()) {
        "auto" => USUAL_SIZES.to_vec(),
        given => match given.parse() {
            Ok(size @ 2..) => vec![size],
            _ => {
                let message =
                    format!("-loop-tile-size takes a number from 2 up, or auto, not '{given}'");
                return cx.fail(Complaint::without_place(message));
            }
        },
    };
    nest::visit_each(cx, |cx, nest| try_tiling(cx, nest, &sizes));
}

fn try_tiling(cx: &mut Context, nest: &Nest, sizes: &[u32]) -> Result<(), Obstacle> {
    if !(1..nest.levels.len()).any(|level| is_cut(nest, level, sizes[0])) {
        cx.missed(&ONE_TILE, facts![nest.header(), sizes[0]]);
        return Ok(());
    }
    let leads_backwards = |it: &Dependence| backward_level(it).is_some();
    let constraints = Constraints::find(cx, nest, leads_backwards)?;
    for dependence in &constraints.dependences {
        if let Some(level) = backward_level(dependence) {
            let inner = facts![nest.levels[level].current.header];
            let culprit = Constraints::facts(cx.pool(), dependence);
            return Err(Obstacle::new(&BACKWARDS, &[&inner[..], &culprit].concat()));
        }
    }

    let sample = Sample::of(cx.body(), nest);
    let untiled: Vec<Sweep> = (0..nest.levels.len()).map(Sweep::Whole).collect();
    let before = sample.misses(&untiled, Model::FirstLevel);
    let misses = |size| sample.misses(&sweeps(nest, size), Model::FirstLevel);
    let least_saving = sample.iterations().div_ceil(ITERATIONS_PER_MISS).max(1);
    let (mut size, mut after) = (sizes[0], misses(sizes[0]));
    for &smaller in &sizes[1..] {
        if after >= least_saving
            && let fewer = misses(smaller)
            && 2 * fewer <= after
        {
            (size, after) = (smaller, fewer);
        }
    }
    let facts = facts![nest.header(), size, sample.words(cx.pool()), before, after];
    cx.attempt(&TILE, facts, |step| {
        nest.rebuild(
            step,
            &sweeps(nest, size),
            constraints.checks(leads_backwards),
        );
        match 2 * after <= before && after + least_saving <= before {
            true => Verdict::Keep,
            false => Verdict::Revert,
        }
    });
    Ok(())
}

fn backward_level(dependence: &Dependence) -> Option<usize> {
    (dependence.levels.iter()).position(|level| level.direction == Direction::Later)
}

/// Whether a loop may run for longer than one tile.
fn is_cut(nest: &Nest, level: usize, size: u32) -> bool {
    let trips = nest.levels[level].trips.as_constant();
    trips.is_none_or(|trips| trips > size.into())
}

/// The loops over the tiles, and then those inside a tile.
fn sweeps(nest: &Nest, size: u32) -> Vec<Sweep> {
    let levels = 0..nest.levels.len();
    let cut = levels.clone().filter(|&level| is_cut(nest, level, size));
    let inside = levels.map(|level| match is_cut(nest, level, size) {
        true => Sweep::InTile(level, size),
        false => Sweep::Whole(level),
    });
    cut.map(|level| Sweep::Tiles(level, size))
        .chain(inside)
        .collect()
}
