//! Calls, debug records, and the instructions that handle exceptions.

use smallvec::SmallVec;

use super::instructions::Typed;
use super::*;
use crate::ir::verify::attributes::Place;

/// Before LLVM 19, debug records were calls of these intrinsics.
pub fn debug_intrinsic(name: &str) -> Option<DebugKind> {
    match name.strip_prefix("llvm.dbg.")? {
        "value" => Some(DebugKind::Value),
        "declare" | "addr" => Some(DebugKind::Declare),
        "assign" => Some(DebugKind::Assign),
        "label" => Some(DebugKind::Label),
        _ => None,
    }
}

impl Reader<'_> {
    /// `opcode convention attributes addrspace? type callee '(' arguments ')' attributes bundles? targets`
    pub(super) fn call(&mut self, opcode: &str, flags: Flags) -> Parsed<Typed> {
        let convention = self.convention()?;
        let result_attrs = self.attributes(Place::RESULT)?;
        let space = self.address_space()?.unwrap_or(self.locals.code_space);
        let start = self.token.start;
        if self.at(Kind::Global) {
            return self.error_here("a call names the type of its result first, as in `call i32 @f()` or `call void @f()`");
        }
        let written = self.ty()?;
        if let Some(kind) = self.token.text.strip_prefix('@').and_then(debug_intrinsic) {
            return self.debug_call(kind);
        }
        self.callee(self.pool.ty(TypeKind::Pointer(space)))?;
        let (types, param_attrs) = self.arguments(flags)?;
        let ty = match self.pool.kind(written) {
            TypeKind::Function { .. } => written,
            _ => self
                .check_result_type(written, start)
                .map(|()| self.pool.function_type(written, &types, false))?,
        };
        let function_attrs = self.function_attributes()?;
        let bundles = self.bundles()?;
        let signature = self.pool.signature(SignatureData {
            ty,
            convention,
            function_attrs,
            result_attrs,
            param_attrs,
            bundles,
        });
        Ok((
            self.call_targets(opcode, signature)?,
            self.pool.signature_type(signature).result,
        ))
    }

    /// `value | 'asm' word* string ',' string`
    fn callee(&mut self, ty: Type) -> Parsed<()> {
        if !self.eat_word("asm") {
            return self.operand(ty);
        }
        let start = self.token.start;
        for word in ["sideeffect", "alignstack", "inteldialect", "unwind"] {
            self.eat_word(word);
        }
        for kind in [Kind::String, Kind::Comma, Kind::String] {
            self.expect(kind)?;
        }
        self.locals.operands.push(
            self.pool
                .constant(ty, ConstKind::InlineAsm(self.text_since(start)))
                .into(),
        );
        Ok(())
    }

    /// `'(' (type attributes value),* '...'? ')'`
    fn arguments(&mut self, flags: Flags) -> Parsed<(SmallVec<[Type; 8]>, Vec<AttrSet>)> {
        let (mut types, mut attrs) = (SmallVec::new(), Vec::new());
        let hands_on_rest = self.parameter_list(|reader| {
            let ty = reader.value_type()?;
            types.push(ty);
            attrs.push(reader.attributes(Place::PARAMETER)?);
            reader.argument(ty)
        })?;
        if hands_on_rest && !flags.contains(Flags::MUSTTAIL) {
            return self.error_since(
                self.previous.start,
                "only a `musttail` call can end its arguments with `...`",
            );
        }
        Ok((types, attrs))
    }

    fn argument(&mut self, ty: Type) -> Parsed<()> {
        if ty != Type::METADATA {
            return self.operand(ty);
        }
        let meta = self.meta()?;
        self.locals
            .operands
            .push(self.pool.metadata_operand(meta).into());
        Ok(())
    }

    /// `((type value),*)? close`. Gives how many there were.
    fn argument_list(&mut self, close: Kind) -> Parsed<u32> {
        let before = self.locals.operands.len();
        self.list(close, |reader| {
            reader.value_type().and_then(|ty| reader.argument(ty))
        })?;
        Ok((self.locals.operands.len() - before) as u32)
    }

    /// `('[' (string '(' operands ')'),* ']')?`
    fn bundles(&mut self) -> Parsed<Vec<(Symbol, u32)>> {
        if !self.eat(Kind::OpenBracket) {
            return Ok(Vec::new());
        }
        self.collect(Kind::CloseBracket, |reader| {
            let tag = reader.string()?;
            reader.expect(Kind::OpenParen)?;
            Ok((tag, reader.argument_list(Kind::CloseParen)?))
        })
    }

    /// Nothing for a `call`, `'to' target 'unwind' target` for an `invoke`, `'to' target targets` for a `callbr`.
    fn call_targets(&mut self, opcode: &str, signature: Signature) -> Parsed<Op> {
        if opcode == "call" {
            return Ok(Op::Call(signature));
        }
        self.expect_word("to")?;
        self.target()?;
        if opcode == "callbr" {
            return self.targets().map(|()| Op::CallBr(signature));
        }
        self.expect_word("unwind")?;
        self.target().map(|()| Op::Invoke(signature))
    }

    // Debug records.

    /// `record '(' (argument ',')* node ')'`
    pub(super) fn debug_record(&mut self, data: &mut InstData) -> Parsed<()> {
        let record = self.take();
        let Ok(kind) = record.text[1..].parse() else {
            return self.error_since(
                record.start,
                "this is not a debug record; a comment in IR begins with `;`",
            );
        };
        let mut list = None;
        self.expect(Kind::OpenParen)?;
        self.list(Kind::CloseParen, |reader| reader.debug_argument(&mut list))?;
        let Some(location) = self
            .locals
            .operands
            .pop()
            .and_then(|last| self.as_node(last))
        else {
            return self.error_since(
                record.start,
                "a debug record ends with its location, such as `!12`",
            );
        };
        data.op = Op::Debug { kind, list };
        data.origin.location = self.is_complete(location).then_some(location).into();
        Ok(())
    }

    /// `global '(' ('metadata' argument),* ')' attributes`
    fn debug_call(&mut self, kind: DebugKind) -> Parsed<Typed> {
        let mut list = None;
        self.take();
        self.expect(Kind::OpenParen)?;
        self.list(Kind::CloseParen, |reader| {
            // Until LLVM 6 an offset came second.
            if reader.eat_word("i64") {
                return reader.number::<i64>().map(drop);
            }
            reader.expect_word("metadata")?;
            reader.debug_argument(&mut list)
        })?;
        self.function_attributes()?;
        Ok((Op::Debug { kind, list }, Type::VOID))
    }

    /// `'!DIArgList' '(' (type value),* ')' | node | type value`
    fn debug_argument(&mut self, list: &mut Option<u16>) -> Parsed<()> {
        if self.token.text == "!DIArgList" && self.locals.operands.is_empty() {
            let start = self.take().start;
            self.expect(Kind::OpenParen)?;
            let count = self.argument_list(Kind::CloseParen)?.try_into();
            *list = Some(count.or_else(|_| self.error_since(start, "this list is too long"))?);
            Ok(())
        } else if matches!(
            self.token.kind,
            Kind::Bang | Kind::MetaName | Kind::MetaNumber
        ) {
            self.argument(Type::METADATA)
        } else {
            self.typed_operand().map(drop)
        }
    }

    fn as_node(&self, value: Value) -> Option<MetaNode> {
        match *self.pool.as_const_kind(value)? {
            ConstKind::Metadata(Meta::Node(node)) => Some(node),
            _ => None,
        }
    }

    /// A debug record, or a call that only carries metadata, means nothing once that is missing.
    pub(super) fn unless_incomplete(&self, mut data: InstData) -> Option<InstData> {
        if data.op.is_debug() {
            data.origin.location.expand()?;
            data.attachments = Attachments::NONE;
        }
        let lacks_metadata = |&operand: &Value| {
            self.as_node(operand)
                .is_some_and(|node| !self.is_complete(node))
        };
        let is_hint = data.ty == Type::VOID && !data.op.is_terminator();
        let is_incomplete = !self.incomplete_nodes.is_empty()
            && is_hint
            && data.operands.iter().any(lacks_metadata);
        (!is_incomplete).then_some(data)
    }

    // Exceptions.

    /// `'landingpad' type 'cleanup'? (('catch' | 'filter') type constant)*`
    pub(super) fn landing_pad(&mut self, flags: &mut Flags) -> Parsed<Typed> {
        let ty = self.value_type()?;
        if self.eat_word("cleanup") {
            *flags |= Flags::CLEANUP;
        }
        while let "catch" | "filter" = self.word() {
            let keyword = self.take();
            let clause = self.typed_operand()?;
            if matches!(self.pool.kind(clause), TypeKind::Array { .. })
                != (keyword.text == "filter")
            {
                return self.error_since(
                    keyword.start,
                    "a `filter` takes an array, and a `catch` does not",
                );
            }
        }
        Ok((Op::LandingPad, ty))
    }

    /// `'catchswitch' 'within' value targets unwind`
    pub(super) fn catch_switch(&mut self) -> Parsed<Typed> {
        self.expect_word("within")?;
        self.operand(Type::TOKEN)?;
        self.targets()?;
        Ok((
            Op::CatchSwitch {
                unwinds_to_caller: self.unwinds_to_caller()?,
            },
            Type::TOKEN,
        ))
    }

    /// `'unwind' ('to' 'caller' | target)`
    fn unwinds_to_caller(&mut self) -> Parsed<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            self.expect_word("caller").map(|()| true)
        } else {
            self.target().map(|()| false)
        }
    }

    /// `('catchpad' | 'cleanuppad') 'within' value '[' operands ']'`
    pub(super) fn funclet_pad(&mut self, op: Op) -> Parsed<Typed> {
        self.expect_word("within")?;
        self.operand(Type::TOKEN)?;
        self.expect(Kind::OpenBracket)?;
        self.argument_list(Kind::CloseBracket)?;
        Ok((op, Type::TOKEN))
    }

    /// `'catchret' 'from' value 'to' target | 'cleanupret' 'from' value unwind`
    pub(super) fn funclet_return(&mut self, opcode: &str) -> Parsed<Typed> {
        self.expect_word("from")?;
        self.operand(Type::TOKEN)?;
        if opcode == "cleanupret" {
            return self
                .unwinds_to_caller()
                .map(|_| (Op::CleanupRet, Type::VOID));
        }
        self.expect_word("to")?;
        self.target().map(|()| (Op::CatchRet, Type::VOID))
    }
}
