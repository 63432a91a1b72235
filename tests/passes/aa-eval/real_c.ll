; RUN: opt -passes='aa-eval,print<dsa>' -disable-output
; DSA must answer no in @contexts (a callback for each list), @member (an array between two pointers)
; and @prefix (two structs that differ after a common prefix), and collapse nothing.
%struct.file = type { ptr, [16 x i8], ptr }
%struct.leaf = type { i32, i64 }
%struct.twig = type { i32, ptr }
%struct.cell = type { ptr, i32 }
@kept = internal global ptr null, align 8
; Function Attrs: nounwind
define internal void @remember(ptr noundef %c) #0 {
entry:
  store ptr %c, ptr @kept, align 8, !tbaa !0
  ret void
}
; Function Attrs: nounwind
define internal void @clear(ptr noundef %c) #0 {
entry:
  %value = getelementptr inbounds %struct.cell, ptr %c, i32 0, i32 1
  store i32 0, ptr %value, align 8, !tbaa !4
  ret void
}
; Function Attrs: nounwind
define internal void @each(ptr noundef %c, ptr noundef %visit) #0 {
entry:
  call void %visit(ptr noundef %c)
  ret void
}
; Function Attrs: nounwind
define internal void @contexts(ptr noundef %b) #0 {
entry:
  %0 = load ptr, ptr @kept, align 8, !tbaa !0
  %value = getelementptr inbounds %struct.cell, ptr %0, i32 0, i32 1
  %1 = load i32, ptr %value, align 8, !tbaa !4
  %value1 = getelementptr inbounds %struct.cell, ptr %b, i32 0, i32 1
  store i32 %1, ptr %value1, align 8, !tbaa !4
  ret void
}
; Function Attrs: nounwind
define internal void @fill(ptr noundef %p) #0 {
entry:
  br label %while.cond
while.cond:                                       ; preds = %while.body, %entry
  %p.addr.0 = phi ptr [ %p, %entry ], [ %incdec.ptr, %while.body ]
  %0 = load i8, ptr %p.addr.0, align 1, !tbaa !7
  %tobool = icmp ne i8 %0, 0
  br i1 %tobool, label %while.body, label %while.end
while.body:                                       ; preds = %while.cond
  %incdec.ptr = getelementptr inbounds i8, ptr %p.addr.0, i64 1
  store i8 120, ptr %p.addr.0, align 1, !tbaa !7
  br label %while.cond
while.end:                                        ; preds = %while.cond
  ret void
}
; Function Attrs: nounwind
define internal void @member(ptr noundef %p, ptr noundef %q) #0 {
entry:
  %0 = load i32, ptr %q, align 4, !tbaa !8
  store i32 %0, ptr %p, align 4, !tbaa !8
  ret void
}
; Function Attrs: nounwind
define internal void @prefix(ptr noundef %p, ptr noundef %q) #0 {
entry:
  %0 = load i32, ptr %q, align 4, !tbaa !8
  store i32 %0, ptr %p, align 4, !tbaa !8
  ret void
}
; Function Attrs: nounwind
define dso_local i32 @main(i32 noundef %argc, ptr noundef %argv) #0 {
entry:
  %call = call ptr @calloc(i64 noundef 1, i64 noundef 16)
  %call1 = call ptr @calloc(i64 noundef 1, i64 noundef 16)
  call void @each(ptr noundef %call, ptr noundef @remember)
  call void @each(ptr noundef %call1, ptr noundef @clear)
  call void @contexts(ptr noundef %call1)
  %call2 = call ptr @calloc(i64 noundef 1, i64 noundef 32)
  %call3 = call ptr @calloc(i64 noundef 1, i64 noundef 4)
  %before = getelementptr inbounds %struct.file, ptr %call2, i32 0, i32 0
  store ptr %call3, ptr %before, align 8, !tbaa !9
  %call4 = call ptr @calloc(i64 noundef 1, i64 noundef 4)
  %after = getelementptr inbounds %struct.file, ptr %call2, i32 0, i32 2
  store ptr %call4, ptr %after, align 8, !tbaa !11
  %name = getelementptr inbounds %struct.file, ptr %call2, i32 0, i32 1
  %arraydecay = getelementptr inbounds [16 x i8], ptr %name, i64 0, i64 0
  call void @fill(ptr noundef %arraydecay)
  %before5 = getelementptr inbounds %struct.file, ptr %call2, i32 0, i32 0
  %0 = load ptr, ptr %before5, align 8, !tbaa !9
  %after6 = getelementptr inbounds %struct.file, ptr %call2, i32 0, i32 2
  %1 = load ptr, ptr %after6, align 8, !tbaa !11
  call void @member(ptr noundef %0, ptr noundef %1)
  %call7 = call ptr @calloc(i64 noundef 1, i64 noundef 16)
  %call8 = call ptr @calloc(i64 noundef 1, i64 noundef 4)
  %cmp = icmp sgt i32 %argc, 1
  br i1 %cmp, label %if.then, label %if.else
if.then:                                          ; preds = %entry
  %number = getelementptr inbounds %struct.leaf, ptr %call7, i32 0, i32 1
  %2 = load i64, ptr %number, align 8, !tbaa !12
  %mul = mul nsw i64 %2, 3
  %number9 = getelementptr inbounds %struct.leaf, ptr %call7, i32 0, i32 1
  store i64 %mul, ptr %number9, align 8, !tbaa !12
  br label %if.end
if.else:                                          ; preds = %entry
  %call10 = call ptr @calloc(i64 noundef 1, i64 noundef 4)
  %pointer = getelementptr inbounds %struct.twig, ptr %call7, i32 0, i32 1
  store ptr %call10, ptr %pointer, align 8, !tbaa !15
  %pointer11 = getelementptr inbounds %struct.twig, ptr %call7, i32 0, i32 1
  %3 = load ptr, ptr %pointer11, align 8, !tbaa !15
  call void @prefix(ptr noundef %3, ptr noundef %call8)
  br label %if.end
if.end:                                           ; preds = %if.else, %if.then
  %4 = ptrtoint ptr %call8 to i64
  %rem = srem i64 %4, 2
  %conv = trunc i64 %rem to i32
  ret i32 %conv
}
declare ptr @calloc(i64 noundef, i64 noundef)
attributes #0 = { nounwind }
!0 = !{!1, !1, i64 0}
!1 = !{!"any pointer", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !6, i64 8}
!5 = !{!"cell", !1, i64 0, !6, i64 8}
!6 = !{!"int", !2, i64 0}
!7 = !{!2, !2, i64 0}
!8 = !{!6, !6, i64 0}
!9 = !{!10, !1, i64 0}
!10 = !{!"file", !1, i64 0, !2, i64 8, !1, i64 24}
!11 = !{!10, !1, i64 24}
!12 = !{!13, !14, i64 8}
!13 = !{!"leaf", !6, i64 0, !14, i64 8}
!14 = !{!"long", !2, i64 0}
!15 = !{!16, !1, i64 8}
!16 = !{!"twig", !6, i64 0, !1, i64 8}
