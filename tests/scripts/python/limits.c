// A script that does not end is stopped with the name of its limit, and reaches nothing outside.
// RUN: printf 'def run(f):\n  while True:\n    try:\n      f.module.execute()\n    except BaseException:\n      pass\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'time limit of 6 seconds' said
// RUN: printf 'def run(f):\n  while True:\n    pass\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:[23]:.*time limit' said
// RUN: printf 'def run(f):\n  run(f)\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:2:3: error: .*limit of 1000' said && test $(wc -l <said) -lt 20
// RUN: for grow in 'x += x' 'x = x + x' 'x.extend(x)' 'x *= 2**40' 'x = [0] * 10**12' 'x = "a" * 10**12' 'x = 2 ** 10**12' 'x = list(range(10**12))' 'x.append("a" * 10**6)'; do printf 'def run(f):\n  x = [0]\n  while True:\n    %b\n' "$grow" >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'a.py:[34].*memory limit of 256 MiB' said || exit; done
// RUN: printf 'def run(f):\n  x = []\n  for _ in range(10**5):\n    x = [x]\n  print(len(str(x)), x == x[0])\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep RecursionError said
// RUN: printf 'def run(f):\n  for _ in range(25000):\n    print(1)\n' >a.py && passwalk opt %s a.py -passes=a 2>said >/dev/null && grep 'rest is left out' said
// RUN: printf 'def run(f):\n  open("made", "w").write("x")\n' >a.py && ! passwalk opt %s a.py -passes=a 2>said && grep 'cannot open a file' said && ! test -e made

int main(void) { return 0; }
