//! The grammar of items and attributes.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::expression::expression;
use super::reader::Reader;
use super::statement::block;
use super::structure::structure;
use super::types::type_name;
use crate::parse::{
    Attribute, Declaration, ExpressionId, Function, LocalKind, Name, Parameter, StatementKind,
    TokenKind as T, Tokens,
};

/// It takes every token, whatever they are, and leaves the item in the reader's tree.
pub(super) fn item<'a>() -> Rule<'a, ()> {
    let expression = expression();
    let attributes = attributes(&expression);
    let member = member(&expression, &attributes);
    let declaration = choice((
        function(&expression, &member),
        structure(&member),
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

/// A parameter or a field. It always applies.
fn member<'a>(
    expression: &Rule<'a, ExpressionId>,
    attributes: &Rule<'a, Vec<Attribute>>,
) -> Rule<'a, Parameter> {
    let annotation = when(Reader::type_colon).ignore_then(type_name(expression));
    let annotation = annotation.or(step(|reader| reader.no_type()));
    let ours = step(|reader| reader.declared_name("a name")).then(annotation);
    let named = attempt(Reader::foreign_parameter).or(ours);
    let default = just(T::Equal).ignore_then(expression.clone()).or_not();
    let whole = attributes
        .clone()
        .then_ignore(step(Reader::parameter_qualifier));
    whole.then(named).then(default).build(
        |reader, ((attributes, (name, annotation)), default), start| Parameter {
            attributes,
            doc: reader.doc_comment(Tokens::one(start).to(name.tokens)),
            local: reader.add_local(name, LocalKind::Parameter),
            annotation,
            default,
        },
    )
}

fn function<'a>(
    expression: &Rule<'a, ExpressionId>,
    member: &Rule<'a, Parameter>,
) -> Rule<'a, Declaration> {
    let list = member.clone().list(|reader| match reader.rest() {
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
    let result = when(Reader::result_arrow).ignore_then(type_name(expression));
    let result = result.or(step(|reader| reader.no_type()));
    let header = name.then(parameters.or(no_parameters)).then(result);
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
            reader.name("the constant's name")
        })
    });
    let head = head.then(just(T::Colon).ignore_then(type_name(expression)).or_not());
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
        let alias = self.sees_word(&["as"]).then(|| {
            self.at += 1;
            self.name("a name for the import")
        });
        if self.end_statement() {
            path = self.name_of(self.since(self.at));
        }
        Some(Declaration::Import { path, alias })
    }

    fn attribute_name(&mut self) -> Name {
        if self.starts_line(self.at) && !self.sees(T::Name) {
            self.fail(self.expected("an attribute"));
            return self.name_of(self.since(self.at));
        }
        self.name("an attribute")
    }

    fn type_colon(&mut self) -> bool {
        let is_there = self.eat(T::Colon);
        if !is_there {
            let error = self.expected("`:` and a type");
            self.fail(error.fix("give it a type", [(self.gap(), ": f32")]));
        }
        is_there
    }

    fn result_arrow(&mut self) -> bool {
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
            return false;
        }
        self.result_attribute();
        true
    }
}
