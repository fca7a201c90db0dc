//! Small questions about one expression.

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Field, Node, UnaryOp};

pub fn string(expr: &Expr) -> Option<&str> {
    match &expr.without_parentheses().kind {
        ExprKind::String(bytes) => str::from_utf8(bytes).ok(),
        _ => None,
    }
}

/// The two halves of `object.name` or `object["name"]`.
pub fn member(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.without_parentheses().kind {
        ExprKind::Index { object, key } => Some((object, string(key)?)),
        _ => None,
    }
}

pub fn is_global(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Global(global) if global == name)
}

/// The arguments, if this calls a global such as `pairs` or a library function such as `table.sort`.
pub fn call_of<'t>(expr: &'t Expr, name: &str) -> Option<&'t [Expr]> {
    let ExprKind::Call {
        function,
        arguments,
    } = &expr.without_parentheses().kind
    else {
        return None;
    };
    let is_named = match name.split_once('.') {
        Some((library, name)) => {
            member(function).is_some_and(|(object, key)| key == name && is_global(object, library))
        }
        None => is_global(function, name),
    };
    is_named.then_some(arguments)
}

/// The type of a value that is written out.
pub fn literal_type(expr: &Expr) -> Option<&'static str> {
    Some(match &expr.without_parentheses().kind {
        ExprKind::Nil => "nil",
        ExprKind::Bool(_) => "boolean",
        ExprKind::Number(_) => "number",
        ExprKind::String(_) => "string",
        ExprKind::Table(_) => "table",
        ExprKind::Function(_) => "function",
        _ => return None,
    })
}

/// The type that a literal or an operator always gives, metatables aside.
pub fn evident_type(expr: &Expr) -> Option<&'static str> {
    use BinaryOp::*;
    Some(match &expr.without_parentheses().kind {
        ExprKind::Unary(UnaryOp::Not, _) => "boolean",
        ExprKind::Unary(..) => "number",
        ExprKind::Binary(And | Or, ..) => return None,
        ExprKind::Binary(Concat, ..) => "string",
        // `"a" + b` gives no value at all.
        ExprKind::Binary(Add, ..)
            if operands(expr, Add).into_iter().any(|e| string(e).is_some()) =>
        {
            return None;
        }
        // Nor does `"a" + b - 1`.
        ExprKind::Binary(Subtract, left, _) if matches!(left.kind, ExprKind::Binary(Add, ..)) => {
            return evident_type(left);
        }
        ExprKind::Binary(Add | Subtract | Multiply | Divide | Modulo | Power, ..) => "number",
        ExprKind::Binary(..) => "boolean",
        _ => return literal_type(expr),
    })
}

/// Whether a literal counts as true.
pub fn truth(expr: &Expr) -> Option<bool> {
    match &expr.without_parentheses().kind {
        ExprKind::Nil | ExprKind::Bool(false) => Some(false),
        ExprKind::Unary(UnaryOp::Not, inner) => truth(inner).map(|truth| !truth),
        _ => literal_type(expr).map(|_| true),
    }
}

/// `subject == literal` or `subject ~= literal`, written either way round.
pub struct Comparison<'t> {
    pub subject: &'t Expr,
    pub literal: &'t Expr,
    pub is_equal: bool,
}

pub fn comparison(expr: &Expr) -> Option<Comparison<'_>> {
    let ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) =
        &expr.without_parentheses().kind
    else {
        return None;
    };
    let (subject, literal) = match (literal_type(left), literal_type(right)) {
        (None, Some(_)) => (left, right),
        (Some(_), None) => (right, left),
        _ => return None,
    };
    Some(Comparison {
        subject: subject.without_parentheses(),
        literal: literal.without_parentheses(),
        is_equal: *op == BinaryOp::Equal,
    })
}

/// The operands of a chain such as `a and b and c`. Anything else is a chain of one.
pub fn operands(expr: &Expr, of: BinaryOp) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(op, left, right) if *op == of => {
            let mut all = operands(left, of);
            all.extend(operands(right, of));
            all
        }
        _ => vec![expr],
    }
}

/// Argo CD reads the keys of a result in any letter case.
pub fn result_field<'t>(fields: &'t [Field], name: &str) -> Option<&'t Field> {
    let is_named = |key: &str| key.eq_ignore_ascii_case(name);
    fields
        .iter()
        .rfind(|field| field.key.as_ref().and_then(string).is_some_and(is_named))
}

/// Whether `node`, or any expression below it, passes the test.
pub fn contains<'t>(node: Node<'t>, mut test: impl FnMut(&'t Expr) -> bool) -> bool {
    let mut found = false;
    node.walk(|node, _| found = found || matches!(node, Node::Expr(expr) if test(expr)));
    found
}

pub fn is_function(node: &Node) -> bool {
    matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Function(_)))
}
