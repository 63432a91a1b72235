Here's the function from "week 3":

```c
int one(void) { return 1; }
```

and its IR:

```llvm
define i8 @one() {
  ret i8 257
}
```
