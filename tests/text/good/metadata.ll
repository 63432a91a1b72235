; Debug records, and metadata of every shape. Nothing refers to !99, so it is not printed.
define i32 @f(i32 %x, i32 %y) !dbg !10 {
  %slot = alloca i32, !DIAssignID !16
    #dbg_assign(i1 poison, !13, !DIExpression(), !16, ptr %slot, !DIExpression(), !14)
    #dbg_value(!DIArgList(i32 %x, i32 %sum), !13, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !14)
    #dbg_value(!{}, !13, !18, !DILocation(line: 9, scope: !10))
    #dbg_label(!15, !14)
  %sum = add i32 %x, %y, !custom !20, !dbg !14
  %register = call i64 @llvm.read_register.i64(metadata !{!"rsp"})
  ret i32 %sum
}

declare i64 @llvm.read_register.i64(metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!3}
!odd\20name = !{!20, !21}
!nothing = !{}

!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "C:\5Cwork")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DISubprogram(name: "f", scope: null, type: !11, flags: DIFlagPrototyped|DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !1)
!11 = !DISubroutineType(types: !{!12})
!12 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!13 = !DILocalVariable(name: "v", scope: !10, type: !12)
!14 = !DILocation(line: 1, column: 2, scope: !10)
!15 = !DILabel(scope: !10, name: "again", file: !2, line: 3)
!16 = distinct !DIAssignID()
!18 = !DIExpression(DW_OP_deref)
!20 = distinct !{!20, null, !"text", ptr @f, <2 x i8> <i8 1, i8 2>, !{!{}}}
!21 = !{!DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "T", value: !"list"), !DISubrange(count: -1), !GenericDINode(tag: 3, header: "h", operands: {!3, null})}
!99 = !{!"unused"}
