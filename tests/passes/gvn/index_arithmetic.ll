; RUN: opt -passes=gvn
; Every load that is named %known goes, and every one that is named %kept stays.
declare void @use(i32) memory(inaccessiblemem: readwrite)

; a[i + 1] is apart from a[i], and is the element after it, however that is spelled.
define void @signed(ptr %a, i32 %i) {
  %wide = sext i32 %i to i64
  %this = getelementptr i32, ptr %a, i64 %wide
  %plus = add nsw i32 %i, 1
  %plus.wide = zext nneg i32 %plus to i64
  %next = getelementptr i32, ptr %a, i64 %plus.wide
  store i32 1, ptr %this
  store i32 2, ptr %next
  %known = load i32, ptr %this
  call void @use(i32 %known)
  %after = getelementptr i8, ptr %this, i64 4
  %known2 = load i32, ptr %after
  call void @use(i32 %known2)
  ret void
}

; A narrow sum that may wrap can land far away, and the two extensions of one value may differ.
define void @may_wrap(ptr %a, i8 %i) {
  %unsigned = zext i8 %i to i64
  %this = getelementptr i32, ptr %a, i64 %unsigned
  %after = getelementptr i32, ptr %this, i64 1
  store i32 1, ptr %after
  store i32 2, ptr %this
  %plus = add nsw i8 %i, 1
  %plus.wide = zext i8 %plus to i64
  %wrapped = getelementptr i32, ptr %a, i64 %plus.wide
  %kept = load i32, ptr %wrapped
  call void @use(i32 %kept)
  %signed = getelementptr i32, ptr %a, i8 %i
  %kept2 = load i32, ptr %signed
  call void @use(i32 %kept2)
  %exact = add nuw i8 %i, 1
  %exact.wide = zext i8 %exact to i64
  %next = getelementptr i32, ptr %a, i64 %exact.wide
  %known = load i32, ptr %next
  call void @use(i32 %known)
  ret void
}

; a[row + (2 * j | 1)] and a[j * 2 + row] + 1 are the same element.
define void @sums_and_scales(ptr %a, i64 %row, i64 %j) {
  %even = shl i64 %j, 1
  %odd = or disjoint i64 %even, 1
  %first = add i64 %row, %odd
  %p = getelementptr i32, ptr %a, i64 %first
  store i32 1, ptr %p
  %twice = mul i64 %j, 2
  %second = add i64 %twice, %row
  %q = getelementptr [1 x i32], ptr %a, i64 %second, i64 1
  %known = load i32, ptr %q
  call void @use(i32 %known)
  ret void
}

; a[i - 1] is what the iteration before stored to a[i].
define void @running_sum(ptr %a) {
entry:
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %before = sub i64 %i, 1
  %p = getelementptr i32, ptr %a, i64 %before
  %known = load i32, ptr %p
  %double = shl i32 %known, 1
  %q = getelementptr i32, ptr %a, i64 %i
  store i32 %double, ptr %q
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}
