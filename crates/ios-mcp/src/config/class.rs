//! How far each setting is taken from a project's files until they are trusted, since they may have come with a clone.

use std::path::Path;

use ios_session::device::is_inside;
use ios_session::device::wda::Address;
use ios_session::policy::{Hardware, allowed_by_both};
use serde_json::Value;
use url::{Host, Url};

use super::admit;
use super::keys::{Keys, class_of};
use super::layers::Entry;

/// What an untrusted file may do with a setting.
#[derive(Clone, Copy)]
pub(super) enum Class {
    /// Set it to anything.
    Harmless,
    /// Set it to anything for a simulator, and tighten it for a phone.
    GuardsPhones(Tighter),
    /// Only tighten it, whatever the device.
    Guards(Tighter),
    /// Nothing: it names a program, opens a way in or moves the record.
    NeedsTrust,
}

/// Which values of a setting are no looser than the one in force.
#[derive(Clone, Copy)]
pub(super) enum Tighter {
    Is(bool),
    /// A limit, where 0 stands for none.
    Lower,
    /// Restrictions, which are added to those in force.
    More,
    /// Permissions.
    Fewer,
    Allowlist,
    /// A URL on this machine.
    LocalUrl,
    /// The same, or a device's name.
    LocalDevice,
    /// A name of this machine.
    LocalHost,
    /// A folder inside the project.
    InProject,
    /// Folders inside those in force, where none stands for the project.
    Subfolders,
}

/// The entries as they apply to one kind of device.
pub(super) struct Applied {
    pub entries: Vec<Entry>,
    /// The entries that do not apply as written, by name.
    pub held: Vec<String>,
}

impl Applied {
    pub fn to(hardware: Hardware, entries: &[Entry], project: &Path) -> Self {
        let (mut in_force, mut applied) = (admit::defaults::<Keys>(), Self { entries: vec![], held: vec![] });
        for entry in entries {
            let old = in_force.entry(entry.key.clone()).or_default();
            let (value, is_whole) = match class_of(&entry.key).unwrap_or(Class::NeedsTrust) {
                // No source takes away another's restrictions, however far it is trusted.
                Class::GuardsPhones(Tighter::More) => Tighter::More.take(old, &entry.value, project),
                _ if entry.is_trusted || entry.value == *old => (entry.value.clone(), true),
                Class::Harmless => (entry.value.clone(), true),
                Class::GuardsPhones(_) if hardware == Hardware::Simulator => (entry.value.clone(), true),
                Class::GuardsPhones(tighter) | Class::Guards(tighter) => {
                    tighter.take(old, &entry.value, project)
                }
                Class::NeedsTrust => (old.clone(), false),
            };
            if !is_whole {
                applied.held.push(entry.to_string());
            }
            old.clone_from(&value);
            applied.entries.push(entry.with(value));
        }
        applied
    }
}

impl Tighter {
    /// The value that results, and whether that is all that `new` asks for.
    pub fn take(self, old: &Value, new: &Value, project: &Path) -> (Value, bool) {
        let limit = |number: &Value| number.as_f64().filter(|&number| number > 0.0).unwrap_or(f64::INFINITY);
        let (old_items, new_items, text) = (items(old), items(new), new.as_str().unwrap_or_default());
        let is_tighter = match self {
            Self::More => {
                let added = new_items.iter().filter(|item| !old_items.contains(item));
                return (old_items.iter().chain(added).cloned().collect(), true);
            }
            Self::Allowlist => {
                let both = allowed_by_both(&old_items, &new_items);
                let is_whole = !new_items.is_empty() && new_items.iter().all(|item| both.contains(item));
                return (both.into(), is_whole);
            }
            Self::Is(value) => *new == value,
            Self::Lower => limit(new) <= limit(old),
            Self::Fewer => new_items.iter().all(|item| old_items.contains(item)),
            Self::LocalUrl => is_local(text),
            Self::LocalDevice => !text.contains("://") || is_local(text),
            Self::LocalHost => {
                !text.contains(['/', '@', '#', '?', '\\']) && is_local(&format!("http://{text}"))
            }
            Self::InProject => is_inside(&project.join(text), project),
            Self::Subfolders => {
                let outer = if old_items.is_empty() { vec![String::new()] } else { old_items };
                let is_within =
                    |inner| outer.iter().any(|outer| is_inside(&project.join(inner), &project.join(outer)));
                !new_items.is_empty() && new_items.iter().all(is_within)
            }
        };
        (if is_tighter { new } else { old }.clone(), is_tighter)
    }
}

pub(super) fn items(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}

fn is_local(address: &str) -> bool {
    Url::parse(&Address::from(address).to_string()).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}
