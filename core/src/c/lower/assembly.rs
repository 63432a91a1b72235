//! An empty `asm`, as a call of inline assembly.
//!
//! ```text
//! asm volatile("" : "+r"(x) : "m"(y) : "memory");
//! %1 = call i32 asm sideeffect "", "=r,*m,0,~{memory},..."(ptr elementtype(i32) %y, i32 %0)
//! ```

use super::*;

/// What clang says of every `asm` on x86.
const ALWAYS_CLOBBERED: [&str; 3] = ["dirflag", "fpsr", "flags"];

/// Outputs in registers are the call's result. Every other operand is an argument.
#[derive(Default)]
struct Call {
    constraints: Vec<String>,
    arguments: Vec<Value>,
    attrs: Vec<AttrSet>,
}

impl Call {
    fn pass(&mut self, constraint: impl Into<String>, argument: Value, attrs: AttrSet) {
        self.constraints.push(constraint.into());
        self.arguments.push(argument);
        self.attrs.push(attrs);
    }
}

impl Lowering<'_, '_> {
    pub(super) fn assembly(&mut self, assembly: &Assembly) {
        let (mut call, mut places, mut results) = (Call::default(), Vec::new(), Vec::new());
        for output in &assembly.outputs {
            let place = self.place_of(output.place);
            places.push(place);
            if output.is_in_memory {
                self.pass_memory(&mut call, "=*m", place);
            } else {
                call.constraints
                    .push(format!("={}", self.register_class(place.ty)));
                results.push(place);
            }
        }
        for &input in &assembly.inputs {
            self.pass_input(&mut call, input, assembly, &places);
        }
        for (index, output) in assembly.outputs.iter().enumerate() {
            match (output.is_read, output.is_in_memory) {
                (true, true) => self.pass_memory(&mut call, "*m", places[index]),
                (true, false) => {
                    let value = self.read(places[index]);
                    self.pass_register(&mut call, index.to_string(), value, places[index].ty);
                }
                (false, _) => {}
            }
        }
        let clobbers = assembly
            .clobbers
            .iter()
            .map(String::as_str)
            .chain(ALWAYS_CLOBBERED);
        call.constraints
            .extend(clobbers.map(|name| format!("~{{{name}}}")));
        let has_side_effect = assembly.is_volatile || assembly.outputs.is_empty();
        let whole = self.call_assembly(call, has_side_effect, &results);
        for (index, &place) in (0..).zip(&results) {
            let value = if results.len() == 1 {
                whole
            } else {
                self.field(whole, index)
            };
            let ty = self.value_type(place.ty);
            let value = self.resize("", value, ty, false);
            self.write(place, value);
        }
    }

    fn register_class(&self, ty: Ty) -> &'static str {
        if self.types.float(ty).is_some() {
            "x"
        } else {
            "r"
        }
    }

    fn pass_input(
        &mut self,
        call: &mut Call,
        input: AssemblyInput,
        assembly: &Assembly,
        outputs: &[Place],
    ) {
        match input {
            AssemblyInput::Register(expr) => {
                let (value, ty) = (self.scalar(expr), self.unit.ty(expr));
                self.pass_register(call, self.register_class(ty).to_owned(), value, ty);
            }
            AssemblyInput::Memory(expr) => {
                let place = self.place_of(expr);
                self.pass_memory(call, "*m", place);
            }
            AssemblyInput::Tied(expr, index) if assembly.outputs[index].is_in_memory => {
                let source = self.place_of(expr);
                self.copy(outputs[index], source);
                self.pass_memory(call, "*m", outputs[index]);
            }
            AssemblyInput::Tied(expr, index) => {
                let value = self.scalar(expr);
                self.pass_register(call, index.to_string(), value, self.unit.ty(expr));
            }
        }
    }

    /// A `_Bool` goes as a byte.
    fn pass_register(&mut self, call: &mut Call, constraint: String, value: Value, ty: Ty) {
        let whole = self.memory_type(ty);
        call.pass(
            constraint,
            self.resize("", value, whole, false),
            AttrSet::EMPTY,
        );
    }

    fn pass_memory(&mut self, call: &mut Call, constraint: &str, place: Place) {
        let element = AttrValue::Type(self.memory_type(place.ty));
        let attrs = self.pool.with_attr(AttrSet::EMPTY, "elementtype", element);
        call.pass(constraint, place.address, attrs);
    }

    fn call_assembly(&mut self, call: Call, has_side_effect: bool, results: &[Place]) -> Value {
        let pool = self.pool;
        let result_types: Vec<Type> = results
            .iter()
            .map(|place| self.memory_type(place.ty))
            .collect();
        let result = match result_types[..] {
            [] => Type::VOID,
            [only] => only,
            _ => pool.struct_type(&result_types),
        };
        let params: Vec<Type> = call.arguments.iter().map(|&it| self.type_of(it)).collect();
        let signature = pool.signature(SignatureData {
            function_attrs: self.attr_set(&["nounwind"]),
            param_attrs: call.attrs,
            ..SignatureData::plain(pool.function_type(result, &params, false))
        });
        let keyword = if has_side_effect { "sideeffect " } else { "" };
        let text = format!("{keyword}\"\", \"{}\"", call.constraints.join(","));
        let callee = pool.constant(Type::PTR, ConstKind::InlineAsm(pool.symbol(&text)));
        let operands = [&[callee.into()], &call.arguments[..]].concat();
        self.emit("", Op::Call(signature), Flags::empty(), result, &operands)
    }
}
