//! Which apps may be read and touched.

use serde::de::{Deserialize, Deserializer, Error};

use crate::{Refusal, Settings};

pub(crate) const WALLET: &str = "com.apple.Passbook";
pub(crate) const PASSWORDS: &str = "com.apple.Passwords";
/// With the payment sheet and the other helpers whose ids start the same way.
const GUARDED: [&str; 2] = ["com.apple.Passbook*", "com.apple.Passwords*"];
const HOME_SCREEN: &str = "com.apple.springboard";
/// The home screen, and the processes that draw prompts over any app.
const SYSTEM: [&str; 6] = [
    HOME_SCREEN,
    "com.apple.CoreAuthUI",
    "com.apple.LocalAuthenticationUIService",
    "com.apple.SafariViewService",
    "com.apple.AuthKitUIService",
    "com.apple.ContactsUI.*",
];

pub(crate) fn is_listed(list: &[impl AsRef<str>], bundle_id: &str) -> bool {
    let bundle_id = bundle_id.trim();
    list.iter().map(|entry| entry.as_ref().trim()).any(|entry| match entry.strip_suffix('*') {
        Some(prefix) => bundle_id.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)),
        None => bundle_id.eq_ignore_ascii_case(entry),
    })
}

fn names(list: &[String], bundle_id: &str) -> bool {
    list.iter().any(|entry| entry.trim().eq_ignore_ascii_case(bundle_id.trim()))
}

/// The allowlist that lets in only what both of these do.
pub fn allowed_by_both(first: &[String], second: &[String]) -> Vec<String> {
    if second.is_empty() {
        return first.to_vec();
    }
    let mut both = Vec::new();
    for entry in second.iter().chain(first) {
        let is_guarded = is_listed(&GUARDED, entry) && !entry.trim().ends_with('*');
        let allows = |list: &[String]| {
            if is_guarded { names(list, entry) } else { list.is_empty() || is_listed(list, entry) }
        };
        if allows(first) && allows(second) && !names(&both, entry) {
            both.push(entry.clone());
        }
    }
    // An empty list would let everything in.
    if both.is_empty() { vec![HOME_SCREEN.into()] } else { both }
}

/// Reads a list of apps, and refuses an entry that could match none.
pub(crate) fn app_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let list = Vec::<String>::deserialize(deserializer)?;
    match list.iter().find_map(|entry| Some((entry, flaw(entry.trim())?))) {
        Some((entry, flaw)) => Err(Error::custom(format!("{entry:?} can match no app: {flaw}"))),
        None => Ok(list),
    }
}

fn flaw(entry: &str) -> Option<&'static str> {
    let stem = entry.strip_suffix('*').unwrap_or(entry);
    Some(if entry == "*" {
        return None;
    } else if entry.is_empty() {
        "it is empty; remove it"
    } else if stem.starts_with(['[', '{']) {
        "it is a list inside a list; give each bundle id as an entry of its own"
    } else if stem.contains(['"', '\'', '`', '“', '”', '„', '‘', '’', '«', '»']) {
        "it holds quotation marks; remove them"
    } else if stem.contains(['*', '?', '\\', '^', '$', '|', '%', '+']) {
        "the only wildcard is one * at the end, as in com.example.*"
    } else if !stem.contains('.') {
        "it is no bundle id, such as com.example.app; `ios-agent do apps` lists them"
    } else if stem.contains(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        "it holds a space or several ids; give each as an entry of its own, with commas between them"
    } else if stem.contains(|c: char| !c.is_ascii_alphanumeric() && !['.', '-', '_'].contains(&c)) {
        "a bundle id holds only the letters A to Z, digits, hyphens and dots"
    } else if stem.starts_with('.') || stem.contains("..") || entry.ends_with('.') {
        "it has a stray dot; for all of a maker's apps write com.example.*"
    } else {
        return None;
    })
}

pub(crate) fn may_enter(settings: &Settings, bundle_id: &str) -> Result<(), Refusal> {
    let allowed = &settings.app_allowlist;
    let rule = if is_listed(&settings.app_blocklist, bundle_id) {
        "it is in policy.app_blocklist"
    } else if is_listed(&GUARDED, bundle_id) && !names(allowed, bundle_id) {
        "Wallet and Passwords are blocked unless policy.app_allowlist names them in full"
    } else if allowed.is_empty() || is_listed(allowed, bundle_id) || is_listed(&SYSTEM, bundle_id) {
        return Ok(());
    } else {
        "it is not in policy.app_allowlist"
    };
    Err(Refusal::AppNotAllowed { bundle_id: bundle_id.to_owned(), rule })
}
