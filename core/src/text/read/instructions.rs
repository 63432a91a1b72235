//! One instruction. Each rule reads its operands, and gives the operation and the type of its
//! result. Whether the operands suit the operation is for the verifier to say.

use smallvec::SmallVec;
use strum::IntoEnumIterator;

use super::*;
use crate::text::keywords::{self, FLAGS, OTHER_OPCODES};

/// An operation, with the type of its result.
pub type Typed = (Op, Type);

impl Reader<'_> {
    /// `record | (local '=')? instruction (',' attachment)*`
    ///
    /// Gives nothing for a debug record or a hint whose metadata is missing.
    pub(super) fn statement(&mut self) -> Parsed<Option<InstData>> {
        let start = self.token.start;
        self.locals.operands.clear();
        self.locals.early_uses.clear();
        let mut data = InstData::new(Op::Unreachable, Type::VOID, &[]);
        if self.at(Kind::Record) {
            self.debug_record(&mut data)?;
        } else {
            if self.at(Kind::Local) {
                data.name = self.name(Kind::Local)?;
                self.expect(Kind::Equals)?;
            }
            (data.op, data.ty) = self.instruction(&mut data.flags)?;
            if data.op.is_debug() {
                // It was written as a call, and perhaps as a `tail` call.
                data.flags = Flags::empty();
            }
            self.check_flags(data.op, data.flags, start)?;
            self.attachments(&mut data)?;
        }
        if data.ty == Type::VOID && data.name != Name::NONE {
            return self.error_since(
                start,
                format!(
                    "this `{}` gives no value, so it cannot have a name",
                    data.op.mnemonic()
                ),
            );
        }
        data.operands = std::mem::take(&mut self.locals.operands);
        data.origin.span = self.since(start);
        Ok(self.unless_incomplete(data))
    }

    fn attachments(&mut self, data: &mut InstData) -> Parsed<()> {
        let mut list = SmallVec::<[(Symbol, MetaNode); 4]>::new();
        // A rule that looked for more operands has taken the comma already.
        while self.eat(Kind::Comma) || self.at(Kind::MetaName) {
            if !self.at(Kind::MetaName) {
                return Err(
                    self.expected(&format!("no more operands for `{}`", data.op.mnemonic()))
                );
            }
            let is_location = self.token.text == "!dbg";
            match self.attachment()? {
                Some((_, node)) if is_location => data.origin.location = node.into(),
                Some((kind, node)) => {
                    list.retain(|(earlier, _)| *earlier != kind);
                    list.push((kind, node));
                    self.check_length(list.len())?;
                }
                None => {}
            }
        }
        if !list.is_empty() {
            data.attachments = self.pool.attachments(&list);
        }
        Ok(())
    }

    /// Takes a comma, and gives whether more of the instruction itself follows it.
    pub(super) fn has_more(&mut self) -> bool {
        self.eat(Kind::Comma) && !self.at(Kind::MetaName)
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = keywords::flag(self.word()) {
            flags |= flag;
            self.take();
        }
        flags
    }

    pub(super) fn check_flags(&self, op: Op, flags: Flags, start: u32) -> Parsed<()> {
        let wrong = flags - op.allowed_flags();
        match FLAGS
            .iter()
            .find(|(_, flag)| !wrong.is_empty() && wrong.contains(*flag))
        {
            Some((word, _)) => {
                self.error_since(start, format!("`{}` cannot be `{word}`", op.mnemonic()))
            }
            None => Ok(()),
        }
    }

    fn instruction(&mut self, flags: &mut Flags) -> Parsed<Typed> {
        if let "tail" | "musttail" | "notail" = self.word() {
            *flags = self.flags();
        }
        if !self.at(Kind::Word) {
            return Err(self.not_an_instruction());
        }
        let opcode = self.take();
        let is_atomic = matches!(opcode.text, "load" | "store") && self.eat_word("atomic");
        // A flag cannot follow these, and the next line may begin with `tail`.
        if opcode.text != "unreachable" {
            *flags |= self.flags();
        }
        match opcode.text {
            "load" => self.load(is_atomic),
            "store" => self.store(is_atomic),
            "br" => self.branch(),
            "call" | "invoke" | "callbr" => self.call(opcode.text, *flags),
            "alloca" => self.alloca(),
            "ret" => self.ret(),
            "phi" => self.phi(),
            "switch" => self.switch(),
            "unreachable" => Ok((Op::Unreachable, Type::VOID)),
            "indirectbr" => self.indirect_branch(),
            "atomicrmw" => self.atomic_rmw(),
            "cmpxchg" => self.compare_exchange(),
            "fence" => self.fence(),
            "va_arg" => self.va_arg(),
            "resume" => self.typed_operand().map(|_| (Op::Resume, Type::VOID)),
            "landingpad" => self.landing_pad(flags),
            "catchswitch" => self.catch_switch(),
            "catchpad" => self.funclet_pad(Op::CatchPad),
            "cleanuppad" => self.funclet_pad(Op::CleanupPad),
            "catchret" | "cleanupret" => self.funclet_return(opcode.text),
            _ => self.computation(opcode),
        }
    }

    fn not_an_instruction(&self) -> Complaint {
        let is_assignment = !self.starts_line()
            && matches!(self.token.kind, Kind::Local | Kind::Integer | Kind::Float);
        let mut error = self.expected("an instruction");
        if is_assignment && self.tokens.between(self.previous.start, self.previous.end) == "=" {
            error.message =
                "IR has no plain assignment: use the value itself wherever you need it".into();
        } else if self.starts_line() && !self.at(Kind::End) && self.foreign_text().is_none() {
            error = Complaint::new(
                self.token.span(),
                format!(
                    "expected an instruction, but found `{}`",
                    cut(self.token.text)
                ),
            );
        }
        error
    }

    /// The operations that compute a value from their operands alone, and so may also be constants.
    /// The type of a `getelementptr` and the path of an `extractvalue` are filled in later.
    pub(super) fn pure_op(&mut self, opcode: &str) -> Parsed<Option<Op>> {
        Ok(Some(match opcode {
            "getelementptr" => Op::Gep(Type::VOID),
            "icmp" => Op::ICmp(self.one_of("a comparison")?),
            "fcmp" => Op::FCmp(self.one_of("a comparison")?),
            "select" => Op::Select,
            "fneg" => Op::FNeg,
            "freeze" => Op::Freeze,
            "extractelement" => Op::ExtractElement,
            "insertelement" => Op::InsertElement,
            "shufflevector" => Op::ShuffleVector,
            "extractvalue" => Op::ExtractValue(self.pool.indices(&[])),
            "insertvalue" => Op::InsertValue(self.pool.indices(&[])),
            _ => {
                return Ok(opcode
                    .parse()
                    .map(Op::Binary)
                    .or_else(|_| opcode.parse().map(Op::Cast))
                    .ok());
            }
        }))
    }

    /// Takes one of an enum's keywords.
    pub(super) fn one_of<T: std::str::FromStr + IntoEnumIterator + Into<&'static str>>(
        &mut self,
        what: &str,
    ) -> Parsed<T> {
        self.eat_keyword().ok_or_else(|| {
            let choices: Vec<&str> = T::iter().map(Into::into).collect();
            self.expected(&format!("{what} ({})", choices.join(", ")))
        })
    }

    /// `opcode (type ',')? type value (',' type? value)* ('to' type | indices)?`
    fn computation(&mut self, opcode: Token) -> Parsed<Typed> {
        let Some(mut op) = self.pure_op(opcode.text)? else {
            return Err(unknown_opcode(opcode));
        };
        if let Op::Gep(stepped) = &mut op {
            *stepped = self.leading_type(opcode.text)?;
        }
        let mut types = SmallVec::<[Type; 4]>::from_slice(&[self.typed_operand()?]);
        let more = match op {
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                self.second_operand(types[0])?;
                0
            }
            Op::ExtractElement | Op::InsertValue(_) => 1,
            Op::Select | Op::InsertElement | Op::ShuffleVector => 2,
            _ => 0,
        };
        for _ in 0..more {
            self.expect(Kind::Comma)?;
            types.push(self.typed_operand()?);
        }
        while matches!(op, Op::Gep(_)) && self.has_more() {
            types.push(self.typed_operand()?);
        }
        let ty = self.result_type(&mut op, &types, opcode.start)?;
        Ok((op, ty))
    }

    fn second_operand(&mut self, ty: Type) -> Parsed<()> {
        self.expect(Kind::Comma)?;
        if keywords::is_type(self.word()) {
            return self.error_here(
                "both operands have the same type, so it is written only before the first",
            );
        }
        self.operand(ty)
    }

    /// `type ','`, which `load` and `getelementptr` have had since LLVM 3.7.
    pub(super) fn leading_type(&mut self, opcode: &str) -> Parsed<Type> {
        let start = self.token.start;
        let ty = self.ty()?;
        if self.pool.is_pointer(ty)
            && matches!(self.token.kind, Kind::Local | Kind::Global | Kind::Word)
        {
            let cure = format!(
                "`{opcode}` now names a type before its address, as in `{opcode} i32, ptr %p`"
            );
            return self.error_since(start, format!("{}: {cure}", hints::BEFORE_LLVM_3_7));
        }
        self.expect(Kind::Comma)?;
        Ok(ty)
    }

    /// Reads what follows the operands of a pure operation, and works out the type of its result.
    pub(super) fn result_type(
        &mut self,
        op: &mut Op,
        operands: &[Type],
        start: u32,
    ) -> Parsed<Type> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        Ok(match op {
            Op::Cast(_) => {
                self.expect_word("to")?;
                self.value_type()?
            }
            Op::ICmp(_) | Op::FCmp(_) => self.pool.with_scalar_type(first, Type::I1),
            Op::Select => last,
            Op::ExtractElement => self.pool.scalar_type(first),
            Op::ShuffleVector => self
                .pool
                .with_scalar_type(last, self.pool.scalar_type(first)),
            Op::Gep(_) => {
                let vector = operands.iter().find(|&&ty| self.pool.is_vector(ty));
                vector.map_or(first, |&vector| {
                    self.pool
                        .with_scalar_type(vector, self.pool.scalar_type(first))
                })
            }
            Op::ExtractValue(path) => self.path(path, first, start)?,
            Op::InsertValue(path) => self.path(path, first, start).map(|_| first)?,
            _ => first,
        })
    }

    /// `(',' number)+`. Gives the type that the path leads to.
    fn path(&mut self, indices: &mut Indices, aggregate: Type, start: u32) -> Parsed<Type> {
        self.expect(Kind::Comma)?;
        let mut path = vec![self.number()?];
        while self.has_more() {
            path.push(self.number()?);
        }
        *indices = self.pool.indices(&path);
        let outside = || {
            self.error_since(
                start,
                format!("`{}` has no element at this index", self.shown(aggregate)),
            )
        };
        self.pool
            .type_at_path(aggregate, &path)
            .map_or_else(outside, Ok)
    }

    /// `'ret' ('void' | type value)`
    fn ret(&mut self) -> Parsed<Typed> {
        // `void ()* @f` also begins with `void`.
        if !(self.word() == "void" && self.peek().kind != Kind::OpenParen && self.eat_word("void"))
        {
            self.typed_operand()?;
        }
        Ok((Op::Ret, Type::VOID))
    }

    /// `'br' target | 'br' type value ',' target ',' target`
    fn branch(&mut self) -> Parsed<Typed> {
        if self.word() != "label" {
            self.typed_operand()?;
            self.expect(Kind::Comma)?;
            self.target()?;
            self.expect(Kind::Comma)?;
        }
        self.target()?;
        Ok((Op::Br, Type::VOID))
    }

    /// `'switch' type value ',' target '[' (type constant ',' target)* ']'`
    fn switch(&mut self) -> Parsed<Typed> {
        self.value_and_target()?;
        self.expect(Kind::OpenBracket)?;
        while !self.eat(Kind::CloseBracket) {
            self.value_and_target()?;
        }
        Ok((Op::Switch, Type::VOID))
    }

    fn value_and_target(&mut self) -> Parsed<()> {
        self.typed_operand()?;
        self.expect(Kind::Comma)?;
        self.target()
    }

    /// `'indirectbr' type value ',' targets`
    fn indirect_branch(&mut self) -> Parsed<Typed> {
        self.typed_operand()?;
        self.expect(Kind::Comma)?;
        self.targets()?;
        Ok((Op::IndirectBr, Type::VOID))
    }

    /// `'[' (target (',' target)*)? ']'`
    pub(super) fn targets(&mut self) -> Parsed<()> {
        self.expect(Kind::OpenBracket)?;
        self.list(Kind::CloseBracket, Self::target)
    }

    /// `'phi' type ('[' value ',' local ']'),*`
    fn phi(&mut self) -> Parsed<Typed> {
        let ty = self.value_type()?;
        let mut has_input = self.at(Kind::OpenBracket);
        while has_input {
            self.expect(Kind::OpenBracket)?;
            self.operand(ty)?;
            self.expect(Kind::Comma)?;
            self.block_operand()?;
            self.expect(Kind::CloseBracket)?;
            has_input = self.has_more();
        }
        Ok((Op::Phi, ty))
    }

    /// `'va_arg' type value ',' type`
    fn va_arg(&mut self) -> Parsed<Typed> {
        self.typed_operand()?;
        self.expect(Kind::Comma)?;
        Ok((Op::VaArg, self.value_type()?))
    }
}

fn unknown_opcode(word: Token) -> Complaint {
    let hint = match word.text {
        "div" | "rem" => format!(
            "; write `s{0}` for signed integers, `u{0}` for unsigned, `f{0}` for floats",
            word.text
        ),
        "mod" => "; write `srem` or `urem`".into(),
        "shr" => "; write `ashr` to keep the sign, or `lshr`".into(),
        "cmp" => "; write `icmp` or `fcmp`".into(),
        "jmp" | "jump" | "goto" => "; write `br label %name`".into(),
        "return" => "; write `ret`".into(),
        "not" | "neg" => "; write `xor` with -1 to invert, or `sub` from 0 to negate".into(),
        _ => {
            let generic = BinaryOp::iter()
                .map(Into::into)
                .chain(CastOp::iter().map(Into::into));
            hints::did_you_mean("", word.text, OTHER_OPCODES.iter().copied().chain(generic))
        }
    };
    Complaint::new(
        word.span(),
        format!("there is no instruction `{}`{hint}", cut(word.text)),
    )
}
