//! `uselistorder`, with which LLVM writes down the order of a value's uses.
//!
//! Text alone gives each use list some order, and a directive shuffles *that* order:
//!
//! ```text
//! as LLVM reads the text           %c  %b  %a
//! uselistorder i32 %x, { 2, 0, 1 }                 the first goes to place 2, and so on
//! the list                         %b  %a  %c
//! ```
//!
//! LLVM keeps the newest use first. Our lists have it last, so they are LLVM's backwards.

use super::*;

/// What the file is read for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Passes,
    /// Linking copies each function, and the copy has its uses in the order of the text.
    Linking,
    /// Every list gets LLVM's order, and a directive that LLVM would refuse is an error.
    Audit,
}

#[derive(Default)]
pub(super) struct UseOrders {
    pub purpose: Purpose,
    /// They wait for the end of the file, where all uses are known.
    of_locals: IndexMap<(Global, Value), Vec<Directive>, FxBuildHasher>,
    of_constants: Vec<ConstantOrder>,
}

struct Directive {
    places: Vec<u32>,
    span: Span,
}

/// A directive for a global or another constant, with the new place of each use.
pub type ConstantOrder = (Const, Vec<u32>);

/// Reads one file, with each use list exactly as LLVM has it after reading. Constants have no use
/// lists here, so their directives come apart.
pub fn read_with_use_order(text: &str, base: u32) -> (Reading, Vec<ConstantOrder>) {
    let items = outline::outline(text, base);
    let outlines = [items];
    let layout = require_decoded(text, base).and_then(|()| data_layout(&outlines));
    let mut reader = match layout {
        Ok(layout) => Reader::new(Pool::new(layout)),
        Err(error) => return (Err(vec![error]), Vec::new()),
    };
    reader.use_orders.purpose = Purpose::Audit;
    reader.file(&outlines[0]);
    let of_constants = std::mem::take(&mut reader.use_orders.of_constants);
    (reader.finish(), of_constants)
}

/// Puts uses in the order that LLVM's reader leaves them in. `defined_at` is where in the text the
/// value begins to exist, and `place` gives the function and the operand of a use.
///
/// Each new use goes to the front. The uses before the definition wait on a stand-in, and moving
/// them over reverses them. So with the definition at 4, the list is 7 6 5 1 2 3.
pub fn uses_as_llvm_reads<'a, T>(
    uses: &mut [T],
    defined_at: u32,
    place: impl Fn(&T) -> (&'a Function, Use),
) {
    let moment = |it: &T| {
        let (function, operand) = place(it);
        (read_at(function, operand), llvm_index(function, operand))
    };
    uses.sort_by_key(moment);
    let early = uses.partition_point(|it| moment(it).0 <= defined_at);
    uses[early..].reverse();
    uses.rotate_left(early);
}

/// Where in the text the operand's instruction is complete.
fn read_at(function: &Function, operand: Use) -> u32 {
    function.inst(function.user(operand)).origin.span.end
}

/// Sorts an instruction's operands as LLVM stores them: a branch has its targets backwards, and a
/// call has its callee last.
fn llvm_index(function: &Function, operand: Use) -> usize {
    match (
        function.op(function.user(operand)),
        function.operand_index(operand),
    ) {
        (Op::Br, 1) => usize::MAX,
        (op, 0) if op.signature().is_some() => usize::MAX,
        (_, index) => index,
    }
}

/// The list with each item at its new place. There must be one place for each.
pub fn shuffled<T: Copy>(list: &[T], places: &[u32]) -> Vec<T> {
    let mut result = list.to_vec();
    for (&item, &place) in list.iter().zip(places) {
        result[place as usize] = item;
    }
    result
}

impl Reader<'_> {
    /// `('uselistorder' type value | 'uselistorder_bb' global ',' local) ',' '{' numbers '}'`
    pub(super) fn use_list_order(&mut self, within: Option<Global>) -> Parsed<()> {
        let keyword = self.take();
        let (function, value) = match keyword.text {
            "uselistorder_bb" => self.ordered_block()?,
            _ => (within, self.ordered_value(within.is_some())?),
        };
        self.expect(Kind::Comma)?;
        let places = self.places()?;
        let span = self.since(keyword.start);
        match (self.use_orders.purpose, function, value) {
            (Purpose::Linking, ..) => self.warn_once("uselistorder", span, || {
                "`uselistorder` has no effect when files are linked".to_owned()
            }),
            (Purpose::Audit, _, Value::Const(constant)) => {
                self.use_orders.of_constants.push((constant, places));
            }
            (_, _, Value::Const(_)) | (_, None, _) => self.warn_once("uselistorder", span, || {
                "globals and constants have no use lists in Passwalk, so their `uselistorder` has no effect on the passes; an audit of two files compares it".to_owned()
            }),
            (_, Some(function), _) => {
                let directives = self.use_orders.of_locals.entry((function, value));
                directives.or_default().push(Directive { places, span });
            }
        }
        Ok(())
    }

    fn ordered_value(&mut self, is_in_function: bool) -> Parsed<Value> {
        let ty = self.value_type()?;
        if !(is_in_function && self.at(Kind::Local)) {
            return Ok(self.constant(ty)?.into());
        }
        let name = self.name(Kind::Local)?;
        match self.locals.values.get(&name) {
            Some(&(value, actual)) if actual == ty => Ok(value),
            Some(&(_, actual)) => Err(self.wrong_type(name, actual, ty, self.previous)),
            None => {
                let message = format!("`{}` is not defined above this line", self.spelled(name));
                Err(Complaint::new(self.previous, message))
            }
        }
    }

    fn ordered_block(&mut self) -> Parsed<(Option<Global>, Value)> {
        let start = self.token.start;
        let function = self.global_name()?;
        self.expect(Kind::Comma)?;
        let name = self.name(Kind::Local)?;
        let found = self.module.body(function).and_then(|body| body.named(name));
        match found {
            Some(block @ Value::Block(_)) => Ok((Some(function), block)),
            _ => self.error_since(start, "no function of this file has this block"),
        }
    }

    /// `'{' number (',' number)* '}'`, in which each place comes once.
    fn places(&mut self) -> Parsed<Vec<u32>> {
        let start = self.expect(Kind::OpenBrace)?.start;
        let places: Vec<u32> = self.collect(Kind::CloseBrace, Self::number)?;
        let mut sorted = places.clone();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..places.len() as u32) {
            let last = places.len() - 1;
            let message = format!("this list must have each number from 0 to {last} once");
            return self.error_since(start, message);
        }
        Ok(places)
    }

    pub(super) fn order_use_lists(&mut self) {
        let mut all = std::mem::take(&mut self.use_orders.of_locals);
        // After an error, some uses may only have been skipped.
        if !self.errors.is_empty() {
            return;
        }
        if self.use_orders.purpose == Purpose::Audit {
            for (global, function) in self.module.functions() {
                for value in function.locals() {
                    all.entry((global, value)).or_default();
                }
            }
        }
        for ((function, value), directives) in all {
            self.order_use_list(function, value, &directives);
        }
    }

    fn order_use_list(&mut self, global: Global, value: Value, directives: &[Directive]) {
        let function = self.module.function(global);
        let name = function.name(value);
        let mut uses: Vec<Use> = function.uses(value).collect();
        // A block exists from its first mention, so none of its uses has to wait.
        let defined_at = value
            .as_inst()
            .map_or(0, |it| function.inst(it).origin.span.end);
        uses_as_llvm_reads(&mut uses, defined_at, |&operand| (function, operand));

        // To LLVM a block's address is one more use of it, which stands here as `None`.
        let addressed = self.addressed_blocks.get(&global);
        let addressed_at = addressed.and_then(|it| it.get(&name)).map(|it| it.start);
        let mut list: Vec<Option<Use>> = uses.iter().copied().map(Some).collect();
        if let Some(start) = addressed_at {
            list.insert(
                uses.partition_point(|&it| read_at(function, it) > start),
                None,
            );
        }

        for Directive { places, span } in directives {
            let is_yet_to_come = addressed_at.is_some_and(|start| start > span.start);
            let known = &mut list[usize::from(is_yet_to_come)..];
            if known.len() != places.len() {
                return self.miscounted(name, [places.len(), known.len()], *span);
            }
            known.copy_from_slice(&shuffled(known, places));
        }
        let mut editor = self.editor(Some(global));
        for operand in list.into_iter().flatten().rev() {
            editor.renew_use(operand);
        }
    }

    /// Editing the IR easily leaves a directive behind, so only an audit refuses the file.
    fn miscounted(&mut self, name: Name, [listed, actual]: [usize; 2], span: Span) {
        let name = self.spelled(name);
        let cause = format!("this orders {listed} uses, but `{name}` has {actual}");
        match self.use_orders.purpose {
            Purpose::Audit => self.errors.push(Complaint::new(span, cause)),
            _ => self.warn(span, format!("{cause}, so it has no effect")),
        }
    }
}
