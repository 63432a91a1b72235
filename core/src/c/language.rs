//! Tells C from IR, and both from C++.
//!
//! Each of a file's first lines votes. A known extension counts for more, but not against plain
//! evidence: in the page, people paste IR over C and C over IR.

use serde::{Deserialize, Serialize};

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Language {
    Ir,
    C,
    /// C that is compiled only where another file includes it.
    CHeader,
    /// It is not compiled: the error says how to make IR of it.
    Cpp,
    /// Peephole rules. The file is a pass, and no part of the program.
    Rules,
    /// A script, which is a pass too.
    Python,
    /// What a command has made of the IR. The file is a pass that does the same again.
    External,
}

const LINES_THAT_VOTE: usize = 300;

#[rustfmt::skip]
const IR_BEGINNINGS: &[&str] = &[
    "define ", "declare ", "target ", "source_filename", "attributes #", "@", "%", "; ", "ret ", "br ", "store ",
    "call ", "```ll",
];

#[rustfmt::skip]
const C_BEGINNINGS: &[&str] = &[
    "#include", "#define", "#if", "#pragma", "# ", "//", "/*", "int ", "void ", "char ", "long ", "short ", "float ",
    "double ", "unsigned ", "static ", "const ", "extern ", "struct ", "union ", "enum ", "typedef ", "main(", "```c",
];

#[rustfmt::skip]
const CPP_BEGINNINGS: &[&str] = &[
    "using namespace ", "using std", "namespace ", "template<", "template <", "class ", "public:", "private:",
    "std::", "cout <<", "```cpp", "```c++",
];

/// What follows the last dot of a file's name, in lower case.
pub(crate) fn extension(name: &str) -> Option<String> {
    name.rsplit_once('.').map(|it| it.1.to_ascii_lowercase())
}

impl Language {
    /// Whether a file of this kind goes to the C front end.
    pub fn is_like_c(self) -> bool {
        matches!(self, Self::C | Self::CHeader | Self::Cpp)
    }

    /// Whether a file of this kind is a pass, and no part of the program.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Rules | Self::Python | Self::External)
    }

    pub(crate) fn of(name: &str, text: &str) -> Self {
        match extension(name).as_deref() {
            Some("c" | "i") if !first_lines(text).any(is_surely_ir) => Self::C,
            Some("rules") if !first_lines(text).any(is_surely_ir) => Self::Rules,
            Some("py") => Self::Python,
            Some("h" | "inc" | "def") => Self::CHeader,
            Some("cpp" | "cc" | "cxx" | "c++" | "hpp" | "hh") => Self::Cpp,
            _ => Self::of_text(text),
        }
    }

    fn of_text(text: &str) -> Self {
        let (mut for_ir, mut for_c) = (0, 0);
        for line in first_lines(text) {
            if begins_with_any(line, IR_BEGINNINGS) {
                for_ir += 1;
            } else if begins_with_any(line, C_BEGINNINGS) || line.ends_with(';') {
                for_c += 1;
            }
        }
        match for_c > for_ir {
            true if looks_like_cpp(text) => Self::Cpp,
            true => Self::C,
            false => Self::Ir,
        }
    }
}

fn is_surely_ir(line: &str) -> bool {
    (line.starts_with("define ") && line.contains('@')) || line.starts_with("target datalayout")
}

/// Whether a line begins as only C++ does. Its standard headers have no `.h`.
pub fn looks_like_cpp(text: &str) -> bool {
    first_lines(text).any(|line| {
        let includes_cpp_header = line.starts_with("#include")
            && line.ends_with('>')
            && (!line.contains('.') || line.contains("++"));
        includes_cpp_header || begins_with_any(line, CPP_BEGINNINGS)
    })
}

fn first_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(LINES_THAT_VOTE)
}

fn begins_with_any(line: &str, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|start| line.starts_with(start))
}
