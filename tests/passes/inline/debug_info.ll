; RUN: opt -passes=inline
; The loop is inlined twice over, so its locations get a chain of two calls.
declare i1 @test(i32)

define internal void @inner(i32 %x) !dbg !4 {
entry:
    #dbg_value(i32 %x, !7, !DIExpression(), !9)
  br label %loop, !dbg !9
loop:
  %more = call i1 @test(i32 %x), !dbg !9
  br i1 %more, label %loop, label %done, !dbg !9, !llvm.loop !12
done:
  ret void, !dbg !9
}

define internal void @middle() !dbg !5 {
  call void @inner(i32 7), !dbg !10
  ret void, !dbg !10
}

define void @outer() !dbg !6 {
  call void @middle(), !dbg !11
  ret void, !dbg !11
}

define void @without_lines() {
  call void @inner(i32 8)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "nest.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "inner", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "middle", file: !1, line: 4, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "outer", file: !1, line: 7, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 1, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 2, scope: !4)
!10 = !DILocation(line: 5, scope: !5)
!11 = !DILocation(line: 8, scope: !6)
!12 = distinct !{!12, !9}
