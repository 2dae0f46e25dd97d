//! Maestro's selectors.

mod matching;
mod pattern;
mod scene;
mod term;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use ios_session::screen::{Cover, Element, Rect, Screen, one_line};

use self::pattern::Pattern;
pub(crate) use self::scene::{Item, Scene};
pub(crate) use self::term::Term;
use crate::problem::Parsed;
use crate::syntax::fields::{Fields, FromNode};
use crate::syntax::words::Traits;
use crate::syntax::yaml::Node;

#[derive(Debug, Clone, Default)]
pub(crate) struct Selector {
    text: Option<Pattern>,
    id: Option<Pattern>,
    states: Vec<(State, bool)>,
    width: Option<f64>,
    height: Option<f64>,
    tolerance: f64,
    traits: Traits,
    relations: Vec<(Relation, Selector)>,
    index: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Enabled,
    Selected,
    Checked,
    Focused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Below,
    Above,
    LeftOf,
    RightOf,
    ContainsChild,
    ContainsDescendant,
    ChildOf,
}

const STATES: [(&str, State); 4] = [
    ("enabled", State::Enabled),
    ("selected", State::Selected),
    ("checked", State::Checked),
    ("focused", State::Focused),
];
const RELATIONS: [(&str, Relation); 7] = [
    ("below", Relation::Below),
    ("above", Relation::Above),
    ("leftOf", Relation::LeftOf),
    ("rightOf", Relation::RightOf),
    ("containsChild", Relation::ContainsChild),
    ("containsDescendants", Relation::ContainsDescendant),
    ("childOf", Relation::ChildOf),
];

impl Selector {
    /// Reads the selector's keys from a map that may hold a command's too; `None` if it has none.
    pub fn read(fields: &mut Fields) -> Parsed<Option<Self>> {
        if let Some(css) = fields.get::<Node>("css")? {
            return Err(css
                .mark
                .unsupported("`css` selects in a desktop browser, not on iOS; use text or id"));
        }
        let mut selector = Self {
            text: fields.short("text").filled("text")?,
            id: fields.filled("id")?,
            states: Vec::new(),
            width: fields.get("width")?,
            height: fields.get("height")?,
            tolerance: fields.get("tolerance")?.unwrap_or_default(),
            traits: fields.get("traits")?.unwrap_or_default(),
            relations: Vec::new(),
            index: fields.get("index")?,
        };
        for (key, state) in STATES {
            selector.states.extend(fields.filled(key)?.map(|wanted| (state, wanted)));
        }
        for (key, relation) in RELATIONS {
            let others: Vec<Self> = fields.filled(key)?.unwrap_or_default();
            selector.relations.extend(others.into_iter().map(|other| (relation, other)));
        }
        Ok(Some(selector).filter(|selector| selector.tests_the_node() || !selector.relations.is_empty()))
    }

    pub fn require(fields: &mut Fields) -> Parsed<Self> {
        Self::read(fields)?
            .ok_or_else(|| fields.lacks("nothing is selected; give text or id, indented under the command"))
    }

    /// The same, also matching text that only reads the same. To say that such text is absent would pass a broken app.
    pub fn loosened(mut self) -> Self {
        self.text = self.text.map(Pattern::loosened);
        self.relations = self.relations.into_iter().map(|(how, other)| (how, other.loosened())).collect();
        self
    }

    /// Whether its pattern for text, or for an id, matches this.
    pub fn has_match_in(&self, text: &str) -> bool {
        self.text.iter().chain(&self.id).any(|pattern| pattern.matches(text))
    }

    fn tests_the_node(&self) -> bool {
        self.text.is_some()
            || self.id.is_some()
            || self.width.or(self.height).is_some()
            || !self.states.is_empty()
            || !self.traits.0.is_empty()
    }

    /// Why no screen could match it, if none could.
    pub fn flaw(&self) -> Option<&'static str> {
        let own = self.text.iter().chain(&self.id).find_map(Pattern::flaw);
        own.or_else(|| self.relations.iter().find_map(|(_, other)| other.flaw()))
    }

    /// Whether it asks about keyboard focus, which no tree reports.
    pub fn needs_focus(&self) -> bool {
        self.states.iter().any(|(state, _)| *state == State::Focused)
            || self.relations.iter().any(|(_, other)| other.needs_focus())
    }
}

impl FromNode for Selector {
    fn from_node(node: &Node) -> Parsed<Self> {
        Fields::read(node, |fields| {
            fields.ignore::<String>("label")?;
            fields.ignore::<bool>("optional")?;
            Self::require(fields)
        })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend(self.text.iter().map(|text| format!("text \"{}\"", one_line(&text.source))));
        parts.extend(self.id.iter().map(|id| format!("id \"{}\"", one_line(&id.source))));
        parts
            .extend(self.states.iter().map(|(state, wanted)| format!("{} {wanted}", key_of(&STATES, state))));
        parts.extend(self.width.map(|width| format!("width {width}")));
        parts.extend(self.height.map(|height| format!("height {height}")));
        parts.extend(self.traits.0.iter().map(|wanted| format!("trait {wanted:?}")));
        parts.extend(
            self.relations.iter().map(|(how, other)| format!("{} ({other})", key_of(&RELATIONS, how))),
        );
        parts.extend(self.index.map(|index| format!("index {index}")));
        f.write_str(&parts.join(", "))
    }
}

fn key_of<T: PartialEq>(keys: &[(&'static str, T)], value: &T) -> &'static str {
    keys.iter().find(|(_, known)| known == value).map_or("", |(key, _)| key)
}

/// A selector at work inside a session's pipeline.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub selector: Selector,
    focus: Option<Rect>,
    first_count: AtomicUsize,
}

impl Lookup {
    pub fn new(selector: Selector, focus: Option<Rect>) -> Self {
        Self { selector, focus, first_count: AtomicUsize::new(0) }
    }

    /// How many elements in view matched when any first did.
    pub fn count(&self) -> usize {
        self.first_count.load(Ordering::Relaxed)
    }

    pub fn shown<'s>(&self, screen: &'s Screen) -> Option<Item<'s>> {
        let scene = Scene::of(screen, self.focus);
        let shown = scene.shown(&self.selector);
        self.note_count(scene.elements(&shown).len());
        shown.first().map(|&node| scene.items[node])
    }

    fn note_count(&self, count: usize) {
        if self.count() == 0 {
            self.first_count.store(count, Ordering::Relaxed);
        }
    }
}

impl ios_session::Selector for Lookup {
    /// What is covered or clipped comes last, so that the session can scroll it clear or say what covers it.
    fn select<'s>(&self, screen: &'s Screen) -> Vec<&'s Element> {
        let scene = Scene::of(screen, self.focus);
        let mut elements = scene.elements(&scene.find(&self.selector));
        elements.sort_by_key(|element| !element.is_visible());
        self.note_count(elements.iter().filter(|element| element.is_visible()).count());
        elements
    }

    fn matched_label<'s>(&self, screen: &'s Screen, element: &Element) -> Option<&'s str> {
        let scene = Scene::of(screen, self.focus);
        let mut matched = scene.find(&self.selector).into_iter().map(|node| &scene.items[node]);
        matched.find(|item| item.element() == Some(element)).map(|item| item.label)
    }

    fn select_out_of_view<'s>(&self, screen: &'s Screen) -> Vec<&'s Element> {
        // An index counts what is on the screen.
        if self.selector.index.is_some() {
            return Vec::new();
        }
        let scene = Scene::of(screen, self.focus).and_beyond();
        scene.elements(&scene.find(&self.selector))
    }

    fn cover(&self, screen: &Screen) -> Option<Cover> {
        Scene::of(screen, self.focus).cover(&self.selector)
    }

    fn could_match(&self, start: &str, end: &str) -> bool {
        self.selector.text.as_ref().is_some_and(|text| text.could_match(start, end))
    }
}

impl fmt::Display for Lookup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.selector.fmt(f)
    }
}
