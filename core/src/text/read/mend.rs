//! Declares what a module uses but never declares.
//!
//! Compiler Explorer hides declarations, and slides leave them out. A call says enough about its
//! callee to put one back. Any other undefined global is an error, unless it is a well-known one.

use super::*;

/// The variables of the C libraries of Linux and macOS. Each is a pointer.
const STREAMS: [&str; 6] = [
    "stdin",
    "stdout",
    "stderr",
    "__stdinp",
    "__stdoutp",
    "__stderrp",
];

/// Library functions that programs hand to others without calling them.
#[rustfmt::skip]
const CALLBACKS: &[&str] = &[
    "malloc", "calloc", "realloc", "free", "strcmp", "strcasecmp", "strlen", "strdup", "puts", "putchar", "printf",
    "exit", "abort", "abs", "toupper", "tolower", "isalpha", "isdigit", "isspace", "isalnum", "sin", "cos", "tan",
    "exp", "log", "sqrt", "fabs", "floor", "ceil", "pow", "rust_eh_personality",
];

/// How the names of C++'s functions and of its runtime's begin. `_ZT` begins tables, which are data.
fn is_known_function(name: &str) -> bool {
    CALLBACKS.contains(&name)
        || (name.starts_with("_Z") && !name.starts_with("_ZT"))
        || ["__cxa_", "__gxx_personality", "__gcc_personality", "__Cxx"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
}

fn is_intrinsic(pool: &Pool, name: Name) -> bool {
    pool.name_text(name).starts_with("llvm.")
}

struct Call {
    caller: Global,
    inst: Inst,
    callee: Global,
    signature: Signature,
}

impl Reader<'_> {
    pub(super) fn undeclared_global(&mut self, name: Name) -> Global {
        if let Some(&(global, _)) = self.undeclared.get(&name) {
            return global;
        }
        let global = self.editor(None).reserve_global();
        self.undeclared.insert(name, (global, self.previous));
        global
    }

    pub(super) fn declare_what_was_left_behind(&mut self) {
        if self.undeclared.is_empty() {
            return;
        }
        let calls = self.direct_calls();
        let first_calls: FxHashMap<Global, Signature> = calls
            .iter()
            .rev()
            .map(|call| (call.callee, call.signature))
            .collect();
        let mut declared = Vec::new();
        for (name, (global, span)) in std::mem::take(&mut self.undeclared) {
            match self.guess_kind(self.pool.name_text(name), first_calls.get(&global).copied()) {
                Some(kind) => {
                    let header = Header {
                        span,
                        ..Header::new(name, Linkage::External, kind)
                    };
                    self.editor(None).place_global(global, header, None, None);
                    declared.push((name, span));
                }
                // Its calls were dropped with the metadata that they carried.
                None if is_intrinsic(&self.pool, name) && self.has_dropped_metadata => {}
                None if self.has_given_up() => return,
                None => self.errors.push(self.undefined_global(name, span)),
            }
        }
        // LLVM too declares intrinsics by itself.
        let (intrinsics, others): (Vec<_>, Vec<_>) = declared
            .into_iter()
            .partition(|&(name, _)| is_intrinsic(&self.pool, name));
        let intrinsics = intrinsics
            .iter()
            .filter_map(|&(name, _)| self.module.named(name))
            .collect();
        self.declare_overloads(&intrinsics, &calls);
        self.warn_of_declarations(&others);
    }

    fn direct_calls(&self) -> Vec<Call> {
        let calls_in = |(caller, function): (Global, &'_ Function)| {
            let as_call = |inst| {
                Some(Call {
                    caller,
                    inst,
                    callee: function.callee(inst)?,
                    signature: function.op(inst).signature()?,
                })
            };
            function.all_insts().filter_map(as_call).collect::<Vec<_>>()
        };
        self.module.functions().flat_map(calls_in).collect()
    }

    /// `@llvm.smax` may be called with several types, and each needs a declaration of its own. The
    /// suffix of its name does not matter, since LLVM puts in the right one.
    fn declare_overloads(&mut self, intrinsics: &FxHashSet<Global>, calls: &[Call]) {
        let pool = self.pool.clone();
        let mut overloads = FxHashMap::default();
        for call in calls
            .iter()
            .filter(|call| intrinsics.contains(&call.callee))
        {
            let (first, ty) = (
                self.module.header(call.callee),
                pool.signature_data(call.signature).ty,
            );
            if first
                .signature()
                .is_some_and(|first| pool.signature_data(first).ty == ty)
            {
                continue;
            }
            let kind = GlobalKind::Function {
                signature: pool.signature(SignatureData::plain(ty)),
                extras: Vec::new(),
            };
            let name = pool.derived_name(first.name, &format!(".{}", overloads.len() + 1));
            let header = Header {
                kind,
                name,
                ..first.clone()
            };
            let mut editor = self.editor(Some(call.caller));
            let overload = *overloads
                .entry((call.callee, ty))
                .or_insert_with(|| editor.add_global(header, None));
            editor.set_callee(call.inst, overload);
        }
    }

    fn guess_kind(&self, name: &str, call: Option<Signature>) -> Option<GlobalKind> {
        let signature = match call.map(|call| self.pool.signature_data(call)) {
            _ if name.is_empty() => return None,
            Some(call) => SignatureData {
                convention: call.convention,
                ..SignatureData::plain(call.ty)
            },
            None if STREAMS.contains(&name) => {
                return Some(GlobalKind::Variable {
                    ty: Type::PTR,
                    is_constant: false,
                    initializer: None,
                    attrs: AttrSet::EMPTY,
                });
            }
            None if is_known_function(name) => {
                SignatureData::plain(self.pool.function_type(Type::I32, &[], true))
            }
            None => return None,
        };
        Some(GlobalKind::Function {
            signature: self.pool.signature(signature),
            extras: Vec::new(),
        })
    }

    fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.scope
            .globals
            .keys()
            .map(|&name| self.pool.name_text(name))
    }

    pub(super) fn undefined_global(&self, name: Name, span: Span) -> Complaint {
        let hint = hints::did_you_mean("@", self.pool.name_text(name), self.defined_names());
        Complaint::new(
            span,
            format!(
                "no line defines or declares `{}`{hint}",
                cut(&self.pool.spell('@', name))
            ),
        )
    }

    fn warn_of_declarations(&mut self, declared: &[(Name, Span)]) {
        let Some(&(first, span)) = declared.first() else {
            return;
        };
        let spelled = cut(&self.pool.spell('@', first)).into_owned();
        let message = match declared.len() - 1 {
            0 => {
                let hint =
                    hints::did_you_mean("@", self.pool.name_text(first), self.defined_names());
                format!("no line declares `{spelled}`, so it is declared from its use{hint}")
            }
            others => format!(
                "no line declares `{spelled}` or {others} more, so they are declared from their uses"
            ),
        };
        self.warn_once("declarations", span, || message);
    }

    /// Also drops each second definition of a comdat.
    pub(super) fn define_missing_comdats(&mut self) {
        let mut known = FxHashSet::default();
        let mut comdats = self.module.preamble().comdats.clone();
        comdats.retain(|&(name, _)| known.insert(name));
        let headers = self
            .module
            .globals()
            .map(|global| self.module.header(global));
        let used = headers.filter_map(|header| Some((header.comdat?, header.span)));
        let missing: Vec<(Symbol, Span)> = used.filter(|&(name, _)| known.insert(name)).collect();
        for (name, span) in missing {
            comdats.push((name, self.pool.symbol("any")));
            self.warn_once("comdats", span, || {
                "no line defines this global's comdat, so it is taken as `comdat any`".into()
            });
        }
        self.editor(None)
            .edit_preamble(|preamble| preamble.comdats = comdats);
    }
}
