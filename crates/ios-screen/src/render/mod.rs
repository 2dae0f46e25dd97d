//! The screen as plain text for a model.

mod digest;
mod line;
mod search;

pub use digest::{View, changes, digest};
pub use line::line;
pub use search::{find, full_text};

/// Applied to every screen text before it is cut or printed.
pub type Redact<'a> = &'a dyn Fn(&str) -> String;
