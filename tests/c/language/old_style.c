char *malloc();
static total;
int table[];
int table[3];

double half(value) float value; { return value / 2; }

add(left, right, name)
char left, *name;
{
    printf("%s %d\n", name, (int)strlen(name));
    return left + right;
}

main() {
    register i;
    char *text = malloc(4);
    strcpy(text, "sum");
    for (i = 0; i < 3; i++)
        total += table[i] = later(i);
    printf("%d %.2f %.1f\n", add('a', total, text), half(3.0), sqrt(16));
    exit(0);
}

later(n) { return n * n; }
