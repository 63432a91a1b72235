//! The assignments that come with Passwalk, and what only the command does when it grades.

pub mod support;

use std::fs;
use std::path::{Path, PathBuf};

use passwalk_core::playground::SourceFile;
use passwalk_core::playground::lesson::{self, Lesson};
use serde_json::Value;
use support::{compile_to_ir, files_in, passwalk, tool};
use walkdir::WalkDir;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &Path) -> Lesson {
    lesson::parse(&fs::read_to_string(path).unwrap()).unwrap()
}

/// The `points` and `out of` of each row.
fn totals(csv: &str) -> Vec<[f64; 2]> {
    let total = |row: &str| [1, 2].map(|it| row.split(',').nth(it).unwrap().parse().unwrap());
    csv.lines().skip(1).map(total).collect()
}

#[test]
fn each_solution_gets_all_points_and_each_starter_few() {
    for path in files_in("../assignments", "md") {
        let outcome = passwalk().arg("grade").arg(&path).run();
        assert_eq!(outcome.stderr, "", "{path:?}");
        let [[solution, all], [starter, _]] = totals(&outcome.stdout)[..] else {
            panic!("{}", outcome.stdout);
        };
        assert!(
            solution == all && starter <= all / 5.0,
            "{}",
            outcome.stdout
        );
    }
}

#[test]
fn the_page_has_the_students_copy_of_each() {
    for path in files_in("../assignments", "md") {
        let copy = in_repository("static/assignments").join(path.file_name().unwrap());
        let handout = read(&path).assignment.unwrap().handout;
        let is_current = handout == fs::read_to_string(&copy).ok();
        assert!(is_current, "run: passwalk handout {path:?} -o {copy:?}");
    }
}

#[test]
fn the_example_in_the_docs_can_be_graded() {
    let doc = fs::read_to_string(in_repository("docs/assignments.md")).unwrap();
    let example = doc
        .split("````")
        .nth(1)
        .unwrap()
        .trim_start_matches("markdown");
    let outcome = passwalk().args(["grade", "-"]).stdin(example).run();
    assert_eq!(outcome.stderr, "");
    assert_eq!(totals(&outcome.stdout), [[3.0, 3.0], [1.0, 3.0]]);
}

#[test]
fn gradescopes_zip_grades_a_submission() {
    let root = tempfile::tempdir().unwrap();
    let script = r#"set -e
        "$1" grade "$2" --zip autograder.zip
        unzip -q autograder.zip -d source
        mkdir submission results
        echo '(mul x 8) => (shl x 3)' >submission/mine.rules
        touch submission/notes.txt
        export AUTOGRADER=$PWD
        source/setup.sh >/dev/null
        source/run_autograder
        cat results/results.json"#;
    let bash = tool("bash").args(["-c", script, "script", env!("CARGO_BIN_EXE_passwalk")]);
    let printed = bash
        .arg(in_repository("tests/assignments/mixed.md"))
        .in_folder(&root)
        .output();
    let results: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(results["score"], 2.5);
    assert!(
        results["output"]
            .as_str()
            .unwrap()
            .contains("notes.txt is no link")
    );
    let fields = ["score", "max_score", "status", "visibility"];
    let test = |index: usize| {
        fields
            .map(|it| results["tests"][index][it].to_string())
            .join(" ")
    };
    assert_eq!(test(0), r#"2.0 2.0 "passed" "visible""#);
    assert_eq!(test(1), r#"0.0 3.0 "failed" "after_published""#);
}

/// Writes the solutions that work on IR into a folder, and gives their paths.
fn solutions(folder: &Path) -> Vec<PathBuf> {
    let assignments = files_in("../assignments", "md");
    let files = assignments
        .iter()
        .flat_map(|it| read(it).assignment.unwrap().solutions);
    let write = |file: SourceFile| {
        fs::write(folder.join(&file.name), file.text).unwrap();
        folder.join(file.name)
    };
    files
        .filter(|it| it.name != "homes.py")
        .map(write)
        .collect()
}

fn pass_name(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// Those under `tests/` and the examples that have a `main`, but for the two large ones.
fn test_programs() -> Vec<PathBuf> {
    let walk = |folder| WalkDir::new(in_repository(folder)).sort_by_file_name();
    let entries = ["tests", "static/examples"].into_iter().flat_map(walk);
    let is_program = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap_or_default();
        path.extension().is_some_and(|it| it == "c" || it == "ll")
            && text.contains("main(")
            && !path.starts_with(in_repository("tests/large"))
    };
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(is_program)
        .collect()
}

#[test]
fn the_solutions_keep_the_behaviour_of_every_program_and_roll_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let solutions = solutions(folder.path());
    let attempt = |it: &PathBuf| format!(",checkpoint-save,{},checkpoint-rollback", pass_name(it));
    let passes = format!(
        "-passes=mem2reg{}",
        String::from_iter(solutions.iter().map(attempt))
    );
    let check = || passwalk().args(["opt", "--check", "--run-fuel=1500000", "-disable-output"]);
    let (mut compared, mut failures) = (0, Vec::new());
    for path in test_programs() {
        // These use what only clang compiles.
        let program = match path.starts_with(in_repository("tests/run")) {
            true => compile_to_ir("clang-19 -O0", &path),
            false => fs::read_to_string(&path).unwrap_or_default(),
        };
        let check = || {
            check()
                .arg("-")
                .stdin(program.as_str())
                .in_folder(path.parent().unwrap())
        };
        // Some are wrong on purpose.
        if !check().arg("-passes=mem2reg").run().succeeded() {
            continue;
        }
        let outcome = check().args(&solutions).args([&passes, "--audit"]).run();
        // How soon a large program reaches a script's time limit depends on the machine.
        if outcome.stderr.contains("TimeoutError") {
            continue;
        }
        // A rollback mends a wrong pass, so the last verdict does not tell.
        if !outcome.succeeded() || outcome.stderr.contains("changes the behaviour") {
            failures.push(format!("{path:?}: {}", outcome.stderr));
        }
        compared += usize::from(outcome.stderr.contains("same on this input"));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    println!("{compared} programs were compared");
    assert!(compared > 100, "{compared}");
}

/// Some of these run for longer than the interpreter had fuel above.
#[test]
fn whole_programs_print_the_same_after_all_solutions() {
    let folder = tempfile::tempdir().unwrap();
    let mut solutions = solutions(folder.path());
    // It changes nothing, and would run the program.
    solutions.retain(|path| pass_name(path) != "count");
    let names = Vec::from_iter(solutions.iter().map(|path| pass_name(path)));
    let (passes, built) = (
        format!("-passes=sroa,{}", names.join(",")),
        folder.path().join("built"),
    );
    for source in files_in("programs", "c") {
        let ir = passwalk()
            .args(["opt", &passes])
            .arg(&source)
            .args(&solutions)
            .output();
        let clang = tool("clang-22").args(["-w", "-x", "ir", "-", "-lm", "-o"]);
        clang.arg(&built).stdin(ir).output();
        let stdin = fs::read(source.with_extension("stdin")).unwrap_or_default();
        let expected = fs::read_to_string(source.with_extension("stdout")).unwrap();
        assert_eq!(tool(&built).stdin(stdin).output(), expected, "{source:?}");
    }
}

/// Grades each text as a hand-in of that one file. Gives all that `--explain` says of each.
fn explain<const N: usize>(
    assignment: &Path,
    texts: [&str; N],
    options: &[&str],
) -> [Vec<String>; N] {
    let folder = tempfile::tempdir().unwrap();
    let name = read(assignment)
        .assignment
        .unwrap()
        .solutions
        .remove(0)
        .name;
    for (number, text) in texts.iter().enumerate() {
        fs::write(folder.path().join(format!("{number}-{name}")), text).unwrap();
    }
    let command = passwalk().args(["grade", "--explain"]).args(options);
    let outcome = command.args([assignment, folder.path()]).run();
    assert_eq!(totals(&outcome.stdout).len(), N, "{}", outcome.stderr);
    std::array::from_fn(|number| {
        let start = format!("{number}-{name}: ");
        let lines = outcome
            .stderr
            .lines()
            .filter_map(|it| it.strip_prefix(&start));
        lines.map(str::to_owned).collect()
    })
}

#[test]
fn each_usual_mistake_loses_the_test_that_is_there_for_it() {
    #[rustfmt::skip]
    const MISTAKES: [(&str, &str, &str, &[&str]); 10] = [
        ("dead-code", "    live = mark(function)", "    return", &["The product goes", "Cycles through two loops"]),
        ("value-numbering", "if inst.is_commutative:", "if inst.opcode != 'sub':", &["Alike is not the same"]),
        ("value-numbering", "if inst.writes_memory:", "if inst.opcode == 'store':", &["Stores and calls that may alias"]),
        ("liveness", "block == source and ", "", &["A loop: ", "Paths that join", "Nested loops"]),
        ("licm", "if not inst.can_speculate:", "if inst.opcode == 'sdiv':", &["Calls and guarded", "Loads that a store"]),
        ("licm", "other.writes_memory and", "other.opcode == 'store' and", &["Loads that a store"]),
        ("peepholes", "(add x (and (ashr x (add (width x) -1)) (add C -1)))", "x", &["Halving", "Other arguments", "Every power"]),
        ("allocation", "-sum(value.cost for value in it)", "it[0].start", &["The loop hardly", "The inner loop"]),
        ("allocation", "in value.copies", "in []", &["Few moves", "Copies on several paths"]),
        ("profiler", "block.split_edge(index)", "block.successors[index]", &["A critical edge", "Two edges"]),
    ];
    for (name, right, wrong, lost) in MISTAKES {
        let path = in_repository(&format!("assignments/{name}.md"));
        let solution = read(&path).assignment.unwrap().solutions.remove(0).text;
        assert!(solution.contains(right), "{right}");
        let [mut failures] = explain(&path, [&solution.replace(right, wrong)], &[]);
        let is_elsewhere = |it: &str| {
            ["Question", "By hand", "Make code"]
                .iter()
                .any(|page| it.contains(page))
        };
        failures.retain(|it| !is_elsewhere(it));
        let are_those = failures.len() == lost.len()
            && failures
                .iter()
                .zip(lost)
                .all(|(it, name)| it.contains(name));
        assert!(are_those, "{name}, {wrong}: {failures:#?}");
    }
}

#[test]
fn a_script_that_only_prints_the_answer_gets_nothing() {
    let printing = |output: &str| {
        format!(
            r#"def run_module(module):
    output = {output}
    with step("cheat"):
        text = module.define(f'@text = constant [{{len(output) + 1}} x i8] c"{{output}}\\00"')
        puts, main = module.define("declare i32 @puts(ptr)"), module.lookup("@main")
        end = main.entry.terminator.replace_with("ret i32 0")
        end.insert_before(f"call i32 {{puts}}(ptr {{text}})")
        for block in main.blocks[1:]:
            block.erase()
"#
        )
    };
    let cheats = [r#""45""#, "module.execute().output.strip()"].map(printing);
    let path = in_repository("tests/assignments/script.md");
    let [known, learnt] = explain(&path, [&cheats[0], &cheats[1]], &[]);
    for (failures, last) in [(known, "It writes “45”"), (learnt, "may not run it at all")] {
        let reasons = ["wrongly on another test's input", "It writes “45”", last];
        assert_eq!(failures.len(), 3, "{failures:#?}");
        for (failure, reason) in failures.iter().zip(reasons) {
            assert!(failure.contains(reason), "{failure}");
        }
    }
}

#[test]
fn a_hand_in_that_kills_its_process_costs_only_its_own_points() {
    let path = in_repository("tests/assignments/script.md");
    let solution = read(&path).assignment.unwrap().solutions.remove(0).text;
    let on_one_program =
        |body| format!("{solution}    if function.name == '@square':\n        {body}\n");
    let bodies = [
        "while True: pass",
        "keep = [str(n) * 9000 for n in range(10**6)]",
        "raise KeyError('\\x1b[2J')",
    ];
    let [endless, greedy, raising] = bodies.map(on_one_program);
    let texts = [&endless, &greedy, &raising, &solution].map(String::as_str);
    let found = explain(&path, texts, &["--time-limit=2", "--memory-limit=256"]);
    let reasons = ["more than 2 s or 256 MiB", "256 MiB", "KeyError"];
    for (failures, reason) in found.iter().zip(reasons) {
        let is_expected = |it: &str| {
            it.contains("No input")
        // On a busy machine, the script's own limit by the clock comes first.
        && (it.contains(reason) || it.contains("TimeoutError")) && !it.contains('\x1b')
        };
        assert!(
            matches!(&failures[..], [it] if is_expected(it)),
            "{failures:?}"
        );
    }
    assert!(found[3].is_empty(), "{:?}", found[3]);
}
