//! Secrets by name, and the ways in and out for text.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use ios_policy::{Hardware, Redactor, SafeText, has_card};
use ios_screen::{Element, Target, has_words, one_line};
use secrecy::SecretString;

use crate::api::{Code, ElementInfo, ElementState, Failure, Fault, Settings};
use crate::lock;

const VIRTUAL_MARK: &str = "(virtual iPhone)";
/// The most characters of screen text inside one of our sentences.
const LONGEST_QUOTE: usize = 120;
/// Anything shorter is in most texts.
const SHORTEST_PASSWORD: usize = 3;

/// The device's text is scrubbed of stored secrets as it comes in. All else is redacted on the way out.
pub struct Redaction {
    rules: RwLock<Redactor>,
    /// What the caller has typed into password fields. Replies keep it, or the password `admin` would hide that word on every screen.
    passwords: Mutex<Redactor>,
    configured: BTreeMap<String, SecretString>,
    /// Those that this session has been given or has looked up, which come before the Keychain's.
    in_use: Mutex<BTreeMap<String, SecretString>>,
    is_virtual: bool,
}

/// Whether an element has a card number, part of which the target could be a guess at.
pub fn may_guess_at_card(target: &Target, element: &Element) -> bool {
    matches!(target, Target::Text { text, .. } if text.contains(char::is_numeric) && !has_card(text))
        && element.texts().any(has_card)
}

impl Redaction {
    pub fn new(settings: &Settings, hardware: Hardware, is_virtual: bool) -> Result<Self, Failure> {
        let mut rules = Redactor::new(&settings.policy, hardware).map_err(|error| {
            Failure::new(Code::InvalidArgument, error.to_string(), "Correct the policy settings.")
        })?;
        let mut configured = BTreeMap::new();
        for (name, secret) in &settings.secrets {
            rules.remember(name, secret);
            configured.insert(as_variable(name), secret.clone());
        }
        Ok(Self {
            rules: RwLock::new(rules),
            passwords: Mutex::default(),
            configured,
            in_use: Mutex::default(),
            is_virtual,
        })
    }

    pub fn rules(&self) -> RwLockReadGuard<'_, Redactor> {
        self.rules.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change_rules(&self) -> RwLockWriteGuard<'_, Redactor> {
        self.rules.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a secret that can be typed by name.
    pub fn store(&self, name: &str, secret: SecretString) {
        self.change_rules().remember(name, &secret);
        lock(&self.in_use).insert(as_variable(name), secret);
    }

    /// The secret with this name, which is hidden from now on.
    pub async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        let key = as_variable(name);
        let mut secret = lock(&self.in_use).get(&key).cloned();
        if secret.is_none() {
            secret = keychain(name).await.or_else(|| self.configured.get(&key).cloned());
        }
        let Some(secret) = secret else {
            let hint = format!(
                "Set IOS_MCP_SECRET_{key}, or add a Keychain item with service ios-mcp and that account."
            );
            return Err(Fault::new(Code::SecretNotFound, format!("no secret is named {name:?}"), hint));
        };
        self.store(name, secret.clone());
        Ok(secret)
    }

    /// The device's text, without stored secrets.
    pub fn scrub(&self, text: &str) -> String {
        self.rules().scrub(text).unwrap_or_else(|| text.to_owned())
    }

    /// The device's lines, scrubbed and marked as quoted, so that none can pass for an element or a note of ours.
    pub fn quote_lines<'a>(&self, lines: impl Iterator<Item = &'a str>) -> String {
        let quote = |line| format!("> {}", self.scrub(&one_line(&self.scrub(line))));
        lines.map(quote).collect::<Vec<_>>().join("\n")
    }

    /// What rendering applies to each text before cutting it short.
    pub fn cleaner(&self) -> impl Fn(&str) -> String {
        |text| self.rules().clean_reply(text)
    }

    /// Whether a target's match on an element can be reported, since it is not inside a card number.
    pub fn may_confirm(&self, target: &Target, element: &Element) -> bool {
        match target {
            Target::Text { text, .. } if may_guess_at_card(target, element) => {
                element.texts().any(|said| has_words(&self.rules().clean_reply(said), text))
            }
            _ => true,
        }
    }

    /// Text from a scrubbed screen or from the caller, made fit to leave.
    pub fn seal(&self, text: &str) -> SafeText {
        self.rules().seal_reply(text)
    }

    /// Keeps the caller's own text out of the trail and of recordings.
    pub fn note_password(&self, password: &str) {
        if password.chars().count() >= SHORTEST_PASSWORD {
            lock(&self.passwords).remember_callers("password", &password.into());
        }
    }

    /// Such text, made fit to be stored.
    pub fn seal_record(&self, text: &str) -> SafeText {
        let sealed = self.seal(text);
        lock(&self.passwords).seal_reply(&sealed)
    }

    /// [Seals](Self::seal) a whole reply, which says so if the device is virtual.
    pub fn reply(&self, text: &str) -> SafeText {
        if self.is_virtual {
            self.seal(format!("{}\n{VIRTUAL_MARK}", text.trim_end()).trim_start())
        } else {
            self.seal(text)
        }
    }

    /// The same for a document whose texts are already redacted. A pattern must not match across its markup.
    pub fn reply_as_xml(&self, xml: &str) -> SafeText {
        let mark = if self.is_virtual { format!("\n<!-- {VIRTUAL_MARK} -->") } else { String::new() };
        Redactor::default().seal_reply(&format!("{xml}{mark}"))
    }

    /// A failure with no screen.
    pub fn failure(&self, fault: &Fault) -> Failure {
        let failure = fault.redacted(&self.rules());
        Failure { screen: self.reply(""), ..failure }
    }

    /// Screen text, made fit to stand inside one of our sentences.
    pub fn quote(&self, text: &str) -> String {
        // A label must not be able to close its own quotation.
        let line = one_line(&self.rules().clean_reply(text)).replace('"', "\\\"");
        match line.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("\"{}…\"", &line[..end]),
            None => format!("\"{line}\""),
        }
    }

    /// An element by ref and name.
    pub fn name(&self, element: &Element) -> String {
        format!("{} {}", element.reference, self.quote(element.display_name()))
    }

    /// An element as a digest lists it.
    pub fn line(&self, element: &Element) -> String {
        ios_screen::line(element, &self.cleaner())
    }

    /// An element as data.
    pub fn element(&self, element: &Element) -> ElementInfo {
        let label =
            if element.label.is_empty() { element.placeholder.as_ref() } else { Some(&element.label) };
        ElementInfo {
            reference: element.reference,
            role: element.role,
            label: label.map(|label| self.seal(label)).unwrap_or_default(),
            id: element.id.as_deref().map(|id| self.seal(id)),
            value: element.value.as_deref().map(|value| self.seal(value)),
            frame: element.rect,
            state: ElementState { enabled: element.enabled, selected: element.selected },
        }
    }
}

/// A name as an environment variable spells it.
fn as_variable(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() { c.to_ascii_uppercase() } else { '_' }).collect()
}

#[cfg(target_os = "macos")]
async fn keychain(account: &str) -> Option<SecretString> {
    let account = account.to_owned();
    // macOS may put up a dialog and wait for it.
    let lookup = tokio::task::spawn_blocking(move || {
        security_framework::passwords::get_generic_password("ios-mcp", &account)
    });
    String::from_utf8(lookup.await.ok()?.ok()?).ok().map(SecretString::from)
}

#[cfg(not(target_os = "macos"))]
async fn keychain(_account: &str) -> Option<SecretString> {
    None
}
