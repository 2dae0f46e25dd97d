//! A whole screen within a budget, or what has changed on it.

use std::collections::{HashMap, HashSet};

use super::Redact;
use super::line::{Pen, could_mislead, frame, quote};
use crate::text::{contains, fold, words};
use crate::{DialogKind, Element, Rect, Ref, Role, Screen, ScrollArea};

/// Characters of one text once the budget is short.
const SHORT_LENGTH: usize = 60;
/// Characters of an alert's text, which a model has to read before it answers.
const DIALOG_LENGTH: usize = 600;
const QUESTION_TEXTS: usize = 3;
/// Tokens kept back for the note that says what was cut.
const CUT_NOTE: usize = 30;

/// What a digest shows.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    /// The most tokens to spend. The header, a dialog's text and the notes are always printed.
    pub budget: usize,
    /// Only elements whose line or row contains this.
    pub query: Option<String>,
    /// Only elements that reach into this area.
    pub region: Option<Rect>,
    /// Whether to add each element's id and frame.
    pub coordinates: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { budget: 1500, query: None, region: None, coordinates: false }
    }
}

impl View {
    /// The visible elements that its query and region keep.
    pub fn select<'s>(&self, screen: &'s Screen, redact: Redact) -> Vec<&'s Element> {
        screen.visible().filter(self.filter(Pen::new(redact))).collect()
    }

    fn filter(&self, pen: Pen) -> impl Fn(&&Element) -> bool {
        let query = self.query.as_deref().map(fold).filter(|query| !query.is_empty());
        move |element| {
            // Against redacted text, or a query could spell out what redaction hides.
            let says = |query: &String| {
                let texts = element.texts().chain(element.id.as_deref()).chain([element.row.as_str()]);
                query == element.role.as_str()
                    || texts.map(|text| fold(&pen.clean(text))).any(|text| contains(&text, query))
            };
            self.region.is_none_or(|region| region.intersection(element.rect).is_some())
                && query.as_ref().is_none_or(says)
        }
    }
}

type Line<'a> = (&'a Element, String);

/// The screen: a header, any dialog, one element a line, and notes.
pub fn digest(screen: &Screen, view: &View, redact: Redact) -> String {
    let pen = Pen::new(redact);
    fit(screen, view, pen, lines(screen, view, pen))
}

/// What a person would see has changed, or `None`. Both screens must have refs from one [`Refs`](crate::Refs).
pub fn changes(before: &Screen, after: &Screen, view: &View, redact: Redact) -> Option<String> {
    let refs = |screen: &Screen| screen.visible().map(|element| element.reference).collect::<Vec<_>>();
    if before.content_hash() == after.content_hash() && refs(before) == refs(after) {
        return None;
    }
    let pen = Pen::new(redact);
    let now = lines(after, view, pen);
    let difference = before.same_page(after).then(|| difference(before, after, &now, view, pen)).flatten();
    let whole = fit(after, view, pen, now);
    Some(difference.filter(|text| text.len() < whole.len() && tokens(text) <= view.budget).unwrap_or(whole))
}

/// `None` where a list of changes would mislead: things have changed places, or the change is past a cut.
fn difference(before: &Screen, after: &Screen, now: &[Line], view: &View, pen: Pen) -> Option<String> {
    let then = lines(before, view, pen);
    let old: HashMap<Ref, &String> = then.iter().map(|(element, line)| (element.reference, line)).collect();
    let current: HashSet<Ref> = now.iter().map(|(element, _)| element.reference).collect();
    let (stayed, gone): (Vec<Ref>, Vec<Ref>) =
        then.iter().map(|(e, _)| e.reference).partition(|r| current.contains(r));
    if !now.iter().map(|(element, _)| element.reference).filter(|r| old.contains_key(r)).eq(stayed) {
        return None;
    }
    let changed = now.iter().filter(|(element, line)| old.get(&element.reference) != Some(&line));
    let mut body: Vec<String> = changed.map(|(_, line)| line.clone()).collect();
    if !gone.is_empty() {
        body.push(format!("gone from view: {}", ranges(gone)));
    }
    if before.keyboard().is_some() && after.keyboard().is_none() {
        body.push("keyboard closed".to_owned());
    }
    if body.is_empty() && before.keyboard() == after.keyboard() {
        return None;
    }
    let heading = format!("{}, changes:", header(after, pen));
    Some([heading].into_iter().chain(body).chain(notes(after, pen)).collect::<Vec<_>>().join("\n"))
}

/// Joins the lines up with the header and notes, shortening and then dropping lines to meet the budget.
fn fit<'a>(screen: &'a Screen, view: &View, pen: Pen, mut body: Vec<Line<'a>>) -> String {
    let head: Vec<String> = [header(screen, pen)].into_iter().chain(dialog(screen, pen)).collect();
    let mut foot = notes(screen, pen);
    if view.query.is_some() || view.region.is_some() {
        foot.push(format!("filtered: {} of {} elements", body.len(), listed(screen).count()));
    }
    let room = view.budget.saturating_sub(head.iter().chain(&foot).map(|line| tokens(line)).sum());
    if body.iter().map(|(_, line)| tokens(line)).sum::<usize>() > room {
        body = lines(screen, view, Pen { length: SHORT_LENGTH, ..pen });
        let dropped = drop_lines(screen, &mut body, room.saturating_sub(CUT_NOTE));
        let what = if dropped == 0 { "long texts".to_owned() } else { format!("{dropped} elements") };
        foot.push(format!("cut to fit the budget: {what}; narrow with query or region, or raise budget"));
    }
    head.into_iter().chain(body.into_iter().map(|(_, line)| line)).chain(foot).collect::<Vec<_>>().join("\n")
}

/// Keeps the ways out of the page first, then reads from the top. Returns how many lines went.
fn drop_lines(screen: &Screen, body: &mut Vec<Line>, room: usize) -> usize {
    let is_exit = |e: &Element| screen.is_in_bar(e) || screen.dialog().is_some() && e.role == Role::Button;
    let (exits, rest): (Vec<&Line>, Vec<&Line>) = body.iter().partition(|(element, _)| is_exit(element));
    let mut spent = 0;
    let affordable = exits.into_iter().chain(rest).take_while(|(_, line)| {
        spent += tokens(line);
        spent <= room
    });
    let kept: HashSet<Ref> = affordable.map(|(element, _)| element.reference).collect();
    let count = body.len();
    body.retain(|(element, _)| kept.contains(&element.reference));
    count - body.len()
}

/// The visible elements that the header and an alert's text do not already say.
fn listed(screen: &Screen) -> impl Iterator<Item = &Element> {
    let in_alert = is_plain_question(screen);
    screen
        .visible()
        .filter(move |e| !(screen.is_title(e) || in_alert && e.role == Role::Text && e.value.is_none()))
}

/// Whether a dialog is only a title and a message, which then go on its own line.
fn is_plain_question(screen: &Screen) -> bool {
    screen.dialog().is_some_and(|dialog| dialog.kind != DialogKind::Custom)
        && screen.elements().iter().filter(|element| element.role == Role::Text).count() <= QUESTION_TEXTS
}

fn lines<'a>(screen: &'a Screen, view: &View, pen: Pen) -> Vec<Line<'a>> {
    let mut first_ids = HashMap::new();
    let mut told_by_id = HashSet::new();
    for element in listed(screen).filter(|element| element.role != Role::Text) {
        let looks = (element.role, element.label.as_str());
        if *first_ids.entry(looks).or_insert(&element.id) != &element.id {
            told_by_id.insert(looks);
        }
    }
    let line = |element: &'a Element| {
        let with_id = view.coordinates || told_by_id.contains(&(element.role, element.label.as_str()));
        let headless =
            element.label_out_of_view.then(|| Element { label: "…".to_owned(), ..element.clone() });
        let mut line = pen.element(headless.as_ref().unwrap_or(element), with_id);
        if view.coordinates {
            line += &frame(element);
        } else if element.name().is_empty() && element.value.is_none() {
            line += &format!(" [{}]", whereabouts(element.rect, screen.bounds()));
        }
        (element, line)
    };
    listed(screen).filter(view.filter(pen)).map(line).collect()
}

/// All that can be said of a control with no name.
fn whereabouts(rect: Rect, screen: Rect) -> &'static str {
    const NINTHS: [[&str; 3]; 3] = [
        ["top left", "top", "top right"],
        ["left", "middle", "right"],
        ["bottom left", "bottom", "bottom right"],
    ];
    let third = |at: f64, size: f64| ((at / size * 3.0) as usize).min(2);
    NINTHS[third(rect.centre().y, screen.height)][third(rect.centre().x, screen.width)]
}

/// Our own lines begin with a word in lower case, so a title that does is labelled and quoted.
fn header(screen: &Screen, pen: Pen) -> String {
    let pen = Pen { length: SHORT_LENGTH * 2, ..pen };
    let name = pen.cut(screen.title().unwrap_or(screen.app_name()));
    let lower_case = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let plain = !words(&name).next().is_none_or(lower_case) && !could_mislead(&name);
    let name = match name.as_str() {
        "" => nameless(screen).to_owned(),
        _ if plain => name,
        _ => format!("Page {}", quote(&name)),
    };
    match pen.text(screen.app()) {
        app if app.is_empty() || app == name => name,
        app => format!("{name} ({app})"),
    }
}

/// The system's own screens have no name in the tree.
fn nameless(screen: &Screen) -> &'static str {
    match screen.is_springboard() {
        true if screen.dialog().is_some() => "System prompt",
        true if screen.visible().any(|element| element.role == Role::Icon) => "Home Screen",
        _ => "Untitled",
    }
}

fn dialog(screen: &Screen, pen: Pen) -> Option<String> {
    if screen.has_popover() {
        return Some("popover: [in front]; a tap outside closes it".to_owned());
    }
    let dialog = screen.dialog()?;
    let pen = Pen { length: DIALOG_LENGTH, ..pen };
    let mark = match dialog.kind {
        DialogKind::Alert => "alert:",
        DialogKind::Sheet => "sheet:",
        DialogKind::Custom => "dialog:",
    };
    let text = is_plain_question(screen).then(|| pen.text(&(pen.redact)(&dialog.text).replace('\n', " — ")));
    Some(format!("{mark} {}", text.as_deref().filter(|text| !text.is_empty()).unwrap_or("[in front]")))
}

fn notes(screen: &Screen, pen: Pen) -> Vec<String> {
    let mut notes = Vec::new();
    if screen.pictured().next().is_some() {
        notes.push("read from the picture, which may miss words".to_owned());
    } else if let Some(reason) = screen.unreadable() {
        notes.push(format!("unreadable: {reason}; take a screenshot"));
    } else if screen.is_blank() {
        notes.push("no content".to_owned());
    }
    notes.extend(screen.banner().map(|banner| format!("{} is a notification", banner.reference)));
    notes.extend(more(screen));
    notes.extend(screen.keyboard().map(|keyboard| match &keyboard.return_key {
        Some(key) => format!("keyboard up, return key: {}", pen.text(&key.label)),
        None => "keyboard up".to_owned(),
    }));
    notes
}

/// Which ways the page and its carousels go on.
fn more(screen: &Screen) -> Option<String> {
    let ScrollArea { more_above, more_below, more_left, more_right, .. } = screen.scroll_area(None)?;
    let sides = [
        (more_above, "more above"),
        (more_below, "more below"),
        (more_left, "more left"),
        (more_right, "more right"),
    ];
    let sides = sides.into_iter().filter(|(more, _)| *more).map(|(_, side)| side.to_owned());
    let carousels = screen.carousel_ends().map(|(side, card)| format!("more {side} of {}", card.reference));
    let sides: Vec<String> = sides.chain(carousels).collect();
    (!sides.is_empty()).then(|| sides.join(", "))
}

/// `e3 e7-e9`.
fn ranges(mut refs: Vec<Ref>) -> String {
    refs.sort_unstable();
    let runs = refs.chunk_by(|a, b| a.0 + 1 == b.0).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(" ")
}

/// An estimate of a line's tokens that errs on the high side, since tokenisers differ.
fn tokens(line: &str) -> usize {
    let twelfths = |c: char| match c {
        'a'..='z' | ' ' => 3,
        'A'..='Z' | '0'..='9' | '\u{80}'..='\u{7ff}' => 6,
        '\u{10000}'.. => 30,
        _ => 12,
    };
    line.chars().map(twelfths).sum::<usize>().div_ceil(12) + 1
}
