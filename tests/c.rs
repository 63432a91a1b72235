//! The C front end, judged by clang.

pub mod support;

use std::path::{Path, PathBuf};

use passwalk_core::playground::{Language, LineQuery, Playground, Scope, SourceFile, lines};
use support::{compile_to_ir, files_in, passwalk, tool};

/// Links files of C and IR with clang, and gives what the program prints.
fn native_output(files: &[&Path], stdin: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let clang = tool("clang-19").args([
        "-w",
        "-std=gnu11",
        "-Wno-implicit-int",
        "-Wno-implicit-function-declaration",
    ]);
    clang.args(files).args(["-lm", "-o"]).arg(&program).output();
    tool(&program).stdin(stdin).output()
}

/// Compiles with our front end, into a file in `folder`.
fn our_ir(source: &Path, folder: &Path) -> PathBuf {
    let ir = folder
        .join(source.file_name().unwrap())
        .with_extension("ll");
    passwalk()
        .arg("opt")
        .arg(source)
        .arg("-o")
        .arg(&ir)
        .output();
    ir
}

fn errors_of(text: &str) -> Vec<String> {
    let errors = Playground::open(&[SourceFile::new("test.c", text)])
        .err()
        .unwrap_or_default();
    errors.into_iter().map(|error| error.message).collect()
}

#[test]
fn the_language_means_what_it_does_to_clang() {
    let folder = tempfile::tempdir().unwrap();
    for source in files_in("c/language", "c") {
        let expected = native_output(&[&source], b"");
        assert_eq!(
            native_output(&[&our_ir(&source, folder.path())], b""),
            expected,
            "{source:?}"
        );
        for level in ["-O0", "-O2"] {
            assert_eq!(
                passwalk().args(["run", level]).arg(&source).output(),
                expected,
                "{source:?} {level}"
            );
        }
    }
}

#[test]
fn types_tell_accesses_apart_unless_that_is_switched_off() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/c/language/aliasing.c");
    let text = std::fs::read_to_string(source).unwrap();
    let forwarding = |options: &[&str], first_line: &str| {
        let command = passwalk().args(["opt", "-passes=sroa,gvn"]).args(options);
        let ir = command.stdin(format!("{first_line}\n{text}")).output();
        let functions = ir.split("\ndefine ");
        let forwarded = functions.filter(|function| function.contains("ret i32 1\n"));
        let names = forwarded.filter_map(|function| function.split(['@', '(']).nth(1));
        names.map(str::to_owned).collect::<Vec<_>>()
    };
    let apart = ["apart_types", "apart_members", "apart_structs"];
    assert_eq!(forwarding(&[], ""), apart);
    assert!(forwarding(&["-fno-strict-aliasing"], "").is_empty());
    for line in [
        "#pragma GCC optimize(\"no-strict-aliasing\")",
        "__attribute__((optimize(\"-fno-strict-aliasing\"))) int main(void);",
    ] {
        assert!(forwarding(&[], line).is_empty(), "{line}");
    }
}

#[test]
fn the_back_end_carries_the_extensions() {
    let folder = tempfile::tempdir().unwrap();
    let assembly = folder.path().join("ours.s");
    for name in ["assembly", "attributes", "label_values", "overflow"] {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/c/language/{name}.c"));
        let text = passwalk().args(["asm", "-O2"]).arg(&source).output();
        std::fs::write(&assembly, text).unwrap();
        assert_eq!(
            native_output(&[&assembly], b""),
            native_output(&[&source], b""),
            "{name}"
        );
    }
}

#[test]
fn whole_programs_run_natively() {
    let folder = tempfile::tempdir().unwrap();
    for source in files_in("programs", "c") {
        let stdin = std::fs::read(source.with_extension("stdin")).unwrap_or_default();
        let expected = std::fs::read_to_string(source.with_extension("stdout")).unwrap();
        assert_eq!(
            native_output(&[&our_ir(&source, folder.path())], &stdin),
            expected,
            "{source:?}"
        );
    }
}

#[test]
fn structs_are_laid_out_and_passed_as_clang_does() {
    let folder = tempfile::tempdir().unwrap();
    let [callee, caller] = files_in("c/abi", "c").try_into().unwrap();
    let expected = native_output(&[&caller, &callee], b"");
    assert_eq!(
        native_output(&[&our_ir(&caller, folder.path()), &callee], b""),
        expected
    );
    assert_eq!(
        native_output(&[&caller, &our_ir(&callee, folder.path())], b""),
        expected
    );

    let clangs = compile_to_ir("clang-19", &callee);
    assert_eq!(
        passwalk()
            .args(["run", "-"])
            .arg(&caller)
            .stdin(clangs)
            .output(),
        expected
    );
}

#[test]
fn the_headers_agree_with_the_systems() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("sizes.c");
    let headers = "errno float inttypes limits locale math setjmp signal stdarg stddef stdio stdlib sys/time time \
        fcntl sys/mman sys/wait sys/param sys/resource sys/times unistd";
    let numbers = "sizeof(jmp_buf) sizeof(va_list) sizeof(fpos_t) sizeof(ldiv_t) sizeof(max_align_t) sizeof(int_fast16_t) \
        sizeof(struct/**/tm) sizeof(struct/**/timeval) CLOCKS_PER_SEC RAND_MAX BUFSIZ EOF ERANGE EILSEQ SIGABRT LC_ALL \
        FP_SUBNORMAL LONG_MIN UINT32_MAX DBL_EPSILON FLT_MAX LDBL_MIN LDBL_DIG M_PI M_LOG10E M_2_SQRTPI M_SQRT1_2 \
        sizeof(struct/**/lconv) sizeof(struct/**/rusage) sizeof(struct/**/tms) O_CREAT O_EXCL O_TRUNC O_APPEND S_IWGRP HZ \
        _SC_CLK_TCK _SC_PAGESIZE PROT_WRITE MAP_ANONYMOUS MAP_NORESERVE WEXITSTATUS(770) WIFSIGNALED(9)";
    let includes: String = headers
        .split(' ')
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    let prints: String = numbers
        .split(' ')
        .map(|it| format!("printf(\"{it} %La\\n\", (long double){it});\n"))
        .collect();
    std::fs::write(
        &source,
        format!("{includes}int main(void) {{ {prints} puts(PRIx64); }}"),
    )
    .unwrap();
    assert_eq!(
        native_output(&[&our_ir(&source, folder.path())], b""),
        native_output(&[&source], b"")
    );
}

#[test]
fn diagnostics_are_as_blessed() {
    for source in files_in("c/diagnostics", "c") {
        let text = std::fs::read_to_string(&source).unwrap();
        let found = Playground::open(&[SourceFile::new("test.c", &text)])
            .map_or_else(|errors| errors, |it| it.notes());
        let lines = found.iter().map(|it| {
            let place = it.place.unwrap();
            let marked = &text[place.start as usize..place.end as usize];
            format!(
                "{}:{} [{marked}] {:?}: {}\n",
                place.line, place.column, it.severity, it.message
            )
        });
        let name = source.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({ snapshot_path => "c/diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, lines.collect::<String>());
        });
    }
}

#[test]
fn several_files_link_and_keep_their_places() {
    let files = [
        SourceFile::new(
            "a.c",
            "#include \"both.h\"\nstatic int own(void) { return 1; }\nint a(void) { return own() + shared; }",
        ),
        SourceFile::new(
            "b.c",
            "#include \"both.h\"\n\nstatic int own(void) {\n  return shared * 2;\n}\nint b(void) { return own(); }",
        ),
        SourceFile::new("both.h", "int shared;"),
    ];
    let mut playground = Playground::open(&files).unwrap();
    let mut query = LineQuery::default();
    (query.scope, query.count) = (Scope::Function("@own.1".into()), 10);
    let lines = lines::of(playground.snapshot(), &query).lines;
    let place = lines
        .iter()
        .find(|line| line.defines.as_deref() == Some("%mul"))
        .unwrap()
        .source
        .unwrap();
    assert_eq!(
        &files[place.file].text[place.start as usize..place.end as usize],
        "shared * 2"
    );

    let twice = [
        SourceFile::new("a.c", "int n = 1;"),
        SourceFile::new("b.c", "\nint n = 2;"),
    ];
    let place = Playground::open(&twice).err().unwrap()[0].place.unwrap();
    assert_eq!((place.file, place.line), (1, 2));
}

#[test]
fn the_command_finds_headers_and_a_link_carries_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("include/lib")).unwrap();
    for (name, text) in [
        (
            "main.c",
            "#include <lib/outer.h>\nint main(void) { return INNER + GIVEN; }",
        ),
        ("include/lib/outer.h", "#include \"inner.c\""),
        ("include/lib/inner.c", "int once = 1;\n#define INNER 40"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let command = |name| {
        passwalk()
            .in_folder(&folder)
            .args([name, "main.c", "-Iinclude", "-DGIVEN=2"])
    };
    assert_eq!(command("run").run().status, Some(42));
    assert_eq!(
        passwalk()
            .args(["replay", "-"])
            .stdin(command("share").output())
            .output(),
        command("opt").output()
    );
}

#[test]
fn the_text_tells_the_language() {
    let read_as = |name, text| SourceFile::new(name, text).read_as();
    assert_eq!(read_as("pasted", "int x;"), Language::C);
    assert_eq!(
        read_as("sum.c", "define void @f() {\n  ret void\n}"),
        Language::Ir
    );
    assert_eq!(read_as("sum.ll", "#include <stdio.h>\nint x;"), Language::C);
    assert!(
        errors_of("#include <iostream>\nint main() { std::cout << 1; }")[0].contains("clang++")
    );
    assert_eq!(errors_of("```c\r\nint\u{a0}x = 1;\r\n```\r\n"), [""; 0]);
}

#[test]
fn what_is_too_deep_or_too_large_is_refused() {
    let times = 100_000;
    let doubling: String = (0..40)
        .map(|i| format!("#define M{} M{i} M{i}\n", i + 1))
        .collect();
    for (text, cause) in [
        (format!("int x = {}1;", "(".repeat(times)), "nested"),
        (format!("int x = {}1;", "-(int)".repeat(times)), "nested"),
        (
            format!("int f(int x) {{ return x{}; }}", "+x".repeat(times)),
            "nests",
        ),
        (format!("void f() {}", "{".repeat(times)), "nested"),
        (format!("int {}x;", "*".repeat(times)), "nested"),
        (format!("int x = {};", "{".repeat(times)), "nested"),
        ("struct { ".repeat(times), "nested"),
        (
            format!("#define M0 1,\n{doubling}int x[] = {{M40}};"),
            "limit",
        ),
        (
            format!(
                "#define S \"{}\"\nchar s[] = {};",
                "x".repeat(times),
                "S ".repeat(1000)
            ),
            "limit",
        ),
        (
            format!(
                "char s[9999][{times}] = {{[0 ... 9998] = \"{}\"}};",
                "x".repeat(times)
            ),
            "limit",
        ),
        ("#include \"test.c\"".to_owned(), "includes itself"),
        ("int x[1L << 40][1L << 40];".to_owned(), "too large"),
    ] {
        let errors = errors_of(&text);
        assert!(
            errors.iter().any(|error| error.contains(cause)),
            "{}: {errors:?}",
            &text[..15]
        );
    }
}

/// Each line doubles the work of a walk that remembers nothing.
#[test]
fn what_doubles_with_each_line_is_compiled() {
    let chain = |first: &str, link: &str, last: &str| {
        let line = |n: u32| {
            link.replace("OLD", &n.to_string())
                .replace("NEW", &(n + 1).to_string())
        };
        format!("{first}{}{last}", (0..60).map(line).collect::<String>())
    };
    for text in [
        chain(
            "struct s0 {};",
            "struct sNEW { struct sOLD a, b; };",
            "struct s60 x = {1};",
        ),
        chain(
            "union u0 { int a; };",
            "union uNEW { union uOLD a, b; };",
            "void f(union u60 x) {}",
        ),
        chain(
            "typedef void a0(), b0(int);",
            "typedef void aNEW(aOLD, aOLD), bNEW(bOLD, bOLD);",
            "a60 f; b60 f;",
        ),
        chain("const long c0 = 1;", "const long cNEW = cOLD + cOLD;", ""),
    ] {
        assert_eq!(errors_of(&text), [""; 0], "{text:.40}");
    }
}

#[test]
fn computed_gotos_share_one_branch() {
    let source = files_in("c/language", "c")
        .into_iter()
        .find(|it| it.ends_with("label_values.c"));
    let ir = passwalk().arg("opt").arg(source.unwrap()).output();
    assert_eq!(ir.matches("indirectbr").count(), 2, "one for each function");
}

/// An error about the IR would mean that the front end let something wrong through.
#[test]
fn damaged_programs_get_errors_about_c() {
    let rounds = std::env::var("C_DAMAGE_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for source in files_in("c/language", "c") {
        let text = std::fs::read_to_string(source).unwrap();
        let words: Vec<&str> = text
            .split_inclusive(|letter: char| !letter.is_alphanumeric())
            .collect();
        for _ in 0..rounds {
            let mut damaged = words.clone();
            damaged[below(words.len())] = words[below(words.len())];
            let damaged = damaged.concat();
            let errors = std::panic::catch_unwind(|| errors_of(&damaged))
                .unwrap_or_else(|_| panic!("{damaged}"));
            assert!(
                errors.iter().all(|error| !error.contains("` in `@")),
                "{errors:?}\n{damaged}"
            );
        }
    }
}
