//! The arguments of a counterexample, as the user would type them.

use indexmap::IndexSet;
use oorandom::Rand32;
use passwalk_logic::{Model, Term, signed};
use rustc_hash::FxBuildHasher;

use crate::analysis::address::Address;
use crate::exec::spell_number;
use crate::ir::semantics::Format;
use crate::ir::*;
use crate::prove::values::memory::{Memory, Place};
use crate::prove::values::objects::Object;
use crate::prove::values::{Lane, Sort, floats, shape};
use crate::prove::walk::{ARRAY_BYTES, Record, World};

const PLAIN_INPUTS: u64 = 16;

pub enum Argument {
    Typed(String),
    /// So many bytes into the array of an earlier parameter.
    Within(Arg, u128),
}

impl Argument {
    /// Each version has its own names for the parameters.
    pub fn spell(&self, function: &Function) -> String {
        match *self {
            Self::Typed(ref text) => text.clone(),
            Self::Within(parameter, offset) => {
                with_offset(function.spell(parameter), offset as i64)
            }
        }
    }
}

fn with_offset(name: String, offset: i64) -> String {
    if offset == 0 {
        name
    } else {
        format!("{name}{offset:+}")
    }
}

/// A value of any type, from a function that gives the text of each lane in turn.
fn compose(pool: &Pool, ty: Type, lane: &mut dyn FnMut(Type) -> String) -> String {
    let Some(count) = pool.element_count(ty) else {
        return lane(ty);
    };
    let elements = (0..count).filter_map(|index| pool.element_type(ty, index));
    let inside = Vec::from_iter(elements.map(|it| compose(pool, it, lane))).join(", ");
    match pool.shape(ty) {
        TypeKind::Vector { .. } => format!("<{inside}>"),
        TypeKind::Array { .. } => format!("[{inside}]"),
        _ => format!("{{{inside}}}"),
    }
}

/// The type of the numbers that a parameter seems to point to.
fn likely_element(function: Body, parameter: Arg) -> Type {
    let accesses = function
        .all_insts()
        .filter_map(|it| LoadOrStore::of(&function, it));
    let own = accesses.filter(|it| Address::of(&function, it.address).base == parameter.into());
    let mut types = own.map(|it| function.pool().scalar_type(it.ty));
    let numbers = [Type::I8, Type::I16, Type::I64, Type::FLOAT, Type::DOUBLE];
    types
        .next()
        .filter(|it| numbers.contains(it))
        .unwrap_or(Type::I32)
}

/// Inputs made of small numbers and of extreme ones, with an array for each pointer.
pub fn plain(function: Body<'_>) -> impl Iterator<Item = Vec<Argument>> {
    const NUMBERS: [i128; 10] = [0, 1, -1, 2, 3, 5, 8, 13, 33, -7];
    let pool = function.module.pool();
    let is_usable = function
        .args()
        .all(|it| shape::pieces(pool, function.type_of(it)).is_ok());
    let count = if function.args().len() == 0 {
        1
    } else {
        PLAIN_INPUTS
    };
    (0..count * u64::from(is_usable)).map(move |round| {
        let mut dice = Rand32::new(round);
        let mut below = |count: usize| dice.rand_range(0..count as u32) as usize;
        let mut lane = |parameter, ty: Type| match Format::of(pool, ty) {
            // With no type, each version would lay the array out in its own way.
            _ if pool.is_pointer(ty) => format!(
                "{} {:?}",
                pool.show_type(likely_element(function, parameter)),
                Vec::from_iter((0..[4, 40][usize::from(round >= 8)]).map(|_| below(10)))
            ),
            Some(format @ Format::Float(kind)) if kind != FloatKind::PpcFp128 => {
                let values = Vec::from_iter(floats::special_values(kind));
                spell_number(format, values[below(values.len())])
            }
            Some(format @ Format::Int(width @ ..=128)) => {
                let extreme = (low_mask(width) >> 1) + below(2) as u128;
                let index = if round < 3 {
                    round as usize
                } else {
                    below(NUMBERS.len() + 3)
                };
                spell_number(
                    format,
                    NUMBERS.get(index).map_or(extreme, |&it| it as u128) & low_mask(width),
                )
            }
            _ => "0".to_owned(),
        };
        let typed = |parameter| {
            let ty = function.type_of(parameter);
            Argument::Typed(compose(pool, ty, &mut |it| lane(parameter, it)))
        };
        function.args().map(typed).collect()
    })
}

/// Reads values off a model.
pub struct Reading<'r, 'a> {
    pub world: &'r mut World<'a>,
    pub model: &'r Model,
    pub records: &'r [Record; 2],
}

impl Reading<'_, '_> {
    pub fn holds(&self, condition: Term) -> bool {
        self.model.holds(self.world.t, condition)
    }

    fn number(&self, term: Term) -> u128 {
        self.model
            .value(self.world.t, term)
            .try_into()
            .unwrap_or(u128::MAX)
    }

    pub fn value(&self, ty: Type, lanes: &[Lane]) -> String {
        let mut lanes = lanes.iter();
        let pool = self.world.prover.question.old.module.pool();
        compose(pool, ty, &mut |_| {
            lanes.next().map_or_else(String::new, |&it| self.lane(it))
        })
    }

    fn lane(&self, lane: Lane) -> String {
        let (t, width) = (self.world.t, self.world.t.width(lane.bits));
        match lane.sort {
            _ if self.holds(lane.undef) => "undef".to_owned(),
            _ if self.holds(lane.poison) => "poison".to_owned(),
            Sort::Integer if width > 128 => {
                signed(&self.model.value(t, lane.bits), width).to_string()
            }
            Sort::Integer => spell_number(Format::Int(width), self.number(lane.bits)),
            Sort::Float(kind) => spell_number(Format::Float(kind), self.number(lane.bits)),
            Sort::Pointer(object) => with_offset(
                self.name_of(object),
                sign_extend(self.number(lane.bits), width) as i64,
            ),
        }
    }

    fn name_of(&self, object: Object) -> String {
        let (old, id) = (self.world.prover.question.old, self.number(object.id));
        let is_it = |lanes: &[Lane]| {
            lanes
                .first()
                .and_then(|it| it.object())
                .is_some_and(|it| self.number(it.id) == id)
        };
        let is_global = |&global: &Global| {
            self.world
                .constants
                .get(&old.module.address(global))
                .is_some_and(|it| is_it(it))
        };
        let global = old
            .module
            .globals()
            .find(is_global)
            .map(|it| old.module.spell(it));
        let array = self
            .world
            .arrays
            .iter()
            .find(|it| self.number(it.1.id) == id)
            .map(|it| old.spell(it.0));
        let name = (id == 0).then(|| "null".to_owned()).or(global).or(array);
        // The others are numbered in the order in which the run comes across them.
        let visits = self
            .records
            .iter()
            .flat_map(|it| &it.visits)
            .filter(|it| self.holds(it.before.reach));
        let lanes = self
            .world
            .arguments
            .iter()
            .chain(visits.map(|it| &it.value))
            .flatten();
        let ids: IndexSet<u128, FxBuildHasher> = lanes
            .filter_map(|it| Some(self.number(it.object()?.id)))
            .collect();
        name.unwrap_or_else(|| format!("object{}", ids.get_index_of(&id).unwrap_or(ids.len()) + 1))
    }

    /// Each array is cut to what the versions touch of it, unless it is to be `whole`.
    pub fn arguments(&mut self, whole: bool) -> Vec<Argument> {
        let old = self.world.prover.question.old;
        let argument = |parameter: Arg| {
            let lanes = self.world.arguments[parameter.position()].clone();
            let object = lanes
                .first()
                .filter(|it| !self.holds(it.poison))
                .and_then(|it| it.object());
            let mut arrays = self.world.arrays.iter().copied();
            match arrays.find(|it| {
                object.is_some_and(|object| self.number(object.id) == self.number(it.1.id))
            }) {
                Some((owner, array)) if owner == parameter => {
                    Argument::Typed(self.array(array, whole))
                }
                Some((owner, _)) => Argument::Within(owner, self.number(lanes[0].bits)),
                None => Argument::Typed(self.value(old.type_of(parameter), &lanes)),
            }
        };
        old.args().map(argument).collect()
    }

    fn array(&mut self, array: Object, whole: bool) -> String {
        let question = self.world.prover.question;
        let (pool, mut element, mut end) = (question.old.module.pool(), None, 1);
        for (record, body) in self.records.iter().zip([question.old, question.new]) {
            for touch in record.touches.iter().filter(|it| self.holds(it.reach)) {
                if self.number(touch.place.object.id) == self.number(array.id) {
                    end =
                        end.max(self.number(touch.place.offset) + self.number(touch.place.length));
                    element = element
                        .or(LoadOrStore::of(&body, touch.inst).map(|it| pool.scalar_type(it.ty)));
                }
            }
        }
        let element = match element {
            Some(ty @ (Type::I16 | Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE)) => ty,
            Some(Type::PTR) => Type::I64,
            _ => Type::I8,
        };
        let (size, format) = (
            pool.store_size(element),
            Format::of(pool, element).expect("it is a number"),
        );
        let end = if whole {
            ARRAY_BYTES
        } else {
            end.min(ARRAY_BYTES.into()) as u64
        };
        let item = |index| {
            let memories = &mut self.world.memories;
            let place = Place {
                object: array,
                offset: memories.objects.offset(index * size),
                length: memories.objects.offset(size),
                tag: None,
            };
            let bytes = memories.reader(None).read(Memory::AT_ENTRY, place);
            spell_number(
                format,
                self.number(self.world.t.join(bytes.iter().map(|it| it.lane.bits))),
            )
        };
        let items = Vec::from_iter((0..end.div_ceil(size)).map(item));
        format!("{} [{}]", pool.show_type(element), items.join(", "))
    }
}
