// A script is a file like any other: it is shared, and it is read as people save it.
// RUN: printf 'n = [0]\ndef run(f):\n  n[0] += 1\n  print(n[0], f)\n' >a.py && passwalk share %s a.py -passes=a,a 2>/dev/null | passwalk replay - 2>&1 >/dev/null | tr '\n' ' ' | grep -x '1 @one 2 @main 1 @one 2 @main '
// RUN: printf '\xef\xbb\xbf# caf\xe9\r\ndef run(f):\r\n\tprint(f.name)\r\n\t[][0]' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep -x @one said && grep 'a.py:4:2: error' said
// RUN: printf 'def run(f):\r  print(f.name)\r  [][0]\r' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:3:3: error' said
// RUN: printf 'def run(f):\n  print("é")\n' | iconv -t UTF-16 >a.py && passwalk opt %s a.py -passes=a 2>&1 >/dev/null | grep é
// RUN: printf 'def run(f):\n  print("caf\xe9")\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:2:13: error.*UTF-8' said
//
// What cannot be a pass says why.
// RUN: echo 'x = 1' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'needs `def run' said
// RUN: printf 'def run(f): pass\ndef run_module(m): pass\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:2:1: .*not both' said
// RUN: printf 'def run(f): pass\n_known = 1\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'needs the name `_known`' said
// RUN: printf 'def run(f): pass\na, list = 1, 2\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'needs the name `list`' said
// RUN: printf 'def run(): pass\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:1:1: .*takes 0 positional' said
// RUN: echo 'def run(f): pass' >dce.py && ! passwalk opt %s dce.py -passes=dce 2>said && grep 'give dce.py another name' said
//
// A script may use the names of the API for things of its own.
// RUN: printf 'class Value:\n  pass\nshow, json, max = 1, 2, 3\ndef run(f):\n  step = list = 1\n  print(f.entry.terminator.opcode)\n' >a.py && passwalk opt %s a.py -passes=a 2>&1 >/dev/null | grep -x ret
//
// RUN: printf 'def run(f):\n  show(f.entry, "<b>", {"</text>": 1})\n' >a.py && passwalk graph own %s a.py -passes=a --format svg >out && grep -F '&lt;b&gt;' out && ! grep -F '<b>' out
// RUN: printf 'def run(f):\n  show(f.entry, "in", {2, 1})\n' >a.py && passwalk graph own %s a.py -passes=a --format json | grep -F '"members":["1","2"]'

int one(void) { return 1; }
int main(void) { return one() - 1; }
