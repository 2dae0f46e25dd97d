//! Finding a model's answer in what was in view.

use std::collections::HashSet;

use ios_mcp::screen::{Element, has_words};

use super::sighting::{Sighting, reading, wording};
use super::{Judge, place, words};
use crate::{Finding, Source, Standing};

/// A line of a screen that holds a part of the answer.
pub(super) struct Quotation<'a> {
    pub seen: &'a Sighting,
    pub line: String,
    /// Whether it is the value of a row that the goal names.
    pub is_asked_for: bool,
    surroundings: String,
}

impl Judge<'_> {
    /// A finding for each quotation in the answer.
    pub fn answer(&self, answer: &str) -> Vec<Finding> {
        let finding = |(part, quotation): (&str, Option<Quotation<'_>>)| {
            let Some(Quotation { seen, line, surroundings, .. }) = quotation else {
                let evidence = format!("the answer {part:?} is not a quotation of anything that was in view");
                return self.finding(Source::Answer, Standing::Unknown, &evidence);
            };
            let standing = if self.is_now(seen) { Standing::Holds } else { Standing::LastSeen };
            let evidence = format!("the answer is quoted from {line:?}{}", place(seen));
            self.marked(
                self.finding(Source::Answer, standing, &evidence),
                self.ledger.answers(part, &surroundings),
            )
        };
        self.parts(answer).into_iter().map(finding).collect()
    }

    /// The answer's parts, each with its source. A mere remark has none, where nothing was asked.
    pub(super) fn parts<'t>(&self, answer: &'t str) -> Vec<(&'t str, Option<Quotation<'_>>)> {
        let whole = self.quotation(answer);
        if whole.is_none() && self.ledger.needs_no_answer() {
            return Vec::new();
        }
        let parts: Vec<_> =
            answer.split([';', '\n']).map(str::trim).filter(|part| !part.is_empty()).collect();
        if whole.is_some() || parts.is_empty() {
            return vec![(answer, whole)];
        }
        parts.into_iter().map(|part| (part, self.quotation(part))).collect()
    }

    /// Whether a line holds this part of an answer, as the model read it: redacted, with an `=` before the value.
    pub(super) fn holds_part(&self, line: &str, part: &str) -> bool {
        let line = self.session.redact_reply(line);
        has_words(&line, part) || has_words(&line, &part.replacen(" =", " ", 1))
    }

    /// The row that the goal names, or else the newest line. Text that has changed since, or that the run typed
    /// itself, is no source.
    fn quotation(&self, part: &str) -> Option<Quotation<'_>> {
        let (mut superseded, mut newest) = (HashSet::new(), None);
        for seen in self.ledger.sightings.iter().rev() {
            let lines = seen.screen.visible().map(|it| {
                let is_source = superseded.insert(it.reference) && !self.is_own_doing(seen, it);
                (wording(it), reading(it), it.row.as_str(), is_source)
            });
            let mut previous = String::new();
            for (line, (name, value), row, is_source) in
                lines.chain(seen.headings().map(|it| (it.to_owned(), ("", None), "", true)))
            {
                if is_source && self.holds_part(&line, part) {
                    let surroundings =
                        format!("{} {} {previous} {row} {line}", seen.app_name, seen.page.title);
                    let is_quoted = |value| self.holds_part(value, part) || has_words(part, value);
                    let is_asked_for = words::says(&self.ledger.goal, name) && value.is_some_and(is_quoted);
                    let quotation = Quotation { seen, line: line.clone(), is_asked_for, surroundings };
                    if is_asked_for {
                        return Some(quotation);
                    }
                    newest.get_or_insert(quotation);
                }
                previous = line;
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
