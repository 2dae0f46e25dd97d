//! Turns an iOS accessibility tree into what a person sees and can use. It does no I/O.
//!
//! A [`Tree`] is parsed from WebDriverAgent's page source, and a [`Screen`] works out from it what is in
//! view. [`Refs`] names the elements, [`locate`] finds one, and [`digest`] and [`changes`] print them.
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
mod refs;
mod render;
mod scene;
mod screen;
mod text;
mod tree;

pub use element::{Element, Part, Reach, Role, UnknownRole};
pub use geometry::{Point, Rect};
pub use locate::{Located, Miss, Target, Tier, locate, matching};
pub use refs::{NotARef, Ref, Refs};
pub use render::{Redact, View, changes, digest, find, full_text, line};
pub use scene::{Key, Keyboard, ScrollArea};
pub use screen::{Dialog, DialogKind, NodeInfo, Screen, Unreadable};
pub use text::{Clock, fold, has_amount, has_price, has_time, one_line};
pub use tree::{Tree, TreeError};
