//! The `passwalk` command: arguments and files in, text out. All else is in the core.

/// These two hide the standard macros, which abort once a reader such as `head` has closed standard
/// error. There is then nobody left to tell, and the rest of the work should still be done.
macro_rules! eprint {
    ($($text:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!($($text)*));
    }};
}

macro_rules! eprintln {
    ($($text:tt)*) => { eprint!("{}\n", format_args!($($text)*)) };
}

mod asm;
mod audit;
mod check;
mod dumps;
mod external;
mod files;
mod grade;
mod graph;
mod habits;
mod job;
mod link;
mod opt;
mod prove;
mod recordings;
mod reduce;
mod report;
mod run;
mod serve;
mod site;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use passwalk_core::playground::own_passes;
use passwalk_python::Metered;
use report::Failure;

/// A large module is many small objects. With glibc's allocator, a quarter of the time to read one
/// goes to `malloc` and to page faults.
#[global_allocator]
static ALLOCATOR: Metered<mimalloc::MiMalloc> = Metered {
    inner: mimalloc::MiMalloc,
    give_up: || {
        eprintln!(
            "error: {}",
            passwalk_python::Failure::out_of_memory().message
        );
        std::process::exit(1)
    },
};

/// An optimizing compiler that you can watch think.
///
/// Options take one dash or two, as LLVM's do.
#[derive(Parser)]
#[command(name = "passwalk", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs passes and prints the IR
    Opt(opt::Arguments),
    /// Interprets the program
    Run(run::Arguments),
    /// Prints x86-64 assembly
    Asm(asm::Arguments),
    /// Prints a graph of the IR
    Graph(graph::Arguments),
    /// Proves that new code refines old code for all inputs, or shows an input that breaks it
    Prove(prove::Arguments),
    /// Prints a link that opens the page at the last step
    Share(link::ShareArguments),
    /// Prints the IR at the step that a link leads to
    Replay(link::ReplayArguments),
    /// Shrinks a program and its passes for as long as they fail, and prints a link
    Reduce(reduce::Arguments),
    /// Compares the IR at a save with the IR after another compiler's rollback
    Audit(audit::Arguments),
    /// Grades hand-ins against an assignment, and prints CSV
    Grade(grade::Arguments),
    /// Prints the students' copy of an assignment
    Handout(grade::HandoutArguments),
    #[command(hide = true)]
    GradeJob(grade::child::Arguments),
    /// Lists the passes
    Passes,
    /// Serves the page on this machine, with the files open
    Serve(serve::Arguments),
}

fn main() -> ExitCode {
    own_passes::set_python(passwalk_python::start);
    let arguments = Arguments::parse_from(habits::translate(std::env::args_os()));
    let result = match arguments.command {
        Command::Opt(arguments) => opt::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Asm(arguments) => asm::run(arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Prove(arguments) => prove::run(&arguments),
        Command::Share(arguments) => link::share(&arguments),
        Command::Replay(arguments) => link::replay(&arguments),
        Command::Reduce(arguments) => reduce::run(&arguments),
        Command::Audit(arguments) => audit::of_files(&arguments),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Handout(arguments) => grade::handout(&arguments),
        Command::GradeJob(arguments) => grade::child::serve(&arguments),
        Command::Passes => list_passes(),
        Command::Serve(arguments) => serve::run(arguments),
    };
    result.unwrap_or_else(Failure::report)
}

fn list_passes() -> Result<ExitCode, Failure> {
    let passes = passwalk_core::playground::passes(&[]);
    let width = passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let lines: Vec<String> = passes
        .iter()
        .map(|pass| format!("{:width$}  {}\n", pass.name, pass.summary))
        .collect();
    files::write(None, lines.concat().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
