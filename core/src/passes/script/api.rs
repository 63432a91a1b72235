//! What scripts can use, as a list. It is read off `passwalk.py`, where each name has a line of help.

use passwalk_python_interface::Hooks;
use serde::{Deserialize, Serialize};

pub const LIBRARY: &str = include_str!("passwalk.py");

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ApiEntry {
    pub kind: ApiKind,
    /// The class that it is a member of.
    pub owner: Option<String>,
    pub name: String,
    /// What follows the name: an attribute's `: type`, or a function's `(parameters) -> type`.
    pub signature: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ApiKind {
    Class,
    Function,
    Attribute,
}

/// In the order of the file.
pub fn entries() -> Vec<ApiEntry> {
    let mut entries = Vec::new();
    let (mut class, mut declaration) = (None, String::new());
    for line in LIBRARY
        .lines()
        .skip_while(|line| !line.starts_with("class "))
    {
        let code = line.trim();
        if let Some(help) = code.strip_prefix("\"\"\"") {
            let help = help.trim_end_matches("\"\"\"");
            entries.extend(entry(&std::mem::take(&mut declaration), class, help));
        } else if declaration.matches('(').count() > declaration.matches(')').count() {
            declaration += code;
            declaration += if code.ends_with(',') { " " } else { "" };
        } else {
            declaration = code.to_owned();
            if line.starts_with(char::is_alphabetic) {
                class = line
                    .strip_prefix("class ")
                    .and_then(|it| it.strip_suffix(':'));
            }
        }
    }
    entries
}

fn entry(declaration: &str, class: Option<&str>, help: &str) -> Option<ApiEntry> {
    let (kind, rest) = match declaration.split_once(' ')? {
        ("class", rest) => (ApiKind::Class, rest),
        ("def", rest) => (ApiKind::Function, rest),
        _ => (ApiKind::Attribute, declaration.split(" = ").next()?),
    };
    let rest = rest.trim_start_matches("self.").trim_end_matches(':');
    let (name, signature) = rest.split_at(rest.find(['(', ':']).unwrap_or(rest.len()));
    let signature = (signature.replace("self, ", "").replace("(self)", "()"))
        .replace(", )", ")")
        .replace(" -> _Step", "");
    (!name.starts_with('_')).then(|| ApiEntry {
        kind,
        owner: class.filter(|_| kind != ApiKind::Class).map(str::to_owned),
        name: name.to_owned(),
        signature,
        help: help.to_owned(),
    })
}

pub fn hooks() -> Hooks {
    let entries = entries();
    let names = |kind| {
        let of_kind = entries.iter().filter(|entry| entry.kind == kind);
        of_kind.map(|entry| entry.name.clone()).collect()
    };
    Hooks {
        module: "passwalk".to_owned(),
        attributes: names(ApiKind::Attribute),
        calls: names(ApiKind::Function),
    }
}

/// Whether the library would break if a script gave this name to something of its own.
pub fn is_reserved(name: &str) -> bool {
    // A script and the library have one set of global names between them.
    const NEEDED: &str = "Execution bool dict float frozenset getattr int isinstance iter len list range repr set \
        sorted str tuple type zip _OPERATORS _as_number _key _operate _owner _update _hash _id _ids _iter _print";
    let defines = |line: &str| {
        let line = line.trim_start_matches("def ").trim_start_matches("class ");
        (line.strip_prefix(name)).is_some_and(|rest| rest.starts_with(['(', ':', ' ']))
    };
    NEEDED.split(' ').any(|it| it == name)
        || (name.starts_with('_') && LIBRARY.lines().any(defines))
}

/// What to say of an attribute that a class does not have.
pub fn no_such_attribute(class: &str, name: &str) -> String {
    /// What LLVM or a course may call it.
    const OTHER_NAMES: &str = "uses users, parent block, parent function, preds predecessors, succs successors, \
        args parameters, args arguments, arguments parameters, params parameters, insts instructions, idom dominator, \
        op opcode, remove erase, erase_from_parent erase, replace_all_uses_with replace_uses, basic_blocks blocks";
    let entries = entries();
    let members = entries
        .iter()
        .filter(|it| it.owner.as_deref() == Some(class));
    let members = members.map(|it| &*it.name);
    let mut other_names = OTHER_NAMES
        .split(", ")
        .filter_map(|pair| pair.split_once(' '));
    let ours =
        other_names.find(|&(theirs, ours)| theirs == name && members.clone().any(|it| it == ours));
    let owner = entries
        .iter()
        .find(|it| it.name == name)
        .and_then(|it| it.owner.as_ref());
    let hint = match (
        ours.map(|it| it.1)
            .or_else(|| crate::text::nearest(name, members)),
        owner,
    ) {
        (Some(near), _) => format!("; did you mean `{near}`?"),
        (None, Some(owner)) => format!("; a {owner} has"),
        (None, None) => String::new(),
    };
    format!("a {class} has no `{name}`{hint}")
}
