// The block profile is of a run with one argument, and the edge profile of a run with none.
// RUN: passwalk opt %s -passes=break-crit-edges -o split.ll && passwalk opt split.ll -passes=bb-profiler -o blocks.ll && passwalk opt split.ll -passes=edge-profiler -o edges.ll && passwalk run blocks.ll -- x && passwalk run edges.ll && passwalk opt split.ll -passes=profile-printer -disable-output 2>errors && grep 'not of one run.*%for.cond of @main as 3 and as 2' errors && grep -x 'The edge profile' prof_dump.txt && grep '%for.cond: 3' prof_dump.txt && grep '%for.cond: 2' prof_dump.txt
// RUN: passwalk opt %s -passes=break-crit-edges -o split.ll && passwalk opt split.ll -passes=bb-profiler,edge-profiler -o both.ll && passwalk run both.ll && passwalk opt split.ll -passes=profile-printer -disable-output 2>errors && test ! -s errors

int main(int count, char **arguments) {
  for (int i = 0; i < count; i++)
    arguments[i] = 0;
  return 0;
}
