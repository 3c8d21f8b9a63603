//! An independent check of register allocation.
//!
//! It runs the instructions on symbolic values, with all five reads, and compares the outputs with
//! the graph's. It shares no liveness, no register state and no finiteness analysis with the
//! allocator.

use fmag_bytecode::{Instruction, Operand, Program};
use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::passes::allocate::UniformUse;

/// An index into [`Terms`]. Equal expressions have equal indices.
type Term = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Expression {
    Input(usize),
    Literal(u32),
    Uniform(Id),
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

    fn uniform(&mut self, graph: &Graph, id: Id) -> Term {
        let size = graph.constants.size(id).min(f32::MAX);
        self.intern(Expression::Uniform(id), size)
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
            None if id.is_uniform() => terms.uniform(graph, id),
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

    /// `bound` has the term of each word that binding writes, by its instruction and place.
    fn of_program(
        &mut self,
        program: &Program,
        bound: &FxHashMap<(usize, usize), Term>,
        inputs: &[Term],
    ) -> Vec<Term> {
        let mut registers = inputs.to_vec();
        registers.resize(program.registers(), self.literal(0.0));
        for (index, &Instruction { d, a, b, c, guard }) in program.code().iter().enumerate() {
            let [b, c, guard] = [(0, b), (1, c), (2, guard)].map(|(word, operand)| match operand {
                Operand::Register(register) => registers[register.index()],
                _ if bound.contains_key(&(index, word)) => bound[&(index, word)],
                Operand::Literal(value) => self.literal(value),
            });
            let value = self.fma(registers[a.index()], b, c);
            registers[d.index()] = self.select(value, registers[d.index()], guard);
        }
        registers
    }
}

/// Checks that `program` leaves the outputs of the oriented `graph` in its first registers.
pub(crate) fn check(graph: &Graph, program: &Program, uses: &[UniformUse]) -> Result<(), String> {
    let mut terms = Terms::default();
    let input = |(index, &size)| terms.intern(Expression::Input(index), size);
    let inputs = Vec::from_iter(graph.input_sizes.iter().enumerate().map(input));
    let expected = terms.of_graph(graph, &inputs)?;
    let bound = uses.iter().map(|it| {
        let place = (it.instruction, it.word as usize);
        (place, terms.uniform(graph, it.value))
    });
    let bound = bound.collect();
    let found = terms.of_program(program, &bound, &inputs);
    match expected
        .iter()
        .zip(&found)
        .position(|(expected, found)| expected != found)
    {
        Some(output) => Err(format!("register allocation changed output {output}")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use fmag_bytecode::{Signature, assemble};

    use super::*;
    use crate::origin::Origin;

    /// Checks code against `(y - x > 0 ? x * 3 : y) + y`.
    fn check_code(lines: &[&str]) -> Result<(), String> {
        let mut graph = Graph::new(&Signature::scalars("main", 2, 1));
        let (x, y, three) = (Id(0), Id(1), graph.constants.intern(3.0));
        let guard = graph.push(Op::Fma(Fma::difference(y, x)), Origin::NONE);
        let (value, fallback) = (Fma::product(x, three), y);
        let chosen = graph.push(
            Op::Fmag {
                value,
                fallback,
                guard,
            },
            Origin::NONE,
        );
        graph.outputs = vec![graph.push(Op::Fma(Fma::sum(chosen, y)), Origin::NONE)];
        check(
            &graph,
            &assemble(&format!(".def main, 2, 1\n{}", lines.join("\n"))).unwrap(),
            &[],
        )
    }

    const GUARD: &str = "%r2 = fmag %r0, -1.0, %r1, 1.0";
    const COPY: &str = "%r3 = fmag %r1, 1.0, 0.0, 1.0";
    const SELECT: &str = "%r3 = fmag %r0, 3.0, 0.0, %r2";
    const SUM: &str = "%r0 = fmag %r3, 1.0, %r1, 1.0";

    #[test]
    fn right_code_passes() {
        assert_eq!(check_code(&[GUARD, COPY, SELECT, SUM]), Ok(()));
    }

    #[test]
    fn a_missed_guard_fails() {
        // The guard's register is handed out again before the guard is read.
        let reusing = [COPY, SELECT, SUM].map(|line| line.replace("%r3", "%r2"));
        assert!(check_code(&[GUARD, &reusing[0], &reusing[1], &reusing[2]]).is_err());
    }

    #[test]
    fn a_missed_fallback_fails() {
        assert!(check_code(&[GUARD, SELECT, SUM]).is_err());
    }

    #[test]
    fn a_constant_load_needs_a_finite_factor() {
        let mut graph = Graph::new(&Signature::scalars("main", 1, 1));
        graph.outputs = vec![Id::ONE];
        let load = |factor| {
            assemble(&format!(
                ".def main, 1, 1\n%r0 = fmag {factor}, 0.0, 1.0, 1.0"
            ))
        };
        assert!(check(&graph, &load("%r1").unwrap(), &[]).is_ok());
        assert!(check(&graph, &load("%r0").unwrap(), &[]).is_err());
    }
}
