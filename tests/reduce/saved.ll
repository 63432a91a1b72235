@total = global i32 0

declare void @note(i32) #0

define i32 @f(i32 %0, i32 %limit) {
entry:
  %1 = add nsw i32 %0, 1
  %2 = mul i32 %1, %limit
  store i32 %1, ptr @total, align 4, !tag !0
  switch i32 %2, label %join [
    i32 1, label %one
    i32 2, label %two
  ]

one:
  call void @note(i32 %2)
  br label %join

two:
  store i32 %2, ptr @total, align 4
  br label %join

join:                                             ; preds = %two, %one, %entry
  %result = phi i32 [ 0, %entry ], [ %1, %one ], [ %2, %two ]
  ret i32 %result
}

attributes #0 = { nounwind }

!0 = !{!"outer", !1}
!1 = !{i32 7}
