//! Decodes calls. An intrinsic is not called: it is decoded like an instruction.

use super::*;
use crate::exec::{FaultKind, Freedom, Leaning};
use crate::ir::semantics::{Format, Intrinsic};

impl Decoder<'_> {
    pub(super) fn call(&mut self, inst: Inst) -> Attempt<()> {
        let (function, module) = (self.function, &self.image.module);
        let target = match function.callee(inst) {
            Some(callee) if let Some(intrinsic) = Intrinsic::of(module, callee) => {
                self.vouch_for_intrinsic(inst, intrinsic)?;
                return self.intrinsic(inst, intrinsic);
            }
            Some(callee) if module.is_intrinsic(callee) => {
                return Err(Problem::unsupported(format!(
                    "the intrinsic {}",
                    module.spell(callee)
                )));
            }
            Some(callee) if module.header(callee).signature().is_some() => Target::Direct(callee),
            _ => match self.pool.as_const_kind(function.called_value(inst)) {
                Some(ConstKind::InlineAsm(_)) => return self.inline_assembly(inst),
                _ => Target::Indirect(self.word(function.called_value(inst))?),
            },
        };
        let mut site = CallSite {
            target,
            words: Vec::new(),
            arguments: Vec::new(),
            results: Vec::new(),
        };
        let signature = function
            .op(inst)
            .signature()
            .map(|signature| self.pool.signature_data(signature));
        for (position, &value) in function.arguments(inst).iter().enumerate() {
            let ty = function.type_of(value);
            let byval = signature.and_then(|signature| self.byval(signature.param(position)));
            let in_memory = |(ty, align): (Type, Align)| Passing {
                class: Class::Memory,
                size: self.pool.alloc_size(ty),
                align: align.bytes(),
            };
            site.arguments.push(Argument {
                start: site.words.len(),
                pieces: self.pieces(value)?,
                format: Format::of(self.pool, ty).filter(|_| !self.pool.is_vector(ty)),
                passing: byval.map_or_else(|| self.passing(ty), in_memory),
                is_byval: byval.is_some(),
            });
            site.words.extend(self.vouched_argument(inst, position)?);
        }
        site.results = self
            .define(inst)?
            .into_iter()
            .zip(self.pieces(inst)?.iter().map(|piece| piece.width))
            .collect();
        self.emit(Instruction::Call {
            site: self.code.sites.len() as u32,
        });
        self.code.sites.push(site);
        Ok(())
    }

    fn inline_assembly(&mut self, inst: Inst) -> Attempt<()> {
        let Some(assembly) = crate::ir::EmptyAssembly::of(self.function, inst) else {
            return Err(Problem::unsupported("inline assembly"));
        };
        for (value, address) in assembly.stores {
            self.store(value, address)?;
        }
        let mut words = Registers::new();
        for result in assembly.results {
            words.extend(self.read(result)?);
        }
        self.alias(inst, words)
    }

    fn passing(&self, ty: Type) -> Passing {
        let (size, align) = (self.pool.alloc_size(ty), self.pool.abi_align(ty).bytes());
        let class = match self.pool.kind(ty) {
            _ if size > 16 => Class::Memory,
            TypeKind::Float(FloatKind::X86Fp80) => Class::Memory,
            TypeKind::Float(_) | TypeKind::Vector { .. } => Class::Float,
            _ => Class::Integer,
        };
        Passing { class, size, align }
    }

    pub(super) fn va_arg(&mut self, inst: Inst) -> Attempt<()> {
        let (list, address) = (self.word(self.function.operand(inst, 0))?, self.fresh());
        self.special(Special::VaArg {
            to: address,
            list,
            passing: self.passing(self.function.type_of(inst)),
        });
        let to = self.define(inst)?;
        self.load_pieces((address, 0), self.pieces(inst)?.iter().copied(), &to);
        Ok(())
    }

    fn intrinsic(&mut self, inst: Inst, intrinsic: Intrinsic) -> Attempt<()> {
        use Intrinsic::*;
        let special = match (intrinsic, self.function.arguments(inst)) {
            (MemCpy | MemMove, &[to, from, size, ..]) => Special::Copy {
                to: self.word(to)?,
                from: self.word(from)?,
                size: self.word(size)?,
            },
            (MemSet, &[to, byte, size, ..]) => Special::Fill {
                to: self.word(to)?,
                byte: self.word(byte)?,
                size: self.word(size)?,
            },
            (MemSetPattern, &[to, pattern, count, ..]) => Special::Repeat {
                to: self.word(to)?,
                pattern: self
                    .pieces(pattern)?
                    .iter()
                    .copied()
                    .zip(self.read(pattern)?)
                    .collect(),
                stride: self.pool.alloc_size(self.function.type_of(pattern)),
                count: self.word(count)?,
            },
            (FirstSetLane, &[vector, _]) => return self.first_set_lane(inst, vector),
            (LastActiveLane, &[vector, mask, otherwise]) => {
                return self.last_active_lane(inst, vector, mask, otherwise);
            }
            (LifetimeStart | LifetimeEnd, &[.., address])
                if let Some(variable) = self.variable(address) =>
            {
                let undefined = self.constant(self.code.template[variable as usize]);
                self.copy(variable, undefined);
                return Ok(());
            }
            (LifetimeStart | LifetimeEnd, &[.., address]) => Special::Lifetime {
                address: self.word(address)?,
                is_starting: intrinsic == LifetimeStart,
            },
            (VaStart, &[list]) => Special::VaStart {
                list: self.word(list)?,
            },
            (VaCopy, &[to, from]) => Special::VaCopy {
                to: self.word(to)?,
                from: self.word(from)?,
            },
            (StackSave, []) => Special::StackSave {
                to: self.define_word(inst)?,
            },
            (StackRestore, &[mark]) => Special::StackRestore {
                mark: self.word(mark)?,
            },
            (LoadRelative, &[table, offset]) => Special::LoadRelative {
                table: self.word(table)?,
                offset: self.word(offset)?,
                to: self.define_word(inst)?,
            },
            (ObjectSize, &[address, ..]) if self.knows_more() => Special::ObjectSize {
                address: self.word(address)?,
                width: self.result_width(inst)?,
                to: self.define_word(inst)?,
            },
            (Assume, &[condition]) => Special::Assume {
                condition: self.word(condition)?,
            },
            (Trap, _) => return Err(FaultKind::Aborted.because("the program reached a trap")),
            (MaskedLoad | MaskedGather, &[address, .., mask, otherwise]) => {
                return self.masked_load(inst, address, mask, otherwise);
            }
            (MaskedStore | MaskedScatter, &[value, address, .., mask]) => {
                return self.masked_store(value, address, mask);
            }
            (VaEnd | InvariantStart | InvariantEnd | NoAliasScopeDecl | Prefetch, _) => {
                return self.define_fresh(inst).map(drop);
            }
            (DoNothing | SideEffect | FakeUse | VarAnnotation, _) => {
                return self.define_fresh(inst).map(drop);
            }
            (_, arguments) => return self.pure_intrinsic(inst, intrinsic, arguments),
        };
        self.special(special);
        Ok(())
    }

    /// Whether to answer as an optimizer would that could prove everything.
    fn knows_more(&self) -> bool {
        self.image.choices.meet(Freedom::Knowledge) == Some(Leaning::High)
    }

    fn define_word(&mut self, inst: Inst) -> Attempt<Register> {
        self.define(inst)?;
        self.word(inst.into())
    }

    fn pure_intrinsic(
        &mut self,
        inst: Inst,
        intrinsic: Intrinsic,
        arguments: &[Value],
    ) -> Attempt<()> {
        let InstData { ty, flags, .. } = *self.function.inst(inst);
        let same_as = match (intrinsic, arguments) {
            (Intrinsic::Expect | Intrinsic::ThreadLocalAddress, &[value, ..]) => Some(value),
            // Both may always answer that they do not know.
            (Intrinsic::IsConstant, _) => Some(self.pool.bool(self.knows_more()).into()),
            (Intrinsic::ObjectSize, &[_, wants_least, ..]) => Some(
                self.pool
                    .int(
                        ty,
                        if self.pool.is_zero(wants_least) {
                            -1
                        } else {
                            0
                        },
                    )
                    .into(),
            ),
            _ => None,
        };
        if let Some(value) = same_as.filter(|&value| self.function.type_of(value) == ty) {
            let words = self.read(value)?;
            return self.alias(inst, words);
        }
        if let Some(step) = intrinsic.reduction_step() {
            return self.reduce(inst, step, arguments);
        }
        let mut to = &self.define(inst)?[..];
        let Some(fields) = intrinsic.fields() else {
            return self.lane_by_lane(Operation::Intrinsic(intrinsic), flags, arguments, ty, to);
        };
        for (operation, index) in fields.into_iter().zip(0..) {
            let field = self.pool.element_type(ty, index).unwrap_or(Type::VOID);
            let (words, rest) = to.split_at(self.image.shapes.pieces(field)?.len());
            self.lane_by_lane(operation, flags, arguments, field, words)?;
            to = rest;
        }
        Ok(())
    }

    /// From the first lane to the last, whatever order the flags would allow.
    fn reduce(&mut self, inst: Inst, step: Operation, arguments: &[Value]) -> Attempt<()> {
        let ty = self.function.type_of(inst);
        let (format, mut words) = (self.format(ty)?, Registers::new());
        for &argument in arguments {
            words.extend(self.read(argument)?);
        }
        // These two speak of the lanes and the result, and not of what is in between.
        let flags = self.function.flags(inst) - Flags::NNAN - Flags::NINF;
        let mut lanes = words.chunks_exact(self.words_per_lane(ty)?);
        let first = lanes
            .next()
            .filter(|first| first.len() <= 2)
            .ok_or_else(|| Problem::unsupported("this reduction"))?;
        let result = lanes.fold(first.into(), |so_far: Registers, lane| {
            let to: Registers = lane.iter().map(|_| self.fresh()).collect();
            self.compute(
                step,
                flags,
                &[(format, &so_far), (format, lane)],
                (format, &to),
            );
            to
        });
        self.alias(inst, result)
    }

    /// The width of a result that takes one word.
    fn result_width(&self, inst: Inst) -> Attempt<Width> {
        match *self.pieces(inst)? {
            [piece] => Ok(piece.width),
            _ => Err(Problem::unsupported("this intrinsic on this type")),
        }
    }

    fn first_set_lane(&mut self, inst: Inst, vector: Value) -> Attempt<()> {
        let (lanes, width) = (self.read(vector)?, self.result_width(inst)?);
        let mut found = self.constant(Word::known(lanes.len() as u64).cut_to(width));
        for (index, &lane) in lanes.iter().enumerate().rev() {
            let index = self.constant(Word::known(index as u64).cut_to(width));
            found = self.choose(lane, index, found, width);
        }
        self.alias(inst, Registers::from_slice(&[found]))
    }

    fn last_active_lane(
        &mut self,
        inst: Inst,
        vector: Value,
        mask: Value,
        otherwise: Value,
    ) -> Attempt<()> {
        let (mut found, width) = (self.word(otherwise)?, self.result_width(inst)?);
        for (lane, is_active) in self.read(vector)?.into_iter().zip(self.read(mask)?) {
            found = self.choose(is_active, lane, found, width);
        }
        self.alias(inst, Registers::from_slice(&[found]))
    }

    /// For each lane of a vector like `value`: its bit of the mask, and its address. A gather or a
    /// scatter has a vector of addresses.
    fn masked_lanes(
        &mut self,
        value: Value,
        address: Value,
        mask: Value,
    ) -> Attempt<Vec<(Register, (Register, i32))>> {
        let (addresses, mask) = (self.read(address)?, self.read(mask)?);
        let lane_bits = self.format(self.function.type_of(value))?.bits();
        let is_scattered = self.pool.is_vector(self.function.type_of(address));
        let address_of = |lane: usize| match is_scattered {
            true => Some((*addresses.get(lane)?, 0)),
            false => Some((*addresses.first()?, lane as i32 * lane_bits as i32 / 8))
                .filter(|_| lane_bits % 8 == 0),
        };
        let lanes = mask
            .into_iter()
            .enumerate()
            .map(|(lane, bit)| Some((bit, address_of(lane)?)));
        lanes
            .collect::<Option<_>>()
            .ok_or_else(|| Problem::unsupported("a masked access of this type"))
    }

    fn masked_load(
        &mut self,
        inst: Inst,
        address: Value,
        mask: Value,
        otherwise: Value,
    ) -> Attempt<()> {
        let pieces = self
            .image
            .shapes
            .pieces(self.pool.scalar_type(self.function.type_of(inst)))?;
        let (lanes, to) = (
            self.masked_lanes(inst.into(), address, mask)?,
            self.define_fresh(inst)?,
        );
        for (&to, from) in to.iter().zip(self.read(otherwise)?) {
            self.copy(to, from);
        }
        for ((condition, address), to) in lanes.into_iter().zip(to.chunks(pieces.len())) {
            self.emit(Instruction::SkipUnless {
                condition,
                count: to.len() as u32,
            });
            self.load_pieces(address, pieces.iter().copied(), to);
        }
        Ok(())
    }

    fn masked_store(&mut self, value: Value, address: Value, mask: Value) -> Attempt<()> {
        let pieces = self
            .image
            .shapes
            .pieces(self.pool.scalar_type(self.function.type_of(value)))?;
        let (lanes, from) = (self.masked_lanes(value, address, mask)?, self.read(value)?);
        for ((condition, address), from) in lanes.into_iter().zip(from.chunks(pieces.len())) {
            self.emit(Instruction::SkipUnless {
                condition,
                count: from.len() as u32,
            });
            self.store_pieces(address, pieces.iter().copied(), from);
        }
        Ok(())
    }
}
