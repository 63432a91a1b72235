; Before LLVM 19, debug records were calls.
define void @f(i32 %x) !dbg !4 {
  %slot = alloca i32
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !5, metadata !DIExpression()), !dbg !6
  tail call void @llvm.dbg.value(metadata i32 7, metadata !5, metadata !DIExpression()) #0, !dbg !6
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata) #0
declare void @llvm.dbg.value(metadata, metadata, metadata) #0

attributes #0 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "x", scope: !4)
!6 = !DILocation(line: 1, scope: !4)
