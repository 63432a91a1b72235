//! Looking down through the layers of memory.

use passwalk_logic::{Sign, Term};
use rustc_hash::FxHashMap;

use super::*;
use crate::analysis::tbaa;
use crate::ir::semantics;
use crate::prove::values::Lane;
use crate::prove::values::objects::{Kind, is_of_kind};

/// Below so many layers that may hold the answer, memory counts as unknown.
const DEEPEST: u32 = 120;

/// One question to memory. Its answer is always true, and more exact the lower its floor is.
pub struct Reader<'r, 'a> {
    memories: &'r mut Memories<'a>,
    t: &'a Terms,
    /// This layer and all before it count as unknown.
    floor: Option<Layer>,
    depth: u32,
    bytes: FxHashMap<(Layer, Place), Vec<Byte>>,
    lives: FxHashMap<(Layer, Term), Term>,
}

impl<'a> Memories<'a> {
    pub fn reader(&mut self, floor: Option<Layer>) -> Reader<'_, 'a> {
        Reader {
            t: self.t,
            memories: self,
            floor,
            depth: 0,
            bytes: FxHashMap::default(),
            lives: FxHashMap::default(),
        }
    }

    /// Whether their tags say that two accesses never overlap.
    pub fn are_apart(&self, first: Place, second: Place) -> bool {
        let path = |place: Place| tbaa::Path::of(self.pool, place.tag?);
        first.tag != second.tag
            && path(first)
                .zip(path(second))
                .is_some_and(|(a, b)| !a.may_alias(&b))
    }

    fn cloud_for(&mut self, layer: Layer) -> Cloud {
        *(self.clouds.entry(layer)).or_insert_with(|| Cloud::new(self.t))
    }

    fn unknown_byte(&self, cloud: Cloud, id: Term, offset: Term) -> Byte {
        let t = self.t;
        let part = |function| t.apply(function, &[id, offset]);
        let mut byte = Byte::of_number(t, Lane::integer(part(cloud.bits)));
        if self.unknowns == Unknowns::Anything {
            byte.lane.poison = part(cloud.poison);
        }
        if self.may_hold_undef {
            byte.lane.vague = part(cloud.vague);
        }
        if self.unknowns != Unknowns::OnlyNumbers {
            (byte.is_of_pointer, byte.id) = (Term::TRUE, self.objects.visible(part(cloud.id)).id);
        }
        byte
    }

    /// A byte of a stack slot whose life has just begun or ended, or of padding.
    pub fn fresh_byte(&self, is_alive: Term, id: Term, offset: Term) -> Byte {
        let mut byte = self.unknown_byte(self.undefined, id, offset);
        byte.lane = byte.lane.as_undef().spoilt_if(self.t, self.t.not(is_alive));
        byte
    }

    fn byte_at_entry(&mut self, id: Term, offset: Term) -> Byte {
        let t = self.t;
        let initial = || {
            let (&whole, offset) = (self.initializers.get(&id)?, t.as_number(offset)? as u64);
            let is_within = offset < self.pool.store_size(self.pool.const_type(whole));
            let byte = is_within.then(|| semantics::byte_at(self.pool, whole, offset))??;
            byte.is_known()
                .then(|| Byte::of_number(t, Lane::integer(t.number(8, byte.bits))))
        };
        if let Some(byte) = initial() {
            return byte;
        }
        let cloud = self.cloud_for(Layer(0));
        match is_of_kind(t, id, Kind::SLOT) {
            Term::FALSE => self.unknown_byte(cloud, id, offset),
            is_slot => {
                let fresh = self.fresh_byte(t.not(is_of_kind(t, id, Kind::MARKED)), id, offset);
                Byte::choose(t, is_slot, fresh, self.unknown_byte(cloud, id, offset))
            }
        }
    }
}

impl Reader<'_, '_> {
    /// The place must have a constant length.
    pub fn read(&mut self, memory: Memory, place: Place) -> Vec<Byte> {
        let (t, mut found) = (self.t, None::<Vec<Byte>>);
        if is_of_kind(t, place.object.id, Kind::FIXED) == Term::TRUE {
            return self.bytes_in(Layer(0), place);
        }
        for region in Region::ALL {
            let is_there = place.object.is_in(t, region);
            if is_there != Term::FALSE {
                let bytes = self.bytes_in(memory[region], place);
                let others = found.unwrap_or_else(|| bytes.clone());
                found = Some(self.merged(&vec![is_there; bytes.len()], &bytes, &others));
            }
        }
        found.expect("an object is in some region")
    }

    fn merged(&self, conditions: &[Term], if_true: &[Byte], if_false: &[Byte]) -> Vec<Byte> {
        let choose = |it: usize| Byte::choose(self.t, conditions[it], if_true[it], if_false[it]);
        (0..conditions.len()).map(choose).collect()
    }

    fn is_too_deep(&self, layer: Layer) -> bool {
        self.depth > DEEPEST
            || self
                .floor
                .is_some_and(|floor| layer <= floor && layer != Layer(0))
    }

    /// The offset of each byte of a place.
    fn offsets(&self, place: Place) -> Vec<Term> {
        let length = self
            .t
            .as_number(place.length)
            .expect("a read has a constant length");
        let offset = |index| {
            self.t
                .add(place.offset, self.memories.objects.offset(index))
        };
        (0..length as u64).map(offset).collect()
    }

    pub fn bytes_in(&mut self, layer: Layer, place: Place) -> Vec<Byte> {
        if let Some(known) = self.bytes.get(&(layer, place)) {
            return known.clone();
        }
        self.depth += 1;
        let bytes = self.look_down(layer, place);
        self.depth -= 1;
        self.bytes.insert((layer, place), bytes.clone());
        bytes
    }

    fn look_down(&mut self, mut layer: Layer, place: Place) -> Vec<Byte> {
        let (id, offsets) = (place.object.id, self.offsets(place));
        while !self.is_too_deep(layer) {
            let node = self.memories.node(layer);
            let (change, below) = match &*node {
                Node::Entry => {
                    return Vec::from_iter(
                        offsets
                            .iter()
                            .map(|&it| self.memories.byte_at_entry(id, it)),
                    );
                }
                &Node::Choose(condition, one, other) => {
                    let [one, other] = [one, other].map(|it| self.bytes_in(it, place));
                    return self.merged(&vec![condition; one.len()], &one, &other);
                }
                Node::Changed(change, below) => (change, *below),
            };
            let hits = self.hits(change, place, &offsets);
            if hits.iter().any(|&hit| hit != Term::FALSE) {
                let new = self.put_there(change, place, &offsets);
                if hits.iter().all(|&hit| hit == Term::TRUE) {
                    return new;
                }
                let old = self.bytes_in(below, place);
                return self.merged(&hits, &new, &old);
            }
            layer = below;
        }
        self.memories.is_blurred = true;
        let cloud = self.memories.cloud_for(layer);
        Vec::from_iter(
            offsets
                .iter()
                .map(|&it| self.memories.unknown_byte(cloud, id, it)),
        )
    }

    /// For each byte of a place, when a change reaches it.
    fn hits(&self, change: &Change, place: Place, offsets: &[Term]) -> Vec<Term> {
        let (t, id) = (self.t, place.object.id);
        let hits_object = match change {
            Change::Write(at, Contents::Kept(_)) if at.tag.is_some() && at.tag != place.tag => {
                Term::FALSE
            }
            Change::Write(at, _) => match t.equal(id, at.object.id) {
                same if same == Term::FALSE || self.memories.are_apart(*at, place) => Term::FALSE,
                same => {
                    let is_within =
                        |offset| t.less(Sign::Unsigned, t.sub(offset, at.offset), at.length);
                    return offsets
                        .iter()
                        .map(|&it| t.and(same, is_within(it)))
                        .collect();
                }
            },
            &Change::Life { id: slot, .. } => t.equal(id, slot),
            Change::Cloud(_, Cause::Loop { .. }) => t.not(is_of_kind(t, id, Kind::FIXED)),
            Change::Cloud(_, Cause::Call { only }) => t.all([
                t.not(is_of_kind(t, id, Kind::FIXED)),
                t.not(is_of_kind(t, id, Kind::NAMED | Kind::LOCAL)),
                self.is_among(id, only),
            ]),
        };
        vec![hits_object; offsets.len()]
    }

    fn is_among(&self, id: Term, only: &Option<Vec<Term>>) -> Term {
        let is_one_of = |ids: &Vec<Term>| self.t.any(ids.iter().map(|&it| self.t.equal(id, it)));
        only.as_ref().map_or(Term::TRUE, is_one_of)
    }

    /// What a change puts in each byte of a place, if it reaches it.
    fn put_there(&mut self, change: &Change, place: Place, offsets: &[Term]) -> Vec<Byte> {
        let (t, id, memories) = (self.t, place.object.id, &*self.memories);
        let each = |byte: &dyn Fn(Term) -> Byte| offsets.iter().map(|&it| byte(it)).collect();
        match change {
            &Change::Life {
                is_alive,
                was_alive,
                ..
            } => {
                let begins = t.and(t.truth(is_alive), t.not(was_alive));
                each(&|it| memories.fresh_byte(begins, id, it))
            }
            &Change::Cloud(cloud, _) => each(&|it| memories.unknown_byte(cloud, id, it)),
            &Change::Write(_, Contents::Repeated(byte)) => each(&|_| byte),
            Change::Write(at, Contents::Bytes(bytes)) => each(&|offset| {
                let is_at =
                    |index| t.equal(t.sub(offset, at.offset), memories.objects.offset(index));
                let prefer = |other, (&byte, index)| Byte::choose(t, is_at(index), byte, other);
                bytes.iter().zip(0..).skip(1).fold(bytes[0], prefer)
            }),
            &Change::Write(at, Contents::Kept(memory)) => {
                // Where memories are compared, the place does not say which region it is in.
                let object = Object {
                    region: at.object.region,
                    ..place.object
                };
                self.read(memory, Place { object, ..place })
            }
            &Change::Write(at, Contents::Copied(memory, from)) => {
                let offset = t.add(from.offset, t.sub(place.offset, at.offset));
                let length = place.length;
                self.read(
                    memory,
                    Place {
                        offset,
                        length,
                        ..from
                    },
                )
            }
        }
    }

    /// Whether the object has not been freed. One that has yet to be made counts as alive.
    pub fn is_alive(&mut self, memory: Memory, object: Object) -> Term {
        let (t, mut alive) = (self.t, Term::FALSE);
        for region in Region::ALL {
            let is_there = object.is_in(t, region);
            if is_there != Term::FALSE {
                alive = t.or(
                    alive,
                    t.and(is_there, self.is_alive_in(memory[region], object.id)),
                );
            }
        }
        alive
    }

    pub fn is_alive_in(&mut self, layer: Layer, id: Term) -> Term {
        let is_stable = is_of_kind(self.t, id, Kind::STABLE);
        if is_stable == Term::TRUE {
            return is_stable;
        } else if let Some(&known) = self.lives.get(&(layer, id)) {
            return known;
        }
        self.depth += 1;
        let alive = self.t.or(is_stable, self.life_in(layer, id));
        self.depth -= 1;
        self.lives.insert((layer, id), alive);
        alive
    }

    fn life_in(&mut self, mut layer: Layer, id: Term) -> Term {
        let t = self.t;
        let is_marked = is_of_kind(t, id, Kind::MARKED);
        while !self.is_too_deep(layer) {
            let node = self.memories.node(layer);
            let (change, below) = match &*node {
                Node::Entry => {
                    let cloud = self.memories.cloud_for(layer);
                    return t.not(t.or(is_marked, t.apply(cloud.is_freed, &[id])));
                }
                &Node::Choose(condition, one, other) => {
                    return t.choose(
                        condition,
                        self.is_alive_in(one, id),
                        self.is_alive_in(other, id),
                    );
                }
                Node::Changed(change, below) => (change, *below),
            };
            match change {
                &Change::Life {
                    id: slot, is_alive, ..
                } if t.equal(id, slot) != Term::FALSE => {
                    return t.choose(
                        t.equal(id, slot),
                        t.truth(is_alive),
                        self.is_alive_in(below, id),
                    );
                }
                Change::Cloud(cloud, Cause::Loop { frees: true }) => {
                    let could_be = t.or(is_marked, self.is_alive_in(below, id));
                    return t.and(could_be, t.not(t.apply(cloud.is_freed, &[id])));
                }
                Change::Cloud(cloud, Cause::Call { only }) => {
                    let is_freed = [
                        t.not(is_marked),
                        self.is_among(id, only),
                        t.apply(cloud.is_freed, &[id]),
                    ];
                    return t.and(self.is_alive_in(below, id), t.not(t.all(is_freed)));
                }
                _ => layer = below,
            }
        }
        self.memories.is_blurred = true;
        t.not(t.apply(self.memories.cloud_for(layer).is_freed, &[id]))
    }
}
