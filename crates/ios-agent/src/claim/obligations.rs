//! The checks that the model has listed for a goal. It can add to them, and cannot take one back.

use ios_mcp::Expectation;

use crate::{Finding, Standing};

#[derive(Debug, Default)]
pub struct Obligations {
    listed: Vec<Obligation>,
    /// How many calls have listed any.
    lists: usize,
}

#[derive(Debug)]
struct Obligation {
    check: Expectation,
    first_list: usize,
    last_list: usize,
}

/// What came of one check.
pub struct Tested {
    pub finding: Finding,
    /// Whether it failed, and perhaps only because the app words things otherwise.
    pub may_be_misworded: bool,
}

impl Obligations {
    pub fn add(&mut self, checks: Vec<Expectation>) {
        self.lists += 1;
        for check in checks {
            match self.listed.iter_mut().find(|known| known.check.to_string() == check.to_string()) {
                Some(known) => known.last_list = self.lists,
                None => self.listed.push(Obligation { check, first_list: self.lists, last_list: self.lists }),
            }
        }
    }

    pub fn checks(&self) -> Vec<Expectation> {
        self.listed.iter().map(|obligation| obligation.check.clone()).collect()
    }

    /// The findings, given what came of each of [`Self::checks`]. A misworded one gives way to a newer one that holds,
    /// one for one, since no model can know an app's words before it sees them.
    pub fn settle(&self, tested: Vec<Tested>) -> Vec<Finding> {
        let held = self.listed.iter().zip(&tested).filter(|(_, tested)| tested.finding.is_proof);
        let mut successors: Vec<_> = held.map(|(obligation, _)| obligation.first_list).collect();
        let settle = |(obligation, Tested { mut finding, may_be_misworded }): (&Obligation, Tested)| {
            if may_be_misworded
                && let Some(index) = successors.iter().position(|&list| list > obligation.last_list)
            {
                successors.remove(index);
                finding.standing = Standing::Replaced;
            }
            finding
        };
        self.listed.iter().zip(tested).map(settle).collect()
    }
}
