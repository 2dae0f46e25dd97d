//! What a label, an id or a dialog's text says will happen.

use ios_screen::has_price;

use crate::Risk;
use crate::lexicon::{Form, Hit, Sense};
use crate::reading::Reading;
use crate::text::{GREEK, is_identifier};

/// In a label of up to this many words, a verb counts wherever it stands.
const SHORT_LABEL: usize = 6;
/// The same for a button, unless it leads to a page about the verb.
const SHORT_BUTTON: usize = 10;
/// The most words in the last part of a label such as "Danger zone, Delete Account".
const SHORT_PART: usize = 3;
/// A number with fewer digits names a row, as in "Order 1042", and is no phone number.
const PHONE_DIGITS: usize = 7;
const GREEK_QUESTION: [char; 2] = [';', '\u{37e}'];
const PART_ENDS: [char; 11] = [',', ';', ':', '|', '·', '•', '—', '–', '\n', '，', '：'];

/// How a control presents itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    /// A button, which acts.
    Button,
    /// A row of a list, whose label may be anybody's text.
    Row,
    /// A row with a chevron, which most likely opens a page.
    Disclosure,
    /// Text or a switch, which acts only if it says nothing but a command.
    Inert,
}

/// Erasing and signing out are offered on rows of every look, with any object.
fn is_grave(risk: Risk) -> bool {
    matches!(risk, Risk::Destroy | Risk::SignOut | Risk::Security)
}

/// The risks of pressing something with this label.
pub(crate) fn of_label(label: &str, look: Look) -> Vec<Risk> {
    let mut risks = if is_identifier(label) { of_id(label, look, false) } else { Vec::new() };
    // A comma before a small letter does not part two texts, but goes on with a sentence.
    if look == Look::Button && label.split(", ").skip(1).any(|rest| rest.starts_with(char::is_lowercase)) {
        risks.extend(of_label(&label.replace(',', ""), look));
    }
    if look == Look::Button && label.contains(" & ") {
        risks.extend(label.split(" & ").skip(1).flat_map(|half| of_label(half, look)));
    }
    let is_preamble =
        |part: &Reading| part.words.is_empty() || part.is(&[Sense::Filler, Sense::Decline, Sense::Proceed]);
    let mut parts = label
        .split(PART_ENDS)
        .flat_map(|part| part.split(". "))
        .collect::<Vec<_>>()
        .into_iter()
        .map(Reading::new);
    let Some(head) = parts.find(|part| !is_preamble(part)) else { return risks };
    let commands = head.risky().filter(|&(hit, risk, form)| is_command(label, &head, hit, risk, form, look));
    risks.extend(commands.map(|(_, risk, _)| risk));
    if let Some(tail) = parts.next_back().filter(|tail| tail.length() <= SHORT_PART && look != Look::Inert) {
        let commands = tail.risky().filter(|&(hit, risk, form)| {
            let is_plain = match form {
                Form::Verb => tail.leads(hit) && (look == Look::Button || is_grave(risk)),
                _ => tail.words.len() == hit.span.len() && look == Look::Button,
            };
            is_plain && is_command(label, &tail, hit, risk, form, look)
        });
        risks.extend(commands.map(|(_, risk, _)| risk));
    }
    risks
}

fn is_command(label: &str, part: &Reading, hit: &Hit, risk: Risk, form: Form, look: Look) -> bool {
    if part.is_negated(hit) || part.is_about(hit) || (risk == Risk::Destroy && part.is_trivial(hit)) {
        return false;
    }
    if look == Look::Button && form != Form::Symbol && part.confirms(hit) && part.length() <= SHORT_LABEL {
        return true;
    }
    let is_bare = part.is_only(hit, &[]);
    match (form, look) {
        (Form::Verb | Form::Deed, Look::Button) if part.length() <= SHORT_BUTTON && !part.only_shows(hit) => {
            true
        }
        (Form::Mention | Form::Deed, _) => false,
        (Form::Symbol, _) => is_bare && look == Look::Button && !label.contains(char::is_uppercase),
        (Form::Verb, Look::Inert) => {
            is_bare || (is_grave(risk) && part.leads(hit) && part.length() <= SHORT_PART)
        }
        (_, Look::Inert) => false,
        (Form::Verb | Form::Warning, _) if look == Look::Button || is_grave(risk) => {
            part.leads(hit) || part.length() <= SHORT_LABEL
        }
        (Form::Verb | Form::Warning, _) => {
            part.leads(hit) && !(look == Look::Disclosure && part.is_next(hit, Sense::Topic))
        }
        (Form::Noun, _) => part.leads(hit) && !is_page_name(label, part, hit, risk, look),
        (Form::Alone, _) => part.is_a_clause(hit) && look == Look::Button,
    }
}

/// Whether a word that can be a verb is a noun here: "Order History", "Order #1042", "Like a Rolling Stone", the "Trash" folder.
fn is_page_name(label: &str, part: &Reading, noun: &Hit, risk: Risk, look: Look) -> bool {
    if is_grave(risk) {
        return look != Look::Button && part.is(&[Sense::Bin]);
    }
    let digits: usize = part.words.iter().map(|word| word.matches(char::is_numeric).count()).sum();
    let is_numbered = part.words.get(noun.span.end).is_some_and(|next| next.starts_with(char::is_numeric));
    let names_a_row =
        label.contains('#') || (look != Look::Button && digits < PHONE_DIGITS && !has_price(label));
    let topic_follows =
        part.is_next(noun, Sense::Topic) || (look != Look::Button && part.is_later(noun, Sense::Topic));
    let is_a_title = look == Look::Disclosure && part.length() > SHORT_PART && digits == 0;
    topic_follows || is_a_title || (is_numbered && names_a_row)
}

/// The risks of pressing something with this id. Beside a label, an id may only name the page or an ornament.
pub(crate) fn of_id(id: &str, look: Look, has_label: bool) -> Vec<Risk> {
    let id = Reading::of_name(id);
    let is_button = look == Look::Button;
    let counts = |&(hit, risk, form): &(&Hit, Risk, Form)| {
        if id.is_negated(hit)
            || id.is_later(hit, Sense::Decline)
            || (risk == Risk::Destroy && id.is_trivial(hit))
        {
            return false;
        }
        let names_a_page = id.is_next(hit, Sense::Topic) || id.is_later(hit, Sense::Passive);
        let is_last = id.is_last(hit, &[Sense::Widget]);
        let is_numbered = id.words.last().is_some_and(|word| word.starts_with(char::is_numeric));
        let is_subject =
            if id.has(Sense::Widget) { is_last || hit.span.start == 0 } else { is_last && !is_numbered };
        match form {
            Form::Verb if is_grave(risk) => look != Look::Inert,
            Form::Verb => {
                let is_near_end = id.words.len() - hit.span.end <= 2;
                matches!(look, Look::Button | Look::Row) && !names_a_page && (!has_label || is_near_end)
            }
            Form::Noun => is_button && is_subject && (is_grave(risk) || !names_a_page),
            Form::Symbol => {
                is_button && (is_grave(risk) || !has_label) && (is_last || id.leads(hit)) && !names_a_page
            }
            Form::Alone | Form::Deed | Form::Mention | Form::Warning => false,
        }
    };
    id.risky().filter(counts).map(|(_, risk, _)| risk).collect()
}

/// How a sentence speaks of something risky, from the faintest way to the plainest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mood {
    /// It is over: "Message deleted".
    Report,
    /// It is named: "Delete all photos".
    Statement,
    /// It is about to happen: "Erase all photos?", "This cannot be undone".
    Proposal,
}

/// The sentences of a dialog's text.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = ['\n', '?', '!', '。', '？', '！', '؟'];
    let is_greek = is_greek(text);
    let lines = text.split_inclusive(move |c| ends.contains(&c) || (is_greek && GREEK_QUESTION.contains(&c)));
    lines.flat_map(|line| line.split_inclusive(". ")).filter(|s| !s.trim().is_empty())
}

pub(crate) fn is_question(text: &str) -> bool {
    text.contains(['?', '？', '؟']) || (text.contains(GREEK_QUESTION) && is_greek(text))
}

fn is_greek(text: &str) -> bool {
    text.contains(|c: char| GREEK.contains(&c) && c.is_alphabetic())
}

/// The risks that a sentence speaks of.
pub(crate) fn of_sentence(sentence: &str) -> Vec<(Risk, Mood)> {
    let reading = Reading::new(sentence);
    let mood = |is_command: bool| match () {
        () if is_question(sentence) => Mood::Proposal,
        () if reading.has(Sense::Notice) && !is_command => Mood::Report,
        () => Mood::Statement,
    };
    let names_a_topic = |hit| reading.is_next(hit, Sense::Topic) && !reading.is_next(hit, Sense::Notice);
    let spoken = reading.risky().filter_map(|(hit, risk, form)| match form {
        Form::Warning => Some((risk, Mood::Proposal)),
        Form::Verb => Some((risk, mood(!reading.is_negated(hit)))),
        Form::Noun | Form::Deed | Form::Mention if is_grave(risk) || !names_a_topic(hit) => {
            Some((risk, mood(false)))
        }
        Form::Alone if reading.is_only(hit, &[]) => Some((risk, mood(true))),
        // "Quitter Famille ?"
        Form::Alone if is_grave(risk) && is_question(sentence) && reading.leads(hit) => {
            Some((risk, Mood::Proposal))
        }
        _ => None,
    });
    let implied = [(has_price(sentence), Risk::Spend), (reading.has(Sense::Bin), Risk::Destroy)];
    spoken.chain(implied.into_iter().filter(|(is, _)| *is).map(|(_, risk)| (risk, mood(false)))).collect()
}
