//! Decoding: turns a function into [`Code`], once, when it is first called.
//!
//! Each IR value becomes a list of registers. An instruction that only rearranges words, such as
//! `extractvalue`, `shufflevector` or `zext`, just makes a new list and costs nothing at run time.
//! That is sound in SSA form: a register cannot change between a definition and a use that the
//! definition dominates.
//!
//! What cannot be decoded becomes an instruction that fails, so it is an error only if it is reached.

mod access;
mod bits;
mod calls;
pub mod claims;
mod control;
mod lanes;
mod promises;
mod variables;
mod watching;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::variables::Variables;
use super::code::*;
use super::image::Image;
use super::problem::{Attempt, Problem};
use super::word::Word;
use crate::ir::semantics::Operation;
use crate::ir::*;

type Registers = SmallVec<[Register; 4]>;

/// A function whose registers would take more than this many words is refused.
const MOST_REGISTERS: usize = 1 << 22;

/// The function must be valid.
pub fn decode(image: &Image, global: Global) -> Attempt<Code> {
    let function = image.module.function(global);
    let first = function
        .all_insts()
        .next()
        .ok_or_else(|| Problem::unsupported("a function with no instructions"))?;
    let mut decoder = Decoder {
        image,
        pool: image.module.pool(),
        function,
        code: empty_code(image, global),
        values: SecondaryMap::new(),
        parameters: Vec::new(),
        constants: FxHashMap::default(),
        folded_addresses: FxHashMap::default(),
        phi_inputs: FxHashMap::default(),
        variables: Variables::default(),
        block_starts: SecondaryMap::new(),
        costs: SecondaryMap::new(),
        links: Vec::new(),
        source: IrPosition {
            inst: first,
            remaining: 0,
            lane: 0,
        },
        discard: 0,
    };
    decoder.decode_function()?;
    Ok(decoder.code)
}

fn empty_code(image: &Image, function: Global) -> Code {
    Code {
        function,
        instructions: Vec::new(),
        sources: Vec::new(),
        lanes: Vec::new(),
        edges: Vec::new(),
        switches: Vec::new(),
        sites: Vec::new(),
        specials: Vec::new(),
        promises: Vec::new(),
        returned: Vec::new(),
        first_edges: Vec::new(),
        template: Vec::new(),
        parameter_widths: Vec::new(),
        variable_count: 0,
        named_arguments: None,
        entry_cost: 0,
        choices: image.choices.clone(),
        calls: 0.into(),
        broken: Default::default(),
        spare_registers: Default::default(),
    }
}

struct Decoder<'a> {
    image: &'a Image,
    pool: &'a Pool,
    function: &'a Function,
    code: Code,
    values: SecondaryMap<Inst, Option<Registers>>,
    parameters: Vec<Registers>,
    constants: FxHashMap<Word, Register>,
    /// The `getelementptr`s whose constant offset the loads and stores add themselves.
    folded_addresses: FxHashMap<Inst, (Register, i32)>,
    /// For each pair of a source and a target block, the target's phis with their values.
    phi_inputs: FxHashMap<(Block, Block), Vec<(Inst, Value)>>,
    variables: Variables,
    block_starts: SecondaryMap<Block, u32>,
    costs: SecondaryMap<Block, u32>,
    /// What is waiting to learn where a block starts.
    links: Vec<(control::Link, Block)>,
    /// The instruction being decoded.
    source: IrPosition,
    /// A register that is written and never read.
    discard: Register,
}

impl Decoder<'_> {
    fn decode_function(&mut self) -> Attempt<()> {
        let function = self.function;
        // In this order every value but a phi's input is defined before it is used.
        let blocks = function.reverse_postorder();
        self.declare_parameters()?;
        self.find_variables(&blocks);
        self.discard = self.fresh();
        self.survey(&blocks);
        self.code.entry_cost = self.costs[blocks[0]];
        self.source.remaining = self.code.entry_cost;
        self.vouch_for_parameters();
        self.copy_byval_parameters()?;
        for &block in &blocks {
            self.block_starts[block] = self.code.instructions.len() as u32;
            for (inst, position) in function.insts(block).zip(1..) {
                self.source = IrPosition {
                    inst,
                    remaining: self.costs[block] - position,
                    lane: 0,
                };
                let start = self.code.instructions.len();
                let decoded = match self.image.watched_pool_functions {
                    Some(_) => self.decode_watched(inst),
                    None => self.decode_instruction(inst),
                };
                if let Err(problem) = decoded {
                    self.code.instructions.truncate(start);
                    self.code.sources.truncate(start);
                    self.special(Special::Fail(problem));
                    break;
                }
                if self.code.template.len().max(self.code.instructions.len()) > MOST_REGISTERS {
                    return Err(Problem::unsupported("a function as large as this"));
                }
            }
        }
        self.link();
        Ok(())
    }

    fn declare_parameters(&mut self) -> Attempt<()> {
        for arg in self.function.args() {
            let pieces = self.pieces(arg)?;
            let registers = pieces.iter().map(|_| self.fresh()).collect();
            self.parameters.push(registers);
            self.code
                .parameter_widths
                .extend(pieces.iter().map(|piece| piece.width));
        }
        let signature = self.image.module.header(self.code.function).signature();
        let is_variadic =
            signature.is_some_and(|signature| self.pool.signature_type(signature).variadic);
        self.code.named_arguments = is_variadic.then_some(self.parameters.len());
        Ok(())
    }

    fn decode_instruction(&mut self, inst: Inst) -> Attempt<()> {
        let InstData {
            op,
            ty,
            ref operands,
            flags,
            ..
        } = *self.function.inst(inst);
        self.vouch_for_alignment(inst)?;
        match op {
            Op::Phi => self.read(inst.into()).map(drop),
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable => {
                self.terminator(inst)
            }
            Op::Call(_) => self.call(inst).map(|()| self.vouch_for_result(inst)),
            Op::Invoke(_) => {
                self.call(inst)?;
                self.vouch_for_result(inst);
                self.jump_to_first_successor(inst)
            }
            Op::VaArg => self.va_arg(inst),
            Op::Alloca(element, align) => self.alloca(inst, element, align),
            Op::Load(_) | Op::AtomicLoad(_) => {
                self.load(inst).map(|()| self.vouch_for_result(inst))
            }
            Op::Store(_) | Op::AtomicStore(_) if let [value, address] = operands[..] => {
                self.store(value, address)
            }
            Op::Gep(stepped) => self.gep(inst, stepped),
            // There is one thread, so everything is atomic.
            Op::AtomicRmw(op, _) => self.read_modify_write(inst, op),
            Op::CmpXchg(..) => self.compare_exchange(inst),
            Op::Fence(_) => Ok(()),
            Op::Cast(op) => self.cast(inst, op),
            Op::Select => self.select(inst),
            Op::Freeze => self.freeze(inst),
            Op::ExtractElement => self.extract_element(inst),
            Op::InsertElement => self.insert_element(inst),
            Op::ShuffleVector => self.shuffle(inst),
            Op::ExtractValue(path) => self.extract_value(inst, path),
            Op::InsertValue(path) => self.insert_value(inst, path),
            _ => match Operation::of(op) {
                Some(_) if self.is_too_wide(operands[0]) => self.wide_operation(inst),
                Some(operation) => {
                    let to = self.define(inst)?;
                    self.lane_by_lane(operation, flags, operands, ty, &to)
                }
                None => Err(Problem::unsupported(format!(
                    "the instruction `{}`",
                    op.mnemonic()
                ))),
            },
        }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
        self.code.sources.push(self.source);
    }

    fn special(&mut self, special: Special) {
        self.emit(Instruction::Special {
            index: self.code.specials.len() as u32,
        });
        self.code.specials.push(special);
    }

    fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Instruction::Move(Two { to, from }));
        }
    }

    fn register_holding(&mut self, word: Word) -> Register {
        self.code.template.push(word);
        self.code.template.len() as Register - 1
    }

    fn fresh(&mut self) -> Register {
        self.register_holding(Word::default())
    }

    fn constant(&mut self, word: Word) -> Register {
        if let Some(&register) = self.constants.get(&word) {
            return register;
        }
        let register = self.register_holding(word);
        self.constants.insert(word, register);
        register
    }

    fn number(&mut self, bits: u64) -> Register {
        self.constant(Word::known(bits))
    }

    fn pieces(&self, value: impl Into<Value>) -> Attempt<Rc<[Piece]>> {
        self.image.shapes.pieces(self.function.type_of(value))
    }

    /// The registers that hold an operand.
    fn read(&mut self, value: Value) -> Attempt<Registers> {
        match value {
            Value::Const(constant) => Ok(self
                .image
                .words(constant)?
                .into_iter()
                .map(|word| self.constant(word))
                .collect()),
            Value::Arg(arg) => Ok(self.parameters[arg.position()].clone()),
            Value::Block(_) => Ok(Registers::new()),
            Value::Inst(inst) if let Some(registers) = &self.values[inst] => Ok(registers.clone()),
            // A phi, or something that comes after an instruction that fails.
            Value::Inst(inst) => self.define_fresh(inst),
        }
    }

    /// The first register of an operand, which for most is the only one.
    fn word(&mut self, value: Value) -> Attempt<Register> {
        self.read(value)?
            .first()
            .copied()
            .ok_or_else(|| Problem::unsupported("an operand of this type"))
    }

    /// The registers for an instruction's result. They must be written after its last operand is
    /// read, since the result may go straight into a variable.
    fn define(&mut self, inst: Inst) -> Attempt<Registers> {
        let Some(variable) = self.variable_receiving(inst) else {
            return self.define_fresh(inst);
        };
        Ok(self.values[inst]
            .insert(Registers::from_slice(&[variable]))
            .clone())
    }

    fn define_fresh(&mut self, inst: Inst) -> Attempt<Registers> {
        let registers = self.pieces(inst)?.iter().map(|_| self.fresh()).collect();
        Ok(self.values[inst].insert(registers).clone())
    }

    /// Defines an instruction's result as words that are in registers already.
    fn alias(&mut self, inst: Inst, mut registers: Registers) -> Attempt<()> {
        for register in &mut registers {
            if !self.stays_for_users(*register, inst) {
                let to = self.fresh();
                self.copy(to, std::mem::replace(register, to));
            }
        }
        self.values[inst] = Some(registers);
        Ok(())
    }
}
