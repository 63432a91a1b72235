//! A function's body: its blocks, and the names of its values.
//!
//! A value or block may be used before it is defined. The operand then holds a stand-in, and is
//! put right at the definition.

use smallvec::SmallVec;

use super::*;
use crate::text::keywords;

/// About how much of clang's text there is for each value that it defines.
const BYTES_PER_VALUE: usize = 64;

/// A use of a name that is not defined yet.
#[derive(Clone, Copy)]
pub struct EarlyUse {
    pub name: Name,
    ty: Type,
    pub span: Span,
    /// Which operand it is.
    index: usize,
}

#[derive(Default)]
pub struct Locals {
    pub(super) values: FxHashMap<Name, (Value, Type)>,
    waiting: FxHashMap<Name, SmallVec<[(Inst, EarlyUse); 1]>>,
    /// The smallest number that the next unnamed value may have.
    next_number: u32,
    /// Whether the entry block took a number that the text does not show.
    hidden_entry: Option<u32>,
    /// Those of the instruction that is being read.
    pub operands: Operands,
    pub early_uses: Vec<EarlyUse>,
    /// The address space of a callee, unless the call names another.
    pub code_space: u32,
}

impl Locals {
    pub fn clear(&mut self) {
        // A table that one huge function has left would slow every small one after it.
        *self = Self::default();
    }

    pub fn knows(&self, name: Name) -> bool {
        self.values.contains_key(&name)
    }

    pub fn add(&mut self, name: Name, value: Value, ty: Type) {
        self.values.insert(name, (value, ty));
    }
}

impl Reader<'_> {
    /// `'{' (label | statement)* '}'`
    pub(super) fn body(&mut self, function: Global) -> Parsed<()> {
        self.expect(Kind::OpenBrace)?;
        self.locals.code_space = self.pool.layout().spaces.code;
        // Growing the table step by step would cost more than all the searches in it.
        self.locals
            .values
            .reserve(self.tokens.rest().len() / BYTES_PER_VALUE);
        let errors_before = self.errors.len();
        let mut open_block = None;
        while !self.eat(Kind::CloseBrace) {
            if self.at(Kind::End) {
                return if self.errors.len() > errors_before {
                    Ok(())
                } else {
                    Err(self.expected("`}`"))
                };
            }
            let start = self.token.start;
            if let Err(error) = self.line(function, &mut open_block) {
                self.refuse(error);
                self.skip_to_next_statement(start);
            }
        }
        if self.errors.len() == errors_before {
            self.report_undefined_names();
        }
        self.locals.clear();
        Ok(())
    }

    /// `open_block` is the block that has no terminator yet. Without one, an instruction begins a
    /// new block, which has a number but no label.
    fn line(&mut self, function: Global, open_block: &mut Option<Block>) -> Parsed<()> {
        if self.at(Kind::Label) {
            let name = self.name(Kind::Label)?;
            *open_block = Some(self.block(function, name, self.previous)?);
            return Ok(());
        }
        if self.word() == "uselistorder" {
            return self.use_list_order(Some(function));
        }
        let block = match *open_block {
            Some(block) => block,
            None => {
                if self.module.function(function).entry().is_none() {
                    self.locals.hidden_entry = Some(self.locals.next_number);
                }
                *open_block.insert(self.block(function, Name::NONE, self.token.span())?)
            }
        };
        let name_span = self.token.span();
        let Some(mut data) = self.statement()? else {
            return Ok(());
        };
        if data.op.is_terminator() {
            *open_block = None;
        }
        if data.ty != Type::VOID {
            data.name = self.claim_name(data.name, name_span)?;
        }
        let (name, ty) = (data.name, data.ty);
        let inst = self.editor(Some(function)).insert(At::End(block), data);
        for early in self.locals.early_uses.drain(..) {
            self.locals
                .waiting
                .entry(early.name)
                .or_default()
                .push((inst, early));
        }
        if ty != Type::VOID {
            self.define(function, name, inst.into(), ty);
        }
        Ok(())
    }

    fn block(&mut self, function: Global, wanted: Name, span: Span) -> Parsed<Block> {
        let name = self.claim_name(wanted, span)?;
        let mut editor = self.editor(Some(function));
        let block = editor.reserve_block();
        editor.place_block(block, name, span, None);
        self.define(function, name, block.into(), Type::LABEL);
        Ok(block)
    }

    /// Checks that a name is free, or finds the next number for something that has no name.
    pub(super) fn claim_name(&mut self, wanted: Name, span: Span) -> Parsed<Name> {
        let next = self.locals.next_number;
        let number = match wanted.kind() {
            NameKind::Text(_) if !self.locals.knows(wanted) => return Ok(wanted),
            NameKind::None => next,
            NameKind::Number(number) if number >= next => number,
            _ => return Err(Complaint::new(span, self.why_taken(wanted))),
        };
        self.locals.next_number = number + 1;
        Ok(Name::number(number))
    }

    fn why_taken(&self, name: Name) -> String {
        let (spelled, next) = (self.spelled(name), self.locals.next_number);
        match name.kind() {
            NameKind::Number(number) if self.locals.hidden_entry == Some(number) => {
                format!(
                    "`{spelled}` is taken: the first block has no label, so it got that number; go on from `%{next}`"
                )
            }
            NameKind::Number(_) => format!(
                "`{spelled}` comes too late: numbers must go up, and the next free one is `%{next}` \
                 (a block with no label, or a result with no name, takes one too)"
            ),
            _ => format!(
                "`{spelled}` is defined twice; in SSA form each name is given a value only once"
            ),
        }
    }

    pub(super) fn spelled(&self, name: Name) -> String {
        cut(&self.pool.spell('%', name)).into_owned()
    }

    fn define(&mut self, function: Global, name: Name, value: Value, ty: Type) {
        self.locals.add(name, value, ty);
        for (user, early) in self.locals.waiting.remove(&name).into_iter().flatten() {
            if early.ty == ty {
                self.editor(Some(function))
                    .set_operand(user, early.index, value);
            } else {
                self.errors
                    .push(self.wrong_type(name, ty, early.ty, early.span));
            }
        }
    }

    pub(super) fn wrong_type(
        &self,
        name: Name,
        actual: Type,
        wanted: Type,
        span: Span,
    ) -> Complaint {
        let name = self.spelled(name);
        let message = match (actual, wanted) {
            (_, Type::LABEL) => format!("`{name}` is a value, but a block is needed here"),
            (Type::LABEL, _) => format!(
                "`{name}` is a block, but a value of type `{}` is needed here",
                self.shown(wanted)
            ),
            _ => format!(
                "`{name}` has type `{}`, but is used here as `{}`",
                self.shown(actual),
                self.shown(wanted)
            ),
        };
        Complaint::new(span, message)
    }

    fn report_undefined_names(&mut self) {
        let mut first_uses: Vec<EarlyUse> =
            self.locals.waiting.values().map(|uses| uses[0].1).collect();
        first_uses.sort_by_key(|early| early.span.start);
        for early in first_uses.into_iter().take(MOST_COMPLAINTS) {
            self.errors.push(self.undefined(early));
        }
    }

    pub(super) fn undefined(&self, early: EarlyUse) -> Complaint {
        let is_block = early.ty == Type::LABEL;
        let alike = self
            .locals
            .values
            .iter()
            .filter(|(_, (_, ty))| (*ty == Type::LABEL) == is_block);
        let text = self.pool.name_text(early.name);
        let hint = if !text.is_empty() && self.scope.globals.contains_key(&early.name) {
            format!("; the global is written `@{}`", cut(text))
        } else {
            hints::did_you_mean("%", text, alike.map(|(&name, _)| self.pool.name_text(name)))
        };
        let what = if is_block { "block" } else { "value" };
        Complaint::new(
            early.span,
            format!(
                "this function has no {what} `{}`{hint}",
                self.spelled(early.name)
            ),
        )
    }

    pub(super) fn starts_statement(&self) -> bool {
        match self.token.kind {
            Kind::Label | Kind::Record => true,
            Kind::Local => self.peek().kind == Kind::Equals,
            Kind::Word => self.token.text == "tail" || keywords::is_opcode(self.token.text),
            _ => false,
        }
    }

    fn skip_to_next_statement(&mut self, failed_at: u32) {
        self.nesting = 0;
        while !self.at(Kind::End) {
            let is_last = self.at(Kind::CloseBrace) && self.peek().kind == Kind::End;
            let is_next =
                self.token.start > failed_at && self.starts_line() && self.starts_statement();
            if is_last || (is_next && !self.has_given_up()) {
                return;
            }
            self.take();
        }
    }

    // Operands. Each of these adds one to the instruction that is being read.

    /// `local | constant`
    pub(super) fn operand(&mut self, ty: Type) -> Parsed<()> {
        let value = if self.at(Kind::Local) {
            self.local(ty)?
        } else {
            self.constant(ty)?.into()
        };
        self.locals.operands.push(value);
        Ok(())
    }

    pub(super) fn typed_operand(&mut self) -> Parsed<Type> {
        let ty = self.value_type()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// `'label' local`
    pub(super) fn target(&mut self) -> Parsed<()> {
        self.expect_word("label")?;
        self.block_operand()
    }

    pub(super) fn block_operand(&mut self) -> Parsed<()> {
        if self.at(Kind::Local) {
            self.operand(Type::LABEL)
        } else {
            Err(self.expected("a block's name, such as `%exit`"))
        }
    }

    fn local(&mut self, ty: Type) -> Parsed<Value> {
        let name = self.name(Kind::Local)?;
        match self.locals.values.get(&name) {
            Some(&(value, actual)) if actual == ty => Ok(value),
            Some(&(_, actual)) => Err(self.wrong_type(name, actual, ty, self.previous)),
            None => {
                let index = self.locals.operands.len();
                self.locals.early_uses.push(EarlyUse {
                    name,
                    ty,
                    span: self.previous,
                    index,
                });
                Ok(self.pool.poison(ty).into())
            }
        }
    }

    pub(super) fn resolve_block_addresses(&mut self) {
        for (global, wanted) in std::mem::take(&mut self.addressed_blocks) {
            let body = self.module.body(global);
            let named = |function: &Function| {
                function
                    .blocks()
                    .map(|block| (function.name(block), block))
                    .collect()
            };
            let blocks: FxHashMap<Name, Block> = body.map(named).unwrap_or_default();
            match wanted.iter().find(|(name, _)| !blocks.contains_key(name)) {
                Some((&name, &span)) => {
                    let message = format!(
                        "`{}` has no block `{}`",
                        self.module.spell(global),
                        self.spelled(name)
                    );
                    self.missing_blocks.push(Complaint::new(span, message));
                }
                None => self
                    .editor(Some(global))
                    .set_address_taken(wanted.keys().map(|name| blocks[name]).collect()),
            }
        }
    }
}
