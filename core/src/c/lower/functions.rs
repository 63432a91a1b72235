//! A function's header, and how its body begins and ends.

use super::abi::{Convention, Passing};
use super::*;
use crate::c::diagnostics::quoted;
use crate::c::tree::Body;
use crate::c::types::RESTRICT;

/// IR allows a function only one of each pair. The first wins.
const RIVAL_ATTRIBUTES: [(&str, &str); 4] = [
    ("noinline", "alwaysinline"),
    ("optnone", "minsize"),
    ("optnone", "optsize"),
    ("cold", "hot"),
];

impl Lowering<'_, '_> {
    fn own_convention(&mut self, prototype: &Prototype, body: Option<&Body>) -> Convention {
        let mut params = prototype.params.clone();
        for (ty, &param) in params
            .iter_mut()
            .zip(body.map_or(&[][..], |body| &body.params))
        {
            ty.qualifiers = self.unit.objects[param].ty.qualifiers & RESTRICT;
        }
        let is_variadic = prototype.is_variadic || (prototype.is_old_style && body.is_none());
        self.convention(
            prototype.result,
            &params,
            is_variadic.then_some(params.len()),
        )
    }

    pub(super) fn function_header(
        &mut self,
        id: ObjectId,
        prototype: &Prototype,
        body: Option<&Body>,
    ) {
        let convention = self.own_convention(prototype, body);
        let mut words = self.unit.objects[id].attributes.for_function.clone();
        for (winner, loser) in RIVAL_ATTRIBUTES {
            if words.contains(&winner) {
                words.retain(|&word| word != loser);
            }
        }
        if body.is_some() {
            words.push("nounwind");
        }
        let function = body.map(|body| {
            let types = self
                .pool
                .as_function_type(convention.signature.ty)
                .map_or(&[][..], |ty| ty.params);
            let names = self
                .parameter_names(&convention, body)
                .into_iter()
                .map(|name| self.pool.name(&escaped(&name)));
            Function::new(self.module.pool().clone(), types.iter().copied().zip(names))
        });
        let signature = SignatureData {
            function_attrs: self.attr_set(&words),
            ..convention.signature
        };
        let kind = GlobalKind::Function {
            signature: self.pool.signature(signature),
            extras: Vec::new(),
        };
        self.place_object(id, kind, function);
    }

    fn parameter_names(&self, convention: &Convention, body: &Body) -> Vec<String> {
        let mut names = Vec::new();
        if let Passing::Memory = convention.result {
            names.push("agg.result".to_owned());
        }
        for (passing, &param) in convention.params.iter().zip(&body.params) {
            let name = self.unit.objects[param].name;
            match passing {
                Passing::Words(words) if words.len() == 1 => names.push(format!("{name}.coerce")),
                Passing::Words(words) => {
                    names.extend((0..words.len()).map(|word| format!("{name}.coerce{word}")))
                }
                _ => names.push(name.to_owned()),
            }
        }
        names
    }

    pub(super) fn function_body(&mut self, id: ObjectId, body: &Body) {
        let object = &self.unit.objects[id];
        let prototype = self
            .types
            .function(object.ty)
            .expect("a body belongs to a function");
        let convention = self.own_convention(prototype, Some(body));
        self.frame = Frame::default();
        (self.frame.function, self.frame.name) = (Some(self.globals[&id]), object.name.to_owned());
        self.span = object.span;
        for name in self.parameter_names(&convention, body) {
            self.unique(&name);
        }
        let entry = self.new_block();
        self.begin(entry, "entry");
        self.frame.addressed = body
            .addressed
            .iter()
            .map(|&label| self.label_block(label))
            .collect();

        // A function whose only `return` is its last statement needs no place for its result.
        let (statements, last_return) = match &body.statements[..] {
            [
                earlier @ ..,
                Stmt {
                    kind: StmtKind::Return(Some(value)),
                    span,
                },
            ] if body.return_count == 1 && self.types.is_scalar(prototype.result) => {
                (earlier, Some((*value, *span)))
            }
            all => (all, None),
        };
        let mut args = self.function().args().map(Value::Arg);
        if let Passing::Memory = convention.result {
            self.frame.result = args
                .next()
                .map(|address| self.place_at(address, prototype.result));
        } else if last_return.is_none() && !prototype.result.is_void() {
            self.frame.result = Some(self.temporary("retval", prototype.result));
        }
        if let (Some(result), "main", Ty::INT) = (self.frame.result, object.name, prototype.result)
        {
            self.write(result, self.int(Type::I32, 0));
        }
        for ((passing, &passed_as), &param) in convention
            .params
            .iter()
            .zip(&prototype.params)
            .zip(&body.params)
        {
            self.at(self.unit.objects[param].span, |this| {
                this.receive(param, passed_as, passing, &mut args)
            });
        }
        statements
            .iter()
            .for_each(|statement| self.statement(statement));

        let last_block = self.frame.block;
        match last_return {
            Some((value, span)) => self.at(span, |this| {
                let value = this.scalar(value);
                this.terminate(Op::Ret, &[value]);
            }),
            None => self.at(body.end, |this| this.epilogue(&convention.result)),
        }
        self.dispatch_block();
        self.erase_unreachable_blocks();
        self.untag_plain_variables();
        let falls_off =
            last_return.is_none() && last_block.is_some_and(|last| self.function().contains(last));
        if falls_off && !prototype.result.is_void() && object.name != "main" {
            let message = format!(
                "{} can reach its end without returning a value",
                quoted(object.name)
            );
            self.diagnostics.warn(body.end, message);
        }
    }

    fn receive(
        &mut self,
        param: ObjectId,
        passed_as: Ty,
        passing: &Passing,
        args: &mut impl Iterator<Item = Value>,
    ) {
        let Object { name, ty, .. } = self.unit.objects[param];
        let address = match passing {
            Passing::Memory => args.next().expect("the convention gave it an argument"),
            Passing::Words(words) => {
                let place = self.temporary(name, ty);
                self.store_words(words, args.take(words.len()), place);
                place.address
            }
            Passing::Direct(_) => {
                let place = self.temporary(&format!("{name}.addr"), ty);
                let passed = args.next().expect("the convention gave it an argument");
                let value = self.convert(passed, passed_as, ty);
                self.write(place, value);
                place.address
            }
        };
        if self.unit.objects[param].attributes.least_align > self.types.align(ty) {
            let aligned = self.object_place(param);
            self.copy(aligned, self.place_at(address, ty));
        } else {
            self.frame.variables.insert(param, address);
        }
    }

    fn epilogue(&mut self, passing: &Passing) {
        if let Some(block) = self.frame.return_block {
            self.begin(block, "return");
        }
        let values = match (passing, self.frame.result) {
            (Passing::Direct(_), Some(result)) => vec![self.read(result)],
            (Passing::Words(words), Some(result)) => self.load_words(words, result),
            _ => Vec::new(),
        };
        if values.len() < 2 {
            return self.terminate(Op::Ret, &values);
        }
        let ty = self.result_type(passing);
        let mut pair = self.pool.poison(ty).into();
        for (index, value) in (0..).zip(values) {
            pair = self.emit(
                "",
                Op::InsertValue(self.pool.indices(&[index])),
                Flags::empty(),
                ty,
                &[pair, value],
            );
        }
        self.terminate(Op::Ret, &[pair]);
    }

    /// A block whose address is taken stays, and so does all that it leads to.
    fn erase_unreachable_blocks(&mut self) {
        let addressed = std::mem::take(&mut self.frame.addressed);
        let mut editor = self.editor();
        let mut pending: Vec<Block> = editor
            .entry()
            .into_iter()
            .chain(addressed.iter().copied())
            .collect();
        let mut reached = FxHashSet::default();
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(editor.successors(block));
            }
        }
        let dead: Vec<Block> = editor
            .blocks()
            .filter(|block| !reached.contains(block))
            .collect();
        for block in dead {
            editor.erase_block(block);
        }
        editor.set_address_taken(addressed);
    }
}
