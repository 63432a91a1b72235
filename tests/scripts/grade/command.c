// `passwalk grade` and `passwalk handout`, on the assignment that has every kind of task. This is its program.
//
// With no hand-in, the solution and the starter are graded.
// RUN: passwalk grade "$(dirname %s)/../../assignments/mixed.md" 2>errors | cut -d, -f1-3 | tr '\n' ' ' | grep -F '"solution",13.5,15.5 "starter",0.5,15.5' && test ! -s errors
//
// A folder holds files and folders. Nothing is written beside them, and a symbolic link is not followed.
// RUN: cp "$(dirname %s)/../../assignments/mixed.md" a.md && mkdir -p in/bob in/eve && echo '(mul x C) if (pow2 C) => (shl x (log2 C))' >in/bob/mine.rules && ln -s ../bob/mine.rules in/eve/mine.rules && head -c 17000000 /dev/zero >in/huge && touch in/.DS_Store && before=$(find . | sort) && grades=$(passwalk grade a.md in 2>&1) && test "$before" = "$(find . | sort)" && grep '^"bob",5.5,' <<<"$grades" && grep '^"eve",0,' <<<"$grades" && grep '^"huge",0,.*larger than 16 MiB' <<<"$grades" && grep -F '[3/3]' <<<"$grades"
//
// A link that was made without the assignment counts for its files. Its own program does not count.
// RUN: echo '(mul x 8) => (shl x 3)' >mine.rules && cp %s scale.c && link=$(passwalk share scale.c mine.rules -passes=mine) && passwalk grade "$(dirname %s)/../../assignments/mixed.md" "$link" | grep '^"link 1",2.5,.*scale.c was changed'
//
// Neither the assignment nor a hand-in is written over.
// RUN: cp "$(dirname %s)/../../assignments/mixed.md" a.md && cp a.md b.md && touch mine.rules && ! passwalk handout a.md -o ./a.md && ! passwalk grade a.md mine.rules -o mine.rules && cmp a.md b.md && test ! -s mine.rules
//
// An empty folder is a mistake, but an empty submission is a student's.
// RUN: cp "$(dirname %s)/../../assignments/mixed.md" a.md && mkdir in && ! passwalk grade a.md in && passwalk grade a.md in --results - | grep '^  "score": 0.0'
//
// The students' copy grades what it can.
// RUN: passwalk handout "$(dirname %s)/../../assignments/mixed.md" -o s.md && echo '(mul x 8) => (shl x 3)' >mine.rules && passwalk grade s.md mine.rules 2>errors | grep -F ',2,15.5,2,,,0,,0,,,,,' && grep "students' copy" errors
//
// A mistake of the teacher's grades nobody.
// RUN: sed 's/x \* 4 + x \* 6/x +/' "$(dirname %s)/../../assignments/mixed.md" >a.md && ! passwalk grade a.md 2>errors >grades && grep 'a.md: line .*secret.c:1' errors && test ! -s grades

int puts(const char *);

int main(void) { puts("360"); }
