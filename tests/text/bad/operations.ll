%hidden = type opaque

define i32 @f(i32 %x, float %y, ptr %p, <2 x i32> %v) {
entry:
  %a = add float %y, %y
  %b = icmp eq float %y, %y
  %c = zext i32 %x to i8
  %d = bitcast i32 %x to ptr
  %e = select i32 %x, i32 1, i32 2
  %f = load i32, i32 %x
  %g = alloca %hidden
  %h = getelementptr { i8, i8 }, ptr %p, i32 0, i32 2
  %i = getelementptr { i8, i8 }, ptr %p, i32 0, i32 %x
  %j = getelementptr i32, ptr %p, i32 0, i32 1
  %k = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4>
  %l = insertelement <2 x i32> %v, float %y, i32 0
  %m = load atomic i32, ptr %p release, align 4
  %n = load i32, ptr %p, !nonnull !{}
  br i32 %x, label %next, label %next
next:
  switch i32 %x, label %last [ i32 1, label %last
                               i32 1, label %last ]
last:
  ret i64 0
}
