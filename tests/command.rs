//! The command's own behaviour: its arguments, its exit status, and what it does to files.

pub mod support;

use support::{Outcome, passwalk};

const INPUT: &str = "define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %times = mul i32 %v, 8
  ret i32 %times
}
";

/// Runs the command in a folder that holds `in.ll`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in.ll", INPUT);
        folder
    }

    fn write(&self, name: &str, content: &str) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run_on(&self, stdin: &str, arguments: &str) -> Outcome {
        passwalk()
            .args(arguments.split(' '))
            .in_folder(self.0.path())
            .stdin(stdin)
            .run()
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.run_on("", arguments)
    }
}

#[test]
fn habits_from_opt_work() {
    let folder = Folder::new();
    let expected = folder.run("opt in.ll --passes=mem2reg,instcombine").stdout;
    assert!(expected.contains("shl i32 %x, 3"));
    for arguments in [
        "opt -S -passes=mem2reg,instcombine in.ll -o -",
        "opt -passes mem2reg -p instcombine in.ll",
        "opt -mem2reg --instcombine in.ll",
        "opt in.ll -passes=module(function(mem2reg,instcombine<no-verify-fixpoint>))",
        "opt in.ll -sroa -instcombine -Iinclude -DNAME=1 -mcpu=haswell -mattr=-avx2",
        "opt -load libpass.so -debug-only=licm -verify-each -scalarrepl -instcombine in.ll",
    ] {
        let ran = folder.run(arguments);
        assert_eq!(
            (ran.status, &ran.stdout),
            (Some(0), &expected),
            "{arguments}: {}",
            ran.stderr
        );
        assert_eq!(ran.stderr.contains("ignored"), arguments.contains("-load"));
    }
    for level in ["-O1", "-O2", "-O3"] {
        assert!(
            folder
                .run_on(INPUT, &format!("opt {level}"))
                .stdout
                .contains("shl i32 %x, 3")
        );
    }
    assert_eq!(folder.run("opt in.ll -O2 -disable-output").stdout, "");
    let first_step = folder
        .run("opt in.ll -mem2reg -instcombine -opt-bisect-limit=1")
        .stdout;
    assert!(first_step.contains("mul i32 %x, 8"));
}

#[test]
fn bad_usage_exits_with_2_and_a_hint() {
    let folder = Folder::new();
    for (arguments, hint) in [
        ("opt in.ll -passes=mem3reg", "'mem2reg'"),
        ("opt in.ll -instcombin", "'instcombine'"),
        ("opt in.ll -explian", "--explain"),
        ("opt in.ll -passes=function(dce", "never closed"),
        ("grpah cfg in.ll", "'graph'"),
        ("opt in.ll -mcpu=z80", "--target"),
    ] {
        let ran = folder.run(arguments);
        assert!(
            ran.status == Some(2) && ran.stderr.contains(hint),
            "{arguments}: {}",
            ran.stderr
        );
    }
}

#[test]
fn bad_input_names_its_place_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("out.ll", "kept");
    folder.write("bad.ll", &INPUT.replace("%v, 8", "%nope, 8"));
    let ran = folder.run("opt bad.ll -o out.ll");
    assert_eq!(ran.status, Some(1));
    assert!(
        ran.stderr.starts_with("bad.ll:5:20: error: ") && ran.stderr.contains("^^^^^"),
        "{}",
        ran.stderr
    );
    for arguments in [
        "opt missing.ll",
        "opt in.ll -checkpoint-rollback",
        "opt in.ll -checkpoint-save",
    ] {
        assert_eq!(
            folder.run(&format!("{arguments} -o out.ll")).status,
            Some(1),
            "{arguments}"
        );
    }
    assert_eq!(folder.read("out.ll"), "kept");
    assert_eq!(folder.run("opt in.ll -o out.ll").status, Some(0));
    assert!(folder.read("out.ll").contains("@f"));
}

#[test]
fn steps_are_explained_counted_traced_and_audited() {
    let folder = Folder::new();
    let ran = folder.run("opt in.ll -p checkpoint-save,mem2reg,checkpoint-rollback --explain -stats --audit --trace steps.jsonl");
    for said in [
        "2. mem2reg @f promote %slot: ",
        "mem2reg: 5 -> 2 instructions",
        "audit: 1 rollback, exact",
    ] {
        assert!(ran.stderr.contains(said), "{said}: {}", ran.stderr);
    }
    let lines: Vec<serde_json::Value> = folder
        .read("steps.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines[0],
        serde_json::json!({ "format": "passwalk-trace", "version": 1 })
    );
    assert_eq!(
        (&lines[2]["title"], &lines[2]["growth"]),
        (&"promote %slot".into(), &(-3).into())
    );
}

#[test]
fn a_shared_link_replays_and_a_cut_one_does_not() {
    let folder = Folder::new();
    let expected = folder.run("opt in.ll -O2").stdout;
    let local = folder.run("share in.ll -O2");
    assert!(local.stderr.contains("only on this machine"));
    let public = folder.run("share in.ll -O2 --base https://example.org/course/");
    assert!(
        public
            .stdout
            .starts_with("https://example.org/course/#pw1.")
            && public.stderr.is_empty()
    );
    folder.write(
        "moment.passwalk",
        &folder.run("share in.ll -O2 --as-file").stdout,
    );

    assert_eq!(folder.run_on(&local.stdout, "replay -").stdout, expected);
    assert_eq!(
        folder
            .run(&format!("replay {}", public.stdout.trim()))
            .stdout,
        expected
    );
    assert_eq!(folder.run("replay moment.passwalk").stdout, expected);
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("replay moment.passwalk --json").stdout).unwrap();
    assert_eq!(
        (&report["arrival"], &report["instructions"]),
        (&"exact".into(), &2.into())
    );
    assert_eq!(report["verdict"], "not_checked");
    assert_eq!(report["recipe"]["files"][0]["text"], INPUT);

    let cut = folder.run_on(&local.stdout[..local.stdout.len() - 40], "replay -");
    assert!(cut.status == Some(1) && cut.stderr.contains("cut short"));
}

#[test]
fn the_docs_list_every_pass() {
    let listed = Folder::new().run("passes").stdout;
    let rows: Vec<String> = listed
        .lines()
        .map(|line| line.split_once("  ").unwrap())
        .map(|(name, summary)| format!("| `{name}` | {} |", summary.trim()))
        .collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/passes.md");
    let docs = std::fs::read_to_string(path).unwrap();
    let (introduction, _) = docs.split_once("| Pass |").unwrap();
    let expected = format!(
        "{introduction}| Pass | What it does |\n| --- | --- |\n{}\n",
        rows.join("\n")
    );
    if std::env::var("INSTA_UPDATE").is_ok_and(|setting| setting == "always") {
        std::fs::write(path, &expected).unwrap();
    } else {
        assert_eq!(
            docs, expected,
            "INSTA_UPDATE=always cargo test --test command rewrites the table"
        );
    }
}
