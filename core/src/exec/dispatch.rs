//! The main loop. It runs one call's instructions until something needs the rest of the machine.

use super::FaultKind;
use super::code::{Code, Instruction, Lane, Promises, Test, Three, Transfer, Two, Width};
use super::memory::Memory;
use super::problem::{Attempt, Place, Problem};
use super::word::Word;
use crate::ir::semantics::{Trap, float, narrow};
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate};

/// Why the loop stopped.
pub enum Exit {
    OutOfFuel,
    Call { site: u32 },
    Return { start: u32, end: u32 },
    Special { index: u32 },
}

/// What the loop leaves behind for the next time.
#[derive(Default)]
pub struct Meters {
    /// Goes below zero by at most the length of one block.
    pub fuel: i64,
    pub last_poison: Option<Poisoning>,
}

/// An instruction that made poison out of good operands.
pub struct Poisoning {
    pub place: Place,
    /// How it broke a promise, if that was one of an attribute, of metadata or of `inbounds`.
    pub promise: Option<String>,
}

/// Runs from instruction `*next`, and leaves that at the one after the last that was begun.
#[inline(always)]
pub fn run(
    code: &Code,
    registers: &mut [Word],
    next: &mut usize,
    memory: &mut Memory,
    meters: &mut Meters,
) -> Attempt<Exit> {
    let mut cpu = Cpu {
        code,
        registers,
        memory,
        next: *next,
        fuel: meters.fuel,
    };
    let exit = cpu.run(&mut meters.last_poison);
    (*next, meters.fuel) = (cpu.next, cpu.fuel);
    exit
}

/// Every method is inlined into one function, so that these fields live in the host's registers.
struct Cpu<'a> {
    code: &'a Code,
    registers: &'a mut [Word],
    memory: &'a mut Memory,
    next: usize,
    fuel: i64,
}

impl Cpu<'_> {
    #[inline(always)]
    fn run(&mut self, last_poison: &mut Option<Poisoning>) -> Attempt<Exit> {
        use {BinaryOp as Op, Instruction::*};
        let code = self.code;
        let (instructions, edges) = (&code.instructions[..], &code.edges[..]);
        let none = Promises::of(Flags::empty());

        // A macro, so that each kind of branch has its own jump for the host to predict.
        macro_rules! take {
            ($edge:expr) => {{
                let edge = &edges[$edge as usize];
                edge.count.set(edge.count.get() + 1);
                self.next = edge.target as usize;
                self.fuel -= i64::from(edge.cost);
                if self.fuel < 0 {
                    return Ok(Exit::OutOfFuel);
                }
                continue;
            }};
        }
        macro_rules! branch {
            ($test:expr, $predicate:ident, $width:expr) => {
                match self.test($test, IntPredicate::$predicate, $width) {
                    Some(true) => take!($test.edges),
                    Some(false) => take!($test.edges ^ 1),
                    None => continue,
                }
            };
        }

        loop {
            let instruction = &instructions[self.next];
            self.next += 1;
            let done = match *instruction {
                Move(Two { to, from }) => self.set(to, self.get(from)),

                Add32(at, promises) => self.integer(Op::Add, at, promises, 32),
                Add64(at, promises) => self.integer(Op::Add, at, promises, 64),
                Sub32(at, promises) => self.integer(Op::Sub, at, promises, 32),
                Sub64(at, promises) => self.integer(Op::Sub, at, promises, 64),
                Mul32(at, promises) => self.integer(Op::Mul, at, promises, 32),
                Mul64(at, promises) => self.integer(Op::Mul, at, promises, 64),
                Add(at, promises, width) => self.integer(Op::Add, at, promises, width),
                Sub(at, promises, width) => self.integer(Op::Sub, at, promises, width),
                Mul(at, promises, width) => self.integer(Op::Mul, at, promises, width),
                UDiv(at, promises, width) => self.integer(Op::UDiv, at, promises, width),
                SDiv(at, promises, width) => self.integer(Op::SDiv, at, promises, width),
                URem(at, promises, width) => self.integer(Op::URem, at, promises, width),
                SRem(at, promises, width) => self.integer(Op::SRem, at, promises, width),
                Shl(at, promises, width) => self.integer(Op::Shl, at, promises, width),
                LShr(at, promises, width) => self.integer(Op::LShr, at, promises, width),
                AShr(at, promises, width) => self.integer(Op::AShr, at, promises, width),
                And(at) => self.integer(Op::And, at, none, 64),
                Or(at, promises) => self.integer(Op::Or, at, promises, 64),
                Xor(at) => self.integer(Op::Xor, at, none, 64),
                Compare(at, promises, width, predicate) => self.binary(at, |left, right| {
                    narrow::compare(predicate, promises.flags(), width.into(), left, right)
                        .map(u64::from)
                }),
                Extreme(at, width, predicate) => self.binary(at, |left, right| {
                    let holds =
                        narrow::compare(predicate, Flags::empty(), width.into(), left, right)?;
                    Some(if holds { left } else { right })
                }),
                Trunc(at, promises, from, to) => self.unary(at, |bits| {
                    narrow::resize(
                        CastOp::Trunc,
                        promises.flags(),
                        from.into(),
                        to.into(),
                        bits,
                    )
                }),
                SExt(at, from, to) => self.unary(at, |bits| {
                    narrow::resize(CastOp::SExt, Flags::empty(), from.into(), to.into(), bits)
                }),
                FAdd64(at) => self.double(Op::FAdd, at),
                FSub64(at) => self.double(Op::FSub, at),
                FMul64(at) => self.double(Op::FMul, at),
                FDiv64(at) => self.double(Op::FDiv, at),
                FAdd32(at) => self.single(Op::FAdd, at),
                FSub32(at) => self.single(Op::FSub, at),
                FMul32(at) => self.single(Op::FMul, at),
                FDiv32(at) => self.single(Op::FDiv, at),
                FCompare64(at, predicate) => self.binary(at, |left, right| {
                    Some(
                        float::satisfies(
                            predicate,
                            f64::from_bits(left).partial_cmp(&f64::from_bits(right)),
                        )
                        .into(),
                    )
                }),
                FCompare32(at, predicate) => self.binary(at, |left, right| {
                    Some(
                        float::satisfies(predicate, as_single(left).partial_cmp(&as_single(right)))
                            .into(),
                    )
                }),
                SignedToDouble(at, width) => self.unary(at, |bits| {
                    Some((narrow::signed(bits, width.into()) as f64).to_bits())
                }),
                SquareRoot64(at) => self.unary(at, |bits| finite(f64::from_bits(bits).sqrt())),
                Select(lane) => self.select(&code.lanes[lane as usize]),
                Compute => None,

                Index(at, width, scale) => self.index(at, width, scale),
                Load8(at) => self.load(at, 8)?,
                Load16(at) => self.load(at, 16)?,
                Load32(at) => self.load(at, 32)?,
                Load64(at) => self.load(at, 64)?,
                Load(at, width) => self.load(at, width)?,
                Store8(at) => self.store(at, 8)?,
                Store16(at) => self.store(at, 16)?,
                Store32(at) => self.store(at, 32)?,
                Store64(at) => self.store(at, 64)?,
                Store(at, width) => self.store(at, width)?,
                Alloca {
                    to,
                    count,
                    size,
                    align,
                } => {
                    let size = self
                        .get(count)
                        .require("the size of an alloca depends on")?
                        .saturating_mul(size.into());
                    let address =
                        self.memory
                            .push_local(size, 1 << align, code.place(self.next - 1))?;
                    self.set(to, Word::known(address))
                }
                Promise { index } => {
                    let (promise, at) = (&code.promises[index as usize], (code, self.next - 1));
                    promise.check(at, self.registers, self.memory, last_poison)?;
                    continue;
                }

                Jump { edge } => take!(edge),
                Branch { condition, edges } => {
                    match self.get(condition).require("a branch depends on")? {
                        0 => take!(edges ^ 1),
                        _ => take!(edges),
                    }
                }
                BranchIfEqual(test) => branch!(test, Eq, 64),
                BranchIfBelow(test) => branch!(test, Ult, 64),
                BranchIfLess(test, width) => branch!(test, Slt, width),
                Switch { value, table } => {
                    take!(
                        code.switches[table as usize]
                            .edge(self.get(value).require("a switch depends on")?)
                    )
                }
                Goto { target } => {
                    self.next = target as usize;
                    continue;
                }
                SkipUnless { condition, count } => {
                    if self.get(condition).require("a mask depends on")? == 0 {
                        self.next += count as usize;
                    }
                    continue;
                }
                Call { site } => return Ok(Exit::Call { site }),
                Return { start, end } => return Ok(Exit::Return { start, end }),
                Special { index } => return Ok(Exit::Special { index }),
            };
            if done.is_none() {
                compute_in_full(code, self.next - 1, self.registers, last_poison)?;
            }
        }
    }

    #[inline(always)]
    fn get(&self, register: u32) -> Word {
        self.registers[register as usize]
    }

    /// Like all that follow, gives `Some` if the instruction is done, and `None` to give up.
    #[inline(always)]
    fn set(&mut self, register: u32, word: Word) -> Option<()> {
        self.registers[register as usize] = word;
        Some(())
    }

    #[inline(always)]
    fn defined_pair(&self, left: u32, right: u32) -> Option<(u64, u64)> {
        let (left, right) = (self.get(left), self.get(right));
        (left.shadow | right.shadow == 0).then_some((left.bits, right.bits))
    }

    #[inline(always)]
    fn unary(&mut self, at: Two, compute: impl FnOnce(u64) -> Option<u64>) -> Option<()> {
        let (bits, _) = self.defined_pair(at.from, at.from)?;
        self.set(at.to, Word::known(compute(bits)?))
    }

    #[inline(always)]
    fn binary(&mut self, at: Three, compute: impl FnOnce(u64, u64) -> Option<u64>) -> Option<()> {
        let (left, right) = self.defined_pair(at.left, at.right)?;
        self.set(at.to, Word::known(compute(left, right)?))
    }

    #[inline(always)]
    fn integer(&mut self, op: BinaryOp, at: Three, promises: Promises, width: Width) -> Option<()> {
        let (left, right) = self.defined_pair(at.left, at.right)?;
        self.set(
            at.to,
            Word::known(narrow::binary(
                op,
                promises.flags(),
                width.into(),
                left,
                right,
            )?),
        )
    }

    #[inline(always)]
    fn double(&mut self, op: BinaryOp, at: Three) -> Option<()> {
        self.binary(at, |left, right| {
            finite(float::binary_f64(
                op,
                f64::from_bits(left),
                f64::from_bits(right),
            ))
        })
    }

    #[inline(always)]
    fn single(&mut self, op: BinaryOp, at: Three) -> Option<()> {
        self.binary(at, |left, right| {
            let result = float::binary_f32(op, as_single(left), as_single(right));
            result.is_finite().then(|| result.to_bits().into())
        })
    }

    #[inline(always)]
    fn select(&mut self, lane: &Lane) -> Option<()> {
        let [[condition, _], [if_true, _], [if_false, _]] = lane.operands;
        let (condition, _) = self.defined_pair(condition, condition)?;
        self.set(
            lane.to[0],
            self.get(if condition != 0 { if_true } else { if_false }),
        )
    }

    #[inline(always)]
    fn test(&self, test: Test, predicate: IntPredicate, width: Width) -> Option<bool> {
        let (left, right) = self.defined_pair(test.left, test.right)?;
        narrow::compare(predicate, Flags::empty(), width.into(), left, right)
    }

    #[inline(always)]
    fn index(&mut self, at: Three, width: Width, scale: u16) -> Option<()> {
        let address = match self.defined_pair(at.left, at.right) {
            Some((base, index)) => Word::known(base.wrapping_add(
                narrow::signed(index, width.into()).wrapping_mul(scale.into()) as u64,
            )),
            None if self.get(at.left).has_poison() || self.get(at.right).has_poison() => {
                Word::POISON
            }
            None => Word::UNDEFINED,
        };
        self.set(at.to, address)
    }

    #[inline(always)]
    fn load(&mut self, at: Transfer, width: Width) -> Attempt<Option<()>> {
        let address = self
            .get(at.address)
            .address()?
            .wrapping_add_signed(at.offset.into());
        let word = self.memory.load(address, width.div_ceil(8).into())?;
        Ok(self.set(at.value, word.cut_to(width)))
    }

    #[inline(always)]
    fn store(&mut self, at: Transfer, width: Width) -> Attempt<Option<()>> {
        let address = self
            .get(at.address)
            .address()?
            .wrapping_add_signed(at.offset.into());
        self.memory
            .store(address, width.div_ceil(8).into(), self.get(at.value))
            .map(Some)
    }
}

#[inline(always)]
fn as_single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// A NaN needs its bits settled, and either it or an infinity may break a fast-math promise.
#[inline(always)]
fn finite(value: f64) -> Option<u64> {
    value.is_finite().then(|| value.to_bits())
}

/// Computes an instruction's lane by the rules that the constant folder uses too.
#[cold]
#[inline(never)]
fn compute_in_full(
    code: &Code,
    index: usize,
    registers: &mut [Word],
    last_poison: &mut Option<Poisoning>,
) -> Attempt<()> {
    let Lane {
        computation,
        operands,
        to,
    } = &code.lanes[code.sources[index].lane as usize];
    let words = operands.map(|pair| pair.map(|register| registers[register as usize]));
    let scalars = [0, 1, 2]
        .map(|operand| Word::to_scalar(words[operand], computation.operands[operand].bits()));
    let usual = computation
        .apply(scalars)
        .map_err(|trap| explain_trap(trap, words[1]))?;
    let mut result = code.choices.result(computation, scalars, usual);
    if !result.is_known() {
        let inherits_poison = words.as_flattened().iter().any(|word| word.has_poison());
        if result.poison && !inherits_poison {
            *last_poison = Some(Poisoning {
                place: code.place(index),
                promise: None,
            });
        }
        result.poison |= inherits_poison;
    }
    let [low, high] = Word::from_scalar(result);
    registers[to[1] as usize] = high;
    registers[to[0] as usize] = low;
    Ok(())
}

fn explain_trap(trap: Trap, divisor: [Word; 2]) -> Box<Problem> {
    match trap {
        Trap::DivisionByZero => FaultKind::DivisionByZero.because("division by zero"),
        Trap::DivisionOverflow => FaultKind::DivisionOverflow
            .because("division overflow: the most negative integer is divided by -1"),
        Trap::UndefinedDivisor => Problem::undefined(divisor[0], "a division is by"),
        Trap::Unsupported => Problem::unsupported("this operation on this type"),
    }
}
