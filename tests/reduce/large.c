// Three of the test programs as one, of more than 500 lines. The macros keep their names apart.

#define main tree_main
#include "../programs/tree.c"

#undef main
#define main table_main
#define seed table_seed
#define next_random table_random
#include "../programs/hash_table.c"

#undef main
#undef seed
#undef next_random
#define main lalr_main
#define seed lalr_seed
#define next_random lalr_random
#include "../programs/lalr.c"

#undef main
int main(int argc, char **argv) {
  return tree_main(argc, argv) + table_main(argc, argv) + lalr_main(argc, argv);
}
