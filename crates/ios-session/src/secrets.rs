//! Secrets by name: the macOS Keychain first, then those that the settings hold.

use std::collections::{BTreeMap, HashMap, HashSet};

use ios_policy::{PART_OF_A_CARD, Redactor, has_card, secret_marker};
use ios_screen::Tree;
use secrecy::SecretString;

use crate::Code;
use crate::failure::Fault;
use crate::pipeline::fingerprint;

#[derive(Default)]
pub(crate) struct Secrets {
    configured: BTreeMap<String, SecretString>,
    /// Those that have been typed or given to this session, and so may be on the screen.
    in_use: BTreeMap<String, SecretString>,
    /// The name of the secret that the latest action typed.
    pub being_typed: Option<String>,
    /// The fields that hold a secret or a card number, or what is left of one, and what to show instead.
    filled: HashMap<String, String>,
    /// Each field's name and text at the last read, as a fingerprint.
    fields: HashSet<u64>,
}

/// A name as an environment variable spells it.
fn canonical(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() { c.to_ascii_uppercase() } else { '_' }).collect()
}

impl Secrets {
    pub fn new(configured: &BTreeMap<String, SecretString>) -> Self {
        let configured = configured.iter().map(|(name, secret)| (canonical(name), secret.clone())).collect();
        Self { configured, ..Self::default() }
    }

    /// Whether any secret may be on the screen, typed by this session or an earlier one.
    pub fn any(&self) -> bool {
        !(self.in_use.is_empty() && self.configured.is_empty() && self.filled.is_empty())
    }

    pub fn insert(&mut self, name: &str, secret: SecretString) {
        self.in_use.insert(canonical(name), secret);
    }

    /// Takes the secrets out of a tree.
    ///
    /// A field that a secret went into is hidden whatever it holds, until it is empty again. Were it hidden only
    /// while it resembled the secret, deleting and retyping characters would spell the secret out. So is a field
    /// that held a card number, once an edit has left it no longer recognisable as one.
    pub fn scrub(&mut self, tree: &mut Tree, rules: &Redactor) {
        let (mut fields, mut is_empty) = (HashSet::new(), HashMap::new());
        tree.rewrite_field_values(|field, text| {
            let state = fingerprint(&(field, text));
            fields.insert(state);
            *is_empty.entry(field.to_owned()).or_insert(true) &= text.is_empty();
            if let Some(name) = self.being_typed.as_ref().filter(|_| !self.fields.contains(&state)) {
                self.filled.insert(field.to_owned(), secret_marker(name));
            }
            let is_card = has_card(text);
            let marker = if is_card {
                Some(&*self.filled.entry(field.to_owned()).or_insert_with(|| PART_OF_A_CARD.to_owned()))
            } else {
                self.filled.get(field)
            };
            // A whole card stays in the tree, for assertions, and is redacted on its way out.
            marker
                .filter(|&marker| text.chars().any(|c| c != '•') && !(is_card && marker == PART_OF_A_CARD))
                .cloned()
        });
        self.filled.retain(|field, _| is_empty.get(field) != Some(&true));
        self.fields = fields;
        if self.any() {
            tree.rewrite_text(|text| rules.scrub(text));
        }
    }

    pub async fn get(&mut self, name: &str) -> Result<SecretString, Fault> {
        let key = canonical(name);
        if let Some(secret) = self.in_use.get(&key) {
            return Ok(secret.clone());
        }
        let Some(secret) = keychain(name).await.or_else(|| self.configured.get(&key).cloned()) else {
            let hint = format!(
                "Set IOS_MCP_SECRET_{key}, or add a Keychain item with service ios-mcp and that account."
            );
            return Err(Fault::new(Code::SecretNotFound, format!("no secret is named {name:?}"), hint));
        };
        self.in_use.insert(key, secret.clone());
        Ok(secret)
    }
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
