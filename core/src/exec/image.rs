//! Loading: gives every global an address, writes the initializers, and turns constants into words.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::choices::Choices;
use super::libc::Library;
use super::memory::{Memory, Origin};
use super::problem::{Attempt, Problem};
use super::promise::Strictness;
use super::shape::{Shapes, is_packed};
use super::watch::PoolCall;
use super::word::Word;
use crate::ir::semantics::{Computation, Format, Operation, Scalar, repack};
use crate::ir::*;

/// Aliases of aliases go no deeper than this, which also ends a cycle.
const LONGEST_ALIAS_CHAIN: usize = 64;

pub struct Image {
    pub module: Rc<Module>,
    pub shapes: Shapes,
    pub strictness: Strictness,
    pub choices: Rc<Choices>,
    /// `Some` if the heap is watched.
    pub watched_pool_functions: Option<FxHashMap<Global, PoolCall>>,
    addresses: SecondaryMap<Global, u64>,
    /// The address of each variable, in order of position.
    variables: Vec<u64>,
}

impl Image {
    pub fn new(module: Rc<Module>, strictness: Strictness, choices: Rc<Choices>) -> Self {
        let shapes = Shapes::new(module.pool().clone());
        Self {
            module,
            shapes,
            strictness,
            choices,
            watched_pool_functions: None,
            addresses: SecondaryMap::new(),
            variables: Vec::new(),
        }
    }

    pub fn load(&mut self, memory: &mut Memory, library: &mut Library) -> Attempt<()> {
        let module = self.module.clone();
        for global in module.globals() {
            self.addresses[global] =
                self.place(global, memory, library).map_err(|mut problem| {
                    problem.message = format!("{}, for {}", problem.message, module.spell(global));
                    problem
                })?;
        }
        self.variables.sort_by_key(|&address| address as u32);
        for global in module.globals() {
            self.addresses[global] = self.follow_aliases(global)?;
        }
        for global in module.globals() {
            if let GlobalKind::Variable {
                ty,
                is_constant,
                initializer: Some(initializer),
                ..
            } = module.header(global).kind
            {
                let address = self.addresses[global];
                memory.fill(address, Word::known(0), module.pool().alloc_size(ty))?;
                self.initialize(memory, address, initializer)?;
                if is_constant {
                    memory.protect(address);
                }
            }
        }
        Ok(())
    }

    fn place(
        &mut self,
        global: Global,
        memory: &mut Memory,
        library: &mut Library,
    ) -> Attempt<u64> {
        let (header, pool) = (self.module.header(global), self.module.pool());
        let name = self.module.name_text(global);
        let origin = Origin::Global(global);
        match header.kind {
            GlobalKind::Variable {
                ty,
                initializer: Some(_),
                ..
            } => {
                let (size, natural) = (pool.alloc_size(ty), pool.abi_align(ty));
                let address = match header.align {
                    Some(align) => {
                        memory.allocate_for_good(size, align.max(natural).bytes(), origin)
                    }
                    // A compiler that is not told may count on more than the type needs.
                    None => memory.allocate(size, natural.bytes(), origin),
                }?;
                self.variables.push(address);
                Ok(address)
            }
            GlobalKind::Variable { .. }
                if let Some(address) = library.variable(name, memory)? =>
            {
                Ok(address)
            }
            _ if header.linkage == Linkage::ExternWeak && !Library::has_function(name) => Ok(0),
            _ => memory.allocate(0, 16, origin),
        }
    }

    /// What a global stands for at the end of its aliases, and the offset in that.
    fn resolve(&self, start: Global) -> Option<(Global, i64)> {
        let (mut global, mut total) = (start, 0i64);
        for _ in 0..LONGEST_ALIAS_CHAIN {
            let GlobalKind::Alias { target, .. } = self.module.header(global).kind else {
                return Some((global, total));
            };
            let (next, offset) = semantics::base_and_offset(self.module.pool(), target)?;
            (global, total) = (next, total.wrapping_add(offset));
        }
        None
    }

    fn follow_aliases(&self, start: Global) -> Attempt<u64> {
        let unsupported =
            || Problem::unsupported(format!("the alias {}", self.module.spell(start)));
        let (global, offset) = self.resolve(start).ok_or_else(unsupported)?;
        Ok(self.addresses[global].wrapping_add_signed(offset))
    }

    /// The function with a body that this global is, or is an alias of.
    pub fn function_behind(&self, named: Global) -> Option<Global> {
        let (global, offset) = self.resolve(named)?;
        (offset == 0 && self.module.body(global).is_some()).then_some(global)
    }

    pub fn address(&self, global: Global) -> u64 {
        self.addresses[global]
    }

    /// A block has no memory, so its address is only a number near its function's.
    pub fn block_address(&self, function: Global, index: u32) -> u64 {
        self.addresses[function] + 1 + u64::from(index)
    }

    /// The whole address of a byte of a global, from its low half. A table of relative addresses
    /// keeps no more than that.
    pub fn address_at_position(&self, position: u32) -> u64 {
        let index = self
            .variables
            .partition_point(|&address| address as u32 <= position);
        let base = index
            .checked_sub(1)
            .map_or(0, |index| self.variables[index]);
        base & !u64::from(u32::MAX) | u64::from(position)
    }

    /// Writes a constant over zeros. What it leaves undefined stays zero, as in an executable file.
    fn initialize(&self, memory: &mut Memory, address: u64, constant: Const) -> Attempt<()> {
        let (pool, ty) = (self.module.pool(), self.module.pool().const_type(constant));
        match pool.const_kind(constant) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Ok(()),
            ConstKind::Bytes(bytes) => memory.write(address, bytes),
            ConstKind::Aggregate(elements) if !pool.is_vector(ty) => {
                elements.iter().zip(0..).try_for_each(|(&element, index)| {
                    self.initialize(
                        memory,
                        address + pool.element_offset(ty, index).unwrap_or(0),
                        element,
                    )
                })
            }
            _ if is_packed(pool, ty) => {
                let width = Format::of(pool, ty).map_or(1, Format::bits);
                let lanes: Vec<Scalar> = self
                    .words(constant)?
                    .iter()
                    .map(|word| Scalar::known(word.bits.into()))
                    .collect();
                let padded = [&lanes[..], &[Scalar::known(0); 8]].concat();
                let bytes: Vec<u8> = repack(&padded, width, 8)
                    .iter()
                    .map(|byte| byte.bits as u8)
                    .collect();
                memory.write(address, &bytes[..pool.store_size(ty) as usize])
            }
            _ => {
                let words = self
                    .words(constant)?
                    .into_iter()
                    .map(|word| Word::known(word.bits & !word.shadow));
                memory.store_pieces(address, self.shapes.pieces(ty)?.iter().copied().zip(words))
            }
        }
    }

    /// A constant as the words that hold it in registers.
    pub fn words(&self, constant: Const) -> Attempt<Vec<Word>> {
        let (pool, ty) = (self.module.pool(), self.module.pool().const_type(constant));
        let pieces = self.shapes.pieces(ty)?;
        let mut words = match pool.const_kind(constant) {
            _ if pieces.is_empty() => Vec::new(),
            ConstKind::Int(bits) | ConstKind::Float(bits) => Word::pair(*bits).to_vec(),
            ConstKind::WideInt(digits) => wide_integer(pool.text(*digits), pieces.len())?,
            ConstKind::Zero => Vec::new(),
            ConstKind::Undef => vec![Word::UNDEFINED; pieces.len()],
            ConstKind::Poison => vec![Word::POISON; pieces.len()],
            ConstKind::Bytes(bytes) => bytes.iter().map(|&byte| Word::known(byte.into())).collect(),
            ConstKind::Splat(element) => self
                .words(*element)?
                .into_iter()
                .cycle()
                .take(pieces.len())
                .collect(),
            ConstKind::Aggregate(elements) => elements
                .iter()
                .map(|&element| self.words(element))
                .collect::<Attempt<Vec<_>>>()?
                .concat(),
            ConstKind::Global(global) => vec![Word::known(self.address(*global))],
            ConstKind::BlockAddress(function, index) => {
                vec![Word::known(self.block_address(*function, *index))]
            }
            ConstKind::Special(_, operands) if let Some(&function) = operands.first() => {
                self.words(function)?
            }
            ConstKind::Expr(expr) => self.evaluate(expr, ty)?,
            _ => return Err(Problem::unsupported("this kind of constant")),
        };
        words.resize(pieces.len(), Word::known(0));
        Ok(words
            .iter()
            .zip(pieces.iter())
            .map(|(word, piece)| word.cut_to(piece.width))
            .collect())
    }

    /// A constant expression, lane by lane.
    fn evaluate(&self, expr: &ConstExpr, ty: Type) -> Attempt<Vec<Word>> {
        let pool = self.module.pool();
        let unsupported =
            || Problem::unsupported(format!("this constant {} expression", expr.op.mnemonic()));
        let format_of = |ty| {
            Format::of(pool, ty)
                .filter(|format| format.bits() <= 128)
                .ok_or_else(unsupported)
        };
        let result = format_of(ty)?;
        let mut operands = Vec::new();
        for &operand in &expr.operands {
            let format = format_of(pool.const_type(operand))?;
            let to_scalar = |words: &[Word]| {
                Word::to_scalar(
                    [words[0], words.get(1).copied().unwrap_or_default()],
                    format.bits(),
                )
            };
            let lanes: Vec<Scalar> = self
                .words(operand)?
                .chunks(format.bits().div_ceil(64) as usize)
                .map(to_scalar)
                .collect();
            operands.push((format, lanes));
        }
        let one_lane = |lane: usize| {
            let scalars = operands
                .iter()
                .map(|(format, lanes)| (*format, lanes[lane % lanes.len()]));
            match expr.op {
                Op::Gep(stepped) => constant_address(pool, stepped, scalars),
                op => compute(Operation::of(op)?, result, scalars),
            }
        };
        let lanes = match (expr.op, &operands[..]) {
            (Op::Cast(CastOp::BitCast), [(from, lanes)]) => {
                Some(repack(lanes, from.bits(), result.bits()))
            }
            _ => (0..pool.lanes(ty).unwrap_or(1) as usize)
                .map(one_lane)
                .collect(),
        };
        let to_words = |lane| {
            Word::from_scalar(lane)
                .into_iter()
                .take(result.bits().div_ceil(64) as usize)
        };
        Ok(lanes
            .ok_or_else(unsupported)?
            .into_iter()
            .flat_map(to_words)
            .collect())
    }
}

/// Flags are left out. They speak of real addresses, which are closer together than these.
fn compute(
    operation: Operation,
    result: Format,
    operands: impl Iterator<Item = (Format, Scalar)>,
) -> Option<Scalar> {
    let mut computation = Computation {
        operation,
        flags: Flags::empty(),
        operands: [result; 3],
        result,
    };
    let mut scalars = [Scalar::known(0); 3];
    for (index, operand) in operands.take(3).enumerate() {
        (computation.operands[index], scalars[index]) = operand;
    }
    computation.apply(scalars).ok()
}

fn constant_address(
    pool: &Pool,
    stepped: Type,
    mut operands: impl Iterator<Item = (Format, Scalar)>,
) -> Option<Scalar> {
    let (_, base) = operands.next()?;
    let (mut address, mut ty) = (base.bits as u64, pool.array_type(stepped, 0));
    for (format, index) in operands {
        let index = sign_extend(index.bits, format.bits()) as u64;
        address = address.wrapping_add(pool.element_offset(ty, index)?);
        ty = pool.element_type(ty, index)?;
    }
    Some(if base.is_known() {
        Scalar::known(address.into())
    } else {
        base
    })
}

/// A decimal integer of any width, in two's complement.
pub fn wide_integer(text: &str, length: usize) -> Attempt<Vec<Word>> {
    let mut limbs = vec![0u64; length];
    let multiply_and_add = |limbs: &mut [u64], factor: u128, mut carry: u128| {
        for limb in limbs {
            carry += u128::from(*limb) * factor;
            (*limb, carry) = (carry as u64, carry >> 64);
        }
    };
    for digit in text.trim_start_matches('-').chars() {
        let digit = digit
            .to_digit(10)
            .ok_or_else(|| Problem::unsupported("a wide integer that is not in decimal"))?;
        multiply_and_add(&mut limbs, 10, digit.into());
    }
    if text.starts_with('-') {
        limbs.iter_mut().for_each(|limb| *limb = !*limb);
        multiply_and_add(&mut limbs, 1, 1);
    }
    Ok(limbs.into_iter().map(Word::known).collect())
}
