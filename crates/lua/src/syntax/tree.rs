//! The tree that lowering and lint read.
//!
//! Every `line` is the one that gopher-lua blames for that node, which is not always where its span
//! starts.

use healthpad_manifest::Span;

#[derive(Debug)]
pub struct Tree {
    pub body: Block,
    /// Indexed by [`LocalId`].
    pub locals: Vec<Local>,
    pub comments: Vec<Span>,
}

/// One declaration: two locals of the same name have different ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub usize);

/// One label, unique in the whole script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub usize);

#[derive(Debug)]
pub struct Local {
    pub name: String,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub line: u32,
}

#[derive(Debug)]
pub enum StatementKind {
    Local {
        names: Vec<LocalId>,
        values: Vec<Expr>,
    },
    /// The name is in scope inside `function`, an [`ExprKind::Function`]. In gopher-lua,
    /// `local f = function` means the same.
    LocalFunction {
        name: LocalId,
        function: Expr,
    },
    /// Targets are locals, globals or indexings. `function a.b() end` is an assignment too.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    Call(Expr),
    Do(Block),
    If {
        arms: Vec<Arm>,
        otherwise: Option<Block>,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Repeat {
        body: Block,
        condition: Expr,
    },
    NumericFor {
        variable: LocalId,
        start: Expr,
        limit: Expr,
        step: Option<Expr>,
        body: Block,
    },
    GenericFor {
        variables: Vec<LocalId>,
        values: Vec<Expr>,
        body: Block,
    },
    Return(Vec<Expr>),
    Break,
    Goto(LabelId),
    Label(LabelId),
}

/// An `if` or `elseif` with its block.
#[derive(Debug)]
pub struct Arm {
    pub condition: Expr,
    pub body: Block,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub line: u32,
}

impl Expr {
    /// Whether this is a call with no parentheses around it.
    pub fn is_call(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Call { .. } | ExprKind::MethodCall { .. }
        )
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Nil,
    Bool(bool),
    Number(f64),
    /// With its escapes decoded.
    String(Vec<u8>),
    Varargs,
    Local(LocalId),
    Global(String),
    /// `a.b` has the string `b` as its key.
    Index {
        object: Box<Expr>,
        key: Box<Expr>,
    },
    Call {
        function: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// `method` is a string.
    MethodCall {
        object: Box<Expr>,
        method: Box<Expr>,
        arguments: Vec<Expr>,
    },
    Function(Function),
    Table(Vec<Field>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Parenthesized(Box<Expr>),
}

#[derive(Debug)]
pub struct Function {
    /// A method's `self` comes first.
    pub parameters: Vec<LocalId>,
    pub takes_varargs: bool,
    /// Lua 5.0's implicit `arg`, when the body names it and gopher-lua would fill it with the varargs.
    pub arg_table: Option<LocalId>,
    pub body: Block,
}

/// An entry of a table constructor. `name = value` has the string `name` as its key.
#[derive(Debug)]
pub struct Field {
    pub key: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Concat,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
}

impl Expr {
    /// Whether it gives any number of values when it ends a list.
    pub fn gives_many(&self) -> bool {
        use ExprKind::*;
        matches!(self.kind, Varargs | Call { .. } | MethodCall { .. })
    }

    /// Whether this calls `pcall` or `xpcall`.
    pub fn is_protected_call(&self) -> bool {
        matches!(&self.kind, ExprKind::Call { function, .. }
            if matches!(&function.kind, ExprKind::Global(name) if name == "pcall" || name == "xpcall"))
    }

    /// The operands of a chain of `..`, which is one operation.
    pub fn concatenated(&self) -> Vec<&Expr> {
        let (mut operands, mut rest) = (Vec::new(), self);
        while let ExprKind::Binary(BinaryOp::Concat, left, right) = &rest.without_parentheses().kind
        {
            operands.push(&**left);
            rest = right;
        }
        operands.push(rest);
        operands
    }

    pub fn without_parentheses(&self) -> &Expr {
        match &self.kind {
            ExprKind::Parenthesized(inner) => inner.without_parentheses(),
            _ => self,
        }
    }
}

impl BinaryOp {
    pub fn is_arithmetic(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Subtract | Multiply | Divide | Modulo | Power)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or)
    }

    pub fn is_comparison(self) -> bool {
        self.is_ordering() || matches!(self, BinaryOp::Equal | BinaryOp::NotEqual)
    }

    /// `<`, `<=`, `>` or `>=`.
    pub fn is_ordering(self) -> bool {
        use BinaryOp::*;
        matches!(self, Less | LessEqual | Greater | GreaterEqual)
    }
}
