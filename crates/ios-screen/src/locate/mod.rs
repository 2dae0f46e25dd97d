//! Finds the one element that a ref or some words mean, or says why there is none.

mod loose;
mod target;

use std::fmt;

use serde::{Serialize, Serializer};

pub use self::target::{Selector, Target, matching};
use crate::merge::first_name;
use crate::text::{fold, most_alike};
use crate::{Element, Refs, Role, Screen};

const MAX_CANDIDATES: usize = 8;
const MAX_NEAR_MISSES: usize = 5;

/// How a target was found, surest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// A ref whose element is as it was.
    #[default]
    Exact,
    /// A ref whose element has a new label under the same id.
    Id,
    /// A ref whose element has the same label and role in changed surroundings.
    LabelRole,
    /// A ref told from identical elements by its place.
    Proximity,
    /// The whole of a label, a placeholder or a text in the element.
    TextExact,
    /// An id, letter for letter.
    IdExact,
    /// Whole words of a label.
    TextPartial,
    /// A label with a slip of the pen.
    TextFuzzy,
}

impl Tier {
    /// Whether the element says something other than what was asked for.
    pub fn is_loose(self) -> bool {
        self >= Self::TextPartial
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Exact => "exact",
            Self::Id => "id",
            Self::LabelRole => "label+role",
            Self::Proximity => "proximity",
            Self::TextExact => "text-exact",
            Self::IdExact => "id-exact",
            Self::TextPartial => "text-partial",
            Self::TextFuzzy => "text-fuzzy",
        })
    }
}

impl Serialize for Tier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A target that was found.
#[derive(Debug, Clone, Copy)]
pub struct Located<'a> {
    /// The element.
    pub element: &'a Element,
    /// How it was found, unless by a point or a selector.
    pub tier: Option<Tier>,
}

/// A target that was not found.
#[derive(Debug, Clone, PartialEq)]
pub enum Miss {
    /// Nothing matches.
    NotFound {
        /// The nearest misses, best first.
        candidates: Vec<Element>,
    },
    /// Several match equally.
    Ambiguous {
        /// The first few of them.
        candidates: Vec<Element>,
    },
    /// The ref's element is not on this screen.
    Stale {
        /// What it was called, unredacted.
        was: Option<String>,
    },
}

/// Finds a target. `prefer` breaks ties, such as for a field when the action is typing.
pub fn locate<'a>(
    screen: &'a Screen,
    refs: &Refs,
    target: &Target,
    prefer: impl Fn(&Element) -> bool,
) -> Result<Located<'a>, Miss> {
    let first = |found: Vec<&'a Element>| match found.first() {
        Some(element) => Ok(Located { element, tier: None }),
        None => Err(Miss::NotFound { candidates: Vec::new() }),
    };
    match target {
        Target::Selector(selector) => first(selector.select(screen)),
        Target::Point(_) | Target::Fraction(_) => first(target.shown_on(screen)),
        Target::Ref(reference) => match screen.get(*reference) {
            Some(element) => Ok(Located { element, tier: Some(element.recognised) }),
            None => Err(Miss::Stale { was: refs.name(*reference).cloned() }),
        },
        Target::Text { text, role } => by_text(screen, text, *role, &prefer),
    }
}

fn by_text<'a>(
    screen: &'a Screen,
    text: &str,
    role: Option<Role>,
    prefer: &dyn Fn(&Element) -> bool,
) -> Result<Located<'a>, Miss> {
    let wanted = fold(text);
    let eligible = |element: &&Element| role.is_none_or(|role| serves_as(element.role, role));
    let is_wanted = |text: &String| !wanted.is_empty() && fold(text) == wanted;
    let is_named = |element: &Element| is_wanted(&element.label) || element.placeholder.iter().any(is_wanted);
    let is_first_line = |element: &Element| fold(first_name(&element.label)) == wanted;
    let is_shown = |element: &Element| element.role == Role::Wheel && element.value.iter().any(is_wanted);
    let listed = || screen.elements().iter().filter(eligible);

    let by_words: Vec<&Element> =
        listed().filter(|e| is_named(e) || e.inner_texts.iter().any(is_wanted) || is_shown(e)).collect();
    // A digest prints an id after a `#`.
    let has_id = |e: &&Element| e.ids().any(|id| id == text || Some(id) == text.strip_prefix('#'));
    let by_id: Vec<&Element> = screen.all.iter().filter(eligible).filter(has_id).collect();
    let preferred = |hits: &[&Element]| hits.iter().any(|element| prefer(element));
    let is_control = |element: &Element| element.role.is_control();
    let role_fits = |element: &Element| Some(element.role) == role;
    if !by_words.is_empty() && (preferred(&by_words) || !preferred(&by_id)) {
        let ties: [&dyn Fn(&Element) -> bool; 6] =
            [&role_fits, prefer, &is_control, &is_named, &is_first_line, &Element::is_visible];
        return winner(by_words, Tier::TextExact, &ties);
    }
    if !by_id.is_empty() {
        return winner(by_id, Tier::IdExact, &[&role_fits, prefer, &is_control, &Element::is_visible]);
    }
    // A back button bears the title of the page before.
    let backs: Vec<&Element> = listed().filter(|element| element.goes_back && wanted == "back").collect();
    if !backs.is_empty() {
        return winner(backs, Tier::TextExact, &[&Element::is_visible]);
    }

    // Out of view or not, a second loose match makes the first a guess.
    let labels: Vec<(&Element, String)> =
        listed().map(|element| (element, fold(loose::label(element)))).collect();
    for (tier, matches) in
        [(Tier::TextPartial, loose::is_part as fn(&str, &str) -> bool), (Tier::TextFuzzy, loose::is_slip)]
    {
        let hits: Vec<&Element> =
            labels.iter().filter(|(_, label)| matches(&wanted, label)).map(|(e, _)| *e).collect();
        if !hits.is_empty() {
            return winner(hits, tier, &[prefer]);
        }
    }
    let nearest = most_alike(text, screen.elements(), |element| element.name());
    Err(Miss::NotFound { candidates: nearest.take(MAX_NEAR_MISSES).cloned().collect() })
}

/// People say "button" of a tab and "field" of any text input.
fn serves_as(actual: Role, asked: Role) -> bool {
    match asked {
        Role::Field => actual.takes_text(),
        Role::Button => matches!(actual, Role::Button | Role::Tab),
        _ => actual == asked,
    }
}

/// Applies each tie-break that leaves something, and accepts only a single survivor.
fn winner<'a>(
    mut hits: Vec<&'a Element>,
    tier: Tier,
    ties: &[&dyn Fn(&Element) -> bool],
) -> Result<Located<'a>, Miss> {
    for tie in ties {
        if hits.iter().any(|element| tie(element)) {
            hits.retain(|element| tie(element));
        }
    }
    match hits[..] {
        [element] => Ok(Located { element, tier: Some(tier) }),
        _ => Err(Miss::Ambiguous { candidates: hits.into_iter().take(MAX_CANDIDATES).cloned().collect() }),
    }
}
