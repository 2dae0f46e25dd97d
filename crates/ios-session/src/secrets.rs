//! Secrets by name: the macOS Keychain first, then those that the settings hold.

use std::collections::BTreeMap;

use secrecy::SecretString;

use crate::Code;
use crate::failure::Fault;

pub(crate) struct Secrets {
    configured: BTreeMap<String, SecretString>,
    /// Those that have been typed or given to this session, and so may be on the screen.
    in_use: BTreeMap<String, SecretString>,
}

/// A name as an environment variable spells it.
fn canonical(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() { c.to_ascii_uppercase() } else { '_' }).collect()
}

impl Secrets {
    pub fn new(configured: &BTreeMap<String, SecretString>) -> Self {
        let configured = configured.iter().map(|(name, secret)| (canonical(name), secret.clone())).collect();
        Self { configured, in_use: BTreeMap::new() }
    }

    /// Whether any secret may be on the screen, typed by this session or an earlier one.
    pub fn any(&self) -> bool {
        !self.in_use.is_empty() || !self.configured.is_empty()
    }

    pub fn insert(&mut self, name: &str, secret: SecretString) {
        self.in_use.insert(canonical(name), secret);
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
