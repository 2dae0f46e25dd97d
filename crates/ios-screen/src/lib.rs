//! Turns an iOS accessibility tree into what a person sees and can use.

mod element;
mod first;
mod geometry;
mod text;
mod tree;

pub use element::{Element, Part, Reach, Role, UnknownRole};
pub use first::*;
pub use geometry::{Point, Rect};
pub use text::{fold, one_line};
pub use tree::{Tree, TreeError};
