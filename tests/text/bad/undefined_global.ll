@counter = global i32 0
@table = global ptr blockaddress(@f, %nowhere)

define i32 @f() {
  %value = load i32, ptr @conuter
  ret i32 %value
}
