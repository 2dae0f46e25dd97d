//! Which nodes a selector picks, by Maestro's rules. Each test is one pass over the tree.

use std::collections::HashSet;
use std::ops::Range;

use ios_session::screen::{Cover, Element, Reach, Role, most_alike, one_line};

use super::pattern::Pattern;
use super::{Item, Relation, Scene, Selector, State};
use crate::syntax::words::Trait;

const LONG_TEXT_CHARS: usize = 200;
const SQUARE_WITHIN: f64 = 0.03;
const MAX_CANDIDATES: usize = 3;
const CANDIDATE_CHARS: usize = 80;

impl Scene<'_> {
    /// The matching nodes in tree order, covered ones included.
    pub fn find(&self, selector: &Selector) -> Vec<usize> {
        self.find_in(selector, 0..self.items.len())
    }

    /// The matching nodes that a person can see.
    pub fn shown(&self, selector: &Selector) -> Vec<usize> {
        let mut found = self.find(selector);
        found.retain(|&node| self.items[node].element().is_some_and(|element| element.is_visible()));
        found
    }

    /// The dialog or keyboard that lies over a match. Either will go and leave it, so it is not absent.
    pub fn cover(&self, selector: &Selector) -> Option<Cover> {
        if self.screen.dialog().is_some() || self.screen.has_popover() {
            return (!self.seen_through().find(selector).is_empty()).then_some(Cover::Dialog);
        }
        let keyboard = self.screen.keyboard()?.rect;
        let is_beneath = |&node: &usize| keyboard.contains(self.items[node].rect.centre());
        self.find(selector).iter().any(is_beneath).then_some(Cover::Keyboard)
    }

    fn find_in(&self, selector: &Selector, mut scope: Range<usize>) -> Vec<usize> {
        for (_, parent) in selector.relations.iter().filter(|(relation, _)| *relation == Relation::ChildOf) {
            scope = self.find_in(parent, scope).first().map_or(0..0, |&node| node..self.items[node].end);
        }
        let mut found: Vec<_> = selector
            .id
            .as_ref()
            .map_or_else(|| scope.clone().collect(), |id| self.with_id(scope.clone(), id));
        found.retain(|&node| self.passes(&self.items[node], selector) && self.is_present(&self.items[node]));
        // A title does not answer for the state of the control that shares its words.
        let role = |node: usize| self.items[node].element().map(|element| element.role);
        let asks_of_a_name =
            !selector.states.is_empty() && (selector.text.is_some() || selector.id.is_some());
        if asks_of_a_name && found.iter().any(|&node| role(node).is_some_and(Role::is_control)) {
            found.retain(|&node| role(node) != Some(Role::Text));
        }
        for &(state, wanted) in &selector.states {
            found.retain(|&node| self.is_in(state, &self.items[node]) == wanted);
        }
        if selector.tests_the_node() {
            found = found.iter().copied().filter(|&node| !self.has_descendant(node, &found)).collect();
        }
        for (relation, other) in
            selector.relations.iter().filter(|(relation, _)| *relation != Relation::ChildOf)
        {
            self.relate(&mut found, *relation, &self.find_in(other, scope.clone()));
        }
        match selector.index {
            Some(index) => self.nth(found, index).into_iter().collect(),
            None => found,
        }
    }

    fn with_id(&self, scope: Range<usize>, id: &Pattern) -> Vec<usize> {
        let those = |test: &dyn Fn(&Item) -> bool| -> Vec<usize> {
            scope
                .clone()
                .filter(|&node| test(&self.items[node]) && self.is_present(&self.items[node]))
                .collect()
        };
        let named = those(&|item| {
            id.matches(item.id) || item.id.rsplit_once('/').is_some_and(|(_, last)| id.matches(last))
        });
        // WebDriverAgent's XML does not tell an identifier that repeats the label from none at all.
        if named.is_empty() {
            those(&|item| item.id.is_empty() && item.label == id.source && !item.label.is_empty())
        } else {
            named
        }
    }

    fn passes(&self, item: &Item, selector: &Selector) -> bool {
        let fits = |wanted: Option<f64>, size: f64| {
            wanted.is_none_or(|wanted| (size.round() - wanted).abs() <= selector.tolerance)
        };
        let has = |wanted: &Trait| match wanted {
            Trait::Text => item.texts().next().is_some(),
            Trait::LongText => item.texts().any(|text| text.chars().count() > LONG_TEXT_CHARS),
            Trait::Square => (1.0 - item.rect.width / item.rect.height).abs() < SQUARE_WITHIN,
        };
        selector.text.as_ref().is_none_or(|pattern| item.texts().any(|text| pattern.matches(text)))
            && fits(selector.width, item.rect.width)
            && fits(selector.height, item.rect.height)
            && selector.traits.0.iter().all(has)
    }

    /// A caption shares its control's state, so that of a switch which is on cannot pass for `checked: false`.
    fn is_in(&self, state: State, item: &Item) -> bool {
        let control_is = |test: &dyn Fn(&Element) -> bool| item.element().is_some_and(test);
        match state {
            State::Enabled => item.is_enabled(),
            State::Selected => item.selected || control_is(&|control| control.selected),
            State::Checked => item.checked.unwrap_or_else(|| {
                control_is(&|control| control.role == Role::Switch && control.value.as_deref() == Some("on"))
            }),
            State::Focused => self.focus.is_some_and(|focus| {
                focus == item.rect
                    || control_is(&|control| control.role.takes_text() && control.rect == focus)
            }),
        }
    }

    /// Whether any of `nodes`, which are in tree order, lies beneath this one.
    fn has_descendant(&self, node: usize, nodes: &[usize]) -> bool {
        nodes
            .get(nodes.partition_point(|&other| other <= node))
            .is_some_and(|&next| next < self.items[node].end)
    }

    fn relate(&self, found: &mut Vec<usize>, relation: Relation, anchors: &[usize]) {
        // Only top left corners are compared, so each side is one number that must pass some anchor's.
        let edge: fn(&Item) -> f64 = match relation {
            Relation::Below => |item| item.rect.y,
            Relation::Above => |item| -item.rect.y,
            Relation::RightOf => |item| item.rect.x,
            Relation::LeftOf => |item| -item.rect.x,
            Relation::ContainsChild => {
                let parents: HashSet<_> =
                    anchors.iter().filter_map(|&node| self.items[node].parent).collect();
                return found.retain(|node| parents.contains(node));
            }
            Relation::ContainsDescendant => return found.retain(|&node| self.has_descendant(node, anchors)),
            Relation::ChildOf => return,
        };
        let least = anchors.iter().map(|&node| edge(&self.items[node])).fold(f64::INFINITY, f64::min);
        found.retain(|&node| edge(&self.items[node]) > least);
    }

    /// The order that `index` counts in: down the screen, then across.
    pub fn sort_by_place(&self, nodes: &mut [usize]) {
        nodes.sort_by(|&a, &b| {
            let (a, b) = (self.items[a].rect, self.items[b].rect);
            a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
        });
    }

    fn nth(&self, mut nodes: Vec<usize>, index: i64) -> Option<usize> {
        self.sort_by_place(&mut nodes);
        let index = if index < 0 { index.saturating_add(nodes.len() as i64) } else { index };
        nodes.get(usize::try_from(index).ok()?).copied()
    }

    /// The texts and ids that are most like those of a selector which matched nothing.
    pub fn nearest(&self, selector: &Selector, redact: &dyn Fn(&str) -> String) -> Vec<String> {
        let short = |text: &str| text.chars().take(CANDIDATE_CHARS).collect::<String>();
        let Some(wanted) = selector.text.as_ref().or(selector.id.as_ref()) else { return Vec::new() };
        let drawn = self.items.iter().filter_map(|item| Some((item, item.element()?)));
        let texts = drawn.flat_map(|(item, element)| {
            let texts = item.texts().map(|text| ("text", text)).chain([("id", item.id)]);
            texts.map(move |(key, text)| (key, redact(text), element))
        });
        let mut seen = HashSet::new();
        let texts = texts.filter(|(key, text, _)| !text.is_empty() && seen.insert((*key, text.clone())));
        let lines = most_alike(wanted.source.trim_matches(['.', '*']), texts, |(_, text, _)| text)
            .take(MAX_CANDIDATES);
        lines
            .map(|(key, text, element)| {
                format!("{key} \"{}\" ({})", one_line(&short(&text)), state_of(element))
            })
            .collect()
    }
}

fn state_of(element: &Element) -> String {
    let state = match (&element.reach, &element.value) {
        (Reach::Scroll { .. }, _) => ", out of view".into(),
        (Reach::Covered { by }, _) => format!(", covered by {by}"),
        _ if !element.enabled => ", disabled".into(),
        (_, Some(value)) if element.role == Role::Switch => format!(", {}", one_line(value)),
        _ => String::new(),
    };
    format!("{}{state}", element.role)
}
