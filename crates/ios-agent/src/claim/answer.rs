//! Finding a model's answer in what was in view.

use std::collections::HashSet;

use ios_mcp::screen::{Element, has_words};

use super::sighting::{Sighting, reading, wording};
use super::{Examiner, place};
use crate::{Finding, Source, Standing};

impl Examiner<'_> {
    /// A finding for each quotation in the answer.
    pub fn answer(&self, answer: &str) -> Vec<Finding> {
        let finding = |part: &str| {
            let Some((seen, line)) = self.quotation(part) else {
                let evidence = format!("the answer {part:?} is not a quotation of anything that was in view");
                return self.finding(Source::Answer, Standing::Unknown, &evidence);
            };
            let standing = if self.is_now(seen) { Standing::Holds } else { Standing::LastSeen };
            self.finding(
                Source::Answer,
                standing,
                &format!("the answer is quoted from {line:?}{}", place(seen)),
            )
        };
        let whole = finding(answer);
        let parts: Vec<_> =
            answer.split([';', '\n']).map(str::trim).filter(|part| !part.is_empty()).collect();
        if whole.is_proof || parts.is_empty() {
            vec![whole]
        } else {
            parts.into_iter().map(finding).collect()
        }
    }

    /// The line that holds a part of the answer: a row that the goal names, or else the newest. Text that has changed
    /// since, or that the run typed itself, is no source.
    fn quotation(&self, part: &str) -> Option<(&Sighting, String)> {
        // The model read each line redacted, with an `=` before the value.
        let holds_part = |line: &str| {
            let line = self.session.redact_reply(line);
            has_words(&line, part) || has_words(&line, &part.replacen(" =", " ", 1))
        };
        let (mut superseded, mut newest) = (HashSet::new(), None);
        for seen in self.ledger.sightings.iter().rev() {
            let sources = seen.screen.visible();
            let sources =
                sources.filter(|it| superseded.insert(it.reference) && !self.is_own_doing(seen, it));
            let lines = sources.map(|it| (wording(it), has_words(&self.ledger.goal, reading(it).0)));
            let lines = lines.chain(seen.headings().map(|heading| (heading.to_owned(), false)));
            for (line, is_named) in lines.filter(|(line, _)| holds_part(line)) {
                if is_named {
                    return Some((seen, line));
                }
                newest.get_or_insert((seen, line));
            }
        }
        newest
    }

    /// Whether the run typed what an element holds, or has set it otherwise since.
    fn is_own_doing(&self, seen: &Sighting, element: &Element) -> bool {
        let mut sets = self.ledger.values.iter().filter(|value| value.control.find_in(seen) == Some(element));
        sets.any(|value| element.role.takes_text() || element.value.as_ref() != Some(&value.read_back))
    }
}
