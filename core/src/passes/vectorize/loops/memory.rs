//! How the lanes of each load and store lie in memory, and which accesses can be done as one.

use super::obstacles::{self, Obstacle};
use super::plan::Induction;
use crate::analysis::dependence::Reference;
use crate::analysis::effects;
use crate::analysis::evolution::{Atom, Evolution, Expr};
use crate::analysis::loops::{BlockSet, Loop};
use crate::ir::*;
use crate::target::Element;
use crate::trace::facts;

/// With more elements than this from one iteration to the next, shuffles are no help.
const MOST_INTERLEAVED: i128 = 8;
/// A single access is worth whole vectors and a shuffle up to this stride.
const MOST_SKIPPED: usize = 4;
/// A counter that is narrower than this is likely to be meant to wrap.
const NARROWEST_ASSUMED: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    /// `a[i]` or `a[n - i]`. Several stores to that element become one.
    Consecutive,
    /// `a[3 * i]` and `a[3 * i + 1]`, with this many elements for each iteration.
    Interleaved(usize),
    /// A load of `a[0]`.
    Uniform,
    /// `a[n * i]`, or `a[b[i]]`.
    LaneByLane,
}

/// Loads, or stores, of one type that the vector loop does together.
pub struct Group {
    /// In the order of the scalar loop.
    pub members: Vec<Reference>,
    /// The address of the lowest member, if that has a formula.
    pub stream: Option<Induction>,
    pub pattern: Pattern,
    pub ty: Type,
    pub align: Align,
    pub is_masked: bool,
}

/// Gives the groups in the order in which they are to run: loads at the place of the first, and
/// stores at that of the last. An address's formula may assume that an index does not wrap. For
/// each of those there is a number that the loop's repeats must not exceed.
pub fn group(
    evolution: &Evolution,
    current: &Loop,
    conditional: &BlockSet,
    may_join: bool,
) -> Result<(Vec<Group>, Vec<Expr>), Obstacle> {
    let function = evolution.body();
    let (mut singles, mut limits) = (Vec::new(), Vec::new());
    for inst in current.insts(&function) {
        let Some(access) = LoadOrStore::of(&function, inst) else {
            continue;
        };
        let mut reference = Reference::of(evolution, inst)
            .filter(|_| Element::of(function.pool(), access.ty).is_some())
            .ok_or_else(|| Obstacle::new(&obstacles::NO_LANE, facts![inst, access.ty]))?;
        reference.address = without_wrapping(evolution, current, &reference.address, &mut limits);
        singles.push(Group::single(
            evolution,
            current,
            reference,
            access,
            conditional,
        ));
    }
    let all: Vec<Reference> = singles.iter().map(|it| it.members[0].clone()).collect();
    let mut groups = join(singles, may_join);
    for group in groups.iter_mut().filter(|it| it.is_masked) {
        group.is_masked = group.needs_mask(function, current, &all);
        if group.is_masked && group.pattern != Pattern::Consecutive {
            return Err(Obstacle::new(
                &obstacles::CONDITIONAL,
                facts![group.members[0].inst],
            ));
        }
    }
    Ok((groups, limits))
}

/// Whether it is a part of an address that is cheaper to do for each lane than on a vector.
pub fn is_address_step(function: &Function, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Cast(CastOp::SExt | CastOp::ZExt) => true,
        op => matches!(op, Op::Gep(_)) && function.pool().is_pointer(function.type_of(inst)),
    }
}

/// An `unsigned` index may wrap, and then has no stride. This supposes that it does not.
fn without_wrapping(
    evolution: &Evolution,
    current: &Loop,
    address: &Expr,
    limits: &mut Vec<Expr>,
) -> Expr {
    let straight = |atom: &Atom| {
        let Atom::Wrapped(index, reading) = atom else {
            return None;
        };
        let affine = evolution
            .affine(index, current)
            .filter(|_| reading.bits >= NARROWEST_ASSUMED)?;
        let stride = affine.step.as_constant().filter(|&stride| stride != 0)?;
        let first = evolution.unwrapped(&affine.start, *reading, current.header);
        let room = match stride > 0 {
            true => Expr::from(reading.greatest()).minus(&first),
            false => first.offset(-reading.least()),
        };
        let index = first.plus(&Expr::iteration(current.header).scaled(stride));
        Some((index, room.quotient(stride.abs(), 64)))
    };
    let straightened = address.with_factors(&|atom| Some(straight(atom)?.0));
    let atoms = address.terms().iter().flat_map(|term| &term.factors);
    let needed: Vec<Expr> = atoms.filter_map(|atom| Some(straight(atom)?.1)).collect();
    if evolution.affine(&straightened, current).is_none() || needed.iter().any(Expr::is_unknown) {
        return address.clone();
    }
    for limit in needed {
        if !limits.contains(&limit) {
            limits.push(limit);
        }
    }
    straightened
}

fn join(singles: Vec<Group>, may_join: bool) -> Vec<Group> {
    let mut partners: Vec<Vec<usize>> = Vec::new();
    for (place, single) in singles.iter().enumerate() {
        let takes = |places: &&mut Vec<usize>| {
            places
                .iter()
                .all(|&other| single.goes_with(&singles[other]))
        };
        match partners.iter_mut().rev().find(takes).filter(|_| may_join) {
            Some(places) => places.push(place),
            None => partners.push(vec![place]),
        }
    }
    // Whole vectors may be loaded with gaps, but not stored with them.
    let is_too_sparse = |places: &[usize]| match (&singles[places[0]], places.len()) {
        (
            first @ &Group {
                pattern: Pattern::Interleaved(elements),
                ..
            },
            count,
        ) => {
            if first.is_store() {
                count < elements
            } else {
                elements > MOST_SKIPPED * count
            }
        }
        _ => false,
    };
    let mut placed = Vec::new();
    for places in partners {
        if is_too_sparse(&places) {
            let alone = |&place: &usize| Group {
                pattern: Pattern::LaneByLane,
                ..Group::union(&singles, &[place])
            };
            placed.extend(places.iter().map(|place| (*place, alone(place))));
        } else {
            let group = Group::union(&singles, &places);
            placed.push((
                places[if group.is_store() {
                    places.len() - 1
                } else {
                    0
                }],
                group,
            ));
        }
    }
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, group)| group).collect()
}

impl Group {
    fn single(
        evolution: &Evolution,
        current: &Loop,
        reference: Reference,
        access: LoadOrStore,
        conditional: &BlockSet,
    ) -> Self {
        let formula = evolution.affine(&reference.address, current);
        let stream = formula
            .map(|it| Induction::of(evolution, it))
            .filter(|it| it.base.is_some());
        let (size, is_masked) = (reference.size, conditional.contains(&reference.block));
        let pattern = match stream.as_ref().and_then(|it| it.formula.step.as_constant()) {
            Some(0) if !reference.is_store => Pattern::Uniform,
            Some(stride) if stride.abs() == size => Pattern::Consecutive,
            Some(stride)
                if !is_masked
                    && stride % size == 0
                    && (2..=MOST_INTERLEAVED).contains(&(stride / size)) =>
            {
                Pattern::Interleaved((stride / size) as usize)
            }
            _ => Pattern::LaneByLane,
        };
        Self {
            members: vec![reference],
            stream,
            pattern,
            ty: access.ty,
            align: access.align.at_offset(size as u64),
            is_masked,
        }
    }

    /// For two groups of one member each.
    fn goes_with(&self, other: &Self) -> bool {
        let (own, size) = (&self.members[0], self.members[0].size);
        let is_alike =
            (self.pattern, self.ty, self.is_store()) == (other.pattern, other.ty, other.is_store());
        let apart = own.address.minus(&other.members[0].address).as_constant();
        match (self.pattern, apart.filter(|_| is_alike)) {
            (Pattern::Consecutive, Some(0)) => own.is_store,
            (Pattern::Interleaved(elements), Some(bytes)) => {
                bytes % size == 0
                    && bytes.abs() < size * elements as i128
                    && (bytes != 0 || !own.is_store)
            }
            _ => false,
        }
    }

    fn union(singles: &[Self], places: &[usize]) -> Self {
        let all = || places.iter().map(|&place| &singles[place]);
        let lowest = all().min_by_key(|it| it.members[0].address.constant_part());
        let lowest = lowest.expect("a group has a member");
        Self {
            members: all().map(|it| it.members[0].clone()).collect(),
            stream: lowest.stream.clone(),
            align: all().map(|it| it.align).fold(lowest.align, Ord::min),
            is_masked: all().all(|it| it.is_masked),
            ..*lowest
        }
    }

    /// A store needs none if each way through the loop has a member. For a load it is enough that
    /// each way touches those bytes somehow.
    fn needs_mask(&self, function: Body, current: &Loop, all: &[Reference]) -> bool {
        let first = &self.members[0];
        let is_alike =
            |other: &&Reference| other.address == first.address && other.size >= first.size;
        let blocks: BlockSet = match self.is_store() {
            true => self.members.iter().map(|it| it.block).collect(),
            false if effects::can_speculate(function, first.inst) => return false,
            false => all.iter().filter(is_alike).map(|it| it.block).collect(),
        };
        let mut avoiding = BlockSet::from_iter([current.header]);
        for &block in current.blocks.iter().filter(|it| !blocks.contains(*it)) {
            if avoiding.contains(&block) {
                if function.successors(block).any(|it| it == current.header) {
                    return true;
                }
                avoiding.extend(function.successors(block));
            }
        }
        false
    }

    pub fn contains(&self, inst: Inst) -> bool {
        self.members.iter().any(|member| member.inst == inst)
    }

    pub fn is_store(&self) -> bool {
        self.members[0].is_store
    }

    /// Whether it is several stores to the same element, of which a mask must choose.
    pub fn is_blended(&self) -> bool {
        self.pattern == Pattern::Consecutive && self.members.len() > 1
    }

    /// In bytes.
    pub fn stride(&self) -> Option<i128> {
        self.stream.as_ref()?.formula.step.as_constant()
    }

    /// How many elements a member lies past the lowest.
    pub fn slot(&self, member: &Reference) -> usize {
        let lowest = self
            .stream
            .as_ref()
            .map_or(0, |it| it.formula.start.constant_part());
        ((member.address.constant_part() - lowest) / member.size) as usize
    }
}
