//! Reads one instruction, operand or type for a hand edit or a script. Names mean what they do in the IR view.

use super::*;

/// The instruction is not checked against its place: that is the verifier's job, once it is in.
/// Its name is the one that was written, if any, and it has no span, since it is not in the input.
pub fn read_inst(module: &Module, function: &Function, text: &str) -> Result<InstData, Complaint> {
    let read = |reader: &mut Reader| {
        let missing_metadata =
            || Complaint::without_place("this needs metadata that the function does not have");
        reader.statement()?.ok_or_else(missing_metadata)
    };
    let mut data = within(module, Some(function), text, read)?;
    data.origin.span = Span::default();
    Ok(data)
}

/// An operand of type `ty`. It may be written with that type in front, or without.
pub fn read_operand(
    module: &Module,
    function: &Function,
    ty: Type,
    text: &str,
) -> Result<Value, Complaint> {
    let written_type = format!("{} ", module.pool().show_type(ty));
    let skipped = text
        .trim_start()
        .strip_prefix(&written_type)
        .map_or(0, |rest| text.len() - rest.len());
    within(module, Some(function), text, |reader| {
        reader.begin(Tokens::new(&text[skipped..], skipped as u32));
        reader.operand(ty)?;
        Ok(reader.locals.operands[0])
    })
}

pub fn read_constant(module: &Module, ty: Type, text: &str) -> Result<Const, Complaint> {
    within(module, None, text, |reader| reader.constant(ty))
}

/// The type of a value.
pub fn read_type(module: &Module, text: &str) -> Result<Type, Complaint> {
    within(module, None, text, Reader::value_type)
}

fn within<'a, T>(
    module: &Module,
    function: Option<&Function>,
    text: &'a str,
    read: impl Fn(&mut Reader<'a>) -> Parsed<T>,
) -> Parsed<T> {
    require_decoded(text, 0)?;
    let attempt = |scope: Scope, locals: &mut dyn Iterator<Item = (&Function, Value)>| {
        let mut reader = Reader::new(module.pool().clone());
        reader.scope = scope;
        reader.preamble.data_layout = module.preamble().data_layout;
        reader.locals.code_space = reader.pool.layout().spaces.code;
        reader.type_depths = Some(SecondaryMap::new());
        for (function, value) in locals.filter(|(function, it)| function.name(*it) != Name::NONE) {
            (reader.locals).add(function.name(value), value, function.type_of(value));
        }
        reader.begin(Tokens::new(text, 0));
        let result = read(&mut reader)?;
        reader.check_nothing_is_left().map(|()| result)
    };
    // A script reads many texts, so this first tries with only the names that the text has. The
    // whole scope is for metadata, and for saying what a wrong name may have meant.
    let (globals, locals) = (
        names_in(module, text, Kind::Global),
        names_in(module, text, Kind::Local),
    );
    let globals = globals.into_iter().filter_map(|name| module.named(name));
    let named = |name| Some((function?, function?.named(name)?));
    let in_whole_scope = || {
        let mut all =
            (function.into_iter()).flat_map(|it| it.locals().map(move |value| (it, value)));
        attempt(scope_of(module, module.globals(), function), &mut all)
    };
    // Metadata that is out of scope is dropped, and is no error.
    if text.contains('!') {
        return in_whole_scope();
    }
    let mut locals = locals.into_iter().filter_map(named);
    attempt(scope_of(module, globals, None), &mut locals).or_else(|_| in_whole_scope())
}

/// Each once.
pub(super) fn names_in(module: &Module, text: &str, kind: Kind) -> FxHashSet<Name> {
    let mut tokens = Tokens::new(text, 0);
    let all = std::iter::repeat_with(|| tokens.significant()).take_while(|it| it.kind != Kind::End);
    let names = all.filter(|token| token.kind == kind);
    names
        .filter_map(|token| cursor::name_of(module.pool(), token).ok())
        .collect()
}

impl Reader<'_> {
    fn check_nothing_is_left(&self) -> Parsed<()> {
        if let Some(&early) = self.locals.early_uses.first() {
            return Err(self.undefined(early));
        }
        if let Some((&name, &(_, span))) = self.undeclared.first() {
            return Err(self.undefined_global(name, span));
        }
        if let Some(&span) = self
            .addressed_blocks
            .values()
            .flat_map(IndexMap::values)
            .next()
        {
            return Err(Complaint::new(
                span,
                "an edit cannot take the address of a block",
            ));
        }
        if self.has_outdated_expression {
            return Err(Complaint::without_place(
                "LLVM no longer has this constant expression: use an instruction",
            ));
        }
        if self.at(Kind::End) {
            Ok(())
        } else {
            Err(self.expected("nothing more"))
        }
    }
}

/// It has the metadata of `function`.
fn scope_of(
    module: &Module,
    globals: impl Iterator<Item = Global>,
    function: Option<&Function>,
) -> Scope {
    let (pool, preamble) = (module.pool(), module.preamble());
    let name_of = |&ty: &Type| Some((pool.struct_name(ty)?, ty));
    let insts =
        (function.into_iter()).flat_map(|it| it.all_insts_and_records().map(|inst| it.inst(inst)));
    let nodes = insts.flat_map(|inst| nodes_of(pool, inst));
    Scope {
        types: preamble.named_types.iter().filter_map(name_of).collect(),
        globals: globals
            .map(|global| (module.header(global).name, global))
            .collect(),
        groups: preamble.attribute_groups.iter().copied().collect(),
        nodes: nodes
            .filter_map(|node| Some((pool.node_data(node).number?, node)))
            .collect(),
    }
}

/// The nodes that the view names on an instruction's line.
fn nodes_of(pool: &Pool, data: &InstData) -> impl Iterator<Item = MetaNode> {
    let attached = pool
        .attachment_list(data.attachments)
        .iter()
        .map(|&(_, node)| node);
    let passed =
        data.operands
            .iter()
            .filter_map(|&operand| match *pool.as_const_kind(operand)? {
                ConstKind::Metadata(Meta::Node(node)) => Some(node),
                _ => None,
            });
    attached.chain(passed).chain(data.origin.location.expand())
}
