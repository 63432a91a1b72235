//! Checks an allocation, whoever made it. It shares no code with the allocators.
//!
//! ```text
//! v1 = ...   in rbx
//! v2 = ...   in rax      3. This writes v2 there, and not v1: the two clash.
//! mov rbx, rax           2. So it must be in rax before this.
//! use v1     in rbx      1. This needs v1 in rbx.
//! ```
//!
//! It runs the code on symbols, backwards. Each read *needs* a value in a place. A move hands the
//! need on to its source, and a block's parameter to the argument of each jump. The need must end
//! at the instruction that writes this very value there. Only what is live is ever followed.

use std::collections::BTreeMap;

use iced_x86::Register;
use regalloc2::{Allocation, RegClass, VReg};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::allocate::Allocated;
use super::render::{Step, whole_register};
use super::virtual_code::*;
use crate::ir::{Complaint, Global, Module};
use crate::machine::RegisterSet;

/// The registers come first, and then the words of the stack.
type Place = u32;
const FIRST_VECTOR: Place = 16;
const FIRST_WORD: Place = 32;

/// Values, each with where an instruction has it.
type Accesses = SmallVec<[(VReg, Allocation); 4]>;

#[derive(Clone, Copy)]
struct Need {
    value: VReg,
    /// What the instruction that began it reads, and a bit for each register that it has passed since.
    read: VReg,
    route: u32,
}

/// Those at one point of the code. Two values may need one place, if they turn out to be the same.
#[derive(Default)]
struct Needs {
    by_place: Vec<SmallVec<[Need; 2]>>,
    /// The places that may have any.
    touched: Vec<Place>,
}

/// What is wrong with an allocation.
struct Fault {
    need: Need,
    cause: Cause,
}

enum Cause {
    Clash(VReg),
    DestroyedByCall(Place),
    NeverPut,
    NotAllowed,
}

struct Checker<'a> {
    allocated: &'a Allocated,
    function: &'a Selected,
    has_frame_pointer: bool,
}

impl Allocated {
    /// Gives it back if it is right.
    pub fn checked(self, module: &Module, function: Global) -> Result<Self, Complaint> {
        let Err(fault) = check(&self) else {
            return Ok(self);
        };
        let name = |value: VReg| self.selected.label(value.vreg(), module.function(function));
        let (owner, cause) = (module.spell(function), fault.explain(name));
        let message = format!("the registers of {owner} are wrong: {cause}");
        Err(Complaint::new(self.selected.span, message))
    }
}

fn check(allocated: &Allocated) -> Result<(), Fault> {
    let function = &*allocated.selected;
    let checker = Checker {
        allocated,
        function,
        has_frame_pointer: function.needs_frame_pointer(),
    };
    let blocks: Vec<_> = allocated.steps().collect();
    let predecessors = function.predecessors();
    let mut parameters = vec![None; function.values.len()];
    for (number, block) in function.blocks.iter().enumerate() {
        for (index, parameter) in block.parameters.iter().enumerate() {
            parameters[parameter.vreg()] = Some((number, index));
        }
    }

    // What is needed at the end of each block that has yet to be run, or to be run again.
    let mut waiting: BTreeMap<_, _> = (0..blocks.len()).map(|it| (it, Vec::new())).collect();
    let (mut needs, mut followed) = (Needs::default(), FxHashSet::default());
    while let Some((number, at_end)) = waiting.pop_last() {
        at_end
            .into_iter()
            .for_each(|(place, need)| needs.add(place, need));
        for step in blocks[number].1.iter().rev() {
            checker.run_backwards(step, &mut needs)?;
        }
        let mut at_start = needs.take_all();
        if let Some((_, need)) = at_start.first().filter(|_| number == 0) {
            return Err(need.fault(Cause::NeverPut));
        }
        // A need goes round a loop only once.
        if predecessors[number].iter().any(|&it| it >= number) {
            at_start.retain(|(place, need)| followed.insert((number, *place, need.value)));
        }
        for &earlier in predecessors[number].iter().filter(|_| !at_start.is_empty()) {
            let before_jump = |&(place, need): &(Place, Need)| {
                let value = match parameters[need.value.vreg()] {
                    Some((block, index)) if block == number => {
                        function.blocks[earlier].arguments[index]
                    }
                    _ => need.value,
                };
                (place, Need { value, ..need })
            };
            (waiting.entry(earlier).or_default()).extend(at_start.iter().map(before_jump));
        }
    }
    Ok(())
}

impl Needs {
    fn at(&self, place: Place) -> &[Need] {
        self.by_place.get(place as usize).map_or(&[], |own| own)
    }

    fn add(&mut self, place: Place, need: Need) {
        if self.by_place.len() <= place as usize {
            self.by_place.resize(place as usize + 1, SmallVec::new());
        }
        let own = &mut self.by_place[place as usize];
        if own.iter().all(|it| it.value != need.value) {
            own.push(need);
            self.touched.push(place);
        }
    }

    fn take(&mut self, place: Place) -> SmallVec<[Need; 2]> {
        (self.by_place.get_mut(place as usize).map(std::mem::take)).unwrap_or_default()
    }

    fn take_all(&mut self) -> Vec<(Place, Need)> {
        let mut all = Vec::with_capacity(self.touched.len());
        for &place in &self.touched {
            let own = &mut self.by_place[place as usize];
            own.iter().for_each(|&need| all.push((place, need)));
            own.clear();
        }
        self.touched.clear();
        all
    }
}

fn place_of(allocation: Allocation) -> Place {
    match allocation.as_reg() {
        Some(register) if register.class() == RegClass::Int => register.hw_enc() as Place,
        Some(register) => FIRST_VECTOR + register.hw_enc() as Place,
        None => FIRST_WORD + allocation.index() as Place,
    }
}

impl Checker<'_> {
    fn run_backwards(&self, step: &Step, needs: &mut Needs) -> Result<(), Fault> {
        match *step {
            Step::Move(copy) => self.undo_move(copy.from, copy.to, needs),
            Step::Inst(inst, places) => self.undo_instruction(inst, places, needs),
        }
    }

    fn undo_move(&self, from: Allocation, to: Allocation, needs: &mut Needs) -> Result<(), Fault> {
        let moved = needs.take(place_of(to));
        // The register says how many bytes are moved, and x86 cannot move without one.
        let class = from.as_reg().or(to.as_reg()).map(|it| it.class());
        if let Some(need) = class.and_then(|class| self.overlapped(to, class, needs).next()) {
            return Err(need.fault(Cause::NeverPut));
        }
        for need in moved {
            let fits = |place| self.can_hold(place, need.value);
            if class.is_none() || !fits(from) || !fits(to) {
                return Err(need.fault(Cause::NeverPut));
            }
            let route = need.route | register_bit(from);
            needs.add(place_of(from), Need { route, ..need });
        }
        Ok(())
    }

    fn undo_instruction(
        &self,
        inst: &VirtualInst,
        places: &[Allocation],
        needs: &mut Needs,
    ) -> Result<(), Fault> {
        let [reads, writes] = self.accesses(inst, places)?;
        for &(value, place) in &writes {
            let mut hit = self.overlapped(place, value.class(), needs);
            if let Some(need) = hit.find(|need| need.value != value) {
                return Err(need.fault(Cause::Clash(value)));
            }
        }
        for &(_, place) in &writes {
            needs.take(place_of(place));
        }
        if matches!(inst.action, Action::Call(_)) {
            let is_destroyed = |&place: &Place| {
                place >= FIRST_VECTOR || RegisterSet::CALLER_SAVED.contains(Register::RAX + place)
            };
            for place in (0..FIRST_WORD).filter(is_destroyed) {
                if let Some(lost) = needs.at(place).first() {
                    return Err(lost.fault(Cause::DestroyedByCall(place)));
                }
            }
        }
        for (value, place) in reads {
            needs.add(place_of(place), Need::new(value, place));
        }
        Ok(())
    }

    /// What the instruction reads and what it writes, if it has a form with these places.
    fn accesses(&self, inst: &VirtualInst, places: &[Allocation]) -> Result<[Accesses; 2], Fault> {
        let [mut reads, mut writes] = [SmallVec::new(), SmallVec::new()];
        let mut places = places.iter().copied();
        for operand in &inst.operands {
            let mut first = None;
            let read = operand.reads().into_iter().map(|value| (value, false));
            for (value, is_written) in read.chain(operand.writes().map(|value| (value, true))) {
                let place = places.next().unwrap_or(Allocation::none());
                let suits = match *operand {
                    Operand::ReadAnywhere(..) => true,
                    Operand::Write(..) if inst.action == Action::Undefined => true,
                    Operand::Update(..) => place.is_reg() && place == *first.get_or_insert(place),
                    Operand::Takes(_, fixed) | Operand::Gives(_, fixed) => {
                        whole_register(place).map(Register::full_register)
                            == Some(fixed.full_register())
                    }
                    _ => place.is_reg(),
                };
                if !suits || !self.can_hold(place, value) {
                    return Err(Need::new(value, place).fault(Cause::NotAllowed));
                }
                match is_written {
                    true => writes.push((value, place)),
                    false => reads.push((value, place)),
                }
            }
        }
        Ok([reads, writes])
    }

    fn can_hold(&self, place: Allocation, value: VReg) -> bool {
        match whole_register(place) {
            Some(Register::RSP) => false,
            Some(Register::RBP) if self.has_frame_pointer => false,
            Some(register) => register.is_gpr() == (value.class() == RegClass::Int),
            None if place.is_none() => false,
            None => {
                let end = place.index() as u32 + self.words(value.class());
                8 * end <= self.allocated.spill_bytes
            }
        }
    }

    fn words(&self, class: RegClass) -> u32 {
        match class {
            RegClass::Int => 1,
            _ => u32::from(self.function.vector_size / 8),
        }
    }

    /// The needs that a write to this place touches. A vector takes several words of the stack.
    fn overlapped<'a>(
        &'a self,
        written: Allocation,
        class: RegClass,
        needs: &'a Needs,
    ) -> impl Iterator<Item = &'a Need> {
        let start = place_of(written);
        let near = match written.is_stack() {
            true => FIRST_WORD.max(start - self.words(RegClass::Float))..start + self.words(class),
            false => start..start + 1,
        };
        near.flat_map(move |place| {
            (needs.at(place).iter())
                .filter(move |need| place + self.words(need.value.class()) > start)
        })
    }
}

impl Need {
    fn new(value: VReg, place: Allocation) -> Self {
        Self {
            value,
            read: value,
            route: register_bit(place),
        }
    }

    fn fault(&self, cause: Cause) -> Fault {
        Fault { need: *self, cause }
    }
}

/// Nothing for a place on the stack.
fn register_bit(place: Allocation) -> u32 {
    1u32.checked_shl(place_of(place)).unwrap_or(0)
}

fn register_name(place: Place) -> String {
    match place.checked_sub(FIRST_VECTOR) {
        Some(number) => format!("xmm{number}"),
        None => format!("{:?}", Register::RAX + place).to_lowercase(),
    }
}

impl Fault {
    fn explain(&self, name: impl Fn(VReg) -> String) -> String {
        let value = name(self.need.read);
        let passed = (0..FIRST_WORD).filter(|place| self.need.route >> place & 1 == 1);
        let route = match self.need.route {
            0 => "the stack".to_owned(),
            _ => Vec::from_iter(passed.map(register_name)).join(" and "),
        };
        match self.cause {
            Cause::Clash(other) => {
                let other = name(other);
                format!(
                    "{value} and {other} clash: an instruction needs {value}, and can get {other} instead, by way of {route}"
                )
            }
            Cause::DestroyedByCall(place) => {
                format!(
                    "{value} is in {} across a call, which destroys it",
                    register_name(place)
                )
            }
            Cause::NeverPut => format!(
                "an instruction needs {value}, and nothing brings it there by way of {route}"
            ),
            Cause::NotAllowed => format!("an instruction cannot have {value} in {route}"),
        }
    }
}
