; RUN: opt -passes=gvn<pre>

define i32 @partial(i1 %c, i32 %a, i32 %b, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %a, %b
  store i32 %x, ptr %p
  br label %join
join:
  %y = add i32 %a, %b
  ret i32 %y
}
