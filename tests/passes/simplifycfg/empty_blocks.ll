; RUN: opt -passes=simplifycfg
declare i1 @test()

; The latch's metadata moves to the branch that closes the loop now.
define void @latch() {
entry:
  br label %loop
loop:
  %more = call i1 @test()
  br i1 %more, label %latch, label %done, !prof !2
latch:
  br label %loop, !llvm.loop !0
done:
  ret void
}

; Without %empty the phi could not tell the switch's two edges apart.
define i32 @needed(i32 %x) {
entry:
  switch i32 %x, label %call [ i32 1, label %empty
                               i32 2, label %done ]
call:
  %c = call i1 @test()
  br label %done
empty:
  br label %done
done:
  %r = phi i32 [ 5, %empty ], [ 6, %entry ], [ 7, %call ]
  %same = phi i32 [ 5, %empty ], [ 6, %entry ], [ 7, %call ]
  %sum = add i32 %r, %same
  ret i32 %sum
}

@target = global ptr blockaddress(@address_taken, %kept)

define void @address_taken(ptr %to) {
entry:
  indirectbr ptr %to, [label %kept]
kept:
  br label %forever
forever:
  br label %forever
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 9, i32 1}
