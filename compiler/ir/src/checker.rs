//! An independent check of register allocation.
//!
//! It runs the instructions on symbolic values, with all five reads, and compares the outputs with
//! the graph's. It shares no liveness, no register state and no finiteness analysis with the
//! allocator.

use fmag_bytecode::{Instruction, Operand, Program};
use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

/// An index into [`Terms`]. Equal expressions have equal indices.
type Term = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Expression {
    Input(usize),
    Literal(u32),
    Fma([Term; 3]),
    Select {
        then: Term,
        otherwise: Term,
        guard: Term,
    },
}

#[derive(Default)]
struct Terms {
    indices: FxHashMap<Expression, Term>,
    /// Each term's expression and a bound on its size, which is not finite if it may not be.
    entries: Vec<(Expression, f32)>,
}

impl Terms {
    fn intern(&mut self, expression: Expression, size: f32) -> Term {
        *self.indices.entry(expression).or_insert_with(|| {
            let size = if size.is_nan() { f32::INFINITY } else { size };
            self.entries.push((expression, size));
            self.entries.len() as Term - 1
        })
    }

    fn literal(&mut self, value: f32) -> Term {
        self.intern(Expression::Literal((value + 0.0).to_bits()), value.abs())
    }

    fn value(&self, term: Term) -> Option<f32> {
        match self.entries[term as usize].0 {
            Expression::Literal(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    fn size(&self, term: Term) -> f32 {
        self.entries[term as usize].1
    }

    fn fma(&mut self, a: Term, b: Term, c: Term) -> Term {
        match (self.value(b), self.value(c)) {
            (Some(1.0), Some(0.0)) => a,
            (Some(0.0), _) if self.size(a).is_finite() => c,
            _ => {
                let size = self.size(a).mul_add(self.size(b), self.size(c));
                self.intern(Expression::Fma([a, b, c]), size)
            }
        }
    }

    fn select(&mut self, then: Term, otherwise: Term, guard: Term) -> Term {
        match self.value(guard) {
            Some(guard) if guard > 0.0 => then,
            Some(_) => otherwise,
            None => {
                let size = self.size(then).max(self.size(otherwise));
                let select = Expression::Select {
                    then,
                    otherwise,
                    guard,
                };
                self.intern(select, size)
            }
        }
    }

    fn of_graph(&mut self, graph: &Graph, inputs: &[Term]) -> Result<Vec<Term>, String> {
        let mut nodes = inputs.to_vec();
        let term = |terms: &mut Self, nodes: &[Term], id: Id| match graph.constant(id) {
            Some(value) => terms.literal(value),
            None => nodes[id.index()],
        };
        for (index, node) in graph.operations() {
            let (Fma { a, b, c }, fallback, guard) = match node.op {
                Op::Fma(value) => (value, Id::ZERO, Id::ONE),
                Op::Fmag {
                    value,
                    fallback,
                    guard,
                } => (value, fallback, guard),
                _ => return Err(format!("operation {index} is not an instruction")),
            };
            let [a, b, c, fallback, guard] =
                [a, b, c, fallback, guard].map(|id| term(self, &nodes, id));
            let value = self.fma(a, b, c);
            nodes.push(self.select(value, fallback, guard));
        }
        Ok(graph
            .outputs
            .iter()
            .map(|&id| term(self, &nodes, id))
            .collect())
    }

    fn of_program(&mut self, program: &Program, inputs: &[Term]) -> Vec<Term> {
        let mut registers = inputs.to_vec();
        registers.resize(program.registers(), self.literal(0.0));
        for &Instruction { d, a, b, c, guard } in program.code() {
            let [b, c, guard] = [b, c, guard].map(|operand| match operand {
                Operand::Register(register) => registers[register.index()],
                Operand::Literal(value) => self.literal(value),
            });
            let value = self.fma(registers[a.index()], b, c);
            registers[d.index()] = self.select(value, registers[d.index()], guard);
        }
        registers
    }
}

/// Checks that `program` leaves the outputs of the oriented `graph` in its first registers.
pub(crate) fn check(graph: &Graph, program: &Program) -> Result<(), String> {
    let mut terms = Terms::default();
    let input = |(index, (parameter, _)): (usize, (&fmag_bytecode::Parameter, u32))| {
        let size = parameter.range.map(|(low, high)| low.abs().max(high.abs()));
        terms.intern(Expression::Input(index), size.unwrap_or(f32::INFINITY))
    };
    let inputs: Vec<_> = program
        .signature()
        .components()
        .enumerate()
        .map(input)
        .collect();
    let expected = terms.of_graph(graph, &inputs)?;
    let found = terms.of_program(program, &inputs);
    match expected
        .iter()
        .zip(&found)
        .position(|(expected, found)| expected != found)
    {
        Some(output) => Err(format!("register allocation changed output {output}")),
        None => Ok(()),
    }
}
