// A branch that ends as the input behaves is the same, in the command and in the report of a link.
// RUN: passwalk opt %s -passes=mem2reg,checkpoint-save,wrong-swap-phi,checkpoint-rollback --check -disable-output 2>&1 | grep "a later step mended"
// RUN: passwalk share %s -passes=mem2reg,checkpoint-save,wrong-swap-phi,checkpoint-rollback --as-file | passwalk replay - --json > report && grep '"verdict": "same"' report && grep '"wrong_step": null' report
int main(int count, char **arguments) {
  int status = 3;
  if (count == 1) status = 0;
  return status;
}
