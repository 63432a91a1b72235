%first = type { i32, [2 x %second] }
%second = type { %first }
%nothing = type { void }
%lanes = type <0 x i32>
%bits = type i0
%unknown = type { %missing }
