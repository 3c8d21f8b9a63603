//! The final shuffle: a parallel move of the results into the output registers.

use fmag_bytecode::Operand;

use super::Allocator;

impl Allocator<'_> {
    pub(super) fn shuffle(&mut self) {
        let outputs = &self.graph.outputs;
        let source = |(register, output): (usize, &crate::op::Id)| {
            output
                .node()
                .map(|node| self.homes[node])
                .filter(|&home| home != register)
        };
        let mut sources: Vec<_> = outputs.iter().enumerate().map(source).collect();
        let mut waiting = vec![0; self.file.count()];
        sources
            .iter()
            .flatten()
            .for_each(|&source| waiting[source] += 1);

        // A register is written once nothing has to be moved out of it.
        let mut copy_of = vec![None; waiting.len()];
        for start in 0..outputs.len() {
            let mut target = start;
            while waiting[target] == 0
                && let Some(source) = sources.get_mut(target).and_then(Option::take)
            {
                self.copy_register(target, source);
                copy_of[source] = Some(target);
                waiting[source] -= 1;
                target = source;
            }
        }

        // Only cycles are left. Each needs one value set aside, unless it has a copy already.
        let mut scratch = None;
        for start in 0..outputs.len() {
            if sources[start].is_none() {
                continue;
            }
            let aside = copy_of[start].unwrap_or_else(|| {
                let aside = *scratch.get_or_insert_with(|| self.file.take_scratch());
                self.copy_register(aside, start);
                aside
            });
            let mut target = start;
            while let Some(source) = sources[target].take() {
                self.copy_register(target, if source == start { aside } else { source });
                target = source;
            }
        }

        for (register, &output) in outputs.iter().enumerate() {
            if output.is_constant() {
                self.assign(register, output);
            }
        }
    }

    fn copy_register(&mut self, target: usize, source: usize) {
        let (one, zero) = (Operand::Literal(1.0), Operand::Literal(0.0));
        self.push(target, source, one, zero, Operand::ALWAYS);
        self.file.write(target, self.file.content(source));
    }
}
