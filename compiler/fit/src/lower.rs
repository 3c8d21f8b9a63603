//! From a graph to instructions.
//!
//! A guarded node overwrites its fallback, so a fallback that is read later costs a copy. A result
//! that cannot be computed in `r0` costs a move. The search counts both.

use fmag_bytecode::{Instruction, Operand, Program, Register, Signature};

use crate::graph::{Graph, Source, ZERO};

/// The variable that is never written. As with values, the inputs follow it.
const UNWRITTEN: Register = Register(0);
const FIRST_INPUT: Register = Register(1);

/// Code whose registers are variables: as many as it likes, each with one lifetime.
struct Draft {
    code: Vec<Instruction>,
    variables: u16,
    output: Register,
}

/// Which of the two users of a copied fallback stays in its variable.
#[derive(Clone, Copy, PartialEq)]
enum Stays {
    OldValue,
    NewValue,
}

impl Graph {
    /// The number of instructions that the graph takes.
    pub fn length(&self) -> usize {
        self.draft().code.len()
    }

    pub fn to_program(&self, signature: &Signature) -> Program {
        let code = self.draft().allocate(self.inputs);
        Program::fitted(signature.clone(), code).expect("graphs are small, with finite literals")
    }

    fn draft(&self) -> Draft {
        let first = Draft::new(self, Stays::OldValue);
        if first.code.len() < self.nodes.len() + 2 {
            return first;
        }
        // There is both a copy and a move, or several copies: the other choice may free `r0`.
        let second = Draft::new(self, Stays::NewValue);
        std::cmp::min_by_key(first, second, |draft| draft.code.len())
    }
}

impl Draft {
    fn new(graph: &Graph, stays: Stays) -> Self {
        let mut last_reader = vec![0; graph.values()];
        for (value, node) in graph.indexed() {
            node.reads().for_each(|read| last_reader[read] = value);
        }
        let mut draft = Self {
            code: Vec::with_capacity(graph.nodes.len() + 4),
            variables: graph.first_node() as u16,
            output: FIRST_INPUT,
        };
        let mut homes = Vec::with_capacity(graph.values());
        homes.extend((0..draft.variables).map(Register));
        for (value, node) in graph.indexed() {
            let d = match node.guard.map(|guard| guard.fallback) {
                None | Some(ZERO) => draft.variable(),
                Some(fallback) if last_reader[fallback] == value => homes[fallback],
                Some(fallback) => {
                    let copy = draft.copy(homes[fallback]);
                    match stays {
                        Stays::OldValue => copy,
                        Stays::NewValue => std::mem::replace(&mut homes[fallback], copy),
                    }
                }
            };
            let operand = |source| match source {
                Source::Value(ZERO) => Operand::Literal(0.0),
                Source::Value(value) => Operand::Register(homes[value]),
                Source::Literal(literal) => Operand::Literal(literal),
            };
            let (a, b, c) = (homes[node.a], operand(node.b), operand(node.c));
            let test = node.guard.map(|guard| Source::Value(guard.test));
            let guard = test.map_or(Operand::ALWAYS, operand);
            draft.code.push(Instruction { d, a, b, c, guard });
            homes.push(d);
        }
        draft.output = homes[graph.output];
        if !draft.output_fits_first_register() {
            draft.output = draft.copy(draft.output);
        }
        draft
    }

    fn variable(&mut self) -> Register {
        self.variables += 1;
        Register(self.variables - 1)
    }

    fn copy(&mut self, a: Register) -> Register {
        let (d, b, c) = (
            self.variable(),
            Operand::Literal(1.0),
            Operand::Literal(-0.0),
        );
        let guard = Operand::ALWAYS;
        self.code.push(Instruction { d, a, b, c, guard });
        d
    }

    /// The instruction that first writes the output's variable.
    fn output_start(&self) -> Option<usize> {
        self.code.iter().position(|step| step.d == self.output)
    }

    fn output_fits_first_register(&self) -> bool {
        let reads_input = |step: &Instruction| step.reads().any(|read| read == FIRST_INPUT);
        self.output == FIRST_INPUT
            || self.output_start().is_some_and(|start| {
                self.code[start].is_unconditional()
                    && !self.code[start + 1..].iter().any(reads_input)
            })
    }

    /// Gives each variable the lowest register that is free for its lifetime.
    fn allocate(self, inputs: usize) -> Vec<Instruction> {
        let mut ends = vec![0; self.variables.into()];
        for (index, step) in self.code.iter().enumerate() {
            step.reads().for_each(|read| ends[read.index()] = index);
        }
        ends[self.output.index()] = usize::MAX;
        let output_start = self.output_start().unwrap_or(0);
        let mut homes = vec![None; ends.len()];
        let mut busy_until = Vec::new();
        // The instruction up to which each register still holds zero.
        let mut zero_until = vec![None; inputs];
        for input in 0..inputs {
            homes[1 + input] = Some(input);
            busy_until.push(ends[1 + input]);
        }
        for (index, step) in self.code.iter().enumerate() {
            if homes[step.d.index()].is_some() {
                continue;
            }
            let end = ends[step.d.index()];
            let is_free = |register: usize| {
                let spares_output = register > 0 || end <= output_start || step.d == self.output;
                step.is_unconditional() && busy_until[register] <= index && spares_output
            };
            let register = (0..busy_until.len()).find(|&register| is_free(register));
            let register = register.unwrap_or_else(|| {
                busy_until.push(0);
                zero_until.push(Some(index));
                busy_until.len() - 1
            });
            busy_until[register] = end;
            homes[step.d.index()] = Some(register);
        }
        zero_until.push(Some(usize::MAX));
        let place = |(index, step): (usize, &Instruction)| {
            homes[UNWRITTEN.index()] = zero_until.iter().position(|&until| until >= Some(index));
            rename(step, |variable| {
                Register(homes[variable.index()].expect("every variable has a home") as u16)
            })
        };
        self.code.iter().enumerate().map(place).collect()
    }
}

fn rename(step: &Instruction, new: impl Fn(Register) -> Register) -> Instruction {
    let operand = |operand| match operand {
        Operand::Register(register) => Operand::Register(new(register)),
        literal => literal,
    };
    Instruction {
        d: new(step.d),
        a: new(step.a),
        b: operand(step.b),
        c: operand(step.c),
        guard: operand(step.guard),
    }
}
