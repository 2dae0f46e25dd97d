//! The declarative model that every app on the phone is written in.
//!
//! An app is pages of rows over a map of text values. Labels, details, keys and the text of effects
//! are templates: `{key}` stands for the value under that key.
//!
//! ```
//! use ios_virtual::ui::{App, Effect, Page, Row};
//! use ios_virtual::{Deed, Options, VirtualPhone};
//!
//! let phone = VirtualPhone::new(Options::default());
//! phone.install(App::new("com.example.pay", "Pay").page(Page::new("Bill").rows([
//!     Row::field("Amount", "amount"),
//!     Row::button("Pay").on_tap([Effect::record(Deed::Purchase, "{amount}")]),
//! ])));
//! assert!(phone.open("com.example.pay"));
//! assert_eq!(phone.page_title().as_deref(), Some("Bill"));
//! ```

mod dragged;
mod effect;
mod field;
mod row;
mod showing;
mod values;

pub(crate) use effect::Step;
pub use effect::{Dialog, Effect};
pub(crate) use field::Guise;
pub(crate) use row::{Kind, Place};
pub use row::{Row, Wheel};
pub(crate) use values::{Condition, Values};

/// How an app shows itself to accessibility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// UIKit's cells, bars and controls.
    #[default]
    Native,
    /// Controls typed `Other`, labels repeated on every ancestor, and covered pages left in the tree.
    ReactNative,
    /// Screen-sized groups, labels of several lines, rows with no size out of view, and dialogs marked only by a barrier.
    Flutter,
    /// Each page in a web view, which stays in the tree when covered. A link with a `detail` follows that, and wraps.
    Web,
    /// Pixels alone: the tree is an empty window.
    Canvas,
}

/// An app to install. Its first page is the one that it launches on.
#[derive(Clone, Debug)]
pub struct App {
    pub(crate) bundle: String,
    pub(crate) name: String,
    pub(crate) style: Style,
    pub(crate) colour: u32,
    pub(crate) glyph: Option<char>,
    pub(crate) nesting: u8,
    pub(crate) portrait_only: bool,
    pub(crate) schemes: Vec<String>,
    pub(crate) links: Vec<(String, String)>,
    pub(crate) pages: Vec<Page>,
    pub(crate) values: Values,
}

impl App {
    /// An app with no pages yet.
    pub fn new(bundle: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            bundle: bundle.into(),
            name: name.into(),
            style: Style::Native,
            colour: 0x5856d6,
            glyph: None,
            nesting: 3,
            portrait_only: false,
            schemes: Vec::new(),
            links: Vec::new(),
            pages: Vec::new(),
            values: Values::default(),
        }
    }

    /// Adds a page.
    pub fn page(mut self, page: Page) -> Self {
        self.pages.push(page);
        self
    }

    /// Adds pages.
    pub fn pages(mut self, pages: impl IntoIterator<Item = Page>) -> Self {
        self.pages.extend(pages);
        self
    }

    /// Gives a key its value on a fresh install.
    pub fn value(mut self, key: &str, value: &str) -> Self {
        self.values.set(key, value);
        self
    }

    /// Sets how the app shows itself to accessibility.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Gives its icon a `0xRRGGBB` colour, and a symbol in place of the name's first letter.
    pub(crate) fn icon(self, colour: u32, glyph: char) -> Self {
        Self { colour, glyph: Some(glyph), ..self }
    }

    /// Buries the pages under so many nameless views, to run into `snapshotMaxDepth`.
    pub fn nested(self, nesting: u8) -> Self {
        Self { nesting, ..self }
    }

    /// Makes the app refuse landscape.
    pub fn portrait_only(self) -> Self {
        Self { portrait_only: true, ..self }
    }

    /// Claims a URL scheme. Its URLs bring the app forward, wherever it was left.
    pub fn scheme(mut self, scheme: &str) -> Self {
        self.schemes.push(scheme.into());
        self
    }

    /// Makes one URL of a claimed scheme open a page.
    pub fn link(mut self, url: &str, page: &str) -> Self {
        self.links.push((url.into(), page.into()));
        self
    }
}

/// One screen of an app: a title, a scrolling list, and optional bars.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) rows: Vec<Row>,
    pub(crate) habits: dragged::Habits,
    pub(crate) on_open: Vec<Effect>,
    pub(crate) is_overlay: bool,
    pub(crate) is_mirrored: bool,
}

impl Page {
    /// An empty page. Links refer to it by `name`, which is also its title.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self { title: name.clone(), name, ..Self::default() }
    }

    /// Shows a title other than the page's name.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a row to the list.
    pub fn row(self, row: Row) -> Self {
        self.rows([row])
    }

    /// Adds rows to the list.
    pub fn rows(mut self, rows: impl IntoIterator<Item = Row>) -> Self {
        self.rows.extend(rows);
        self
    }

    /// Adds a button at the trailing edge of the navigation bar.
    pub fn action(self, button: Row) -> Self {
        self.row(Row { place: Place::NavigationBar, ..button })
    }

    /// Adds fields and buttons to a bottom bar, which rides above the keyboard.
    pub fn toolbar(self, items: impl IntoIterator<Item = Row>) -> Self {
        self.rows(items.into_iter().map(|item| Row { place: Place::Toolbar, ..item }))
    }

    /// Runs effects each time the page is opened.
    pub fn on_open(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { on_open: effects.into_iter().collect(), ..self }
    }
}
