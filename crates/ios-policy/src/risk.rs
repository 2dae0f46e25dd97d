//! The kinds of harm that are asked about.

use std::fmt;

use serde::Serialize;

/// What an action may do, from the mildest to the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    /// Cannot be told, since its words are in a language that the gate does not read.
    Unknown,
    /// Reaches another person.
    Contact,
    /// Gives an app access to private data. Asked on a phone only.
    Permission,
    /// Changes how the phone or an account is protected. Asked on a phone only.
    Security,
    /// Hands over to Siri or a shortcut, which the gate cannot watch.
    Automation,
    /// Submits a secret from a field that is not for passwords.
    Disclose,
    /// Signs out.
    SignOut,
    /// Costs money, or changes something paid for.
    Spend,
    /// Destroys data.
    Destroy,
}

impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "send, pay or delete",
            Self::Contact => "reach another person",
            Self::Permission => "grant a permission",
            Self::Security => "change how the phone or an account is protected",
            Self::Automation => "do anything, unseen",
            Self::Disclose => "give a secret away",
            Self::SignOut => "sign out",
            Self::Spend => "cost money or change something paid for",
            Self::Destroy => "destroy data",
        })
    }
}
