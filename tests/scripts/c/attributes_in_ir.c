// RUN: passwalk opt %s > a.ll && opt-22 -passes=verify -disable-output a.ll && sed -n 's|^// HAS: ||p' %s | while read -r text; do grep -qF "$text" a.ll || { echo "$text"; exit 1; }; done
// RUN: passwalk opt %s -O2 > a.ll && grep -q '^@kept' a.ll && test $(grep -c 'call void @step' a.ll) = 1
// HAS: @kept = internal global i32 1, section "table"
// HAS: @llvm.compiler.used = appending global [1 x ptr] [ptr @kept]
// HAS: @merged = common
// HAS: @inside = hidden global
// HAS: @outside = dso_local global
// HAS: define protected void @loop
// HAS: !{!"llvm.loop.unroll.disable"}
// HAS: asm sideeffect "", "=r,*m,0,~{memory}
// HAS: define linkonce_odr dso_local i32 @only_inline
__attribute__((used, section("table"))) static int kept = 1;
__attribute__((common)) int merged;
#pragma GCC visibility push(hidden)
int inside = 1;
#pragma GCC visibility pop
int outside = 1;
void step(int);
extern inline __attribute__((gnu_inline)) int only_inline(void) { return 1; }
__attribute__((visibility("protected"))) void loop(int x) {
#pragma nounroll
  for (int i = 0; i < 3; i++) step(only_inline());
  asm volatile("" : "+r"(x) : "m"(inside) : "memory");
}
