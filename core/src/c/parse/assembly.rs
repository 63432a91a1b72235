//! `asm`, if it has no instructions. Benchmarks use that to hide things from the optimizer:
//!
//! ```text
//! asm volatile("" : "+r"(x));         x may have changed
//! asm volatile("" : : "r"(x));        x must be computed
//! asm volatile("" : : : "memory");    all memory may be read and written
//! ```
//!
//! No instruction sees the operands, so it does not matter which registers they are in. It only
//! matters which input lies in the same place as which output.

use super::*;

/// The constraints that each name one register.
const SINGLE_REGISTERS: [&str; 7] = ["a", "b", "c", "d", "S", "D", "t"];

struct Operand<'a> {
    name: Option<&'a str>,
    constraint: String,
    expr: ExprId,
}

impl Operand<'_> {
    /// The first alternative of the constraint, without modifiers.
    fn letters(&self) -> &str {
        let first = self.constraint.split(',').next().unwrap_or_default();
        first.trim_matches(['=', '+', '&', '%'])
    }

    fn must_be_in_memory(&self) -> bool {
        self.letters()
            .chars()
            .all(|letter| "moV<>".contains(letter))
    }

    /// Whether this input lies where the output with this index does.
    fn is_tied_to(&self, output: &Self, index: usize) -> bool {
        let letters = self.letters();
        letters.parse() == Ok(index)
            || (letters.starts_with('[') && output.name == Some(letters.trim_matches(['[', ']'])))
            || (SINGLE_REGISTERS.contains(&letters) && letters == output.letters())
    }
}

impl<'a> Parser<'a, '_> {
    /// `'asm' '(' string ')' ';'`, outside a function.
    pub(super) fn file_assembly(&mut self) -> Parsed<()> {
        let keyword = self.advance();
        self.in_parentheses(|parser| parser.empty_template(keyword.span))?;
        self.expect_semicolon()
    }

    /// `'asm' qualifier* '(' string (':' operand,* (':' operand,* (':' string,*)?)?)? ')' ';'`
    pub(super) fn assembly(&mut self) -> Parsed<StmtKind> {
        let (keyword, mut assembly) = (self.advance(), Assembly::default());
        while self.at("volatile") || self.at("inline") {
            assembly.is_volatile |= self.advance().text == "volatile";
        }
        if self.at("goto") {
            return Err(self.diagnostics.unsupported(keyword.span, "`asm goto`"));
        }
        self.expect("(")?;
        self.empty_template(keyword.span)?;
        let outputs = self.assembly_list(Self::operand)?;
        let inputs = self.assembly_list(Self::operand)?;
        assembly.clobbers = self.assembly_list(Self::clobber)?;
        self.expect(")")?;
        for output in &outputs {
            assembly.outputs.push(self.output(output)?);
        }
        for input in &inputs {
            let tie = (0..outputs.len()).find(|&index| input.is_tied_to(&outputs[index], index));
            assembly.inputs.push(match tie {
                Some(index) => {
                    let value = self.tied_value(input.expr, &mut assembly.outputs[index])?;
                    AssemblyInput::Tied(value, index)
                }
                None => self.input(input)?,
            });
        }
        self.expect_semicolon()?;
        Ok(StmtKind::Assembly(Box::new(assembly)))
    }

    fn empty_template(&mut self, keyword: Span) -> Parsed<()> {
        match self.string_text()?.trim() {
            "" => Ok(()),
            _ => Err(self.diagnostics.unsupported(keyword, "inline assembly")),
        }
    }

    /// `(':' item,*)?`
    fn assembly_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.eat(":") && !self.at(":") && !self.at(")") {
            while items.is_empty() || self.eat(",") {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    /// `('[' name ']')? string '(' expression ')'`
    fn operand(&mut self) -> Parsed<Operand<'a>> {
        let mut name = None;
        if self.eat("[") {
            name = Some(self.expect_name()?.text);
            self.expect("]")?;
        }
        let (constraint, expr) = (self.string_text()?, self.in_parentheses(Self::expression)?);
        Ok(Operand {
            name,
            constraint,
            expr,
        })
    }

    fn clobber(&mut self) -> Parsed<String> {
        let (span, text) = (self.token().span, self.string_text()?);
        let name = text.trim_start_matches('%');
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "()".contains(letter);
        match !name.is_empty() && name.chars().all(is_in_name) {
            true => Ok(name.to_owned()),
            false => Err(self.error(span, "expected `memory`, `cc` or the name of a register")),
        }
    }

    fn fits_register(&self, ty: Ty) -> bool {
        self.types().is_scalar(ty) && self.types().size(ty) <= Some(8)
    }

    fn is_bit_field(&self, expr: ExprId) -> bool {
        self.unit
            .member(expr)
            .is_some_and(|member| member.bits.is_some())
    }

    fn output(&mut self, operand: &Operand) -> Parsed<AssemblyOutput> {
        let (place, is_read) = (operand.expr, operand.constraint.starts_with('+'));
        let is_named_register = matches!(*self.unit.kind(place), ExprKind::Object(id)
            if self.unit.objects[id].storage == Storage::Automatic && self.unit.objects[id].attributes.symbol.is_some());
        let fits_register = self.fits_register(self.ty(place));
        let problem = if !is_read && !operand.constraint.starts_with('=') {
            "the constraint of an output begins with `=` or `+`"
        } else if !self.is_place(place) {
            "this is only a value, so it cannot be an output"
        } else if operand.constraint.contains('@') || (is_named_register && !is_read) {
            "reading the flags or a named register with `asm` is not supported"
        } else if self.is_bit_field(place) && !fits_register {
            "this bit-field is too wide for a register"
        } else {
            let is_in_memory =
                !fits_register || (operand.must_be_in_memory() && !self.is_bit_field(place));
            return Ok(AssemblyOutput {
                place,
                is_in_memory,
                is_read,
            });
        };
        Err(self.error(self.span(place), problem))
    }

    fn input(&mut self, operand: &Operand) -> Parsed<AssemblyInput> {
        let (expr, span) = (operand.expr, self.span(operand.expr));
        if operand
            .letters()
            .starts_with(|first: char| first.is_ascii_digit() || first == '[')
        {
            return Err(self.error(span, "the constraint of this input names no output"));
        }
        if operand.must_be_in_memory() && self.is_place(expr) && !self.is_bit_field(expr) {
            return Ok(AssemblyInput::Memory(expr));
        }
        let value = self.value(expr)?;
        self.require_complete(self.ty(value), span)?;
        Ok(match self.fits_register(self.ty(value)) {
            true => AssemblyInput::Register(value),
            false => AssemblyInput::Memory(value),
        })
    }

    /// The output gets the input's bits. If their types differ in kind, those go through memory.
    fn tied_value(&mut self, expr: ExprId, output: &mut AssemblyOutput) -> Parsed<ExprId> {
        let value = self.value(expr)?;
        let (from, to, types) = (self.ty(value), self.ty(output.place).plain(), self.types());
        let is_word = |ty| types.is_integer(ty) || types.is_pointer(ty);
        if output.is_read {
            return Err(self.error(self.span(expr), "an output with `+` is its own input"));
        }
        if from == to || (is_word(from) && is_word(to)) {
            return Ok(self.convert(value, to));
        }
        if types.size(from).is_none()
            || types.size(from) != types.size(to)
            || self.is_bit_field(output.place)
        {
            let what = format!(
                "an `asm` that turns {} into {}",
                self.spell(from),
                self.spell(to)
            );
            return Err(self.diagnostics.unsupported(self.span(expr), &what));
        }
        output.is_in_memory = true;
        Ok(value)
    }
}
