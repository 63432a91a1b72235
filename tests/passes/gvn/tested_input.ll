; RUN: opt -passes=gvn

define i1 @both(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %end
second:
  br i1 %b, label %end, label %end
end:
  %r = phi i1 [ %a, %entry ], [ %b, %second ], [ %b, %second ]
  ret i1 %r
}
