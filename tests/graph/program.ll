; int main(void) {
;   int a = 3, sum = 0;
;   for (int i = 0; i < a * 40; i++)
;     if (i % 4 == 0) sum += a * 40;
;   return 0 * sum;
; }
define i32 @main() {
entry:
  %a = alloca i32
  %sum = alloca i32
  %i = alloca i32
  store i32 3, ptr %a
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %test
test:
  %0 = load i32, ptr %i
  %1 = load i32, ptr %a
  %limit = mul i32 %1, 40
  %more = icmp slt i32 %0, %limit
  br i1 %more, label %body, label %done
body:
  %2 = load i32, ptr %i
  %rest = srem i32 %2, 4
  %hit = icmp eq i32 %rest, 0
  br i1 %hit, label %then, label %step
then:
  %3 = load i32, ptr %a
  %again = mul i32 %3, 40
  %4 = load i32, ptr %sum
  %total = add i32 %4, %again
  store i32 %total, ptr %sum
  br label %step
step:
  %5 = load i32, ptr %i
  %next = add i32 %5, 1
  store i32 %next, ptr %i
  br label %test
done:
  %6 = load i32, ptr %sum
  %result = mul i32 0, %6
  ret i32 %result
}
