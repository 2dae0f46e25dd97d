//! The values that a route has set. Its last screen is given as changes, which hide a switch that went on and back off.

use ios_screen::{Element, Ref, Screen};

use crate::api::batch::StepReport;
use crate::api::{Action, Step};

#[derive(Default)]
pub struct ValuesSet(Vec<Set>);

struct Set {
    step: usize,
    control: Ref,
    value: Option<String>,
}

impl ValuesSet {
    /// Takes in a step. Gives each earlier step whose control has since changed untouched, with that control.
    pub fn undone<'s>(
        &mut self,
        index: usize,
        step: &Step,
        report: &StepReport,
        after: &'s Screen,
    ) -> Vec<(usize, &'s Element)> {
        let touched = report.subject.as_ref().map(|it| it.reference).filter(|_| matches!(step, Step::Act(_)));
        let mut undone = Vec::new();
        self.0.retain(|set| {
            let is_touched = touched == Some(set.control);
            let changed = after.get(set.control).filter(|now| !is_touched && now.value != set.value);
            undone.extend(changed.map(|now| (set.step, now)));
            !is_touched && changed.is_none()
        });
        // A page is expected to use up a field's text.
        if matches!(step, Step::Act(Action::SetValue { .. }))
            && let Some(control) = touched.and_then(|it| after.get(it)).filter(|it| !it.role.takes_text())
        {
            self.0.push(Set { step: index, control: control.reference, value: control.value.clone() });
        }
        undone
    }
}
