//! What the parser makes of a file: a tree in which every expression has its type, and every
//! implicit conversion is spelled out.

use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};

use super::attributes::Subject;
use super::types::{Member, Ty, Types};
use crate::ir::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(u32);
entity_impl!(ObjectId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(u32);
entity_impl!(LabelId);

/// A translation unit.
#[derive(Default)]
pub struct Unit<'a> {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub objects: PrimaryMap<ObjectId, Object<'a>>,
    pub labels: PrimaryMap<LabelId, Label<'a>>,
    /// Any access may reach an object of any type.
    pub no_strict_aliasing: bool,
}

/// A variable or a function.
pub struct Object<'a> {
    pub name: &'a str,
    pub ty: Ty,
    /// Of its name, in its definition if it has one.
    pub span: Span,
    pub storage: Storage,
    pub attributes: Attributes,
    pub definition: Definition,
    /// The function in which it is declared, if that gives it no linkage.
    pub owner: Option<ObjectId>,
    /// Orders the definitions as the file does: the place of a token.
    pub position: usize,
}

/// The name of each compound literal.
pub const LITERAL_NAME: &str = ".compoundliteral";

impl Object<'_> {
    /// The name by which the assembler knows it, unless the compiler has to make one up.
    pub fn symbol(&self) -> Option<&str> {
        let has_linkage = self.owner.is_none() && self.name != LITERAL_NAME;
        let symbol = self
            .attributes
            .symbol
            .as_deref()
            .or(has_linkage.then_some(self.name));
        symbol.filter(|_| self.storage != Storage::Automatic)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    /// `static`
    Internal,
    External,
    /// A function that is only ever declared `inline`. Another file may define it too.
    Inline,
}

pub enum Definition {
    None,
    /// A variable with no initializer.
    Tentative,
    Value(Init),
    Function(Body),
}

/// What GNU's attributes and C's own specifiers say of a declaration.
#[derive(Clone, Default)]
pub struct Attributes {
    /// Those that a function has in IR too, as IR spells them.
    pub for_function: Vec<&'static str>,
    /// In bytes, or 0.
    pub least_align: u64,
    pub is_packed: bool,
    pub may_alias: bool,
    pub is_weak: bool,
    pub is_common: bool,
    pub is_used: bool,
    /// `inline` and `extern inline` have their meanings from before C99, which are the other way round.
    pub is_gnu_inline: bool,
    pub is_thread_local: bool,
    /// `musttail`, on a `return`.
    pub is_tail_call: bool,
    /// With its priority.
    pub constructor: Option<i128>,
    pub destructor: Option<i128>,
    /// The size that `mode` gives an integer.
    pub integer_bytes: Option<u64>,
    /// The name that `asm("name")` gives it for the linker.
    pub symbol: Option<String>,
    pub section: Option<String>,
    pub visibility: Option<&'static str>,
    /// What one declaration spells out, to be checked once it is known what it declares.
    pub written: Vec<WrittenAttribute>,
}

#[derive(Clone)]
pub struct WrittenAttribute {
    pub name: String,
    pub span: Span,
    /// Those on which it has an effect.
    pub subjects: &'static [Subject],
}

impl Attributes {
    pub fn add(&mut self, other: &Self) {
        for word in &other.for_function {
            if !self.for_function.contains(word) {
                self.for_function.push(word);
            }
        }
        self.least_align = self.least_align.max(other.least_align);
        self.is_packed |= other.is_packed;
        self.may_alias |= other.may_alias;
        self.is_weak |= other.is_weak;
        self.is_common |= other.is_common;
        self.is_used |= other.is_used;
        self.is_gnu_inline |= other.is_gnu_inline;
        self.is_thread_local |= other.is_thread_local;
        self.constructor = self.constructor.or(other.constructor);
        self.destructor = self.destructor.or(other.destructor);
        self.integer_bytes = self.integer_bytes.or(other.integer_bytes);
        self.symbol = self.symbol.take().or_else(|| other.symbol.clone());
        self.section = self.section.take().or_else(|| other.section.clone());
        self.visibility = self.visibility.or(other.visibility);
    }
}

pub struct Body {
    pub params: Vec<ObjectId>,
    pub statements: Vec<Stmt>,
    /// The labels whose address is taken.
    pub addressed: Vec<LabelId>,
    pub return_count: u32,
    /// Of the closing brace.
    pub end: Span,
}

/// An initializer. What it leaves out is zero.
#[derive(Clone, PartialEq)]
pub enum Init {
    /// Already of the right type, but for a string, which may differ from its array in length.
    Value(ExprId),
    /// By the index of each element or member.
    Parts(BTreeMap<u64, Init>),
    /// A struct's value, and then the parts that later designators set anew, each by its indices.
    Amended(ExprId, Vec<(Vec<u64>, Init)>),
}

pub struct Label<'a> {
    pub name: &'a str,
    pub function: ObjectId,
    /// Where it is defined, or until then where it is first used.
    pub span: Span,
    pub is_defined: bool,
    /// How many variable-length arrays are alive at it.
    pub arrays_alive: usize,
    /// The place of its token.
    pub position: usize,
    /// Its place in [`Body::addressed`].
    pub address_number: Option<u32>,
}

pub struct Stmt {
    pub kind: StmtKind,
    /// Of its first line: a loop's body is left out.
    pub span: Span,
}

pub enum StmtKind {
    Expr(ExprId),
    /// Where an automatic variable begins its life, and gets its initializer.
    Declare(ObjectId),
    Block(Vec<Stmt>),
    /// A whole chain of `else if`, and its last `else`.
    If(Vec<(ExprId, Stmt)>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(ExprId, Cases, Box<Stmt>),
    Label(LabelId),
    Goto(LabelId),
    GotoAddress(ExprId),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// A `return` of a call that must take the caller's frame: the callee, and the arguments.
    TailCall(ExprId, Vec<ExprId>),
    Assembly(Box<Assembly>),
}

pub struct Loop {
    pub form: LoopForm,
    pub body: Stmt,
    pub hints: Vec<LoopHint>,
}

#[derive(Clone, Copy)]
pub enum LoopForm {
    While(ExprId),
    DoWhile(ExprId),
    /// The first clause is a statement before the loop.
    For {
        condition: Option<ExprId>,
        step: Option<ExprId>,
    },
}

/// What a pragma asks of a loop: the name of a hint after `llvm.loop.`, and its number if it has one.
#[derive(Clone, Copy)]
pub struct LoopHint(pub &'static str, pub Option<u32>);

/// An `asm` with no instructions. It hides values and memory from the optimizer.
#[derive(Default)]
pub struct Assembly {
    pub is_volatile: bool,
    pub outputs: Vec<AssemblyOutput>,
    pub inputs: Vec<AssemblyInput>,
    pub clobbers: Vec<String>,
}

pub struct AssemblyOutput {
    pub place: ExprId,
    pub is_in_memory: bool,
    /// `"+r"`, and not `"=r"`.
    pub is_read: bool,
}

#[derive(Clone, Copy)]
pub enum AssemblyInput {
    Register(ExprId),
    Memory(ExprId),
    /// It lies where the output with this index does, and so becomes that output's value.
    Tied(ExprId, usize),
}

#[derive(Default)]
pub struct Cases {
    /// The lowest and the highest value of each, in the order in which they are written.
    pub ranges: Vec<(i128, i128, LabelId)>,
    pub default: Option<LabelId>,
    /// The same ranges, sorted.
    taken: BTreeMap<i128, i128>,
}

impl Cases {
    /// Tells whether the values were all still free.
    pub fn add(&mut self, low: i128, high: i128, label: LabelId) -> bool {
        let is_free = self
            .taken
            .range(..=high)
            .next_back()
            .is_none_or(|(_, &end)| end < low);
        if is_free && low <= high {
            self.taken.insert(low, high);
            self.ranges.push((low, high, label));
        }
        is_free
    }
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
    /// The height of its tree.
    pub depth: u32,
}

pub enum ExprKind {
    Integer(i128),
    /// Its bits.
    Float(u128),

    // These name a place in memory, and have no value until they are read.
    Object(ObjectId),
    /// With its terminating zero.
    String(Rc<[u32]>),
    /// A compound literal.
    Literal(ObjectId),
    Dereference(ExprId),
    /// By its index.
    Member(ExprId, usize),
    /// Holds a value that several parts of one initializer have. It is computed for the first.
    Shared(ExprId),

    Read(ExprId),
    AddressOf(ExprId),
    /// From an array to the address of its first element.
    Decay(ExprId),
    Convert(ExprId),
    Negate(ExprId),
    Complement(ExprId),
    Not(ExprId),
    /// Both operands have one type, unless the operator is `&&` or `||`.
    Binary(Operator, ExprId, ExprId),
    /// A pointer, and a signed integer that is added to it or subtracted.
    Offset(Operator, ExprId, ExprId),
    /// Between two pointers, in elements.
    Distance(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    Assign(ExprId, ExprId),
    Update(Update),
    /// A pointer to a function, and the arguments.
    Call(ExprId, Vec<ExprId>),
    /// A call of one of LLVM's intrinsics, by its whole name.
    Intrinsic(String, Vec<ExprId>),
    /// Stores a result through the last operand, and tells whether it overflowed. The other two may
    /// have any integer types.
    Checked(Operator, [ExprId; 3]),
    Alloca(ExprId),
    Unreachable,
    VaArg(ExprId),
    /// Of a type whose size is known only at run time.
    SizeOf(Ty),
    LabelAddress(LabelId),
    /// GNU's `({ ... })`, with the expression that gives its value.
    Statements(Vec<Stmt>, Option<ExprId>),
}

/// `target += operand` and its kin, `++` and `--` among them.
#[derive(Clone, Copy)]
pub struct Update {
    pub operator: Operator,
    pub target: ExprId,
    pub operand: ExprId,
    /// The type in which the new value is computed.
    pub via: Ty,
    /// The name of the new value, for `++` and `--`.
    pub step_name: Option<&'static str>,
    pub gives_old_value: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(
            self,
            Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual
        )
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }
}

/// The binary operator that is spelled like this, and how tightly it binds.
pub fn precedence(text: &str) -> Option<(Operator, u8)> {
    use Operator::*;
    Some(match text {
        "*" => (Multiply, 10),
        "/" => (Divide, 10),
        "%" => (Remainder, 10),
        "+" => (Add, 9),
        "-" => (Subtract, 9),
        "<<" => (ShiftLeft, 8),
        ">>" => (ShiftRight, 8),
        "<" => (Less, 7),
        ">" => (Greater, 7),
        "<=" => (LessOrEqual, 7),
        ">=" => (GreaterOrEqual, 7),
        "==" => (Equal, 6),
        "!=" => (NotEqual, 6),
        "&" => (BitAnd, 5),
        "^" => (BitXor, 4),
        "|" => (BitOr, 3),
        "&&" => (And, 2),
        "||" => (Or, 1),
        _ => return None,
    })
}

impl ExprKind {
    /// Calls `visit` on each operand.
    pub fn each_operand(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match *self {
            Integer(_) | Float(_) | Object(_) | String(_) | Literal(_) | Unreachable
            | SizeOf(_) => {}
            LabelAddress(_) | Statements(_, None) => {}
            Dereference(only) | Member(only, _) | Read(only) | AddressOf(only) | Decay(only) => {
                visit(only)
            }
            Convert(only) | Negate(only) | Complement(only) | Not(only) => visit(only),
            Shared(only) | Alloca(only) | VaArg(only) | Statements(_, Some(only)) => visit(only),
            Binary(_, left, right)
            | Offset(_, left, right)
            | Distance(left, right)
            | Comma(left, right)
            | Assign(left, right) => [left, right].into_iter().for_each(visit),
            Update(update) => [update.target, update.operand].into_iter().for_each(visit),
            Conditional(first, second, third) | Checked(_, [first, second, third]) => {
                [first, second, third].into_iter().for_each(visit);
            }
            Call(callee, ref arguments) => {
                arguments.iter().copied().chain([callee]).for_each(visit)
            }
            Intrinsic(_, ref arguments) => arguments.iter().copied().for_each(visit),
        }
    }
}

impl Unit<'_> {
    pub fn kind(&self, expr: ExprId) -> &ExprKind {
        &self.exprs[expr].kind
    }

    pub fn ty(&self, expr: ExprId) -> Ty {
        self.exprs[expr].ty
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.exprs[expr].span
    }

    /// The member that an expression names.
    pub fn member(&self, expr: ExprId) -> Option<&Member> {
        match *self.kind(expr) {
            ExprKind::Member(whole, index) => self.types.members(self.ty(whole)).get(index),
            _ => None,
        }
    }

    /// The function that a call names directly.
    pub fn named_callee(&self, pointer: ExprId) -> Option<ObjectId> {
        match *self.kind(pointer) {
            ExprKind::AddressOf(place) if let ExprKind::Object(object) = *self.kind(place) => {
                Some(object)
            }
            _ => None,
        }
    }

    /// How many elements an array's initializer reaches over.
    pub fn length_of(&self, init: &Init) -> u64 {
        match init {
            Init::Parts(parts) => parts.keys().next_back().map_or(0, |last| last + 1),
            Init::Value(string) if let ExprKind::String(units) = self.kind(*string) => {
                units.len() as u64
            }
            _ => 0,
        }
    }

    /// What an initializer gives to a struct's last member, if that is an array with no length.
    pub fn flexible_part<'i>(&self, ty: Ty, init: &'i Init) -> Option<&'i Init> {
        let (Init::Parts(parts), [earlier @ .., last]) = (init, self.types.members(ty)) else {
            return None;
        };
        let part = parts.get(&(earlier.len() as u64));
        part.filter(|part| self.types.size(last.ty).is_none() && self.length_of(part) > 0)
    }

    /// The type of an element of an array, or of a member of a record.
    pub fn part_type(&self, whole: Ty, index: u64) -> Ty {
        match self.types.array(whole) {
            Some((element, _)) => element,
            None => self.types.members(whole)[index as usize].ty,
        }
    }
}
