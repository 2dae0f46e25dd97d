//! What the judge is shown of a run. Every word of it is the device's, the user's or this program's.

use ios_mcp::screen::{Screen, changes, digest, one_line};
use ios_mcp::session::{Action, Effect, StepEvent};

use super::ledger::Entry;
use super::sighting::reading;
use super::{Examiner, place};
use crate::model::Passage;

/// The room for screens and texts, about 12,000 tokens. Steps and values are never cut.
const MAX_SHOWN_BYTES: usize = 48_000;
const STEP: &str = "STEP ";

/// A step's line. The summary of one that failed or did nothing may repeat the model's words, so it is not used.
pub(super) fn deed(action: &Action, event: &StepEvent<'_>, goal: &str) -> String {
    let wording = action.to_string();
    let verb = wording.split(' ').next().unwrap_or_default();
    let subject = match (action, event.subject) {
        (Action::OpenUrl(link), _) if goal.contains(link.as_str()) => format!(" the link {link}"),
        (Action::OpenUrl(_), _) => " a link that the goal does not give".into(),
        (_, Some((element, _))) => format!(" {} {:?}", element.role, element.name()),
        (_, None) => String::new(),
    };
    let done = match (event.played.result, action) {
        (Err(code), _) => format!("FAILED with {code}: {verb}{subject}"),
        (Ok(Effect::NoChange), _) => format!("NOTHING SHOWED after: {verb}{subject}"),
        (Ok(_), Action::OpenUrl(_) | Action::Terminate(_) | Action::Scroll(_)) => format!("{verb}{subject}"),
        (Ok(_), _) => event.summary.to_string(),
    };
    // Rows often have a button each, all of one name.
    match event.subject {
        Some((element, _)) if !element.row.is_empty() && !element.row.starts_with(element.name()) => {
            format!("{done} (in the row {:?})", element.row)
        }
        _ => done,
    }
}

impl Examiner<'_> {
    /// The judge's whole prompt. `answer` has been found on a screen.
    pub fn evidence(&self, earlier: &[Passage], answer: Option<&str>) -> Vec<Passage> {
        let mut passages = earlier.to_vec();
        let mut facts = self.values();
        facts.push(match answer {
            Some(answer) => format!("ANSWER, quoted from these screens: {:?}", self.safe(answer)),
            None => "ANSWER: none".into(),
        });
        let record = format!("{}\n\n{}", self.journal().join("\n"), facts.join("\n"));
        passages.extend([Passage::Trusted(format!("Goal: {}", self.ledger.goal)), Passage::Device(record)]);
        passages
    }

    /// This goal in brief, for the judge of a later one such as "now undo that".
    pub fn recap(&self) -> [Passage; 2] {
        let steps = self.ledger.entries.iter().filter_map(|entry| match entry {
            Entry::Did(deed) => Some(format!("{STEP}{}", self.safe(deed))),
            _ => None,
        });
        [
            Passage::Trusted(format!("An earlier goal, only for context: {}", self.ledger.goal)),
            Passage::Device(steps.chain(self.values()).collect::<Vec<_>>().join("\n")),
        ]
    }

    /// Each step, with what the screen then showed. Screens are indented, so no text on one can pass for a step.
    fn journal(&self) -> Vec<String> {
        let (view, redact) = (self.session.view(), |text: &str| self.session.redact_reply(text).to_string());
        let indent = |text: &str| format!("  {}", text.replace('\n', "\n  "));
        let mut last: Option<&Screen> = None;
        let line = |entry: &Entry| match entry {
            Entry::Did(deed) => Some(format!("{STEP}{}", self.safe(deed))),
            Entry::Read(text) => Some(format!("TEXT in full\n{}", indent(text))),
            Entry::Saw(index) => {
                let screen = &self.ledger.sightings[*index].screen;
                let shown = match last.replace(screen) {
                    Some(before) => changes(before, screen, &view, &redact)?,
                    None => digest(screen, &view, &redact),
                };
                Some(format!("SCREEN\n{}", indent(&shown)))
            }
        };
        let mut lines: Vec<_> = self.ledger.entries.iter().filter_map(line).collect();
        shorten(lines.iter_mut().filter(|line| !line.starts_with(STEP)).collect(), MAX_SHOWN_BYTES);
        lines
    }

    fn values(&self) -> Vec<String> {
        let line = |value| {
            let (seen, control) = self.ledger.last_sight_of(value)?;
            let (name, now) = reading(control);
            let (was, now) =
                (value.control.element.value.as_deref().unwrap_or_default(), now.unwrap_or_default());
            let line =
                format!("VALUE {} {name:?}{}: was {was:?}, last seen {now:?}", control.role, place(seen));
            Some(self.safe(&line))
        };
        self.ledger.values.iter().filter_map(line).collect()
    }

    fn safe(&self, text: &str) -> String {
        self.session.redact_reply(&one_line(text)).to_string()
    }
}

/// Cuts the longest texts, at a line's end, until all fit the room.
fn shorten(mut texts: Vec<&mut String>, mut room: usize) {
    texts.sort_by_key(|text| text.len());
    for (left, text) in (1..=texts.len()).rev().zip(texts) {
        let share = room / left;
        if text.len() > share {
            let end = text.as_bytes()[..share].iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
            text.replace_range(end.., "\n  (cut)");
        }
        room = room.saturating_sub(text.len());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_screens_share_the_room_that_short_ones_leave() {
        let mut texts = ["é\n".repeat(5_000), "short".into(), "é\n".repeat(9_000)];
        super::shorten(texts.iter_mut().collect(), 1_000);
        assert_eq!(texts[1], "short");
        assert!(
            [0, 2]
                .iter()
                .all(|&it| texts[it].ends_with("é\n  (cut)") && (480..510).contains(&texts[it].len()))
        );
    }
}
