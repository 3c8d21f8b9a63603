//! From the compiler's tree to the frozen one.

use super::syntax::{
    Declaration, Expression, ExpressionKind, Function, Parameter, Statement, StatementKind, Tree,
    TypeName,
};
use crate::parse::{self as real, Declaration as D, ExpressionKind as E, StatementKind as S};

impl Tree {
    pub(super) fn of(real: &real::Tree) -> Self {
        Self {
            attributes: real.attributes.clone(),
            declaration: declaration(real.declaration.clone()),
            expressions: (0..real.expressions.len() as u32)
                .map(|id| expression(real, real::ExpressionId(id)))
                .collect(),
            statements: real.statements.iter().map(statement).collect(),
            locals: real.locals.clone(),
            has_errors: real.has_errors,
            real: real.clone(),
        }
    }
}

fn declaration(real: D) -> Declaration {
    let parameter = |it: real::Parameter| Parameter {
        attributes: it.attributes,
        local: it.local,
        annotation: type_name(it.annotation),
    };
    match real {
        D::Function(it) => Declaration::Function(Function {
            name: it.name,
            parameters: it.parameters.into_iter().map(parameter).collect(),
            result: type_name(it.result),
            header: it.header,
            is_header_broken: it.is_header_broken,
            body: it.body,
        }),
        D::Constant {
            name,
            annotation,
            value,
        } => {
            let annotation = annotation.map(type_name);
            Declaration::Constant {
                name,
                annotation,
                value,
            }
        }
        D::Import { path, .. } => Declaration::Import { path },
        _ => Declaration::Invalid,
    }
}

fn type_name(real: real::TypeName) -> TypeName {
    TypeName {
        parts: real.parts.into_iter().map(part).collect(),
        tokens: real.tokens,
    }
}

fn part(real: real::TypePart) -> real::Name {
    let is_plain = real.module.is_none() && real.lengths.is_empty();
    real::Name {
        text: if is_plain { real.name.text } else { "".into() },
        tokens: real.tokens,
    }
}

fn statement(real: &real::Statement) -> Statement {
    use StatementKind as K;
    let kind = match real.kind.clone() {
        S::Declare {
            locals,
            annotation,
            value,
        } => {
            let annotation = annotation.map(|it| Box::new(type_name(*it)));
            K::Declare {
                locals,
                annotation,
                value,
            }
        }
        S::Assign {
            target,
            operator,
            sign,
            value,
        } => K::Assign {
            target,
            operator,
            sign,
            value,
        },
        S::If { arms, otherwise } => K::If { arms, otherwise },
        S::For {
            index,
            start,
            end,
            body,
        } => K::For {
            index,
            start,
            end,
            body,
        },
        S::Return(value) => K::Return(value),
        S::Break => K::Break,
        S::Continue => K::Continue,
        S::Block(statements) => K::Block(statements),
        S::Expression(value) => K::Expression(value),
        _ => K::Empty,
    };
    Statement {
        kind,
        tokens: real.tokens,
        is_broken: real.is_broken,
    }
}

fn expression(tree: &real::Tree, id: real::ExpressionId) -> Expression {
    use ExpressionKind as K;
    let real = &tree[id];
    let is_plain = |arguments: &[_]| {
        tree.module(id).is_none() && arguments.iter().all(|&it| tree.label(it).is_none())
    };
    let kind = match real.kind.clone() {
        E::Number(bits) => K::Number(bits),
        E::Bool(holds) => K::Bool(holds),
        E::Name(name) => K::Name(name),
        E::Group(inner) => K::Group(inner),
        E::Tuple(parts) => K::Tuple(parts),
        E::Negate(operand) => K::Negate(operand),
        E::Not(operand) => K::Not(operand),
        E::Binary {
            operator,
            sign,
            left,
            right,
        } => K::Binary {
            operator,
            sign,
            left,
            right,
        },
        E::Conditional {
            condition,
            then,
            otherwise,
        } => K::Conditional {
            condition,
            then,
            otherwise,
        },
        E::Call { callee, arguments } if is_plain(&arguments) => K::Call { callee, arguments },
        E::Swizzle { base, letters } => K::Swizzle { base, letters },
        E::Index { base, index } => K::Index { base, index },
        _ => K::Missing,
    };
    Expression {
        kind,
        tokens: real.tokens,
    }
}
