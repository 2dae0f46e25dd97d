//! How a caller names an element or a place.

use std::fmt;
use std::sync::Arc;

use crate::text::{Mention, fold, mention, says_nothing_found};
use crate::{Cover, Element, Point, Ref, Role, Screen, one_line};

/// An element or a place.
#[derive(Debug, Clone)]
pub enum Target {
    /// The element with this ref.
    Ref(Ref),
    /// The one element with this label, id or placeholder.
    Text {
        /// The words.
        text: String,
        /// The only role to consider.
        role: Option<Role>,
    },
    /// A point, in the screen's points.
    Point(Point),
    /// A point, in fractions of the screen's width and height.
    Fraction(Point),
    /// The first element that a caller's own rule picks.
    Selector(Arc<dyn Selector>),
}

/// A caller's own way of picking elements, such as Maestro's.
pub trait Selector: fmt::Debug + fmt::Display + Send + Sync {
    /// Every match, best first.
    fn select<'s>(&self, screen: &'s Screen) -> Vec<&'s Element>;

    /// The label that it picked an element by, which in a row may be one of several.
    fn matched_label<'s>(&self, _screen: &'s Screen, _element: &Element) -> Option<&'s str> {
        None
    }

    /// The matches that the tree has beyond the screen, for a scroll to head for.
    fn select_out_of_view<'s>(&self, _screen: &'s Screen) -> Vec<&'s Element> {
        Vec::new()
    }

    /// What lies over a match, if that is all that keeps it from showing.
    fn cover(&self, _screen: &Screen) -> Option<Cover> {
        None
    }

    /// Whether it could match a text of which only the start and the end are known.
    fn could_match(&self, _start: &str, _end: &str) -> bool {
        true
    }
}

impl Target {
    /// The element with this label or id, even if the text looks like a ref.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), role: None }
    }

    /// The place that it names, if it names no element.
    pub fn point_on(&self, screen: &Screen) -> Option<Point> {
        let bounds = screen.bounds();
        match *self {
            Self::Point(point) => Some(point),
            // The far edge itself is outside the screen.
            Self::Fraction(Point { x, y }) => {
                Some(Point::new(x * (bounds.width - 1.0), y * (bounds.height - 1.0)))
            }
            _ => None,
        }
    }

    /// The visible elements that it describes. Text may be whole words of what an element says.
    pub fn shown_on<'s>(&self, screen: &'s Screen) -> Vec<&'s Element> {
        self.shown_by(screen, Mention::Denies)
    }

    /// The same, without those that say the opposite.
    pub fn affirmed_on<'s>(&self, screen: &'s Screen) -> Vec<&'s Element> {
        self.shown_by(screen, Mention::Affirms)
    }

    /// The visible elements that it describes, and that say its words at least so surely.
    pub(crate) fn shown_by<'s>(&self, screen: &'s Screen, least: Mention) -> Vec<&'s Element> {
        let mut found = match self {
            Self::Ref(reference) => screen.get(*reference).into_iter().collect(),
            Self::Text { text, role } => {
                let mut found = saying(screen, text, least);
                match role {
                    // A text in a row is merged into it.
                    Some(Role::Text) => {
                        found.retain(|it| matches!(it.role, Role::Text | Role::Cell | Role::Other))
                    }
                    Some(Role::Field) => found.retain(|element| element.role.takes_text()),
                    Some(role) => found.retain(|element| element.role == *role),
                    None => drop_echoes(&mut found, text),
                }
                found
            }
            Self::Selector(selector) => selector.select(screen),
            Self::Point(_) | Self::Fraction(_) => {
                self.point_on(screen).and_then(|point| screen.element_at(point)).into_iter().collect()
            }
        };
        found.retain(|element| element.is_visible());
        found
    }
}

/// The visible elements whose label, value or id contains the text, without cutting a word or a number.
pub fn matching<'s>(screen: &'s Screen, text: &str) -> Vec<&'s Element> {
    saying(screen, text, Mention::Denies)
}

fn saying<'s>(screen: &'s Screen, text: &str, least: Mention) -> Vec<&'s Element> {
    let says = |whole: &str, part: &str| mention(whole, part) >= Some(least);
    let wanted = fold(text);
    let is_hit = |element: &&Element| {
        let hint = if element.value.is_none() { element.placeholder.as_ref() } else { None };
        let texts = [&element.label].into_iter().chain(&element.value).chain(hint).chain(&element.details);
        // A segmented control's value is its segment's label, which is an element already.
        let mut texts = texts.take(if element.role == Role::Segments { 1 } else { usize::MAX });
        // A denial does not reach past the end of its line.
        let is_on_a_line = |text: &str| {
            text.contains('\n')
                && mention(&fold(text), &wanted) == Some(Mention::MayDeny)
                && text.lines().any(|line| says(&fold(line), &wanted))
        };
        texts.any(|text| says(&fold(text), &wanted) || is_on_a_line(text))
            || element.id.iter().any(|id| says(id, text))
            || element.inner_ids.iter().any(|id| id == text)
    };
    let hits: Vec<&Element> = screen.visible().filter(is_hit).collect();
    if !hits.is_empty() {
        return hits;
    }
    screen.all.iter().filter(|element| element.is_visible() && element.id.as_deref() == Some(text)).collect()
}

/// Text that was searched for is not found in the search box, nor in "No Results for “Bob”".
fn drop_echoes(found: &mut Vec<&Element>, text: &str) {
    let is_search_box = |element: &Element| {
        let mut names = [&element.label].into_iter().chain(&element.id).chain(&element.placeholder);
        element.role == Role::SearchField
            || element.role.takes_text() && names.any(|name| fold(name).contains("search"))
    };
    let search_box = found.iter().find(|element| is_search_box(element));
    let Some(query) = search_box.and_then(|element| element.value.as_deref()).map(fold) else { return };
    let (text, quoted) = (fold(text), [format!("'{query}'"), format!("' {query} '")]);
    if query.contains(&text) {
        found.retain(|element| {
            let label = fold(&element.label);
            // A result's own title may have the words in quotes.
            let is_quoted = element.role == Role::Text && quoted.iter().any(|echo| label.contains(echo));
            !(is_search_box(element) || is_quoted || says_nothing_found(&label.replacen(&query, "", 1)))
        });
    }
}

/// `e7` is a ref; anything else is a label or id.
impl From<&str> for Target {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::text(text), Self::Ref)
    }
}

impl From<Ref> for Target {
    fn from(reference: Ref) -> Self {
        Self::Ref(reference)
    }
}

impl From<Point> for Target {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Text { text, role: None } => write!(f, "\"{}\"", one_line(text)),
            Self::Text { text, role: Some(role) } => write!(f, "{role} \"{}\"", one_line(text)),
            Self::Point(Point { x, y }) => write!(f, "({x:.0}, {y:.0})"),
            Self::Fraction(Point { x, y }) => write!(f, "({:.0}%, {:.0}%)", x * 100.0, y * 100.0),
            Self::Selector(selector) => fmt::Display::fmt(selector, f),
        }
    }
}
