//! The interpreter on what clang emits: beside native runs, and on programs that are at fault.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const UNOPTIMIZED: &str = "clang-19 -O0";
const COMPILERS: [&str; 5] = [
    UNOPTIMIZED,
    "clang-14 -O0 -g",
    "clang-14 -O2",
    "clang-19 -O2 -D_FORTIFY_SOURCE=2",
    "clang-22 -O3 -march=skylake -ffp-contract=off -std=gnu23",
];

fn sources_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut sources: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    assert!(!sources.is_empty());
    sources
}

fn compile(compiler: &str, source: &Path, output: &Path) {
    let mut words = compiler.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let status = command
        .arg(source)
        .args(words)
        .args(["-w", "-o"])
        .arg(output)
        .status();
    assert!(
        status.as_ref().is_ok_and(|status| status.success()),
        "{command:?}: {status:?}"
    );
}

/// A program's IR, and an empty working folder for it.
struct Program {
    scratch: TempDir,
    stdin: PathBuf,
}

impl Program {
    fn new(compiler: &str, source: &Path) -> Self {
        let program = Self {
            scratch: TempDir::new().unwrap(),
            stdin: source.with_extension("stdin"),
        };
        fs::create_dir(program.path("work")).unwrap();
        compile(
            &format!("{compiler} -S -emit-llvm"),
            source,
            &program.path("program.ll"),
        );
        program
    }

    fn of_text(compiler: &str, text: &str) -> Self {
        let source = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
        fs::write(&source, text).unwrap();
        Self::new(compiler, source.path())
    }

    /// From the body of `main`.
    fn of_body(body: &str) -> Self {
        let headers = ["assert", "setjmp", "stdio", "stdlib", "string"]
            .map(|name| format!("#include <{name}.h>\n"));
        let helpers = "jmp_buf point;
            int *local(void) { int gone = 1; int *address = &gone; return address; }
            void mark(void) { setjmp(point); }
            int nowhere(void); extern int undefined_variable;";
        Self::of_text(
            UNOPTIMIZED,
            &format!("{}{helpers}\nint main(void) {{ {body} }}", headers.concat()),
        )
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn output_of(&self, command: &mut Command) -> Output {
        let stdin = fs::File::open(&self.stdin).map_or(Stdio::null(), Stdio::from);
        command
            .current_dir(self.path("work"))
            .stdin(stdin)
            .output()
            .unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.output_of(
            Command::new(env!("CARGO_BIN_EXE_passwalk"))
                .args(["run", "../program.ll"])
                .args(arguments),
        )
    }

    /// The exit status, the output, and the files that are left.
    fn trace(&self, output: &Output) -> String {
        let mut files: Vec<_> = fs::read_dir(self.path("work"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        let files: Vec<_> = files
            .iter()
            .map(|path| (path.file_name(), fs::read(path).unwrap()))
            .collect();
        format!(
            "{}\n{}\n{}\n{files:?}",
            text(&output.stderr),
            output.status,
            text(&output.stdout)
        )
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[test]
fn programs_print_what_they_should() {
    for source in sources_in("tests/programs") {
        let expected = fs::read_to_string(source.with_extension("stdout")).unwrap();
        for compiler in [UNOPTIMIZED, "clang-22 -O3 -mavx2 -ffp-contract=off"] {
            let output = Program::new(compiler, &source).run(&[]);
            assert_eq!(
                text(&output.stdout),
                expected,
                "{source:?} by {compiler}: {}",
                text(&output.stderr)
            );
        }
    }
}

#[test]
fn the_language_and_the_library_behave_as_they_do_natively() {
    for source in sources_in("tests/run") {
        let native = Program::new(UNOPTIMIZED, &source);
        compile("clang-19 -lm", &source, &native.path("native"));
        let expected = native.trace(&native.output_of(&mut Command::new(native.path("native"))));
        for compiler in COMPILERS {
            let program = Program::new(compiler, &source);
            let found = program.trace(&program.run(&[]));
            let first_difference = found
                .lines()
                .zip(expected.lines())
                .find(|(found, expected)| found != expected);
            assert!(
                found == expected,
                "{source:?} by {compiler}: {first_difference:#?}"
            );
        }
    }
}

/// The body of `main`, and words that the error must have.
const FAULTS: &[(&str, &str)] = &[
    (
        "int *p = malloc(8); return p[2];",
        "a read of 4 bytes at offset 8 of a heap block of 8 bytes",
    ),
    (
        "char *p = malloc(3); return *(short *)(p + 2);",
        "out of bounds",
    ),
    (
        "int a[4], b[4]; volatile int i = -1; a[i] = 1;",
        "a write of 4 bytes at offset -4",
    ),
    (
        "char *p = malloc(8), *q = calloc(8, 1); return p[(int)q - (int)p];",
        "out of bounds",
    ),
    (
        "static int a[4]; volatile int i = 5000000; return a[i];",
        "of @main.a",
    ),
    ("char a[4]; strcpy(a, \"four\");", "in @strcpy"),
    ("char a[2] = {'a', 'b'}; return strlen(a);", "out of bounds"),
    (
        "int *p = malloc(8); free(p); malloc(8); return *p;",
        "use after free",
    ),
    (
        "int *p = calloc(1, 8); realloc(p, 12); return *p;",
        "it was freed here",
    ),
    (
        "int *p = local(); local(); return *p;",
        "use after its lifetime",
    ),
    (
        "FILE *f = tmpfile(); fclose(f); fgetc(f);",
        "use after free",
    ),
    ("int *p = malloc(8); free(p); free(p);", "double free"),
    ("char *p = malloc(8); free(p + 1);", "invalid free"),
    ("int n; free(&n);", "did not come from malloc"),
    ("struct { int a, b; } *p = 0; return p->b;", "null pointer"),
    ("int (*f)(void) = 0; return f();", "null pointer"),
    (
        "int n; return ((int (*)(void))&n)();",
        "a call through a pointer into",
    ),
    ("char *s = \"text\"; s[0] = 'n';", "which is constant"),
    ("volatile int n = 0; return 7 % n;", "division by zero"),
    (
        "volatile int n = -1; return (-2147483647 - 1) / n;",
        "division overflow",
    ),
    ("__builtin_unreachable();", "unreachable"),
    (
        "int n; if (n) return 1;",
        "a branch depends on an uninitialized value",
    ),
    (
        "int n, a[2] = {0}; return a[n];",
        "an address depends on an uninitialized value",
    ),
    (
        "int n; printf(\"%d\", n);",
        "an argument is an uninitialized value, in @printf",
    ),
    ("char s[4]; s[0] = 'a'; puts(s);", "uninitialized"),
    (
        "struct { int a : 3, b : 3; } s; s.a = 1; if (s.b) return 1;",
        "uninitialized",
    ),
    (
        "int *p = calloc(1, 4); p = realloc(p, 8); if (p[1]) return 1;",
        "uninitialized",
    ),
    (
        "volatile int n = 2147483647; long kept[1] = {n + 1}; if (*kept > 0) return 1;",
        "signed overflow",
    ),
    (
        "volatile int n = 32; printf(\"%d\", 1 << n);",
        "a shift by the whole width",
    ),
    (
        "volatile double x = 1e10; printf(\"%d\", (int)x);",
        "does not fit",
    ),
    ("printf(\"%d %d\", 1);", "too few arguments"),
    ("mark(); longjmp(point, 1);", "a function that has returned"),
    ("assert(1 > 2);", "the assertion `1 > 2` failed"),
    ("return main() + 1;", "stack overflow"),
    ("char a[9 << 20]; a[0] = 1;", "stack overflow"),
    ("for (;;) malloc(1 << 16);", "out of memory"),
    (
        "FILE *f = tmpfile(); static char a[1 << 16]; for (;;) fwrite(a, 1, sizeof a, f);",
        "out of memory",
    ),
    ("for (;;);", "fuel"),
    (
        "static char a[1 << 20]; for (;;) memset(a, 0, sizeof a);",
        "fuel",
    ),
    ("return nowhere();", "@nowhere is not defined"),
    ("return undefined_variable;", "defined nowhere"),
];

#[test]
fn each_fault_is_named() {
    for (body, naming) in FAULTS {
        let output = Program::of_body(body).run(&["--fuel=3000000", "--memory=4"]);
        let said = text(&output.stderr);
        assert!(
            output.status.code() == Some(125) && said.contains(naming),
            "{body}: {said}"
        );
        assert!(
            *naming == "fuel" || said.contains("in @main at ../program.ll:"),
            "{body}: {said}"
        );
    }
}

#[test]
fn what_is_only_carried_around_is_no_fault() {
    let harmless = [
        "int n, copy = n + 1; return copy & 0;",
        "volatile int n = 2147483647; int unused = n + 1; return 0;",
        "struct { char a; long b; } s, t; s.b = 0; t = s; return t.b;",
        "int a[2] = {0}, *p = a + 100; return p[-99];",
        "volatile int never = 0; return never ? nowhere() + undefined_variable : 0;",
        "char a[8], b[8]; a[0] = 1; b[0] = 2; return memcmp(a, b, 8) >= 0;",
        "char *p = 0; for (int n = 1; n < 100000; n++) p = realloc(p, 16 * n); return 0;",
    ];
    for body in harmless {
        let output = Program::of_body(body).run(&["--fuel=5000000"]);
        assert!(output.status.success(), "{body}: {}", text(&output.stderr));
    }
}

#[test]
fn files_stay_within_the_working_folder_unless_they_are_named() {
    let copy = "#include <stdio.h>
        int main(void) {
            FILE *in = fopen(\"../outside.txt\", \"r\");
            fputc(in ? fgetc(in) : '-', fopen(\"inside.txt\", \"w\"));
            fputc('!', fopen(\"../outside.txt\", \"w\"));
        }";
    let program = Program::of_text(UNOPTIMIZED, copy);
    fs::write(program.path("outside.txt"), "x").unwrap();
    let contents = || {
        ["work/inside.txt", "outside.txt"]
            .map(|name| fs::read_to_string(program.path(name)).unwrap())
    };
    assert!(text(&program.run(&[]).stderr).contains("is not saved"));
    assert_eq!(contents(), ["-", "x"]);
    program.run(&["--", "../outside.txt"]);
    assert_eq!(contents(), ["x", "!"]);
}

#[test]
fn a_function_runs_alone_on_typed_arguments() {
    let functions = "
        double scale(double *values, int count, float by) {
            for (int i = 0; i < count; i++) values[i] *= by;
            return values[0];
        }
        char *capitalize(char *text, char from) { *text -= 32; while (*text != from) text++; return text; }
        int unset(void) { int n; return n; }";
    let program = Program::of_text("clang-19 -O0 -fno-discard-value-names", functions);
    let cases: &[(&[&str], &str)] = &[
        (
            &["scale", "--", "[1, 2; 2]", "3", "-1.5"],
            "-1.5\n%values = [-1.5, -3.0, -1.5, 2.0]\n",
        ),
        (
            &["capitalize", "--", "\"a, b\"", "'b'"],
            "%text+3\n%text = \"A, b\"\n",
        ),
        (&["unset"], "undef\n"),
        (
            &["scale", "--", "[1]", "2", "1"],
            "at offset 8 of argument 1 (8 bytes)",
        ),
        (&["scale", "--", "[1]"], "needs 3 arguments"),
        (
            &["scale", "--", "[1", "1", "1"],
            "a closing bracket is missing",
        ),
        (
            &["scale", "--", "[0; 99999999999]", "1", "1"],
            "out of memory",
        ),
        (
            &["capitalize", "--", "null", "256"],
            "`256` is not a value of type i8",
        ),
        (&["absent"], "there is no function @absent"),
    ];
    for (arguments, expected) in cases {
        let output = program.run(&[&["--function"], *arguments].concat());
        let said = text(&[output.stdout, output.stderr].concat());
        assert!(said.contains(expected), "{arguments:?}: {said}");
    }
}

/// Those systems' headers are not here, so this declares what they would.
const PORTABLE: &str = r#"
    typedef __builtin_va_list va_list;
    typedef __SIZE_TYPE__ size_t;
    #ifdef _WIN32
    void *__acrt_iob_func(unsigned);
    int __stdio_common_vfprintf(unsigned long long, void *, const char *, void *, va_list);
    #define PRINT(format, list) __stdio_common_vfprintf(0, __acrt_iob_func(1), format, 0, list)
    #else
    extern void *__stdoutp;
    int vfprintf(void *, const char *, va_list);
    #define PRINT(format, list) vfprintf(__stdoutp, format, list)
    #endif
    struct pair { long long first, second; };
    static void say(const char *format, ...) {
        va_list list;
        __builtin_va_start(list, format);
        int skipped = __builtin_va_arg(list, int);
        if (__builtin_va_arg(list, struct pair).second == skipped) PRINT(format, list);
        __builtin_va_end(list);
    }
    int main(void) {
        char text[16];
        volatile int count = 40;
        int sevens[40];
        for (int i = 0; i < count; i++) sevens[i] = 7;
        __builtin___sprintf_chk(text, 0, sizeof text, "<%d>", sevens[count - 1]);
        say("%s %ld %.1f %.2Lf\n", 2, (struct pair){1, 2}, text, -5L, 2.5, 0.25L);
    }"#;

#[test]
fn ir_for_other_systems_runs_with_their_names_and_their_va_list() {
    let targets = [
        "arm64-apple-macosx",
        "x86_64-apple-macosx",
        "x86_64-pc-windows-msvc",
        "aarch64-linux-gnu",
    ];
    for target in targets {
        for level in ["-O0", "-O2"] {
            let output =
                Program::of_text(&format!("clang-22 {level} --target={target}"), PORTABLE).run(&[]);
            assert_eq!(
                text(&output.stdout),
                "<7> -5 2.5 0.25\n",
                "{target} {level}: {}",
                text(&output.stderr)
            );
        }
    }
    let output = Program::of_text("clang-22 --target=i386-linux-gnu", PORTABLE).run(&[]);
    assert!(text(&output.stderr).contains("not 64 bits"));
}
