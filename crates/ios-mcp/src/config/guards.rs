//! Comparing how strict two sets of settings are, for a process that outlives a change to them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::admit;
use super::class::{Applied, Class, Tighter, items};
use super::keys::{Keys, class_of};

/// The settings that restrict anything, as they apply to simulators and to phones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Guards {
    in_force: [BTreeMap<String, Value>; 2],
    project: PathBuf,
}

impl Guards {
    pub(super) fn of(applied: [&Applied; 2], project: PathBuf) -> Self {
        let in_force = applied.map(|applied| {
            let of_devices = applied.entries.iter().filter(|entry| !entry.key.starts_with("server."));
            of_devices.map(|entry| (entry.key.clone(), entry.value.clone())).collect()
        });
        Self { in_force, project }
    }

    /// The keys by which these allow something that `other` does not.
    pub fn looser_than(&self, other: &Self) -> Vec<String> {
        let is_looser = |(key, default): &(String, Value)| {
            self.in_force.iter().zip(&other.in_force).any(|(ours, theirs)| {
                let [ours, theirs] = [ours, theirs].map(|values| values.get(key).unwrap_or(default));
                ours != theirs && self.loosens(key, theirs, ours, ours == default)
            })
        };
        admit::defaults::<Keys>().into_iter().filter(is_looser).map(|(key, _)| key).collect()
    }

    fn loosens(&self, key: &str, old: &Value, new: &Value, is_default: bool) -> bool {
        use Tighter::*;
        let tighter = match class_of(key).unwrap_or(Class::NeedsTrust) {
            Class::Harmless if key == "policy.trusted_apps" => Fewer,
            Class::Harmless => return false,
            Class::NeedsTrust => return !is_default,
            Class::GuardsPhones(tighter) | Class::Guards(tighter) => tighter,
        };
        match tighter {
            More => {
                let kept = items(new);
                items(old).iter().any(|item| !kept.contains(item))
            }
            LocalUrl | LocalDevice | LocalHost | InProject if is_default => false,
            _ => !tighter.take(old, new, &self.project).1,
        }
    }
}
