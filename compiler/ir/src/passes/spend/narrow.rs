//! Ranges that are closer than those of intervals, which cannot tell that `x / (x + 1)` stays
//! below 1. A function of one variable is enclosed as a whole, and its readers follow.

use super::Spender;
use crate::analysis::facts::{Analysis, Facts};
use crate::op::{Id, Op};
use crate::{CompileError, Range};

/// Covers a quotient, which stands here as a product and rounds more than one.
const MARGIN: f64 = 1e-6;

impl Spender<'_, '_> {
    pub(super) fn narrow(&mut self) -> Result<(), CompileError> {
        let (graph, estimates) = (&self.outline.graph, &self.outline.estimates);
        let (mut analysis, ends) = (Analysis::default(), self.ends_of_curves());
        for (index, node) in graph.nodes.iter().enumerate() {
            (self.planner.poll)();
            let is_narrowed = |&read: &usize| self.ranges[read] != estimates[read].range;
            let range = match node.op {
                _ if !node.op.reads().iter().any(is_narrowed) => Range::ANY,
                Op::Call(call) => {
                    let planned = self.planner.call(self.request(call), &[], node.origin)?;
                    self.planner[planned].results[usize::from(call.result)]
                        .1
                        .range
                }
                Op::Boundary(..) => Range::ANY,
                op => {
                    analysis
                        .apply(graph, op, node.loose, Facts::default())
                        .range
                }
            };
            self.limit(index, range.moved_by(0.0, MARGIN));
            if ends[index]
                && let Some(cone) = self.cones(index).pop().filter(|it| it.reads_twice())
                && let Some(range) = self.curves.range(self.planner, &cone)?
            {
                self.limit(index, range);
            }
            let mut estimate = estimates[index];
            estimate.range = self.ranges[index];
            analysis.push_estimated(graph, (node.op, node.loose), estimate);
        }
        Ok(())
    }

    fn limit(&mut self, index: usize, range: Range) {
        let old = self.ranges[index];
        self.ranges[index] = old.intersection(range).or_nan(old.may_be_nan);
    }

    /// For each node, whether a call or a function of other variables reads it.
    fn ends_of_curves(&self) -> Vec<bool> {
        let mut ends = vec![false; self.ranges.len()];
        for (index, node) in self.outline.graph.operations() {
            if self.variables[index] == Id::of_node(index) || node.op.as_call().is_some() {
                node.op.for_each_read(|read| ends[read] = true);
            }
        }
        ends
    }
}
