//! What is known of an action besides the screen's tree.

use serde::{Deserialize, Serialize};

use crate::Risk;

/// Evidence from outside the tree. It can add a question, and never takes one away.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Signs {
    /// What the caller says that the action does.
    pub stated: Option<Stated>,
    /// Whether a picture shows the control in the system's [destructive red](crate::is_destructive_red).
    pub is_red: bool,
    /// Whether it [submits](crate::Gate::submits_secret) a field that shows a stored secret. A password field shows none.
    pub submits_secret: bool,
}

/// A caller's own word for what an action does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stated {
    /// It reaches another person.
    Sends,
    /// It costs money.
    Pays,
    /// It destroys data.
    Deletes,
    /// It signs out.
    SignsOut,
}

impl From<Stated> for Risk {
    fn from(stated: Stated) -> Self {
        match stated {
            Stated::Sends => Self::Contact,
            Stated::Pays => Self::Spend,
            Stated::Deletes => Self::Destroy,
            Stated::SignsOut => Self::SignOut,
        }
    }
}
