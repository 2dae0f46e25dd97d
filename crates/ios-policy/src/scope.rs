//! Which apps may be read and touched.

use crate::{Refusal, Settings};

pub(crate) const WALLET: &str = "com.apple.Passbook";
pub(crate) const PASSWORDS: &str = "com.apple.Passwords";
/// With the payment sheet and the other helpers whose ids start the same way.
const GUARDED: [&str; 2] = ["com.apple.Passbook*", "com.apple.Passwords*"];
/// The home screen, and the processes that draw prompts over any app.
const SYSTEM: [&str; 6] = [
    "com.apple.springboard",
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

pub(crate) fn may_enter(settings: &Settings, bundle_id: &str) -> Result<(), Refusal> {
    let allowed = &settings.app_allowlist;
    let is_named = allowed.iter().any(|entry| entry.trim().eq_ignore_ascii_case(bundle_id.trim()));
    let rule = if is_listed(&settings.app_blocklist, bundle_id) {
        "it is in policy.app_blocklist"
    } else if is_listed(&GUARDED, bundle_id) && !is_named {
        "Wallet and Passwords are blocked unless policy.app_allowlist names them in full"
    } else if allowed.is_empty() || is_listed(allowed, bundle_id) || is_listed(&SYSTEM, bundle_id) {
        return Ok(());
    } else {
        "it is not in policy.app_allowlist"
    };
    Err(Refusal::AppNotAllowed { bundle_id: bundle_id.to_owned(), rule })
}
