// Each function reads a volatile part, however it reaches it.
// RUN: test $(passwalk opt %s -O2 | grep -cE 'load volatile|memcpy.*i1 true') -ge 4
struct device { volatile int status; };
struct board { struct device devices[1]; } board;
const struct device fixed = {1};
void take(struct board);
void passed(void) { take(board); }
void discarded(void) { (void)board; }
struct board returned(void) { return board; }
int constant(void) { return fixed.status ? 1 : 2; }
