//! Finds, for each global, block and instruction of one file, its counterpart in the other.
//!
//! Things of the same name are a pair. The rest are lined up as `diff` does with lines, several
//! times: first by a close description, and then by ever looser ones.

use rustc_hash::FxHashMap;

use super::both;
use super::spelling::{bare, without_names};
use crate::history::audit::compare::everything_in;
use crate::ir::*;
use crate::text::{agreements, view};
use crate::trace::anchor::Digest;

pub struct Pairs<T> {
    /// All pairs in the order of the first file, and again in the order of the second.
    pub in_each_order: [Vec<[T; 2]>; 2],
    /// What has no counterpart, with its side.
    pub strays: Vec<(usize, T)>,
    /// For each side, the pair that a thing is in.
    pub of: [FxHashMap<T, [T; 2]>; 2],
}

pub fn of_globals(modules: [&Module; 2]) -> Pairs<Global> {
    let mut pairing = Pairing::new(modules.map(|module| {
        // Where the variables stand among the functions means nothing.
        let mut globals = Vec::from_iter(module.globals());
        globals.sort_by_key(|&global| module.header(global).signature().is_some());
        globals
    }));
    pairing.pair_unique(|side, global| {
        Some(modules[side].name_text(global)).filter(|name| !name.is_empty())
    });
    pairing.line_up(|side, global| {
        let module = modules[side];
        let header = without_names(module.pool(), &view::header(module, global));
        let size = module.body(global).map_or(0, Function::size);
        Digest::of(&header).number(size).finish()
    });
    pairing.finish()
}

pub fn of_locals(bodies: [Body; 2]) -> Pairs<Value> {
    let mut pairing = Pairing::new(bodies.map(|body| everything_in(&body)));
    let shapes: [FxHashMap<Value, u32>; 2] = both(|side| {
        let values = pairing.lists[side].iter();
        values.map(|&it| (it, shape(bodies[side], it))).collect()
    });
    let with_neighbours = |side: usize, value: Value| {
        let (body, shapes) = (bodies[side], &shapes[side]);
        let operands = value.as_inst().map_or(&[][..], |inst| body.operands(inst));
        let users = body.users(value).map(|user| shapes[&Value::Inst(user)]);
        let digest = Digest::of("").number(shapes[&value]).unordered(users);
        digest
            .unordered(operands.iter().filter_map(|it| shapes.get(it).copied()))
            .finish()
    };
    pairing.pair_unique(|side, value| {
        let name = bodies[side].name(value).symbol()?;
        Some((
            std::mem::discriminant(&value),
            bodies[side].function.pool().text(name),
        ))
    });
    pairing.line_up(with_neighbours);
    pairing.line_up(|side, value| shapes[side][&value]);
    // What has moved is in line with nothing.
    pairing.pair_unique(|side, value| Some(with_neighbours(side, value)));
    pairing.line_up(|side, value| Digest::of(kind(bodies[side], value)).finish());
    pairing.finish()
}

fn kind(body: Body, value: Value) -> &'static str {
    match value {
        Value::Inst(inst) => body.op(inst).mnemonic(),
        Value::Block(_) => "block",
        _ => "parameter",
    }
}

/// What a thing is, apart from all names, flags and metadata.
fn shape(body: Body, value: Value) -> u32 {
    let text = match value {
        Value::Inst(inst) => without_names(body.pool(), &bare(body, inst)),
        _ => body.pool().show_type(body.type_of(value)).to_string(),
    };
    Digest::of(kind(body, value)).text(&text).finish()
}

struct Pairing<T> {
    lists: [Vec<T>; 2],
    /// For each place in each list, the place of the counterpart in the other.
    partners: [Vec<Option<usize>>; 2],
}

/// What is compared when two lists are lined up.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// With its place in the first list.
    Paired(usize),
    Described(u32),
}

impl<T: Copy + Eq + std::hash::Hash> Pairing<T> {
    fn new(lists: [Vec<T>; 2]) -> Self {
        let partners = both(|side| vec![None; lists[side].len()]);
        Self { lists, partners }
    }

    fn join(&mut self, [saved, now]: [usize; 2]) {
        self.partners[0][saved] = Some(now);
        self.partners[1][now] = Some(saved);
    }

    fn unpaired(&self, side: usize) -> impl Iterator<Item = (usize, T)> {
        let all = self.lists[side].iter().copied().enumerate();
        all.filter(move |&(place, _)| self.partners[side][place].is_none())
    }

    /// Pairs the things whose description comes exactly once on each side.
    fn pair_unique<K: Eq + std::hash::Hash>(&mut self, describe: impl Fn(usize, T) -> Option<K>) {
        let mut places = FxHashMap::<K, [Vec<usize>; 2]>::default();
        for side in [0, 1] {
            for (place, thing) in self.unpaired(side) {
                if let Some(description) = describe(side, thing) {
                    places.entry(description).or_default()[side].push(place);
                }
            }
        }
        for [saved, now] in places.into_values() {
            if let (&[saved], &[now]) = (&saved[..], &now[..]) {
                self.join([saved, now]);
            }
        }
    }

    /// Pairs the things that have the same description, and stand in line with the pairs so far.
    fn line_up(&mut self, describe: impl Fn(usize, T) -> u32) {
        let keys = both(|side| {
            let key = |(place, &thing): (usize, &T)| match self.partners[side][place] {
                Some(partner) => Key::Paired([place, partner][side]),
                None => Key::Described(describe(side, thing)),
            };
            Vec::from_iter(self.lists[side].iter().enumerate().map(key))
        });
        for (saved, now) in agreements(&keys[0], &keys[1]) {
            self.join([saved, now]);
        }
    }

    fn finish(self) -> Pairs<T> {
        let in_each_order = both(|side| {
            let pair = |(place, partner): (usize, &Option<usize>)| {
                let mut places = [(*partner)?; 2];
                places[side] = place;
                Some(both(|side| self.lists[side][places[side]]))
            };
            Vec::from_iter(self.partners[side].iter().enumerate().filter_map(pair))
        });
        let strays = |side| self.unpaired(side).map(move |(_, thing)| (side, thing));
        Pairs {
            strays: strays(0).chain(strays(1)).collect(),
            of: both(|side| in_each_order[0].iter().map(|&it| (it[side], it)).collect()),
            in_each_order,
        }
    }
}
