//! Gives each node a type, and reports those that have none.

use std::rc::Rc;

use healthpad_manifest::Span;

use super::unify::Bindings;
use super::{Signature, Type, comma_separated, operators};
use crate::Variable;
use crate::library::{self, Library};
use crate::syntax::{Call, Expr, Issue, Item, Kind, Loop, Macro};
use crate::value::Value;
use crate::{Environment, hints};

/// cel-go reports no more than this.
const MOST_ISSUES: usize = 100;

/// Also narrows each call to its overload, where the types settle it.
pub fn check(
    expr: &mut Expr,
    environment: &'static Environment,
    variables: &[Variable],
) -> Vec<Issue> {
    let mut checker = Checker {
        environment,
        scope: variables
            .iter()
            .map(|v| (v.name.into(), v.of_type.clone()))
            .collect(),
        bindings: Bindings::default(),
        issues: Vec::new(),
        format_issues: Vec::new(),
    };
    checker.check(expr);
    let mut issues = if checker.issues.is_empty() {
        checker.format_issues
    } else {
        checker.issues
    };
    issues.truncate(MOST_ISSUES);
    issues.sort_by_key(|issue| issue.at);
    issues
}

struct Checker {
    environment: &'static Environment,
    scope: Vec<(Rc<str>, Type)>,
    bindings: Bindings,
    issues: Vec<Issue>,
    /// These count only when the types are right.
    format_issues: Vec<Issue>,
}

impl Checker {
    fn check(&mut self, expr: &mut Expr) -> Type {
        let here = Place::of(expr);
        let found = match &mut expr.kind {
            Kind::Literal(Value::Type(name)) => Type::Named("type", vec![Type::plain(name)]),
            Kind::Literal(value) => Type::plain(value.type_name()),
            Kind::Name(name) => self.name(&here, name),
            Kind::Select {
                operand, optional, ..
            } => self.field(&here, operand, *optional),
            Kind::Has { operand, .. } => {
                self.field(&here, operand, false);
                Type::BOOL
            }
            Kind::Index {
                operand,
                index,
                optional,
            } => {
                let name = if *optional { "_[?_]" } else { "_[_]" };
                self.operation(&here, name, vec![operand, index]).0
            }
            Kind::Not(operand) => self.operation(&here, "!_", vec![operand]).0,
            Kind::Negate(operand) => self.operation(&here, "-_", vec![operand]).0,
            Kind::Binary {
                operator,
                left,
                right,
                resolved,
            } => {
                let (result, only) = self.operation(&here, &operator.function(), vec![left, right]);
                *resolved = only.is_some();
                result
            }
            Kind::Logic { terms, .. } => {
                let wrong = terms
                    .iter_mut()
                    .filter_map(|term| self.condition(term).err())
                    .count();
                if wrong == 0 { Type::BOOL } else { Type::Error }
            }
            Kind::Conditional(parts) => {
                self.operation(&here, "_?_:_", parts.iter_mut().collect()).0
            }
            Kind::List(items) => self.list(items).0,
            Kind::Map(entries) => self.map(entries),
            Kind::Message(name) => self.undeclared(&here, name, None),
            Kind::Call(call) => self.call(&here, call),
            Kind::Loop(each) => self.each(&here, each),
        };
        self.bindings.resolve(&found)
    }

    fn name(&mut self, here: &Place, name: &str) -> Type {
        if let Some((_, found)) = self.scope.iter().rfind(|(known, _)| &**known == name) {
            return found.clone();
        }
        if let Some(name) = Type::called(name, self.environment) {
            let inner = match name {
                "list" | Value::OPTIONAL => 1,
                "map" => 2,
                _ => 0,
            };
            return Type::Named("type", vec![Type::Named(name, vec![Type::Dyn; inner])]);
        }
        if self.issues.len() >= MOST_ISSUES {
            return Type::Error;
        }
        let known = self.scope.iter().map(|(name, _)| &**name);
        let hint = hints::unknown_variable(self.environment, name, known);
        self.undeclared(here, name, Some(hint))
    }

    fn field(&mut self, here: &Place, operand: &mut Expr, optional: bool) -> Type {
        let (container, is_optional) = unwrapped(self.check(operand));
        let field = match container {
            Type::Named("map", mut inner) => inner.remove(1),
            Type::Named(..) => {
                self.report(
                    here,
                    format!("type '{container}' does not support field selection"),
                    None,
                );
                Type::Dyn
            }
            _ => {
                self.bindings.fit(&Type::Dyn, &container);
                Type::Dyn
            }
        };
        if optional || is_optional {
            Type::optional(field)
        } else {
            field
        }
    }

    /// The list's type, and that of each item.
    fn list(&mut self, items: &mut [Item]) -> (Type, Vec<Type>) {
        let (mut joined, mut each) = (None, Vec::new());
        for item in items {
            let found = self.item(item);
            joined = Some(self.bindings.join(joined, found.clone()));
            each.push(found);
        }
        (
            Type::list(joined.unwrap_or_else(|| self.bindings.fresh())),
            each,
        )
    }

    fn map(&mut self, entries: &mut [(Expr, Item)]) -> Type {
        let (mut keys, mut values) = (None, None);
        for (key, item) in entries {
            let key = self.check(key);
            keys = Some(self.bindings.join(keys, key));
            let value = self.item(item);
            values = Some(self.bindings.join(values, value));
        }
        Type::Named(
            "map",
            [keys, values]
                .map(|found| found.unwrap_or_else(|| self.bindings.fresh()))
                .into(),
        )
    }

    fn item(&mut self, item: &mut Item) -> Type {
        let found = self.check(&mut item.value);
        if !item.optional {
            return found;
        }
        let (inner, is_optional) = unwrapped(found);
        if !is_optional && inner != Type::Dyn {
            self.mismatch(&item.value, &Type::optional(inner.clone()), &inner);
        }
        inner
    }

    fn condition(&mut self, expr: &mut Expr) -> Result<(), ()> {
        let found = self.check(expr);
        if self.bindings.fit(&found, &Type::BOOL) {
            return Ok(());
        }
        self.mismatch(expr, &Type::BOOL, &found);
        Err(())
    }

    fn call(&mut self, here: &Place, call: &mut Call) -> Type {
        let args = match &mut call.args[..] {
            [
                template,
                Expr {
                    kind: Kind::List(items),
                    ..
                },
            ] if call.name == "format" && template.string_literal().is_some() => {
                let (list, types) = self.list(items);
                self.format_string(
                    here,
                    template.string_literal().map_or("", |text| text),
                    items,
                    &types,
                );
                vec![Type::plain("string"), list]
            }
            args => args.iter_mut().map(|arg| self.check(arg)).collect(),
        };
        if call.overloads.is_empty() {
            let here = Place {
                span: call.name_span.clone(),
                at: here.at,
            };
            return self.undeclared(
                &here,
                &call.name,
                Some(hints::unknown_function(self.environment, call)),
            );
        }
        let signatures: Vec<_> = call
            .overloads
            .iter()
            .map(|overload| &overload.signature)
            .collect();
        let (result, only) = self.choose(here, &call.name, call.is_method, &signatures, &args);
        if let Some(only) = only {
            call.overloads = vec![call.overloads[only]];
        }
        result
    }

    fn format_string(&mut self, here: &Place, template: &str, items: &[Item], types: &[Type]) {
        if let Err((item, message)) = library::check_format(template, types) {
            let place = item.map_or_else(|| here.clone(), |item| Place::of(&items[item].value));
            self.format_issues.push(place.issue(message));
        }
    }

    fn each(&mut self, here: &Place, each: &mut Loop) -> Type {
        let range = self.check(&mut each.range);
        let item = match each.kind {
            Macro::OptMap | Macro::OptFlatMap => self.content(here, &range),
            _ => self.element(&each.range, &range),
        };
        self.scope.push((each.variable.clone(), item.clone()));
        let guard = each.guard.as_mut().map(|guard| self.check(guard));
        let result = match each.kind {
            Macro::All | Macro::Exists => {
                self.condition(&mut each.body).ok();
                Type::BOOL
            }
            _ => {
                let body = self.check(&mut each.body);
                self.collected(here, each.kind, [range, item, body], guard)
            }
        };
        self.scope.pop();
        result
    }

    /// cel-go expands these macros to other operations, and its messages speak of those.
    fn collected(
        &mut self,
        here: &Place,
        name: Macro,
        [range, item, body]: [Type; 3],
        guard: Option<Type>,
    ) -> Type {
        let mut choice = |condition: Type, then: &Type, otherwise: &Type| {
            self.operator(here, "_?_:_", &[condition, then.clone(), otherwise.clone()])
                .0
        };
        match name {
            Macro::ExistsOne => {
                choice(body, &Type::INT, &Type::INT);
                Type::BOOL
            }
            Macro::Filter | Macro::Map => {
                let (condition, item) = if name == Macro::Map {
                    (guard, body)
                } else {
                    (Some(body), item)
                };
                let list = Type::list(item);
                choice(condition.unwrap_or(Type::BOOL), &list, &list);
                list
            }
            Macro::OptMap => Type::optional(body),
            Macro::OptFlatMap => {
                let none = Type::optional(self.bindings.fresh());
                self.operator(here, "_?_:_", &[Type::BOOL, body, none]).0
            }
            _ => {
                self.operator(here, "@sortByAssociatedKeys", &[range, Type::list(body)])
                    .0
            }
        }
    }

    fn element(&mut self, expr: &Expr, range: &Type) -> Type {
        match range {
            Type::Named("list" | "map", inner) => inner[0].clone(),
            Type::Named(..) => {
                let message = format!(
                    "expression of type '{range}' cannot be range of a comprehension (must be list, map, or dynamic)"
                );
                self.report(&Place::of(expr), message, None)
            }
            _ => {
                self.bindings.fit(&Type::Dyn, range);
                Type::Dyn
            }
        }
    }

    fn content(&mut self, here: &Place, optional: &Type) -> Type {
        let [_, content] = ["hasValue", "value"].map(|name| {
            let overloads = library::overloads(self.environment, name);
            let signatures: Vec<_> = overloads
                .iter()
                .map(|overload| &overload.signature)
                .collect();
            self.choose(
                here,
                name,
                true,
                &signatures,
                std::slice::from_ref(optional),
            )
            .0
        });
        content
    }

    fn operation(
        &mut self,
        here: &Place,
        name: &str,
        operands: Vec<&mut Expr>,
    ) -> (Type, Option<usize>) {
        let args: Vec<_> = operands
            .into_iter()
            .map(|operand| self.check(operand))
            .collect();
        self.operator(here, name, &args)
    }

    fn operator(&mut self, here: &Place, name: &str, args: &[Type]) -> (Type, Option<usize>) {
        let signatures = operators::signatures(name, self.environment.has(Library::Optionals));
        self.choose(here, name, signatures[0].is_method, &signatures, args)
    }

    /// The result's type, and the position of the signature if only one fits.
    fn choose(
        &mut self,
        here: &Place,
        name: &str,
        is_method: bool,
        signatures: &[&Signature],
        args: &[Type],
    ) -> (Type, Option<usize>) {
        let mut chosen = None;
        for (position, signature) in signatures
            .iter()
            .enumerate()
            .filter(|(_, s)| s.is_method == is_method)
        {
            if let Some(result) = self.bindings.apply(signature, args) {
                chosen = Some(match chosen {
                    None => (result, Some(position)),
                    Some((earlier, _)) if earlier == result => (result, None),
                    Some(_) => (Type::Dyn, None),
                });
            }
        }
        chosen.unwrap_or_else(|| {
            let args: Vec<_> = args.iter().map(|arg| self.bindings.resolve(arg)).collect();
            let written = match args.split_first() {
                Some((receiver, rest)) if is_method => {
                    format!("{receiver}.({})", comma_separated(rest))
                }
                _ => format!("({})", comma_separated(&args)),
            };
            let message = format!("found no matching overload for '{name}' applied to '{written}'");
            let names: Vec<_> = args
                .iter()
                .map(|arg| {
                    if let Type::Named(name, _) = arg {
                        *name
                    } else {
                        "dyn"
                    }
                })
                .collect();
            let hint =
                hints::usage(self.environment, name).or_else(|| hints::operand_types(&names));
            (self.report(here, message, hint), None)
        })
    }

    fn mismatch(&mut self, expr: &Expr, expected: &Type, found: &Type) {
        let is_optional = matches!(found, Type::Named(Value::OPTIONAL, _));
        let hint = is_optional.then(|| hints::UNWRAP.into());
        self.report(
            &Place::of(expr),
            format!("expected type '{expected}' but found '{found}'"),
            hint,
        );
    }

    fn undeclared(&mut self, here: &Place, name: &str, hint: Option<String>) -> Type {
        self.report(
            here,
            format!("undeclared reference to '{name}' (in container '')"),
            hint,
        )
    }

    fn report(&mut self, here: &Place, message: String, hint: Option<String>) -> Type {
        self.issues.push(here.issue(message).with_hint(hint));
        Type::Error
    }
}

/// What is inside an optional, and whether it was one.
fn unwrapped(found: Type) -> (Type, bool) {
    match found {
        Type::Named(Value::OPTIONAL, mut inner) => (inner.remove(0), true),
        other => (other, false),
    }
}

/// Where an issue would be marked, and where cel-go would put its caret.
#[derive(Clone)]
struct Place {
    span: Span,
    at: usize,
}

impl Place {
    fn of(expr: &Expr) -> Place {
        Place {
            span: expr.span.clone(),
            at: expr.at,
        }
    }

    fn issue(&self, message: String) -> Issue {
        Issue {
            at: self.at,
            ..Issue::new(self.span.clone(), message)
        }
    }
}
