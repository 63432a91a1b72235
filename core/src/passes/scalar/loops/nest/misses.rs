//! Counts the cache misses of an order of iterations, without running the program.
//!
//! The formulas of the addresses drive the interpreter's model of a cache, for the first iterations
//! only. An access that has no formula is left out.

use super::{Nest, Sweep};
use crate::analysis::evolution::{Atom, Expr};
use crate::exec::watch::{Cache, CacheShape, LINE_BYTES};
use crate::ir::*;

/// How many iterations are played.
const SAMPLE: u64 = 1 << 14;
/// What an unknown bound or row length is taken to be. A power of two would be a special case.
const ASSUMED_SIZE: i128 = 1000;
/// How far apart the arrays are put. The odd lines keep them from all starting in one set.
const ARRAY_SPACING: i64 = (1 << 30) + 11 * LINE_BYTES as i64;

/// One access: `start + strides[0] * i + strides[1] * j`, and so on.
#[derive(PartialEq)]
struct Stream {
    start: i64,
    strides: Vec<i64>,
}

/// A nest in which every unknown has been given a number.
pub struct Sample {
    trips: Vec<u64>,
    streams: Vec<Stream>,
    has_guessed: bool,
}

/// The caches that misses are counted in.
#[derive(Clone, Copy)]
pub enum Model {
    /// 32 KiB, as a usual first-level cache.
    FirstLevel,
    /// 1 KiB. It hits only if an iteration stays near the last few, as vector code needs it to.
    Tiny,
}

impl Sample {
    pub fn of(function: Body, nest: &Nest) -> Self {
        let evolution = nest.visit.evolution(function);
        let references = || nest.references.iter().chain(&nest.hoisted_loads);
        let rows = nest.row_checks(&evolution, references(), 0);
        let trips = nest.levels.iter().enumerate().map(|(place, level)| {
            let own_rows = rows.iter().filter(|row| row.level == place);
            let limits = own_rows.filter_map(|row| row.length.as_constant());
            let assumed = limits.fold(ASSUMED_SIZE, i128::min);
            let most = evolution.range(&level.trips).high;
            let trips = level.trips.as_constant().unwrap_or(assumed.min(most));
            trips.clamp(0, u32::MAX.into()) as u64
        });
        let mut sample = Self {
            trips: trips.collect(),
            streams: Vec::new(),
            has_guessed: (nest.levels.iter()).any(|level| level.trips.as_constant().is_none()),
        };
        let mut arrays = Vec::new();
        for reference in references() {
            let (start, strides) = nest.strides(reference);
            let is_fixed = |it: &Expr| evolution.is_invariant(it, nest.visit.current);
            if !is_fixed(&start) || !strides.iter().all(is_fixed) {
                continue;
            }
            let base = evolution.base(&start);
            let array = arrays.iter().position(|&it| it == base).unwrap_or_else(|| {
                arrays.push(base);
                arrays.len() - 1
            });
            sample.has_guessed |= strides.iter().any(|it| it.as_constant().is_none());
            let stream = Stream {
                start: guess(&start, base).wrapping_add(array as i64 * ARRAY_SPACING),
                strides: strides.iter().map(|it| guess(it, None)).collect(),
            };
            if !sample.streams.contains(&stream) {
                sample.streams.push(stream);
            }
        }
        sample
    }

    fn all_iterations(&self) -> u64 {
        (self.trips.iter()).fold(1, |all, &trips| all.saturating_mul(trips))
    }

    /// How many iterations the misses are counted over.
    pub fn iterations(&self) -> u64 {
        self.all_iterations().min(SAMPLE)
    }

    /// Which iterations those are, as a fact for a step.
    pub fn words(&self, pool: &Pool) -> Symbol {
        let trips: Vec<String> = self.trips.iter().map(u64::to_string).collect();
        let part = match self.all_iterations() > SAMPLE {
            true => format!("the first {SAMPLE} of"),
            false => "all".to_owned(),
        };
        let assumed = match self.has_guessed {
            true => " (an assumed size)",
            false => "",
        };
        pool.symbol(&format!("{part} {} iterations{assumed}", trips.join(" x ")))
    }

    pub fn misses(&self, sweeps: &[Sweep], model: Model) -> u64 {
        let shape = match model {
            Model::FirstLevel => CacheShape { sets: 64, ways: 8 },
            Model::Tiny => CacheShape { sets: 1, ways: 16 },
        };
        let mut player = Player {
            sample: self,
            cache: Cache::new(shape),
            point: vec![0; self.trips.len()],
            left: self.iterations(),
            misses: 0,
        };
        player.play(sweeps);
        player.misses
    }
}

/// What a formula comes to if its array starts at 0, and all else that is unknown has the assumed size.
fn guess(expr: &Expr, array: Option<Value>) -> i64 {
    let number = expr.substitute(&|atom| match *atom {
        Atom::Value(value, _) if Some(value) == array => Some(0.into()),
        Atom::Value(..) => Some(ASSUMED_SIZE.into()),
        _ => None,
    });
    number.constant_part() as i64
}

struct Player<'a> {
    sample: &'a Sample,
    cache: Cache,
    /// The iteration that each loop is in.
    point: Vec<u64>,
    left: u64,
    misses: u64,
}

impl Player<'_> {
    fn play(&mut self, sweeps: &[Sweep]) {
        let Some((&sweep, inner)) = sweeps.split_first() else {
            return self.touch();
        };
        let level = sweep.level();
        let (first, trips) = (self.point[level], self.sample.trips[level]);
        let (end, stride) = match sweep {
            Sweep::Whole(_) => (trips, 1),
            Sweep::Tiles(_, size) => (trips, size.into()),
            Sweep::InTile(_, size) => (trips.min(first + u64::from(size)), 1),
        };
        while self.point[level] < end && self.left > 0 {
            self.play(inner);
            self.point[level] += stride;
        }
        self.point[level] = first;
    }

    fn touch(&mut self) {
        self.left -= 1;
        for stream in &self.sample.streams {
            let parts = stream.strides.iter().zip(&self.point);
            let address = parts.fold(stream.start, |sum, (stride, &iteration)| {
                sum.wrapping_add(stride.wrapping_mul(iteration as i64))
            });
            let line = address.div_euclid(LINE_BYTES.into()) as u32;
            self.misses += u64::from(!self.cache.hits(line));
        }
    }
}
