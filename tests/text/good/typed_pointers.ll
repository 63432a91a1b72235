; Pointers as LLVM 14 wrote them.
%node = type { i32, %node*, i32 (%node*)*, [2 x %node]* }

@head = global %node zeroinitializer
@text = constant [3 x i8] c"%d\00"
@raw = global i8* bitcast (%node* @head to i8*)
@far = global i32 addrspace(1)* null

declare i32 @printf(i8* nocapture readonly, ...) argmemonly

define void ()* @walk(%node** %link) {
  %at = load %node*, %node** %link
  %cast = bitcast %node* %at to i32*
  %value = load i32, i32* %cast
  call i32 (i8*, ...) @printf(i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i64 0, i64 0), i32 %value)
  ret void ()* null
}
