//! What a profiler adds so that the module needs no runtime library: the counters, and a destructor
//! that writes them. In C it would be:
//!
//! ```text
//! FILE *file = fopen(path, "w");
//! if (!file) return perror(path);
//! for (const char *piece = text, i = 0;; i++) {
//!     piece += fprintf(file, "%s", piece) + 1;      // the text has a NUL where each count goes
//!     if (i == COUNTERS) break;
//!     fprintf(file, "%llu", counters[i]);
//! }
//! fclose(file);
//! ```

use super::places::{Kind, RESERVED_PREFIX, profiled_functions};
use crate::analysis::library::{self, Control};
use crate::ir::*;
use crate::trace::{Rule, Step, facts};

static COUNTERS: Rule = Rule {
    name: "counters",
    facts: "count array",
    title: "add {count} counters",
    why: "{array} holds {count} counters of 64 bits, which all start at zero.",
};

static WRITER: Rule = Rule {
    name: "writer",
    facts: "file function",
    title: "add the function that writes {file}",
    why: "{function} prints each counter beside its place in the CFG, with the C library alone.",
};

static AT_EXIT: Rule = Rule {
    name: "at-exit",
    facts: "function",
    title: "call {function} at exit",
    why: "As the last of the destructors, {function} runs when main returns and when anything calls exit.",
};

static BEFORE_SUDDEN_EXIT: Rule = Rule {
    name: "before-sudden-exit",
    facts: "exit writer",
    title: "write the profile before {exit}",
    why: "No destructor runs after {exit}, so {writer} is called first.",
};

const LIBRARY: [&str; 4] = ["fopen", "fprintf", "fclose", "perror"];

const DESTRUCTORS: &str = "llvm.global_dtors";

/// The destructor with the lowest priority runs last, and so sees the counts of all the others.
const LAST_PRIORITY: i128 = 0;

pub(super) fn counters_name(kind: Kind) -> String {
    format!("{RESERVED_PREFIX}{}_counters", kind.prefix())
}

/// Fails if the program has something of its own under a name that the writer calls.
pub(super) fn require_library(module: &Module) -> Result<(), Complaint> {
    let is_own = |&global: &Global| {
        let header = module.header(global);
        let is_defined =
            module.body(global).is_some() && header.linkage != Linkage::AvailableExternally;
        is_defined || header.signature().is_none()
    };
    let Some(own) = LIBRARY
        .iter()
        .filter_map(|name| module.find(name))
        .find(is_own)
    else {
        return Ok(());
    };
    let message = format!(
        "the profile is written with the C library's {}, but the program defines its own; rename that",
        module.name_text(own)
    );
    Err(Complaint::new(module.header(own).span, message))
}

pub(super) struct Runtime {
    kind: Kind,
    counters: Global,
    length: u64,
}

impl Runtime {
    pub fn add_counters(step: &mut Step, kind: Kind, length: u64) -> Self {
        let pool = step.pool().clone();
        let zeros = pool.zero(pool.array_type(Type::I64, length));
        let mut header = variable(&pool, &counters_name(kind), Linkage::Internal, zeros);
        header.align = Some(counter_align());
        let counters = step.sub_step(&COUNTERS, facts![length], |step| {
            let counters = step.add_global(header, None);
            step.note(counters);
            counters
        });
        Self {
            kind,
            counters,
            length,
        }
    }

    pub fn increment(&self, step: &mut Step, counter: u64, at: At) {
        let pool = step.pool().clone();
        let element = ConstExpr {
            op: Op::Gep(Type::I64),
            flags: Flags::empty(),
            operands: [
                step.module().address(self.counters),
                pool.int(Type::I64, counter.into()),
            ]
            .into(),
            in_range: None,
        };
        let address = pool.constant(Type::PTR, ConstKind::Expr(element));
        let name = format!("{}{counter}", self.kind.prefix());
        let (align, one) = (counter_align(), pool.int(Type::I64, 1));
        let old = step.build(at).named(&name).load(Type::I64, address, align);
        let new = step
            .build(at)
            .named(&format!("{name}.next"))
            .binary(BinaryOp::Add, old, one);
        step.build(at).store(new, address, align);
    }

    /// Adds the function that writes `template` to `path`, and has it called at every exit.
    pub fn add_writer(&self, step: &mut Step, path: &str, template: &str) {
        let writer = step.sub_step(&WRITER, facts![step.pool().symbol(path)], |step| {
            let writer = self.add_empty_writer(step);
            step.note(writer);
            step.focus_on(writer);
            self.fill_writer(step, path, template);
            writer
        });
        step.sub_step(&AT_EXIT, facts![writer], |step| {
            add_destructor(step, writer)
        });
        for (function, call) in sudden_exits(step.module()) {
            step.focus_on(function);
            step.sub_step(&BEFORE_SUDDEN_EXIT, facts![call, writer], |step| {
                step.build(At::Before(call)).call(writer, &[]);
            });
        }
    }

    fn name(&self, what: &str) -> String {
        format!("{RESERVED_PREFIX}{}_{what}", self.kind.prefix())
    }

    fn add_empty_writer(&self, step: &mut Step) -> Global {
        let pool = step.pool().clone();
        let signature = pool.signature(SignatureData {
            function_attrs: pool.with_attr(AttrSet::EMPTY, "noinline", AttrValue::None),
            ..SignatureData::plain(pool.function_type(Type::VOID, &[], false))
        });
        let kind = GlobalKind::Function {
            signature,
            extras: Vec::new(),
        };
        let header = Header::new(pool.name(&self.name("write")), Linkage::Internal, kind);
        step.add_global(header, Some(Function::new(pool, [])))
    }

    fn add_string(&self, step: &mut Step, what: &str, text: &str) -> Value {
        let bytes = step.pool().bytes(&[text.as_bytes(), &[0]].concat());
        let mut header = variable(step.pool(), &self.name(what), Linkage::Private, bytes);
        if let GlobalKind::Variable { is_constant, .. } = &mut header.kind {
            *is_constant = true;
        }
        let string = step.add_global(header, None);
        step.module().address(string).into()
    }

    fn fill_writer(&self, step: &mut Step, path: &str, template: &str) {
        let pool = step.pool().clone();
        let strings = [
            ("path", path),
            ("mode", "w"),
            ("text", template),
            ("text_format", "%s"),
            ("count_format", "%llu"),
        ];
        let [path, mode, text, text_format, count_format] =
            strings.map(|(what, text)| self.add_string(step, what, text));
        let [entry, failed, print_text, print_count, done] =
            ["entry", "failed", "print.text", "print.count", "done"]
                .map(|name| step.add_block(pool.name(name), None));
        let number = |number: u64| Value::from(pool.int(Type::I64, number.into()));

        let at = At::End(entry);
        let file = call(step, at, "file", Library::Open, &[path, mode]);
        let is_null =
            step.build(at)
                .named("is.null")
                .icmp(IntPredicate::Eq, file, pool.zero(Type::PTR));
        step.build(at).branch(is_null, failed, print_text);

        call(step, At::End(failed), "", Library::Complain, &[path]);
        step.build(At::End(failed)).ret(None);

        let at = At::End(print_text);
        let index = step
            .build(at)
            .named("index")
            .phi(Type::I64, [(number(0), entry)]);
        let piece = step
            .build(at)
            .named("piece")
            .phi(Type::PTR, [(text, entry)]);
        let length = call(
            step,
            at,
            "length",
            Library::Print,
            &[file, text_format, piece.into()],
        );
        let is_last =
            step.build(at)
                .named("is.last")
                .icmp(IntPredicate::Eq, index, number(self.length));
        step.build(at).branch(is_last, done, print_count);

        let at = At::End(print_count);
        let counters = step.module().address(self.counters);
        let slot = step
            .build(at)
            .named("slot")
            .gep(Type::I64, counters, &[index.into()]);
        let count = step
            .build(at)
            .named("count")
            .load(Type::I64, slot, counter_align());
        call(
            step,
            at,
            "digits",
            Library::Print,
            &[file, count_format, count.into()],
        );
        let one = pool.int(Type::I32, 1);
        let skip = step
            .build(at)
            .named("skip")
            .binary(BinaryOp::Add, length, one);
        let next_piece = step
            .build(at)
            .named("piece.next")
            .gep(Type::I8, piece, &[skip.into()]);
        let next_index = step
            .build(at)
            .named("index.next")
            .binary(BinaryOp::Add, index, number(1));
        step.build(at).jump(print_text);
        step.push_pair(index, next_index, print_count);
        step.push_pair(piece, next_piece, print_count);

        call(step, At::End(done), "status", Library::Close, &[file]);
        step.build(At::End(done)).ret(None);
    }
}

/// In the order of [`LIBRARY`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Library {
    Open,
    Print,
    Close,
    Complain,
}

/// Calls a library function in its true type, however the program has declared it.
fn call(step: &mut Step, at: At, name: &str, function: Library, arguments: &[Value]) -> Value {
    let (result, params): (Type, &[Type]) = match function {
        Library::Open => (Type::PTR, &[Type::PTR, Type::PTR]),
        Library::Print => (Type::I32, &[Type::PTR, Type::PTR]),
        Library::Close => (Type::I32, &[Type::PTR]),
        Library::Complain => (Type::VOID, &[Type::PTR]),
    };
    let ty = step
        .pool()
        .function_type(result, params, function == Library::Print);
    let signature = step.pool().signature(SignatureData::plain(ty));
    let callee = step.declare_function(LIBRARY[function as usize], signature);
    let operands = [&[step.module().address(callee).into()], arguments].concat();
    let call = step
        .build(at)
        .named(name)
        .op(Op::Call(signature), result, &operands);
    call.into()
}

fn counter_align() -> Align {
    Align::new(8).expect("8 is a power of two")
}

fn variable(pool: &Pool, name: &str, linkage: Linkage, value: Const) -> Header {
    let kind = GlobalKind::Variable {
        ty: pool.const_type(value),
        is_constant: false,
        initializer: Some(value),
        attrs: AttrSet::EMPTY,
    };
    Header::new(pool.name(name), linkage, kind)
}

fn add_destructor(step: &mut Step, destructor: Global) {
    let pool = step.pool().clone();
    let list = step.module().find(DESTRUCTORS);
    let old = list.and_then(|list| step.module().header(list).constants().pop());
    let mut entries: Vec<Const> = (0..).map_while(|index| pool.element(old?, index)).collect();
    let entry_type = match entries.first() {
        Some(&first) => pool.const_type(first),
        None => pool.struct_type(&[Type::I32, Type::PTR, Type::PTR]),
    };
    let fields = [
        pool.int(Type::I32, LAST_PRIORITY),
        step.module().address(destructor),
        pool.zero(Type::PTR),
    ];
    // Among destructors of one priority, the first in the list runs last.
    entries.insert(0, pool.aggregate(entry_type, &fields));
    let array = pool.aggregate(pool.array_type(entry_type, entries.len() as u64), &entries);
    let new = variable(&pool, DESTRUCTORS, Linkage::Appending, array);
    match list {
        Some(list) => step.edit_header(list, |header| *header = new),
        None => drop(step.add_global(new, None)),
    }
}

fn sudden_exits(module: &Module) -> Vec<(Global, Inst)> {
    let is_sudden_exit = |callee: Global| {
        library::describe(module, callee).is_some_and(|it| it.control == Control::ExitsAtOnce)
    };
    let mut calls = Vec::new();
    for (global, function) in profiled_functions(module) {
        let exits = |&inst: &Inst| function.callee(inst).is_some_and(is_sudden_exit);
        calls.extend(
            function
                .all_insts()
                .filter(exits)
                .map(|call| (global, call)),
        );
    }
    calls
}
