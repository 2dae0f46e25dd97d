//! Turns an iOS accessibility tree into what a person sees and can use. It does no I/O.
//!
//! A [`Tree`] is parsed from WebDriverAgent's page source, and a [`Screen`] works out from it what is in
//! view. [`Refs`] names the elements, [`locate`] finds one, a [`Query`] checks one, and [`digest`] and [`changes`] print them.
//!
//! ```
//! use ios_screen::{Refs, Screen, Tree, View, digest};
//!
//! let source = r#"<XCUIElementTypeApplication label="Notes" x="0" y="0" width="402" height="874">
//!   <XCUIElementTypeButton label="New Note" x="20" y="300" width="120" height="44"/>
//! </XCUIElementTypeApplication>"#;
//! let mut screen = Screen::new(Tree::parse(source)?);
//! Refs::default().assign(&mut screen);
//! assert_eq!(digest(&screen, &View::default(), &str::to_owned), "Notes\ne1 button New Note");
//! # Ok::<(), ios_screen::TreeError>(())
//! ```

mod element;
mod geometry;
mod locate;
mod merge;
mod query;
mod refs;
mod render;
mod scene;
mod screen;
mod text;
mod tree;
mod value;

pub use element::{Element, Part, Reach, Role, UnknownRole};
pub use geometry::{Point, Rect};
pub use locate::{Located, Miss, Selector, Target, Tier, locate, matching};
pub use query::{Answer, Check, Cover, Doubt, Evidence, Query};
pub use refs::{NotARef, Ref, Refs};
pub use render::{Redact, View, changes, digest, find, full_text, line};
pub use scene::{Key, Keyboard, ScrollArea};
pub use screen::{Dialog, DialogKind, NodeInfo, Screen, Unreadable};
pub use text::{
    Clock, PART_OF_A_SECRET, Reading, day_in, fold, fraction_in, has_amount, has_price, has_time, has_words,
    hash, is_masked, most_alike, nearest, number_in, on_or_off, one_line, quantity_in, says, secret_marker,
    split_at_masks, typed,
};
pub use tree::{CutValue, REST_UNREAD, Tree, TreeError};
pub use value::holds_value;

/// The bundle id of the home screen, which also shows system prompts.
pub const SPRINGBOARD: &str = "com.apple.springboard";

/// The item, if there is exactly one.
pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    match (items.next(), items.next()) {
        (Some(item), None) => Some(item),
        _ => None,
    }
}
