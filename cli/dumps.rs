//! `-print-after-all` and its relatives.

use passwalk_core::playground::dumps::{self, Changes, DumpQuery, Passes};
use passwalk_core::playground::{self, Snapshot, SourceFile};

use crate::report::Failure;

#[derive(clap::Args)]
#[group(id = "dumps")]
pub struct Arguments {
    /// Prints the IR after each pass, on standard error
    #[arg(long)]
    print_after_all: bool,
    /// Prints the IR before each pass
    #[arg(long)]
    print_before_all: bool,
    /// Prints the IR after these passes
    #[arg(long, value_name = "LIST")]
    print_after: Vec<String>,
    /// Prints the IR before these passes
    #[arg(long, value_name = "LIST")]
    print_before: Vec<String>,
    /// Prints the IR that each pass changed: verbose, quiet, diff or diff-quiet
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "verbose")]
    print_changed: Option<Changes>,
    /// Limits that printing to these functions
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Prints the whole module each time, and not one function after another
    #[arg(long)]
    print_module_scope: bool,
}

impl Arguments {
    /// `None` if nothing is to be printed.
    pub fn query(&self, files: &[SourceFile]) -> Result<Option<DumpQuery>, Failure> {
        let mut query = DumpQuery::default();
        query.before = passes(self.print_before_all, &self.print_before, files)?;
        query.after = passes(self.print_after_all, &self.print_after, files)?;
        query.changed = self.print_changed;
        if query == DumpQuery::default() {
            if self.print_module_scope || !self.filter_print_funcs.is_empty() {
                eprintln!(
                    "note: -print-module-scope and -filter-print-funcs have no effect without an option such as -print-after-all"
                );
            }
            return Ok(None);
        }
        if self.print_module_scope && !self.filter_print_funcs.is_empty() {
            eprintln!("note: -filter-print-funcs has no effect beside -print-module-scope");
        }
        query.functions.clone_from(&self.filter_print_funcs);
        query.whole_module = self.print_module_scope;
        Ok(Some(query))
    }
}

fn passes(all: bool, named: &[String], files: &[SourceFile]) -> Result<Passes, Failure> {
    let names = playground::parse_pipeline(&named.join(","), files)
        .map_err(|error| Failure::usage(error.message))?
        .passes;
    Ok(match names[..] {
        _ if all => Passes::All,
        [] => Passes::None,
        _ => Passes::Named(names),
    })
}

pub fn print(query: &DumpQuery, snapshot: Snapshot) {
    let mut is_empty = true;
    dumps::write(snapshot, query, |text| {
        is_empty = false;
        eprint!("{text}");
    });
    if is_empty && query.changed.is_none() {
        eprintln!("note: there is no IR to print: no such pass ran, or there is no such function");
    }
}
