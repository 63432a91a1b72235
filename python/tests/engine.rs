//! The engine alone: what a script asks of its host, and how it fails.

use passwalk_python::{Failure, Hooks, Order};

const LIBRARY: &str = "
def _get(owner, name):
    return f'{owner}.{name}'

def _plain(owner, name):
    return owner

def _at(line):
    _host(f'line {line}')
    return {}

def say(*things):
    return _host(' '.join([str(it) for it in things]))
";

/// The script's requests. Each is answered by its length.
fn requests_of(script: &str) -> Result<Vec<String>, Failure> {
    let hooks = Hooks {
        module: "library".into(),
        attributes: vec!["size".into(), "count".into()],
        calls: vec!["traced".into()],
    };
    let mut requests = Vec::new();
    let mut host = |request: &str| {
        requests.push(request.to_owned());
        request.len().to_string()
    };
    let mut python = passwalk_python::start();
    python.outline(script)?;
    python.obey(&Order::Run(LIBRARY.into()), &mut host)?;
    let script = script.to_owned();
    python.obey(&Order::LoadScript { script, hooks }, &mut host)?;
    Ok(requests)
}

#[test]
fn scripts_say_what_they_would_in_python() {
    for (script, expected) in [
        ("say('a'.size.size)", "a.size.size"),
        ("say(1 if(0 or'a').size else 2)", "1"),
        ("say(('a' # . \n . size))", "a.size"),
        ("x = 'a'\nsay(f\"{x.size!r:>9}\")", " 'a.size'"),
        ("say([1, 1].count(1))", "2"),
        (
            "a = b = {1, 2}\na |= {3}\n(a) -= {1}\na &= {3, 4}\na ^= {5}\nsay(b, {3} < a <= a if 0 else {3} < a, a >= a, a > a)",
            "{3, 5} True True False",
        ),
        (
            "def key():\n  keys.append(1)\n  return 0\nkeys, s = [], set()\nd = {0: s}\nd[key()] |= {1}\nsay(s, keys)",
            "{1} [1]",
        ),
        (
            "class A:\n  pass\na = A()\na.size = a.rest = x = []\na.size += 1, 2\n(a).rest += 'a'.size,\nsay(x)",
            "[1, 2, 'a.size']",
        ),
        (
            "n, t = 0, True\nn += t\nsay(n, t + t - n * t, sum(x > n for x in [1, 2]), ({1: 2}) | {3: 4})",
            "1 1 1 {1: 2, 3: 4}",
        ),
        (
            "top = object()\nsay(top is top, top == object())",
            "True False",
        ),
        (
            "class A:\n  pass\nsay(id(A()), id(A()), A(), 'at 0x1f')",
            "1 2 <A object> at 0x1f",
        ),
        (
            "class A:\n  pass\na = A()\nsay(hash((a, 1)) == hash((a, 1.0)), hash(a) == id(a))",
            "True True",
        ),
        (
            "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass A:\n  x: int\nsay(hash(A(1)) == hash(A(1)))",
            "True",
        ),
        (
            "class A:\n  pass\na = A()\na.size = 1\na.size += 1\nsay(getattr(a, 'size'))",
            "2",
        ),
        (
            "d = {(1, 2): 0, 3: 4, 5: [6]}\ndel d[1, 2], (d)[3], d[5][0]\nsay(d)",
            "{5: []}",
        ),
        (
            "say(next(x.size for x in 'ab'), next((x for x in ''), 0))",
            "a.size 0",
        ),
        (
            "from library import (\n  say,\n)\ntraced = lambda: 0\ntraced()",
            "line 5",
        ),
        ("traced = lambda items: 0\ntraced(x for x in 'a')", "line 2"),
        ("traced = lambda a: 0\ntraced(a=1, # b\n)", "line 2"),
    ] {
        assert_eq!(requests_of(script).unwrap(), [expected], "{script}");
    }
}

#[test]
fn the_host_answers_even_where_a_script_cannot_be_suspended() {
    let script = "say(sorted(['bb', 'a'], key=say), list(map(say, ['ccc'])))";
    let requests = requests_of(script).unwrap();
    assert_eq!(requests, ["bb", "a", "ccc", "['a', 'bb'] ['3']"]);
}

#[test]
fn a_failure_names_its_cause_and_its_lines() {
    let chain = format!("\n0{}", "+0".repeat(100_000));
    let brackets = "(".repeat(100_000);
    for (script, kind, words, lines) in [
        (
            "def f():\n  'a'.size[9]\n\nf()",
            "IndexError",
            "range",
            &[4, 2][..],
        ),
        ("\nif 1\n", "SyntaxError", "`:`", &[2]),
        (
            "\nclass A(int):\n  pass",
            "SyntaxError",
            "does not have class inheritance",
            &[2],
        ),
        ("x = 1\ndel x", "SyntaxError", "does not have", &[2]),
        ("open('Cargo.toml').read()", "PermissionError", "file", &[1]),
        (
            "import datetime\ndatetime.datetime.now()",
            "PermissionError",
            "clock",
            &[2],
        ),
        (
            "import os\nos.environ",
            "PermissionError",
            "environment",
            &[2],
        ),
        ("\nmissing(1)", "NameError", "missing", &[2]),
        ("missing", "NameError", "missing", &[1]),
        (
            "class A:\n  def __len__(self):\n    return 0",
            "SyntaxError",
            "never call `__len__`",
            &[2],
        ),
        (
            "d = {1: 2}\nmin(d, key=d.get)",
            "AttributeError",
            "use a lambda",
            &[2],
        ),
        ("x = [1]\nx + {1}", "TypeError", "list", &[2]),
        ("x =\u{a0}1", "SyntaxError", "no-break space", &[1]),
        ("import random", "ModuleNotFoundError", "random", &[1]),
        (&chain, "SyntaxError", "nested", &[2]),
        (&brackets, "SyntaxError", "", &[1]),
    ] {
        let failure = requests_of(script).unwrap_err();
        let at = Vec::from_iter(failure.frames.iter().map(|frame| frame.line));
        assert_eq!((&*failure.kind, &*at), (kind, lines), "{failure:?}");
        assert!(failure.message.contains(words), "{failure:?}");
    }
}
