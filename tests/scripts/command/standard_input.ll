; A file and standard input give the same module.
; RUN: passwalk opt %s | grep -v -e ModuleID -e source_filename > named.ll && passwalk opt < %s | grep -v -e ModuleID -e source_filename | diff - named.ll
define i32 @main() {
  ret i32 0
}
