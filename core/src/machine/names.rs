//! What each global, block and constant is called in assembly.
//!
//! IR allows any bytes in a name, and the assembler does not. A local name that it would misread
//! is simply replaced. A name that the linker must see is written in quotes, and instructions
//! reach it through a stand-in. So do names such as `rax` and `byte`, which Intel syntax reserves.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Access, Label, Owner, Reference, Syntax};
use crate::ir::{Complaint, Global, Linkage, Module};
use crate::text::unescape;

const OUTLINED: &str = "OUTLINED_FUNCTION_";

/// How the names that we make up begin.
const RESERVED: &[&str] = &[".LBB", ".LJTI", ".LCPI", ".Lglobal", OUTLINED];

const INTEL_WORDS: &str = "al ah ax eax rax axl bl bh bx ebx rbx bxl cl ch cx ecx rcx cxl dl dh dx \
    edx rdx dxl sil si esi rsi dil di edi rdi bpl bp ebp rbp spl sp esp rsp eip rip eiz riz cs ds \
    es fs gs ss st flat byte word dword fword qword mmword tbyte oword xmmword ymmword zmmword \
    near far short ptr offset bcst and or xor not mod shl shr eq ne lt le gt ge";

/// Each of these with a number after it is a register.
const INTEL_REGISTER_FILES: &str = "r mm xmm ymm zmm tmm k bnd cr dr db tr";

struct GlobalName {
    /// Its place among the module's functions.
    number: usize,
    symbol: String,
    stand_in: Option<String>,
}

pub struct Names(FxHashMap<Global, GlobalName>);

impl Names {
    pub fn new(module: &Module, syntax: Syntax) -> Result<Self, Complaint> {
        let is_local = |global| module.header(global).linkage.is_local();
        let linked = module.globals().filter(|&global| !is_local(global));
        let mut taken: FxHashSet<String> = linked.map(|it| linker_name(module, it)).collect();
        let (mut entries, mut number) = (FxHashMap::default(), 0);
        for (index, global) in module.globals().enumerate() {
            let (header, mut name) = (module.header(global), linker_name(module, global));
            let is_unnamed = name.is_empty();
            if header.linkage == Linkage::Private {
                name.insert_str(0, ".L");
            }
            let is_reserved = RESERVED.iter().any(|start| name.starts_with(start));
            let is_readable = is_plain(&name) && !(syntax == Syntax::Intel && is_intel_word(&name));
            let made_up = format!(".Lglobal{index}");
            let (symbol, stand_in) = if is_unnamed {
                (made_up, None)
            } else if is_local(global) {
                let will_do = is_readable && !is_reserved && taken.insert(name.clone());
                (if will_do { name } else { made_up }, None)
            } else if is_reserved || name.contains(|it: char| it.is_control() || it == '\u{fffd}') {
                let name = module.spell(global);
                let message = format!("{name} cannot be a name in assembly; rename it");
                return Err(Complaint::new(header.span, message));
            } else if is_readable {
                (name, None)
            } else {
                let escaped = name.replace('\\', r"\\").replace('"', "\\\"");
                (format!("\"{escaped}\""), Some(made_up))
            };
            let entry = GlobalName {
                number,
                symbol,
                stand_in,
            };
            entries.insert(global, entry);
            number += usize::from(module.body(global).is_some());
        }
        Ok(Self(entries))
    }

    /// The name under which it is defined.
    pub fn symbol(&self, global: Global) -> &str {
        &self.0[&global].symbol
    }

    pub fn stand_in(&self, global: Global) -> Option<&str> {
        self.0[&global].stand_in.as_deref()
    }

    /// The name by which operands refer to it.
    pub fn operand(&self, global: Global) -> &str {
        self.stand_in(global).unwrap_or(self.symbol(global))
    }

    pub fn function(&self, owner: Owner) -> String {
        match owner {
            Owner::Ir(global) => self.symbol(global).to_owned(),
            Owner::Outlined(number) => outlined_name(number),
        }
    }

    pub fn block(&self, owner: Owner, label: Label) -> String {
        format!(".LBB{}_{}", self.number(owner), label.0)
    }

    pub fn jump_table(&self, owner: Owner, index: u32) -> String {
        format!(".LJTI{}_{index}", self.number(owner))
    }

    /// An outlined function is one straight run, so it has no labels to tell apart.
    fn number(&self, owner: Owner) -> usize {
        owner.global().map_or(0, |global| self.0[&global].number)
    }

    /// The reference as an operand of an instruction of `owner`.
    pub fn reference(&self, owner: Owner, reference: &Reference) -> String {
        match *reference {
            Reference::Block(label) => self.block(owner, label),
            Reference::JumpTable(index) => self.jump_table(owner, index),
            Reference::Library(name) => format!("{name}@PLT"),
            Reference::Constant(ref bytes) => constant_name(bytes),
            Reference::Outlined(number) => outlined_name(number),
            Reference::Global {
                global,
                offset,
                access,
            } => {
                let relocation = match access {
                    Access::Direct => "",
                    Access::Plt => "@PLT",
                    Access::Got => "@GOTPCREL",
                    Access::ThreadGot => "@gottpoff",
                };
                match offset {
                    0 => format!("{}{relocation}", self.operand(global)),
                    _ => format!("{}{relocation}{offset:+}", self.operand(global)),
                }
            }
        }
    }
}

pub fn outlined_name(number: u32) -> String {
    format!("{OUTLINED}{number}")
}

/// A constant is named for its content, so that one function can be printed without the others.
pub fn constant_name(bytes: &[u8]) -> String {
    if bytes.len() <= 8 {
        let digits = bytes.iter().rev().map(|byte| format!("{byte:02x}"));
        return format!(".LCPI_{}", digits.collect::<String>());
    }
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!(".LCPI{}_{:016x}", bytes.len(), hasher.finish())
}

/// A first byte of 1 asks LLVM not to decorate the name, and is no part of it.
fn linker_name(module: &Module, global: Global) -> String {
    let bytes = unescape(module.name_text(global).as_bytes());
    String::from_utf8_lossy(bytes.strip_prefix(&[1]).unwrap_or(&bytes)).into_owned()
}

fn is_plain(name: &str) -> bool {
    let begins_well = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '.' | '$');
    (begins_well || name.starts_with(".L")) && name.chars().all(is_allowed)
}

fn is_intel_word(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let numbered = name.trim_end_matches(['b', 'w', 'd', 'l']);
    let file = numbered.trim_end_matches(|it: char| it.is_ascii_digit());
    INTEL_WORDS.split(' ').any(|word| word == name)
        || (file != numbered && INTEL_REGISTER_FILES.split(' ').any(|it| it == file))
}
