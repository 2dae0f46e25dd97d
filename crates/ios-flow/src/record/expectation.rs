//! An expectation as assertions that fail wherever it would have failed, and pass on the screen where it held.

use std::time::Duration;

use ios_session::screen::{Answer, Element, Evidence, Role, Screen, fold, has_words, says};
use ios_session::{Check, Expectation, StepEvent, Target};

use super::draft::Draft;
use super::name::{Name, by_pattern, by_relation};
use super::naming::Namer;
use super::translate::is_on;
use super::value::{Map, Value};
use super::wording::{Wording, exact, wherever_said};
use crate::run::REQUIRED_WAIT;
use crate::selector::{Item, Relation, Selector, State, Term};

/// Others stand by in case the first turns out to be private.
const SIGHTINGS_KEPT: usize = 3;
const NO_ROLES: &str = "Maestro's selectors have no roles";
const NO_SELECTOR: &str = "no selector says the same on this screen";

/// The commands for an expectation that held, with `wait` to come true, counted from the last action.
pub(super) fn drafts(expectation: &Expectation, event: &StepEvent, wait: Duration) -> Vec<Draft> {
    // The value may be a password.
    let what = match expectation.check {
        Check::Value(_) => format!("the value of {}", expectation.target),
        _ => expectation.to_string(),
    };
    let claims = match event.after {
        Some(screen) => claims(expectation, screen, event.subject.map(|(element, _)| element)),
        None => vec![Claim::Unsaid("the screen is a blocked app's")],
    };
    let assert = |command, key, names: &[Name]| {
        if wait <= REQUIRED_WAIT {
            return Draft::on(command, names);
        }
        let keys = |name| Map::of(key, name).with("timeout", Value::Number(wait.as_millis() as f64));
        Draft::Either("extendedWaitUntil", names.iter().map(keys).collect())
    };
    let draft = |claim: &Claim| match claim {
        Claim::Shows(names) => assert("assertVisible", "visible", names),
        Claim::Lacks(name) => assert("assertNotVisible", "notVisible", std::slice::from_ref(name)),
        Claim::AnyRole => Draft::Gap(format!("the role in {what}, since {NO_ROLES}")),
        Claim::Unsaid(why) => Draft::Gap(format!("{what}, since {why}")),
    };
    claims.iter().map(draft).collect()
}

#[derive(Debug, PartialEq)]
enum Claim {
    /// Any one of these names will do, best first.
    Shows(Vec<Name>),
    Lacks(Name),
    /// The other claims leave out the role that was asked for.
    AnyRole,
    /// Why the expectation cannot be written.
    Unsaid(&'static str),
}

fn claims(expectation: &Expectation, screen: &Screen, subject: Option<&Element>) -> Vec<Claim> {
    let namer = Namer::of(screen);
    let (words, has_role) = match &expectation.target {
        Target::Text { text, role } => (Some(text.as_str()), role.is_some()),
        _ => (None, false),
    };
    let found = match expectation.query().ask(screen) {
        Answer::Holds(Evidence::Saw(found)) => found,
        _ => Vec::new(),
    };
    let mut names = subject.map(|element| namer.names(element)).unwrap_or_default();
    // An id would outlast the words that the check went by.
    names.sort_by_key(|name| words.is_some_and(|words| !has_words(&name.texts.join(" "), words)));
    let search = words.map(|words| Search { words, has_role, found: &found, namer: &namer });
    let mut claims = match (&expectation.check, search, subject) {
        (Check::Present, Some(search), _) => vec![Claim::Shows(search.sightings())],
        (Check::Absent | Check::Count(_), Some(search), _) => search.census(),
        (Check::Absent | Check::Count(_), None, _) => vec![Claim::Unsaid("it names no text or id")],
        (Check::Present, None, _) | (Check::Value(_), _, None) => vec![Claim::Shows(names)],
        (Check::Enabled(is_so), ..) => vec![Claim::Shows(namer.in_state(&names, State::Enabled, *is_so))],
        // A switch or a checkbox says it by its value.
        (Check::Selected(_), _, Some(element))
            if let Some(value) = element
                .value
                .as_deref()
                .filter(|it| element.role == Role::Switch || it.ends_with("checked")) =>
        {
            vec![Claim::Shows(holding(element, value, words, &names, &namer))]
        }
        (Check::Selected(is_so), ..) => vec![Claim::Shows(namer.in_state(&names, State::Selected, *is_so))],
        (Check::Value(value), ..) if fold(value).is_empty() => {
            vec![Claim::Unsaid("no selector says that a field is empty")]
        }
        (Check::Value(value), _, Some(element)) => {
            vec![Claim::Shows(holding(element, value, words, &names, &namer))]
        }
    };
    let can_run = |name: &Name| Selector::check_size(&[&name.selector()]).is_ok();
    for claim in &mut claims {
        let holds = match claim {
            Claim::Shows(names) => {
                names.retain(|name| can_run(name) && !namer.shown(name).is_empty());
                !names.is_empty()
            }
            Claim::Lacks(name) => can_run(name) && namer.lacks(name),
            Claim::Unsaid(why) => return vec![Claim::Unsaid(why)],
            Claim::AnyRole => true,
        };
        if !holds {
            return vec![Claim::Unsaid(NO_SELECTOR)];
        }
    }
    if has_role && !found.is_empty() {
        claims.push(Claim::AnyRole);
    }
    claims
}

/// Where a check looks for its words. A selector looks in one or the other.
#[derive(Clone, Copy)]
enum Key {
    Text,
    Id,
}

impl Key {
    fn name(self, pattern: String, texts: Vec<String>) -> Name {
        let term = match self {
            Self::Text => Term::Text(pattern),
            Self::Id => Term::Id(pattern),
        };
        Name { terms: vec![term], texts }
    }

    fn texts<'s>(self, item: &Item<'s>) -> Vec<&'s str> {
        match self {
            Self::Text => item.texts().collect(),
            Self::Id => vec![item.id],
        }
    }
}

/// A check for words, and the elements that it found.
struct Search<'a> {
    words: &'a str,
    has_role: bool,
    found: &'a [&'a Element],
    namer: &'a Namer<'a>,
}

impl Search<'_> {
    fn is_found(&self, item: &Item) -> bool {
        item.element().is_some_and(|own| {
            self.found.iter().any(|found| found.reference == own.reference && found.rect == own.rect)
        })
    }

    /// The pattern for a text that says the words. Only their own numbers matter.
    fn saying(&self, text: &str) -> Wording {
        let words = fold(self.words);
        Wording::of(text, self.words, |number| {
            words.split(|c: char| !c.is_ascii_digit()).any(|own| own == number)
        })
    }

    /// Names for the whole of each text that said the words, since a part could be denied, or be part of a longer word.
    fn sightings(&self) -> Vec<Name> {
        let items = self.namer.items();
        let mut names = Vec::new();
        for key in [Key::Text, Key::Id] {
            let texts =
                items.iter().flat_map(|item| key.texts(item).into_iter().map(move |text| (item, text)));
            let mut texts: Vec<_> = texts
                .filter(|(item, text)| says(text, self.words) && self.is_found(item))
                .map(|(_, text)| text)
                .collect();
            // The shortest has least in it that could change.
            texts.sort_by_key(|text| (text.len(), *text));
            texts.dedup();
            for Wording { pattern, text } in
                texts.into_iter().take(SIGHTINGS_KEPT).map(|text| self.saying(text))
            {
                let name = key.name(pattern, vec![text]);
                // A search box may say the same, so there must be one more than those.
                let others = self.namer.shown(&name).into_iter().filter(|&node| !self.is_found(&items[node]));
                names.push(at_least(others.count() + 1, name));
            }
        }
        names
    }

    /// That what was found says the words, and nothing else does.
    ///
    /// No pattern can pass over "Not Connected" without lookaround. So what has the words is pinned, and there is no more.
    fn census(&self) -> Vec<Claim> {
        let (mut claims, mut has_seen_any) = (Vec::new(), false);
        for key in [Key::Text, Key::Id] {
            let nets =
                wherever_said(self.words).into_iter().map(|net| key.name(net, vec![self.words.into()]));
            let catches = nets.map(|net| (self.namer.caught(&net), net));
            let Some((caught, net)) = catches.min_by_key(|(caught, _)| caught.len()) else { continue };
            let selector = net.selector().loosened();
            let (mut counted, mut others) = (Vec::new(), Vec::new());
            for item in caught.iter().map(|&node| &self.namer.items()[node]) {
                let mut texts = key.texts(item);
                texts.retain(|text| selector.has_match_in(text));
                match texts.iter().find(|text| says(text, self.words)) {
                    Some(text) if self.is_found(item) => counted.push(self.saying(text)),
                    Some(_) if self.has_role => {
                        return vec![Claim::Unsaid(
                            "Maestro's selectors have no roles, and an element of another role says the same",
                        )];
                    }
                    _ => others.extend(texts.first().map(|text| {
                        Wording::of(text, self.words, |_| self.words.contains(char::is_numeric))
                    })),
                }
            }
            has_seen_any |= !counted.is_empty();
            for group in [counted, others].into_iter().filter(|group| !group.is_empty()) {
                let (mut patterns, texts): (Vec<_>, _) =
                    group.into_iter().map(|it| (it.pattern, it.text)).unzip();
                patterns.sort();
                patterns.dedup();
                let name = key.name(patterns.join("|"), texts);
                claims.push(Claim::Shows(vec![at_least(self.namer.shown(&name).len(), name)]));
            }
            claims.push(Claim::Lacks(at_least(caught.len() + 1, net)));
        }
        if has_seen_any || self.found.is_empty() { claims } else { vec![Claim::Unsaid(NO_SELECTOR)] }
    }
}

/// A name that selects something only if this one selects so many.
fn at_least(count: usize, name: Name) -> Name {
    if count > 1 { name.nth(count - 1) } else { name }
}

/// Names that hold only while this element, and no other in its place, has the value.
pub(super) fn holding(
    element: &Element,
    value: &str,
    words: Option<&str>,
    names: &[Name],
    namer: &Namer,
) -> Vec<Name> {
    if element.role == Role::Switch {
        return namer.in_state(names, State::Checked, is_on(element));
    }
    if let Some(part) = element.parts.iter().find(|part| part.selected) {
        return namer.in_state(&namer.names_of_part(&part.label, element), State::Selected, true);
    }
    // A selector's text matches a field's hint too.
    if element.placeholder.as_deref().is_some_and(|hint| fold(hint) == fold(value)) {
        return Vec::new();
    }
    // These report a value in a form of their own, such as bullets or `7 o’clock`.
    let has_own_form =
        matches!(element.role, Role::Slider | Role::Wheel | Role::Stepper) || element.role.takes_text();
    let shown = element.value.iter().chain([&element.label]).chain(&element.details);
    let said = shown.filter(|text| !element.role.takes_text() && has_words(text, value));
    let mut ways = Vec::new();
    for text in element.raw_value.iter().filter(|_| has_own_form).chain(said) {
        let by_value = by_pattern(exact(text), text);
        let ids = names.iter().filter(|name| matches!(name.terms[..], [Term::Id(_)]));
        ways.extend(ids.map(|id| id.clone().and(by_value.clone())));
        // Such as "Wi-Fi, Home", which says whose value it is.
        if *text == element.label || words.is_some_and(|words| has_words(text, words)) {
            ways.push(by_value.clone());
        }
        let within = |scope| by_value.clone().and(by_relation(Relation::ChildOf, scope));
        ways.extend(namer.scopes(element, names, &by_value).into_iter().map(within));
    }
    ways
}

#[cfg(test)]
mod tests {
    use ios_session::screen::Tree;

    use super::*;

    /// A page of nodes, each a type and its attributes.
    fn page(rows: &[(&str, String)]) -> Screen {
        let row = |(place, (kind, attributes)): (usize, &(&str, String))| {
            let y = 120 + place * 60;
            format!(r#"<XCUIElementType{kind} {attributes} x="20" y="{y}" width="300" height="40"/>"#)
        };
        let rows: String = rows.iter().enumerate().map(row).collect();
        let window = r#"<XCUIElementTypeWindow x="0" y="0" width="402" height="874">"#;
        Screen::new(Tree::parse(&format!("{window}{rows}</XCUIElementTypeWindow>")).unwrap())
    }

    fn texts(labels: &[impl AsRef<str>]) -> Screen {
        let row = |label: &str| ("StaticText", format!(r#"label="{label}""#));
        page(&labels.iter().map(|label| row(label.as_ref())).collect::<Vec<_>>())
    }

    fn recorded(expectation: &Expectation, screen: &Screen) -> Vec<Claim> {
        let answer = expectation.query().ask(screen);
        assert!(answer.holds(), "{expectation}: {answer:?}");
        claims(expectation, screen, answer.subject())
    }

    fn pass(claims: &[Claim], screen: &Screen) -> bool {
        let namer = Namer::of(screen);
        claims.iter().all(|claim| match claim {
            Claim::Shows(names) => !namer.shown(&names[0]).is_empty(),
            Claim::Lacks(name) => namer.lacks(name),
            Claim::AnyRole => true,
            Claim::Unsaid(why) => panic!("{why}"),
        })
    }

    #[track_caller]
    fn assert_tells(words: &str, check: Check, good: &[&Screen], bad: &[&Screen]) {
        let claims = recorded(&Expectation::new(Target::text(words), check), good[0]);
        assert!(good.iter().all(|screen| pass(&claims, screen)), "{claims:?}");
        assert!(!bad.iter().any(|screen| pass(&claims, screen)), "{claims:?}");
    }

    #[test]
    fn a_recorded_check_passes_where_it_held_and_fails_wherever_the_live_one_does() {
        let pieces = [
            "Paid", "paid", "Un", "Not ", " ", " ", "\u{a0}", "3", "1", ".", ": ", "-", "–", "'", "’", "é",
            "e\u{301}", "\u{200e}", "(", "$", "\\", "未", "…",
        ];
        let mut random = fastrand::Rng::with_seed(14);
        let mut text = |most: usize| -> String {
            (0..random.usize(0..=most)).filter_map(|_| random.choice(pieces)).collect()
        };
        let mut failures = 0;
        for round in 0..150 {
            let words = text(1) + ["Paid", "3", "é"][round % 3] + &text(1);
            let mut label = |has_words: bool| text(2) + if has_words { &words } else { "x" } + &text(2);
            let labels: Vec<_> = (0..6).map(|n| [label(n != round % 7), label(n % 2 == 0)]).collect();
            let screens: Vec<_> = labels.iter().map(|labels| texts(labels)).collect();
            for check in [Check::Present, Check::Absent, Check::Count(1), Check::Count(2)] {
                let expectation = Expectation::new(Target::text(&words), check);
                let holds = |screen: &Screen| expectation.query().ask(screen).holds();
                let Some(first) = screens.iter().position(holds) else { continue };
                let claims = recorded(&expectation, &screens[first]);
                let case = format!("{expectation} on {:?} as {claims:?}", labels[first]);
                assert!(!matches!(claims[0], Claim::Unsaid(_)) && pass(&claims, &screens[first]), "{case}");
                for (screen, labels) in screens.iter().zip(&labels).filter(|(screen, _)| !holds(screen)) {
                    assert!(!pass(&claims, screen), "{case} passes on {labels:?}");
                    failures += 1;
                }
            }
        }
        assert!(failures > 500, "{failures}");
    }

    #[test]
    fn words_are_recorded_with_all_around_them_but_what_ticks_or_is_private() {
        let long = |middle: &str| format!("{0}{middle} {0}", "Some more words. ".repeat(900));
        for (words, seen, later, broken) in [
            ("Connected", "Connected to Home", "connected to home", "Not Connected"),
            ("Paid", "Status: Paid", "Status: Paid", "Status: Unpaid"),
            ("3 items", "3 items at 9:41", "3 items at 10:02", "13 items at 9:41"),
            ("1.5", "1.5", "1.5", "125"),
            ("Hello", "Hello ada@example.com", "Hello bo@example.org", "Hello"),
            ("Visa", "Visa 4242 4242 4242 4242", "Visa 4539 1488 0343 6467", "Visa declined"),
            ("Hello", "Hello [secret user]", "Hello ada", "Hello"),
            ("sent", &long("Was sent"), &(long("Was sent") + "More"), &long("Was not sent")),
        ] {
            assert_tells(words, Check::Present, &[&texts(&[seen]), &texts(&[later])], &[&texts(&[broken])]);
        }
    }

    #[test]
    fn absence_covers_ids_other_spellings_and_a_denial_that_goes() {
        let (fine, banner) =
            (texts(&["Fine"]), page(&[("Button", r#"label="Oops" name="errorBanner""#.into())]));
        assert_tells("errorBanner", Check::Absent, &[&fine], &[&banner]);
        assert_tells("Can't connect", Check::Absent, &[&fine], &[&texts(&["Can’t\u{a0}connect"])]);
        assert_tells("Paid", Check::Absent, &[&texts(&["Unpaid"]), &fine], &[&texts(&["Paid today"])]);
        let (home, both) = (texts(&["Connected to Home"]), texts(&["Not Connected", "Connected"]));
        assert_tells("Connected", Check::Absent, &[&texts(&["Not Connected"])], &[&home, &both]);
    }

    #[test]
    fn a_search_box_does_not_stand_in_for_a_result() {
        let search = ("SearchField", r#"label="Search" value="Bob""#.to_owned());
        let found = page(&[search.clone(), ("StaticText", r#"label="Bob""#.into())]);
        let none = page(&[search]);
        assert_tells("Bob", Check::Present, &[&found], &[&none]);
        assert_tells("Bob", Check::Absent, &[&none], &[&found]);
    }

    #[test]
    fn a_value_is_tied_to_its_field() {
        for key in ["label", "placeholderValue", "name"] {
            let field = |name, value| ("TextField", format!(r#"{key}="{name}" value="{value}""#));
            let trip = |from, to| page(&[field("From", from), field("To", to)]);
            assert_tells(
                "To",
                Check::Value("Rome".into()),
                &[&trip("Paris", "Rome")],
                &[&trip("Rome", "Paris")],
            );
        }
    }

    #[test]
    fn what_a_role_alone_tells_apart_is_left_out_for_that_reason() {
        let button = Target::Text { text: "Retry".into(), role: Some(Role::Button) };
        let absent = Expectation::new(button.clone(), Check::Absent);
        let claims = recorded(&absent, &texts(&["Retry"]));
        assert!(matches!(claims[..], [Claim::Unsaid(why)] if why.starts_with(NO_ROLES)), "{claims:?}");
        let shown = page(&[("Button", r#"label="Retry""#.into())]);
        assert!(!pass(&recorded(&absent, &texts(&["Fine"])), &shown));
        assert_eq!(recorded(&Expectation::new(button, Check::Present), &shown).last(), Some(&Claim::AnyRole));
    }
}
