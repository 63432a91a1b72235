/* Calls `run` with the program's argument. */
int main(int argc, char **argv) {
    printf("%ld\n", run(argc > 1 ? atol(argv[1]) : 10));
    return 0;
}
