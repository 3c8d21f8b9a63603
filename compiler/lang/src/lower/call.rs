//! Calls, which are built into the IR or run while compiling.

use fmag_ir::{CompileError, Module, Value};
use rustc_hash::FxHashMap;

use super::leaves::{Leaves, leaves};
use super::scalar::Scalar;
use super::{Lowerer, Outcome, Stop, Unlinked, link, lowered, symbol};
use crate::check::Target;
use crate::parse::{BinaryOperator, ExpressionId};
use crate::types::Header;
use crate::{Code, Diagnostic, Item};

/// About what running one library routine costs, in steps of unrolling.
const STEPS_OF_A_CALL: usize = 768;

/// The calls so far. A loop repeats one millions of times, so each query is asked only once.
#[derive(Default)]
pub(super) struct Calls<'db> {
    /// Each function that is called, and how often.
    pub counts: Vec<(Item<'db>, usize)>,
    /// A function's place in `counts`, and its symbol.
    callees: FxHashMap<Item<'db>, (usize, &'db str)>,
    operators: FxHashMap<BinaryOperator, Option<Item<'db>>>,
    headers: FxHashMap<Item<'db>, Callee<'db>>,
    leaves: FxHashMap<Item<'db>, Option<&'db Leaves>>,
    /// What each function that is run now needs.
    modules: FxHashMap<Item<'db>, Module>,
    /// It is a field to keep its allocation.
    arguments: Vec<Value>,
}

/// A function or a struct that is called.
#[derive(Clone, Copy)]
pub(super) struct Callee<'db> {
    header: Option<&'db Header>,
    pub is_function: bool,
    is_componentwise: bool,
}

impl<'db> Lowerer<'db> {
    pub(super) fn operator_function(&mut self, operator: BinaryOperator) -> Option<Item<'db>> {
        let (db, item) = (self.db, self.item);
        let find = || item.file(db).scope(db).operator_function(db, operator);
        *self.calls.operators.entry(operator).or_insert_with(find)
    }

    pub(super) fn callee(&mut self, item: Item<'db>) -> Callee<'db> {
        *self.calls.headers.entry(item).or_insert_with(|| {
            let header = item.call_header(self.db);
            Callee {
                header,
                is_function: item.is_function(self.db),
                is_componentwise: header.is_some_and(Header::is_componentwise),
            }
        })
    }

    pub(super) fn is_componentwise(&mut self, callee: Item<'db>) -> bool {
        self.callee(callee).is_componentwise
    }

    fn leaves_of(&mut self, callee: Item<'db>) -> Option<&'db Leaves> {
        let ask = || leaves(self.db, callee).as_ref().ok();
        *self.calls.leaves.entry(callee).or_insert_with(ask)
    }

    /// Puts the arguments on the stack, and their widths, in the order of the parameters, with
    /// the defaults between them.
    pub(super) fn arrange(
        &mut self,
        call: ExpressionId,
        arguments: &[ExpressionId],
        widths: &mut Vec<usize>,
    ) -> Outcome<'db> {
        let has_names = arguments
            .last()
            .is_some_and(|&it| self.tree.label(it).is_some());
        let (given, callee) = match self.semantics.target(call) {
            Some(Target::Item(callee)) => match self.callee(callee).header.ok_or(Stop::Unsound)? {
                header if !has_names && header.parameters.len() == arguments.len() => return Ok(()),
                header => (header.arrange(self.tree, arguments), Some(callee)),
            },
            Some(Target::Intrinsic(it)) if has_names => {
                (it.function_header().arrange(self.tree, arguments), None)
            }
            _ => return Ok(()),
        };
        let mut values: FxHashMap<_, _> = (arguments.iter().zip(widths.drain(..)).rev())
            .map(|(&argument, width)| (argument, self.pop(width)))
            .collect();
        for (member, argument) in given.map_err(|_| Stop::Unsound)?.into_iter().enumerate() {
            let start = self.stack.len();
            match argument.and_then(|it| values.remove(&it)) {
                Some(value) => self.stack.extend(value),
                None => {
                    let leaves = callee
                        .and_then(|it| self.leaves_of(it))
                        .ok_or(Stop::Unsound)?;
                    let numbers = leaves.members[member]
                        .iter()
                        .flat_map(|it| it.default.iter().flatten());
                    self.stack.extend(numbers.copied().map(Scalar::Known));
                }
            }
            widths.push(self.stack.len() - start);
            self.visit(self.stack.len() - start)?;
        }
        Ok(())
    }

    /// Replaces the arguments, from `start` on the stack, by so many results.
    pub(super) fn call(&mut self, callee: Item<'db>, start: usize, results: usize) -> Outcome<'db> {
        if self.is_folding {
            return self.run(callee, start);
        }
        let Calls {
            counts, callees, ..
        } = &mut self.calls;
        let (index, symbol) = *callees.entry(callee).or_insert_with(|| {
            counts.push((callee, 0));
            (counts.len() - 1, symbol(self.db, callee))
        });
        counts[index].1 += 1;
        self.visit(self.stack.len() - start + results)?;

        let mut arguments = std::mem::take(&mut self.calls.arguments);
        arguments.clear();
        arguments.extend((start..self.stack.len()).map(|at| self.value(self.stack[at])));
        let values = self.build(|builder| builder.call(symbol, &arguments, results))?;
        self.calls.arguments = arguments;
        self.stack.truncate(start);
        self.stack.extend(values.into_iter().map(Scalar::Value));
        Ok(())
    }

    fn cannot_run(&self, error: &CompileError) -> Stop<'db> {
        let tokens = self
            .node
            .map(|node| self.tree.tokens_of(node))
            .unwrap_or_default();
        let message = format!("cannot compute this call: {error}");
        let code = match error {
            CompileError::TooLarge { .. } => Code::Limit,
            _ => Code::Internal,
        };
        Diagnostic::new(code, self.item.place(tokens), message)
            .label("run while compiling")
            .into()
    }

    /// Runs a function now, in strict math.
    fn run(&mut self, callee: Item<'db>, start: usize) -> Outcome<'db> {
        self.visit(STEPS_OF_A_CALL)?;
        let inputs: Option<Vec<_>> = self.stack.drain(start..).map(Scalar::known).collect();
        if !self.calls.modules.contains_key(&callee) {
            let linked = link(callee, &[], |item| lowered(self.db, item).as_ref().ok());
            let linked = linked.map_err(|unlinked| match unlinked {
                Unlinked::TooLarge(error) => self.cannot_run(&error),
                Unlinked::Broken(_) => Stop::Unsound,
            })?;
            self.calls.modules.insert(callee, linked.module);
        }
        let (module, symbol) = (&self.calls.modules[&callee], symbol(self.db, callee));
        let outputs = fmag_ir::evaluate(
            module,
            symbol,
            &inputs.ok_or(Stop::Unsound)?,
            &fmag_ir::Options::default(),
        );
        let outputs = outputs.map_err(|error| self.cannot_run(&error))?;
        self.stack.extend(outputs.into_iter().map(Scalar::Known));
        Ok(())
    }
}
