//! Chooses selectors. Each is tried on the screen, by the code that will replay it, before it is offered.

use ios_session::screen::{Element, Point, Reach, Role, Screen};

use super::name::{Name, by_id, by_pattern, by_relation, by_text, literal};
use super::value::{Map, Value};
use crate::selector::{Item, Relation, Scene, State, Term};

/// How many things around an element are tried as its anchor.
const MAX_TRIED: usize = 6;
/// How far up the tree an element's row is looked for.
const MAX_CLIMB: usize = 4;
/// A back button lies within this many points of the top left corner.
const BACK_BUTTON_CORNER: (f64, f64) = (30.0, 110.0);

pub(super) struct Namer<'s> {
    screen: &'s Screen,
    scene: Scene<'s>,
}

impl<'s> Namer<'s> {
    pub fn of(screen: &'s Screen) -> Self {
        Self { screen, scene: Scene::of(screen, None) }
    }

    /// The nodes in view that a name selects.
    pub fn shown(&self, name: &Name) -> Vec<usize> {
        self.scene.shown(&name.selector())
    }

    /// Whether `assertNotVisible` of a name would pass.
    pub fn lacks(&self, name: &Name) -> bool {
        self.caught(name).is_empty() && self.scene.cover(&name.selector().loosened()).is_none()
    }

    /// The nodes in view that would fail `assertNotVisible` of a name.
    pub fn caught(&self, name: &Name) -> Vec<usize> {
        self.scene.shown(&name.selector().loosened())
    }

    pub fn items(&self) -> &[Item<'s>] {
        &self.scene.items
    }

    /// Names for `childOf` that take in the part of an element that `part` selects, and no other element's text.
    pub fn scopes(&self, element: &Element, names: &[Name], part: &Name) -> Vec<Name> {
        let (items, nodes) = (self.items(), self.nodes_of(element));
        let Some(holder) = self.shown(part).into_iter().find(|node| nodes.contains(node)) else {
            return Vec::new();
        };
        let parents = names.iter().map(|name| by_relation(Relation::ContainsChild, name.clone()));
        // A caption may lie beside its field with nothing around the two.
        let beside = [Relation::Below, Relation::RightOf]
            .into_iter()
            .filter_map(|side| self.counted(&by_relation(side, by_text(element.display_name())), &[holder]));
        let is_tight = |scope: &Name| {
            self.scene.find(&scope.selector()).first().is_some_and(|&top| {
                let mut within = top..items[top].end;
                within.contains(&holder)
                    && within.all(|node| nodes.contains(&node) || items[node].texts().next().is_none())
            })
        };
        names.iter().cloned().chain(parents).chain(self.rows(&nodes)).chain(beside).filter(is_tight).collect()
    }

    /// The names that pick this element and no other, sturdiest first.
    pub fn names(&self, element: &Element) -> Vec<Name> {
        self.names_of(&self.nodes_of(element))
    }

    /// The names of the segment or button with this label, inside an element.
    pub fn names_of_part(&self, label: &str, element: &Element) -> Vec<Name> {
        let is_it =
            |item: &Item| item.label == label && element.parts.iter().any(|part| part.rect == item.rect);
        self.names_of(&self.nodes_where(is_it))
    }

    /// The names with the state that their element is in on this screen.
    ///
    /// An `index` would count only what is in that state, so it goes into a `childOf`, which takes in the node itself.
    pub fn in_state(&self, names: &[Name], state: State, is_so: bool) -> Vec<Name> {
        let restate = |name: &Name| {
            let mut plain = name.clone();
            plain.terms.retain(|term| !matches!(term, Term::Index(_)));
            let stated = plain.clone().in_state(state, is_so);
            if plain == *name {
                return Some(stated);
            }
            let mut nodes = self.nodes_of(self.scene.elements(&self.shown(name)).first()?);
            // To Maestro a switch's caption has no state.
            if state == State::Checked && nodes.iter().any(|&node| self.items()[node].checked.is_some()) {
                nodes.retain(|&node| self.items()[node].checked.is_some());
            }
            let place = self.counted(&plain, &nodes).unwrap_or_else(|| name.clone());
            Some(stated.and(by_relation(Relation::ChildOf, place)))
        };
        names.iter().filter_map(restate).collect()
    }

    /// As [`Self::names`], with its position as the last resort.
    pub fn names_or_point(&self, element: &Element) -> Vec<Map> {
        let at = if let Reach::Touch(point) = element.reach { point } else { element.rect.centre() };
        self.names(element).iter().map(Map::from).chain([Map::of("point", self.fraction(at))]).collect()
    }

    pub fn fraction(&self, point: Point) -> Value {
        let bounds = self.screen.bounds();
        Value::Point(Point { x: point.x / bounds.width, y: point.y / bounds.height })
    }

    /// What an element is called, without its state.
    pub fn caption(&self, element: &Element) -> Option<&'s str> {
        self.own_texts(&self.nodes_of(element)).first().copied()
    }

    /// A wheel has no label, so it goes by its row: any number of the same unit, or the row before or after.
    pub fn name_of_wheel(&self, wheel: &Element, turned: &Element) -> Option<Name> {
        let (was, now) = wheel
            .raw_value
            .as_deref()
            .zip(turned.raw_value.as_deref())
            .filter(|_| wheel.role == Role::Wheel)?;
        let unit = was.trim_start_matches(|c: char| c.is_ascii_digit());
        let pattern = if unit == was || unit.is_empty() {
            format!("{}|{}", literal(was), literal(now))
        } else {
            format!("[0-9]+{}", literal(unit))
        };
        Some(by_pattern(pattern, &format!("{was} {now}")))
            .filter(|name| self.is_only(name, &self.nodes_of(wheel)))
    }

    fn names_of(&self, nodes: &[usize]) -> Vec<Name> {
        // Only its own id counts: that of a chevron or an icon inside it is unique by luck at best.
        let outermost = nodes.first().map(|&node| &self.scene.items[node]);
        let own = outermost.and_then(|item| item.element()?.id.as_deref());
        let ids = outermost.map(|item| item.id).filter(|id| !id.is_empty()).or(own).into_iter();
        let (made_up, ids): (Vec<_>, Vec<_>) = ids.partition(|id| looks_generated(id));
        let texts = self.own_texts(nodes);
        let mut plain: Vec<_> =
            ids.iter().map(|id| by_id(id)).chain(texts.iter().map(|text| by_text(text))).collect();
        plain.extend(ids.first().zip(texts.first()).map(|(id, text)| by_text(text).and(by_id(id))));
        plain.extend(made_up.into_iter().map(by_id));

        let mut names: Vec<_> = plain.iter().filter(|name| self.is_only(name, nodes)).cloned().collect();
        if names.is_empty() {
            let rows = self.rows(nodes);
            let in_rows = rows.iter().flat_map(|row| {
                plain.iter().map(|name| name.clone().and(by_relation(Relation::ChildOf, row.clone())))
            });
            names.extend(in_rows.filter(|name| self.is_only(name, nodes)).take(2));
            names.extend(plain.iter().filter_map(|name| self.counted(name, nodes)));
        }
        names
    }

    fn nodes_of(&self, element: &Element) -> Vec<usize> {
        // One text of a row may have been tapped by itself.
        let is_part =
            |item: &Item| item.rect == element.rect && !item.label.is_empty() && item.label == element.label;
        self.nodes_where(|item| {
            is_part(item)
                || (element.rect.is_empty() || item.rect.intersection(element.rect).is_some())
                    && item.element().is_some_and(|own| {
                        own.reference == element.reference
                            && own.rect == element.rect
                            && own.label == element.label
                    })
        })
    }

    fn nodes_where(&self, test: impl Fn(&Item) -> bool) -> Vec<usize> {
        (0..self.scene.items.len()).filter(|&node| test(&self.scene.items[node])).collect()
    }

    /// What these nodes are called. A caption comes before a label that adds a state to it, as in `Wi-Fi, Off`.
    fn own_texts(&self, nodes: &[usize]) -> Vec<&'s str> {
        let items = || nodes.iter().map(|&node| &self.scene.items[node]);
        let mut texts: Vec<_> = items()
            .map(|item| item.label)
            .chain(items().map(|item| item.placeholder))
            .filter(|text| !text.trim().is_empty())
            .collect();
        let whole = texts.first().copied().unwrap_or_default();
        texts.retain(|text| whole.starts_with(text) || items().any(|item| item.placeholder == *text));
        texts.sort_by_key(|text| (!whole.starts_with(text), text.len()));
        texts.dedup();
        texts
    }

    fn is_only(&self, name: &Name, nodes: &[usize]) -> bool {
        let shown = self.shown(name);
        !shown.is_empty() && shown.iter().all(|node| nodes.contains(node))
    }

    /// Names for what is around these nodes: by its id, or by a caption that it holds.
    fn rows(&self, nodes: &[usize]) -> Vec<Name> {
        let items = &self.scene.items;
        let around = std::iter::successors(nodes.first().and_then(|&node| items[node].parent), |&node| {
            items[node].parent
        });
        let names = around.take(MAX_CLIMB).flat_map(|row| {
            let id = Some(items[row].id).filter(|id| !id.is_empty() && !looks_generated(id)).map(by_id);
            let beside = (row + 1..items[row].end)
                .filter(move |node| items[*node].parent == Some(row) && !nodes.contains(node));
            let captions = beside.map(|node| items[node].label).filter(|label| !label.is_empty()).take(2);
            id.into_iter().chain(captions.map(|label| by_relation(Relation::ContainsChild, by_text(label))))
        });
        names.take(MAX_TRIED).collect()
    }

    fn counted(&self, name: &Name, nodes: &[usize]) -> Option<Name> {
        let mut all = self.scene.find(&name.selector());
        self.scene.sort_by_place(&mut all);
        let index = all.iter().position(|node| nodes.contains(node))?;
        Some(name.clone().nth(index)).filter(|name| self.is_only(name, nodes))
    }
}

/// Whether it is a button where a back button would be. Apps that draw their own say no more than that.
pub(super) fn has_back_button_place(element: &Element, screen: &Screen) -> bool {
    let (left, top) = BACK_BUTTON_CORNER;
    element.role == Role::Button
        && element.rect.x < left
        && element.rect.y < top
        && element.rect.width < screen.bounds().width / 2.0
}

/// Whether an id holds what looks like a UUID, an address or a row of a database.
fn looks_generated(id: &str) -> bool {
    let is_serial = |run: &str| run.chars().filter(char::is_ascii_digit).count() >= 4;
    id.split(|c: char| !c.is_ascii_hexdigit() && c != '-').any(is_serial) || id.starts_with("_Tt")
}
