//! What a session can be configured with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;

use crate::ocr::{Ocr, SystemOcr};

/// A session's settings. The defaults are safe on a person's own phone.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The gate, the app lists and redaction.
    pub policy: ios_policy::Settings,
    /// Roughly how many tokens a screen may take.
    pub token_budget: usize,
    /// The longest edge of a screenshot, in pixels.
    pub max_image_edge: u32,
    /// The longest that a screen is waited for after an action.
    pub max_wait: Duration,
    /// How long one WebDriverAgent request may take.
    pub request_timeout: Duration,
    /// Where to write the audit trail, one file a session. If `None`, only its latest entries are kept, in memory.
    pub audit_dir: Option<PathBuf>,
    /// Reads the picture of a screen whose tree is empty.
    pub ocr: Option<Arc<dyn Ocr>>,
    /// Secrets by name, for those that the Keychain does not hold. Letter case and punctuation in names are ignored.
    pub secrets: BTreeMap<String, SecretString>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: ios_policy::Settings::default(),
            token_budget: 1500,
            max_image_edge: 1568,
            max_wait: Duration::from_secs(20),
            request_timeout: Duration::from_secs(25),
            audit_dir: None,
            ocr: Some(Arc::new(SystemOcr)),
            secrets: BTreeMap::new(),
        }
    }
}
