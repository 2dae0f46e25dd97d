//! What a person sees and can use.

mod disputes;
mod hashes;
mod nodes;
mod scrolling;
mod seen;
mod title;

use std::collections::HashSet;
use std::sync::OnceLock;

pub use nodes::NodeInfo;

use crate::scene::Scene;
use crate::text::{fold, hash, present, without_digits, words};
use crate::tree::{Kind, Node};
use crate::{Element, Keyboard, Point, Reach, Rect, Ref, Role, ScrollArea, Tree, merge};

/// A page with fewer elements than this, its title and back button included, may be only the start of one.
const FULL_PAGE: usize = 7;

/// What sort of dialog is in front.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DialogKind {
    /// An alert, the app's or the system's.
    Alert,
    /// An action sheet.
    Sheet,
    /// A box that the app draws itself, which WebDriverAgent's alert routes do not know.
    Custom,
}

/// A question that blocks the page until it is answered.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    /// Its sort.
    pub kind: DialogKind,
    /// Its title and message, one to a line.
    pub text: String,
    /// Its buttons, as indices into [`Screen::elements`].
    pub buttons: Vec<usize>,
}

/// Why the tree does not say what is on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Unreadable {
    /// No node has a type.
    #[error("the device returned a broken snapshot")]
    Broken,
    /// The application has nothing in it.
    #[error("the app has no window")]
    NoWindow,
    /// There is content, and the device denies that any is visible.
    #[error("the device marks all content as hidden")]
    AllHidden,
    /// A canvas, a game, a web view without accessibility, or a page yet to load.
    #[error("the app exposes no content to accessibility")]
    NothingExposed,
}

/// One reading of the screen.
#[derive(Debug, Clone)]
pub struct Screen {
    pub(crate) scene: Scene,

    /// The listed elements, then the containers that only an id names.
    pub(crate) all: Vec<Element>,
    listed: usize,
    titles: Vec<title::Title>,
    dialog: Option<Dialog>,
    /// Whether a prompt from outside the tree covers it all.
    prompted: bool,
    banner: Option<Rect>,
    is_cut_short: bool,
    standings: OnceLock<Vec<nodes::Standing>>,
}

impl Screen {
    /// Reads a tree. Refs count up from `e1` until [`Refs::assign`](crate::Refs::assign) replaces them.
    pub fn new(tree: Tree) -> Self {
        let scene = Scene::new(tree);

        let (mut all, containers) = merge::elements(&scene);
        let (titles, dialog, listed) = (title::titles(&scene, &all), dialog(&scene, &all), all.len());
        all.extend(containers);
        Self {
            scene,
            all,
            listed,
            titles,
            dialog,
            prompted: false,
            banner: None,
            is_cut_short: false,
            standings: OnceLock::new(),
        }
        .numbered()
    }

    /// The screen under a prompt that WebDriverAgent reports but the tree lacks.
    pub fn with_system_alert(self, text: &str, buttons: &[String]) -> Screen {
        let element = |role, label: &str| Element {
            role,
            label: label.to_owned(),
            enabled: true,
            seen: true,
            reach: Reach::ByName,
            ..Element::default()
        };
        let mut all: Vec<Element> = buttons.iter().map(|label| element(Role::Button, label)).collect();
        all.extend(text.lines().filter_map(present).map(|line| element(Role::Text, &line)));
        let dialog =
            Dialog { kind: DialogKind::Alert, text: text.to_owned(), buttons: (0..buttons.len()).collect() };
        Self { listed: all.len(), all, titles: Vec::new(), dialog: Some(dialog), prompted: true, ..self }
            .numbered()
    }

    /// The screen as read under a `snapshotMaxDepth`, which may have cut its tree.
    pub fn read_to_depth(self, max_depth: u32) -> Screen {
        Self { is_cut_short: self.tree().reaches(max_depth), ..self }
    }

    /// Whether the device may have left out what lies deeper.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn numbered(mut self) -> Self {
        self.all_mut().iter_mut().zip(1..).for_each(|(element, number)| element.reference = Ref(number));
        self
    }

    /// The tree behind it.
    pub fn tree(&self) -> &Tree {
        &self.scene.tree
    }

    /// Whether this tree lacks `visible` and its geometry leaves doubt, so that it should be read again with it.
    pub fn in_doubt(&self) -> bool {
        self.scene.doubt && !self.prompted
    }

    /// Names the large, empty views that lie over what is seen. Only `visible` tells a clear one from a blank cover.
    ///
    /// An app keeps the same clear ones from page to page, so the answer is worth remembering.
    pub fn veil(&self) -> Option<u64> {
        self.scene.veil
    }

    /// The app's bundle id, if the source gave it.
    pub fn bundle_id(&self) -> Option<&str> {
        self.tree().bundle_id()
    }

    /// Whether it is the system's own: the home screen, the lock screen or a prompt.
    pub fn is_springboard(&self) -> bool {
        self.bundle_id() == Some(crate::SPRINGBOARD)
    }

    /// Whether Notification Center or the lock screen is in front.
    pub fn has_cover_sheet(&self) -> bool {
        self.is_springboard() && self.nodes().any(|node| node.id == "SBCoverSheetWindow")
    }

    /// The app's name; empty for the home screen.
    pub fn app_name(&self) -> &str {
        let root = self.scene.node(0);
        if root.kind == Kind::Application { root.label.trim() } else { "" }
    }

    /// The page's title, from its navigation bar or from a header that the app draws.
    pub fn title(&self) -> Option<&str> {
        self.titles.last().map(|title| title.text.as_str())
    }

    /// The title of the page that a dialog covers.
    pub fn title_beneath(&self) -> Option<&str> {
        self.dialog.as_ref().and_then(|_| title::of_last_bar(&self.scene))
    }

    /// The title of the pane that an element is in. A split view has several.
    pub(crate) fn title_over(&self, element: &Element) -> Option<&str> {
        let x = element.rect.centre().x;
        let over = self.titles.iter().rfind(|title| (title.pane.x..title.pane.right()).contains(&x));
        over.map(|title| title.text.as_str()).or(self.title())
    }

    /// Whether the element is the title that a digest's first line gives.
    pub fn is_title(&self, element: &Element) -> bool {
        self.titles.last().is_some_and(|title| title.node == Some(element.node))
    }

    /// The screen's frame.
    pub fn bounds(&self) -> Rect {
        self.scene.bounds
    }

    /// The elements of the page in front, in reading order, with those scrolled out of view.
    pub fn elements(&self) -> &[Element] {
        &self.all[..self.listed]
    }

    /// The elements that a person sees now.
    pub fn visible(&self) -> impl Iterator<Item = &Element> {
        self.elements().iter().filter(|element| element.is_visible())
    }

    /// The element with this ref, if it is on this screen.
    pub fn get(&self, reference: Ref) -> Option<&Element> {
        self.all.iter().find(|element| element.reference == reference)
    }

    /// An element of `other`, which is this reading with some of its text replaced, as it is on this screen.
    pub fn twin_of(&self, element: &Element, other: &Screen) -> Option<&Element> {
        match (&element.reach, element.role) {
            (Reach::ByName, _) => self.all.get(other.all.iter().position(|known| known == element)?),
            (_, Role::Seen) => self.beside_the_tree().find(|twin| twin.rect == element.rect),
            _ => self.element_for(element.node),
        }
    }

    /// The element that a touch here would meet: a control before plain text, and the frontmost.
    pub fn element_at(&self, point: Point) -> Option<&Element> {
        let met = |element: &&Element| {
            let window = self.scene.places[element.node].window;
            let knob = matches!(element.reach, Reach::Touch(touch) if touch == point);
            element.reach != Reach::ByName && window.contains(point) && (element.rect.contains(point) || knob)
        };
        let rank = |e: &&Element| (self.scene.share(e.rect) <= 0.5, e.role.is_control(), e.node);
        self.visible().filter(met).max_by_key(rank)
    }

    /// The alert, action sheet or custom dialog in front.
    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    /// Whether a popover, a tooltip or a menu is in front. The page beneath may still show, and takes no touch.
    pub fn has_popover(&self) -> bool {
        let is_up = |index: usize| {
            let node = self.scene.node(index);
            (node.kind == Kind::Popover || node.dismisses_popover()) && self.scene.is_seen(index)
        };
        self.dialog.is_none() && self.scene.live().any(is_up)
    }

    /// The keyboard, if it is up.
    pub fn keyboard(&self) -> Option<&Keyboard> {
        self.scene.keyboard.as_ref().filter(|_| !self.prompted)
    }

    /// Whether an element is on the bar that comes with the keyboard, rather than on the page.
    pub fn is_keyboard_accessory(&self, element: &Element) -> bool {
        element.is_in_tree() && self.scene.places[element.node].input
    }

    /// Whether a spinner or a "Loading…" text shows.
    pub fn is_busy(&self) -> bool {
        self.visible().any(Element::is_loading)
    }

    /// Whether it shows enough to be a whole page, and not just the start of one.
    pub fn is_full_page(&self) -> bool {
        self.visible().count() >= FULL_PAGE
    }

    /// Whether it may be only half drawn: loading, empty or sliding.
    pub fn is_unfinished(&self) -> bool {
        self.is_busy() || self.is_blank() || self.is_mid_transition()
    }

    /// Whether the tree shows nothing but bars.
    pub fn is_blank(&self) -> bool {
        self.dialog.is_none() && self.visible().all(|e| e.role == Role::Seen || self.is_in_bar(e))
    }

    /// Whether an element is in a bar, UIKit's or one that the app draws.
    pub(crate) fn is_in_bar(&self, element: &Element) -> bool {
        self.scene.is_in_bar(element.node)
    }

    /// Why the tree cannot show what is on the screen, or prove that something is not.
    pub fn unreadable(&self) -> Option<Unreadable> {
        let nodes = &self.tree().nodes;
        let has =
            |kind| self.scene.live().any(|index| nodes[index].kind == kind && self.scene.in_view(index));
        let denied = |(index, node): (usize, &Node)| {
            self.scene.places[index].leaf && node.visible == Some(false) && self.scene.in_view(index)
        };
        if !self.is_blank() {
            None
        } else if nodes.iter().all(|node| node.kind == Kind::Any) {
            Some(Unreadable::Broken)
        } else if nodes.len() == 1 {
            Some(Unreadable::NoWindow)
        } else if nodes.iter().enumerate().any(denied) {
            Some(Unreadable::AllHidden)
        } else {
            // A list with no rows is an honest answer.
            (!(has(Kind::List) || has(Kind::ScrollView)) || has(Kind::WebView))
                .then_some(Unreadable::NothingExposed)
        }
    }

    /// Why neither the tree nor words read from the picture say anything of the screen.
    pub fn wordless(&self) -> Option<Unreadable> {
        if self.pictured().next().is_some() { None } else { self.unreadable() }
    }

    /// Whether the snapshot failed, so that any control may be on the screen unreported.
    pub fn has_failed(&self) -> bool {
        self.unreadable().is_some_and(|why| why != Unreadable::NothingExposed)
    }

    /// Whether a page or sheet is part-way through sliding.
    pub fn is_mid_transition(&self) -> bool {
        !self.prompted && self.scene.is_sliding()
    }

    /// The scrolling container that an element is or is in; for `None`, the main one.
    pub fn scroll_area(&self, within: Option<&Element>) -> Option<ScrollArea> {
        // An element of an earlier reading stands for another node of this one.
        let node = match within {
            Some(element) => Some(self.get(element.reference)?.node),
            None => None,
        };
        self.scene.scroller(node).filter(|_| !self.prompted).map(|scroller| self.scene.area(scroller))
    }

    /// Whether both show the same page, however it has scrolled or changed.
    pub fn same_page(&self, other: &Screen) -> bool {
        let heading = |screen: &Screen| hash((screen.page_name(), screen.dialog_text()));
        heading(self) == heading(other) && (self.title().is_some() || self.shares_content(other))
    }

    /// Without a title, a page is known by what it holds, or by its list staying where it was.
    fn shares_content(&self, other: &Screen) -> bool {
        fn names(screen: &Screen) -> HashSet<&str> {
            screen
                .elements()
                .iter()
                .filter(|e| e.role != Role::Tab)
                .map(|e| e.id.as_deref().unwrap_or(e.name()))
                .collect()
        }
        let (ours, theirs) = (names(self), names(other));
        let scrolled = |screen: &Screen| screen.scroll_area(None).is_some_and(|area| area.more_above);
        let shared = ours.intersection(&theirs).count();
        shared * 2 >= ours.len().max(theirs.len()) || shared > 1 && (scrolled(self) || scrolled(other))
    }

    /// Pages that share a title mostly differ in where their back button leads.
    pub(crate) fn page_name(&self) -> u64 {
        let back = self.elements().iter().rfind(|element| element.goes_back);
        // It may count what is unread on the page before.
        hash((
            self.app(),
            self.title().map(without_count),
            back.map(|back| words(&without_digits(&back.label)).collect::<String>()),
        ))
    }

    pub(crate) fn app(&self) -> &str {
        self.bundle_id().unwrap_or(self.app_name())
    }

    pub(crate) fn dialog_text(&self) -> Option<&str> {
        self.dialog().map(|dialog| dialog.text.as_str())
    }
}

/// "Inbox" for "Inbox (3)".
fn without_count(title: &str) -> &str {
    let counted = title.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    counted.filter(|(_, count)| count.chars().all(char::is_numeric)).map_or(title, |(name, _)| name)
}

fn dialog(scene: &Scene, elements: &[Element]) -> Option<Dialog> {
    let (node, kind) = scene.dialog?;
    let nodes = scene.tree.subtree(node);
    let is_inside =
        |element: &Element| nodes.contains(&element.node) && !scene.node(element.node).is_backdrop();
    let inside = || elements.iter().enumerate().filter(|(_, element)| is_inside(element));
    let texts = inside().filter_map(|(_, element)| match element.role {
        Role::Text | Role::Other => Some(element.label.as_str()),
        Role::TextView if kind == DialogKind::Custom => element.value.as_deref(),
        _ => None,
    });
    let mut texts: Vec<&str> = texts.filter(|text| !text.is_empty()).collect();
    let label = scene.node(node).label.as_str();
    let folded = fold(label);
    if texts.is_empty()
        || kind != DialogKind::Custom && !texts.iter().take(3).any(|text| folded.contains(&fold(text)))
    {
        texts.splice(0..0, Some(label).filter(|label| !label.is_empty()));
    }
    let answers = |element: &Element| {
        element.role == Role::Button || element.role == Role::Cell && kind == DialogKind::Sheet
    };
    let buttons = inside().filter(|(_, element)| answers(element)).map(|(index, _)| index).collect();
    Some(Dialog { kind, text: texts.join("\n"), buttons })
}
