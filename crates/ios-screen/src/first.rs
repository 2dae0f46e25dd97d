//! Screens, refs, locating and rendering in their simplest form.
use crate::tree::Kind;
use crate::*;
use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The name of an element, such as `e7`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(u32);
impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}
impl serde::Serialize for Ref {
    fn serialize<S: serde::Serializer>(&self, s: S) -> Result<S::Ok, S::Error> {
        s.collect_str(self)
    }
}
/// Text that is not a ref.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a ref looks like e7; take one from the screen")]
pub struct NotARef;
impl std::str::FromStr for Ref {
    type Err = NotARef;
    fn from_str(s: &str) -> Result<Self, NotARef> {
        s.strip_prefix('e').and_then(|n| n.parse().ok()).map(Ref).ok_or(NotARef)
    }
}
/// The refs given so far.
#[derive(Debug, Clone, Default)]
pub struct Refs(HashMap<String, Ref>);
impl Refs {
    /// Gives each element its ref.
    pub fn assign(&mut self, screen: &mut Screen) {
        for e in &mut screen.elements {
            let next = Ref(self.0.len() as u32 + 1);
            e.reference = *self.0.entry(format!("{:?}{}{}", screen.title, e.role, e.name())).or_insert(next);
        }
    }
}
/// What sort of dialog is in front.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DialogKind {
    /** An alert. */
    Alert,
    /** An action sheet. */
    Sheet,
    /** The app's own. */
    Custom,
}
/// The dialog in front.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    /** Its sort. */
    pub kind: DialogKind,
    /** What it says. */
    pub text: String,
    /** Indices into the elements. */
    pub buttons: Vec<usize>,
}
/// A key.
#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /** Its label. */
    pub label: String,
    /** Its id. */
    pub id: Option<String>,
    /** Its frame. */
    pub rect: Rect,
}
/// The keyboard.
#[derive(Debug, Clone, PartialEq)]
pub struct Keyboard {
    /** Its frame. */
    pub rect: Rect,
    /** Return. */
    pub return_key: Option<Key>,
    /** Hide. */
    pub hide_key: Option<Key>,
}
/// Why a screen cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /** Nothing is exposed. */
    #[error("the app exposes nothing")]
    NothingExposed,
}
/// A container that scrolls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScrollArea {
    /** Clear of bars. */
    pub window: Rect,
    /** More above. */
    pub more_above: bool,
    /** More below. */
    pub more_below: bool,
    /** More left. */
    pub more_left: bool,
    /** More right. */
    pub more_right: bool,
}
/// What a person sees.
#[derive(Debug, Clone)]
pub struct Screen {
    tree: Tree,
    title: Option<String>,
    elements: Vec<Element>,
    dialog: Option<Dialog>,
    keyboard: Option<Keyboard>,
}
fn some(s: &str) -> Option<String> {
    (!s.is_empty()).then(|| s.to_owned())
}
fn hash(s: String) -> u64 {
    let mut h = DefaultHasher::new();
    s.hash(&mut h);
    h.finish()
}
impl Screen {
    /// Reads a tree.
    pub fn new(tree: Tree) -> Self {
        let of = |k| tree.nodes.iter().position(|n| n.kind == k);
        let (alert, bounds) = (of(Kind::Alert), tree.nodes[0].rect);
        let mut elements: Vec<Element> = Vec::new();
        for i in tree.subtree(alert.unwrap_or(0)) {
            let n = &tree.nodes[i];
            let role = match n.kind {
                Kind::Button => Role::Button,
                Kind::Text => Role::Text,
                Kind::Field => Role::Field,
                Kind::SecureField => Role::SecureField,
                Kind::SearchField => Role::SearchField,
                Kind::Switch => Role::Switch,
                Kind::Wheel => Role::Wheel,
                Kind::Slider => Role::Slider,
                Kind::Icon => Role::Icon,
                _ => continue,
            };
            if elements.last().is_some_and(|e| tree.nodes[e.node].end > i)
                || bounds.intersection(n.rect).is_none()
            {
                continue;
            }
            let (mut at, mut value) =
                (n.rect.centre(), some(&n.value).filter(|v| *v != n.label && *v != n.placeholder));
            if role == Role::Switch {
                at.x = n.rect.right() - 25.0;
                value = some(if n.value == "1" { "on" } else { "off" });
            }
            elements.push(Element {
                reference: Ref(elements.len() as u32 + 1),
                role,
                label: n.label.clone(),
                id: some(&n.id),
                value,
                raw_value: some(&n.value),
                placeholder: some(&n.placeholder),
                enabled: n.enabled,
                rect: n.rect,
                reach: Reach::Touch(at),
                node: i,
                ..Element::default()
            });
        }
        let dialog = alert.map(|a| Dialog {
            kind: DialogKind::Alert,
            text: tree.nodes[a].label.clone(),
            buttons: (0..elements.len()).filter(|&i| elements[i].role == Role::Button).collect(),
        });
        let keyboard = of(Kind::Keyboard).map(|k| Keyboard {
            rect: tree.nodes[k].rect,
            return_key: None,
            hide_key: None,
        });
        Self {
            title: of(Kind::NavigationBar).and_then(|b| some(&tree.nodes[b].id)),
            tree,
            elements,
            dialog,
            keyboard,
        }
    }
    /** The tree. */
    pub fn tree(&self) -> &Tree {
        &self.tree
    }
    /** Whether geometry is not enough. */
    pub fn in_doubt(&self) -> bool {
        false
    }
    /** The bundle id. */
    pub fn bundle_id(&self) -> Option<&str> {
        self.tree.bundle_id()
    }
    /** The app's name. */
    pub fn app_name(&self) -> &str {
        self.tree.nodes[0].label.trim()
    }
    /** The title. */
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }
    /** The frame. */
    pub fn bounds(&self) -> Rect {
        self.tree.nodes[0].rect
    }
    /** All elements. */
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }
    /** Those in view. */
    pub fn visible(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(|e| e.is_visible())
    }
    /** By ref. */
    pub fn get(&self, r: Ref) -> Option<&Element> {
        self.elements.iter().find(|e| e.reference == r)
    }
    /** By place. */
    pub fn element_at(&self, p: Point) -> Option<&Element> {
        self.visible().find(|e| e.rect.contains(p))
    }
    /** The dialog. */
    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }
    /** The keyboard. */
    pub fn keyboard(&self) -> Option<&Keyboard> {
        self.keyboard.as_ref()
    }
    /** A spinner shows. */
    pub fn is_busy(&self) -> bool {
        self.tree.nodes.iter().any(|n| n.kind == Kind::Spinner)
    }
    /** No content yet. */
    pub fn is_blank(&self) -> bool {
        self.elements.is_empty()
    }
    /** Why it cannot be read. */
    pub fn unreadable(&self) -> Option<Unreadable> {
        self.elements.is_empty().then_some(Unreadable::NothingExposed)
    }
    /** A page is sliding. */
    pub fn is_mid_transition(&self) -> bool {
        self.tree.nodes.iter().any(|n| n.kind == Kind::NavigationBar && n.rect.x != 0.0)
    }
    /** What scrolls. */
    pub fn scroll_area(&self, _within: Option<&Element>) -> Option<ScrollArea> {
        self.tree.nodes.iter().find(|n| n.kind == Kind::List).map(|n| ScrollArea {
            window: n.rect,
            more_above: true,
            more_below: true,
            more_left: false,
            more_right: false,
        })
    }
    /** The same page. */
    pub fn same_page(&self, other: &Screen) -> bool {
        self.title == other.title
    }
    /** Content and geometry. */
    pub fn layout_hash(&self) -> u64 {
        hash(format!("{:?}", self.tree))
    }
    /** Content. */
    pub fn content_hash(&self) -> u64 {
        hash(full_text(self, None, &str::to_owned))
    }
    /// With a prompt that the tree lacks.
    pub fn with_system_alert(mut self, text: &str, buttons: &[String]) -> Screen {
        self.elements = buttons
            .iter()
            .map(|b| Element { role: Role::Button, label: b.clone(), enabled: true, ..Element::default() })
            .collect();
        self.dialog = Some(Dialog {
            kind: DialogKind::Alert,
            text: text.into(),
            buttons: (0..buttons.len()).collect(),
        });
        self
    }
}
/// What to act on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /** By ref. */
    Ref(Ref),
    /** By text. */
    Text {
        /** The text. */
        text: String,
        /** The role. */
        role: Option<Role>,
    },
}
/// How a target was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub enum Tier {
    /** exact */
    Exact,
    /** id */
    Id,
    /** label+role */
    LabelRole,
    /** proximity */
    Proximity,
    /** text-exact */
    TextExact,
    /** id-exact */
    IdExact,
    /** text-partial */
    TextPartial,
    /** text-fuzzy */
    TextFuzzy,
}
impl Tier {
    /** Partial or fuzzy. */
    pub fn is_loose(self) -> bool {
        self >= Self::TextPartial
    }
}
impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
/// A target found.
#[derive(Debug, Clone, Copy)]
pub struct Located<'a> {
    /** The element. */
    pub element: &'a Element,
    /** How. */
    pub tier: Tier,
}
/// A target not found.
#[derive(Debug, Clone, PartialEq)]
pub enum Miss {
    /** None. */
    NotFound {
        /** Near misses. */
        candidates: Vec<Element>,
    },
    /** Several. */
    Ambiguous {
        /** The matches. */
        candidates: Vec<Element>,
    },
    /** Gone. */
    Stale {
        /** Its name. */
        was: Option<String>,
    },
}
/// Finds a target.
pub fn locate<'a>(
    screen: &'a Screen,
    _refs: &Refs,
    target: &Target,
    prefer: impl Fn(&Element) -> bool,
) -> Result<Located<'a>, Miss> {
    let (text, role) = match target {
        Target::Ref(r) => {
            return screen
                .get(*r)
                .map(|element| Located { element, tier: Tier::Exact })
                .ok_or(Miss::Stale { was: None });
        }
        Target::Text { text, role } => (text, role),
    };
    let mut hits: Vec<_> = screen
        .elements
        .iter()
        .filter(|e| {
            role.is_none_or(|r| r == e.role) && (fold(e.name()) == fold(text) || e.id.as_ref() == Some(text))
        })
        .collect();
    if hits.iter().any(|e| prefer(e)) {
        hits.retain(|e| prefer(e));
    }
    match hits[..] {
        [] => Err(Miss::NotFound { candidates: vec![] }),
        [element] => Ok(Located { element, tier: Tier::TextExact }),
        _ => Err(Miss::Ambiguous { candidates: hits.into_iter().cloned().collect() }),
    }
}
/// Visible elements that contain the text.
pub fn matching<'a>(screen: &'a Screen, text: &str) -> Vec<&'a Element> {
    screen.visible().filter(|e| fold(e.name()).contains(&fold(text))).collect()
}
/// Applied to each screen text.
pub type Redact<'a> = &'a dyn Fn(&str) -> String;
/// What to print.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    /** Tokens. */
    pub budget: usize,
    /** A filter. */
    pub query: Option<String>,
    /** An area. */
    pub region: Option<Rect>,
    /** With rects. */
    pub coordinates: bool,
}
impl Default for View {
    fn default() -> Self {
        Self { budget: 1500, query: None, region: None, coordinates: false }
    }
}
/// One element.
pub fn line(e: &Element, redact: Redact) -> String {
    one_line(&format!(
        "{} {} {}{}",
        e.reference,
        e.role,
        redact(e.name()),
        e.value.as_ref().map(|v| format!(" ={}", redact(v))).unwrap_or_default()
    ))
}
/// All the text.
pub fn full_text(screen: &Screen, within: Option<&Element>, redact: Redact) -> String {
    screen
        .visible()
        .filter(|e| within.is_none_or(|w| w == *e))
        .map(|e| line(e, redact))
        .collect::<Vec<_>>()
        .join("\n")
}
/// The screen.
pub fn digest(screen: &Screen, _view: &View, redact: Redact) -> String {
    format!(
        "{} ({})\n{}",
        one_line(&redact(screen.title().unwrap_or_default())),
        screen.bundle_id().unwrap_or_default(),
        full_text(screen, None, redact)
    )
}
/// What changed.
pub fn changes(before: &Screen, after: &Screen, view: &View, redact: Redact) -> Option<String> {
    (before.content_hash() != after.content_hash()).then(|| digest(after, view, redact))
}
/// Searches the screen.
pub fn find(screen: &Screen, text: &str, limit: usize, redact: Redact) -> String {
    matching(screen, text).iter().take(limit).map(|e| line(e, redact)).collect::<Vec<_>>().join("\n")
}
