//! Functions, statements and scopes.

use super::Checker;
use crate::attributes::Home;
use crate::parse::{
    ExpressionId, Function, LocalId, StatementId, StatementKind as S, Tokens, TypeName,
};
use crate::types::Type;
use crate::{Code, Diagnostic, wording};

enum Task {
    Statement(StatementId),
    /// The condition of an arm of this `if`.
    Condition(StatementId, ExpressionId),
    /// Ends the scopes of the locals after the first so many, at a token.
    EndScope(usize, u32),
    /// Ends an `if` or a `for`, before which there were so many assignments.
    EndControl(StatementId, usize),
}

impl<'db> Checker<'db> {
    pub(super) fn function(&mut self, function: &'db Function) {
        let tree = self.tree;
        self.is_muted = function.is_header_broken;
        self.attributes(&tree.attributes, Some(Home::Function));
        let types = self.members(Home::Parameter);
        let result = if self.is_muted {
            Type::Unknown
        } else {
            self.result_type(&function.result)
        };
        for (parameter, declared) in function.parameters.iter().zip(types) {
            self.declare(parameter.local, declared, function.header.end);
        }

        let end = self.inner_end(function.body);
        let mut tasks = vec![Task::EndScope(0, end), Task::Statement(function.body)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Statement(id) => self.statement(id, (&result, &function.result), &mut tasks),
                Task::Condition(id, condition) => {
                    self.is_muted = tree[id].is_broken;
                    self.expression(condition);
                    self.expect_condition(condition);
                }
                Task::EndScope(count, end) => self.end_scope(count, end),
                Task::EndControl(id, before) => self.end_control(id, before),
            }
        }
        self.is_muted = false;
        self.refuse_folded_variables();
        self.flow(function);
    }

    fn statement(&mut self, id: StatementId, result: (&Type, &TypeName), tasks: &mut Vec<Task>) {
        let statement = &self.tree[id];
        self.is_muted = statement.is_broken;
        match &statement.kind {
            S::Declare {
                locals,
                annotation,
                value,
            } => {
                // The cursor at the end of a half-typed declaration is still inside it.
                let from = statement.tokens.end + u32::from(statement.is_broken);
                self.declaration(locals, annotation.as_deref(), *value, from);
            }
            &S::Assign {
                target,
                operator,
                sign,
                value,
            } => self.assignment(target, operator, sign, value),
            S::If { arms, otherwise } => {
                tasks.push(Task::EndControl(id, self.assignments.len()));
                tasks.extend(otherwise.map(Task::Statement));
                for &(condition, block) in arms.iter().rev() {
                    tasks.extend([Task::Statement(block), Task::Condition(id, condition)]);
                }
            }
            &S::For {
                index,
                start,
                end,
                body,
            } => {
                self.loop_bound(start);
                self.loop_bound(end);
                self.backward_loop(start, end);
                self.begin_loop(id, (index, Type::F32), body, tasks);
            }
            &S::Each {
                element,
                array,
                body,
            } => {
                let declared = self.looped_over(array);
                self.result.locals[element.index()].initializer = Some(array);
                self.begin_loop(id, (element, declared), body, tasks);
            }
            &S::Return(value) => {
                self.expression(value);
                self.expect_type(
                    value,
                    result.0,
                    result.1.tokens,
                    "the function returns this",
                );
            }
            S::Break => self.jump("break", statement.tokens),
            S::Continue => self.jump("continue", statement.tokens),
            S::Block(statements) => {
                tasks.push(Task::EndScope(self.shadowed.len(), self.inner_end(id)));
                tasks.extend(statements.iter().rev().copied().map(Task::Statement));
            }
            &S::Expression(value) => self.lone_expression(value),
            S::Empty => {}
        }
    }

    fn begin_loop(
        &mut self,
        id: StatementId,
        (local, declared): (LocalId, Type),
        body: StatementId,
        tasks: &mut Vec<Task>,
    ) {
        tasks.push(Task::EndControl(id, self.assignments.len()));
        tasks.push(Task::EndScope(self.shadowed.len(), self.inner_end(body)));
        tasks.push(Task::Statement(body));
        self.declare(local, declared, self.tree[body].tokens.start);
        self.loop_depth += 1;
    }

    fn declaration(
        &mut self,
        locals: &[LocalId],
        annotation: Option<&TypeName>,
        value: ExpressionId,
        end: u32,
    ) {
        let mut declared = self.expression(value);
        if let Some(annotation) = annotation {
            declared = self.written_type(annotation);
            self.expect_type(
                value,
                &declared,
                annotation.tokens,
                "the type is declared here",
            );
        } else if self.is_muted {
            declared = Type::Unknown;
        }
        if !declared.is_unknown() && declared.parts().len() != locals.len() {
            declared = self.wrong_pattern(locals, value, &declared);
        }
        for (index, &local) in locals.iter().enumerate() {
            self.result.locals[local.index()].initializer = Some(value);
            self.declare(
                local,
                declared.parts().get(index).cloned().unwrap_or_default(),
                end,
            );
        }
    }

    fn wrong_pattern(&mut self, locals: &[LocalId], value: ExpressionId, found: &Type) -> Type {
        let name = |index: usize| self.tree[locals[index]].name.tokens;
        let place = self.at(name(0).to(name(locals.len() - 1)));
        let (names, values) = (wording::count(locals.len(), "name"), found.parts().len());
        let (message, hint) = match (locals.len(), values) {
            (1, _) => (
                "a variable cannot hold a tuple".into(),
                "name each value, as in `let (a, b) = …`",
            ),
            (_, 1) => (
                format!("`{found}` is one value, but there are {names}"),
                "only a tuple can be taken apart; read the parts of others with `.` or an index",
            ),
            _ => (
                format!("the tuple has {values} values, but there are {names}"),
                "give each value a name, or `_` to ignore it",
            ),
        };
        let error = Diagnostic::new(Code::Tuple, place, message).label(names);
        self.report(
            error
                .cause(self.at_expression(value), self.type_label(value))
                .hint(hint),
        )
    }

    fn loop_bound(&mut self, bound: ExpressionId) {
        let found = self.expression(bound);
        if found == Type::F32 {
            self.require_constant(bound, "a loop bound");
        } else if !found.is_unknown() {
            let message = format!("a loop bound must be an `f32`, not `{found}`");
            self.report(
                self.typed_error(Code::LoopBound, bound, message)
                    .hint("write a whole number"),
            );
        }
    }

    fn jump(&mut self, keyword: &str, tokens: Tokens) {
        if self.loop_depth == 0 {
            let message = format!("`{keyword}` outside a loop");
            let error = Diagnostic::new(Code::OutsideLoop, self.at(tokens.first()), message);
            self.report(
                error
                    .label("not inside a `for`")
                    .hint("leave a function with `return`"),
            );
        }
    }

    fn lone_expression(&mut self, value: ExpressionId) {
        if !self.expression(value).is_unknown() {
            let message = "this expression does nothing";
            let error = Diagnostic::new(Code::UnusedValue, self.at_expression(value), message);
            let error = error
                .label("its value is dropped")
                .note("functions have no side effects");
            self.report(error.hint("assign the value to a variable, or `return` it"));
        }
    }

    fn declare(&mut self, local: LocalId, declared: Type, from: u32) {
        let facts = &mut self.result.locals[local.index()];
        (facts.declared, facts.scope.start) = (declared, from);
        let hidden = self.bindings.insert(&self.tree[local].name.text, local);
        self.shadowed.push((local, hidden));
    }

    /// The last point inside a block. One that lacks its `}` goes on to where its text ends.
    fn inner_end(&self, block: StatementId) -> u32 {
        self.tree[block].tokens.end - u32::from(!self.tree[block].is_broken)
    }

    fn end_scope(&mut self, count: usize, end: u32) {
        let is_last = self
            .tree
            .function()
            .is_some_and(|it| end == self.inner_end(it.body));
        for (local, hidden) in self.shadowed.drain(count..).rev() {
            let name = self.tree[local].name.text.as_str();
            self.result.locals[local.index()].scope.end = end;
            match hidden {
                Some(hidden) => self.bindings.insert(name, hidden),
                None => self.bindings.remove(name),
            };
            if !is_last {
                self.expired.insert(name, local);
            }
        }
    }

    fn end_control(&mut self, id: StatementId, before: usize) {
        let statement = &self.tree[id];
        self.loop_depth -= usize::from(matches!(statement.kind, S::For { .. } | S::Each { .. }));
        let mut assigned = self.assignments.split_off(before);
        assigned.retain(|&local| self.tree[local].name.tokens.start < statement.tokens.start);
        assigned.sort_unstable();
        assigned.dedup();
        self.assignments.extend(&assigned);
        self.result.assigned.insert(id, assigned);
    }
}
