//! The grammar of items, attributes and types.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::expression::expression;
use super::reader::Reader;
use super::statement::block;
use crate::parse::{
    Attribute, Declaration, ExpressionId, Function, LocalKind, Name, Parameter, StatementKind,
    TokenKind as T, Tokens, TypeName,
};
use crate::{Code, Diagnostic};

/// It takes every token, whatever they are, and leaves the item in the reader's tree.
pub(super) fn item<'a>() -> Rule<'a, ()> {
    let expression = expression();
    let attributes = attributes(&expression);
    let declaration = choice((
        function(&expression, &attributes),
        constant(&expression),
        attempt(Reader::import),
        step(Reader::foreign_item).to(Declaration::Invalid),
    ));
    let whole = attributes
        .then_ignore(step(Reader::qualifier))
        .then(declaration);
    whole.build(|reader, (attributes, declaration), _| {
        reader.tree.attributes = attributes;
        reader.tree.declaration = declaration;
        reader.end_item();
    })
}

fn attributes<'a>(expression: &Rule<'a, ExpressionId>) -> Rule<'a, Vec<Attribute>> {
    let label = attempt(|reader| {
        let [T::Name, T::Equal, ..] = reader.rest() else {
            return None;
        };
        reader.at += 2;
        Some(reader.name_of(Tokens::one(reader.at - 2)))
    });
    let list = label
        .or_not()
        .then(expression.clone())
        .list(Reader::sees_expression);
    let arguments = just(T::OpenParen)
        .ignore_then(list)
        .build(|reader, arguments, open| {
            reader.close(open, "`,` or `)`");
            arguments
        });
    let name = attempt(|reader| reader.eat(T::At).then(|| reader.attribute_name()));
    let attribute = name.then(arguments.or_not());
    let attribute = attribute.build(|reader, (name, arguments), start| Attribute {
        name,
        arguments: arguments.unwrap_or_default(),
        tokens: reader.since(start),
    });
    attribute.repeated().collect().boxed()
}

fn function<'a>(
    expression: &Rule<'a, ExpressionId>,
    attributes: &Rule<'a, Vec<Attribute>>,
) -> Rule<'a, Declaration> {
    let parameter = attributes
        .clone()
        .build(|reader, attributes, _| reader.parameter(attributes));
    let list = parameter.list(|reader| match reader.rest() {
        [T::Name | T::At | T::Colon | T::In | T::Var, ..] => true,
        [kind, T::Colon, ..] => kind.is_keyword(),
        _ => false,
    });
    let parameters = just(T::OpenParen)
        .ignore_then(list)
        .build(|reader, parameters, open| {
            reader.close(open, "`,` or `)`");
            parameters
        });
    let no_parameters = step(|reader| {
        reader.fail(reader.expected("`(`"));
        Vec::new()
    });
    let name = attempt(|reader| {
        reader
            .eat(T::Fn)
            .then(|| reader.name("the function's name"))
    });
    let header = name
        .then(parameters.or(no_parameters))
        .then(step(Reader::result_type));
    let header = header.build(|reader, header, start| {
        let tokens = reader.since(start);
        reader.skip_to_block();
        let is_broken = reader.was_broken();
        if is_broken {
            reader.mark_unread(reader.since(start));
        }
        (header, tokens, is_broken)
    });
    let no_body = step(|reader| {
        reader.fail(reader.expected("`{`"));
        reader.add_statement(StatementKind::Block([].into()), reader.at, true)
    });
    let whole = header.then(block(expression).or(no_body));
    whole.build(
        |_, ((((name, parameters), result), header, is_header_broken), body), _| {
            Declaration::Function(Function {
                name,
                parameters,
                result,
                header,
                is_header_broken,
                body,
            })
        },
    )
}

fn constant<'a>(expression: &Rule<'a, ExpressionId>) -> Rule<'a, Declaration> {
    let head = attempt(|reader| {
        reader.eat(T::Const).then(|| {
            reader.leading_type();
            let name = reader.name("the constant's name");
            (name, reader.eat(T::Colon).then(|| reader.type_name()))
        })
    });
    let value = when(Reader::initializer)
        .ignore_then(expression.clone())
        .or(step(Reader::missing));
    head.then(value)
        .build(|reader, ((name, annotation), mut value), _| {
            if reader.end_statement() {
                value = reader.missing();
            }
            Declaration::Constant {
                name,
                annotation,
                value,
            }
        })
}

impl Reader<'_> {
    fn import(&mut self) -> Option<Declaration> {
        if !self.eat(T::Import) {
            return None;
        }
        let start = self.at;
        if !self.eat(T::String) {
            let hint = "write `import \"std/noise\";` or `import \"./shapes.sl\";`";
            self.fail(self.expected("a path in quotes").hint(hint));
        }
        let mut path = self.name_of(self.since(start));
        path.text = path.text.trim_matches('"').into();
        if self.end_statement() {
            path = self.name_of(self.since(self.at));
        }
        Some(Declaration::Import { path })
    }

    fn attribute_name(&mut self) -> Name {
        if self.starts_line(self.at) && !self.sees(T::Name) {
            self.fail(self.expected("an attribute"));
            return self.name_of(self.since(self.at));
        }
        self.name("an attribute")
    }

    fn parameter(&mut self, attributes: Vec<Attribute>) -> Parameter {
        self.parameter_qualifier();
        let (name, annotation) = match self.foreign_parameter() {
            Some(parts) => parts,
            None => {
                let name = self.declared_name("a parameter's name");
                (name, self.parameter_type())
            }
        };
        let local = self.add_local(name, LocalKind::Parameter);
        Parameter {
            attributes,
            local,
            annotation,
        }
    }

    fn parameter_type(&mut self) -> TypeName {
        if self.eat(T::Colon) {
            return self.type_name();
        }
        let error = self.expected("`:` and the parameter's type");
        self.fail(error.fix("give it a type", [(self.gap(), ": f32")]));
        self.no_type()
    }

    fn result_type(&mut self) -> TypeName {
        if self.sees(T::Colon) {
            let edit = (self.token_span(self.at), " ->");
            self.mend(
                self.expected("`->`")
                    .fix("write `->` before the result type", [edit]),
            );
            self.at += 1;
        } else if !self.eat(T::Arrow) {
            let hint = "every function states what it returns, as in `-> f32`";
            self.fail(self.expected("`->` and a result type").hint(hint));
            return self.no_type();
        }
        self.type_name()
    }

    fn no_type(&self) -> TypeName {
        let tokens = self.since(self.at);
        TypeName {
            parts: Vec::new(),
            tokens,
        }
    }

    pub fn type_name(&mut self) -> TypeName {
        let (start, mut parts) = (self.at, Vec::new());
        let is_tuple = self.eat(T::OpenParen);
        loop {
            if self.sees(T::OpenParen) {
                let error =
                    Diagnostic::new(Code::Tuple, self.token_span(self.at), "tuples do not nest");
                self.fail(
                    error
                        .label("a tuple in a tuple")
                        .hint("list all the types in one tuple"),
                );
            }
            let first = self.at;
            let mut part = match self.foreign_array() {
                true => self.name_of(self.since(self.at)),
                false => self.name("a type"),
            };
            if !part.text.is_empty() && self.refuse_type_arguments(first) {
                self.at += self.type_arguments(self.at);
                part.text = "".into();
            }
            parts.push(part);
            if !(is_tuple && self.eat(T::Comma)) || self.sees(T::CloseParen) {
                break;
            }
        }
        if is_tuple {
            self.close(start, "`,` or `)`");
        }
        TypeName {
            parts,
            tokens: self.since(start),
        }
    }
}
