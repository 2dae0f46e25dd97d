//! A device's URL, which may hold a password and never shows it.

use std::fmt;
use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize, Serializer};
use url::{Host, Url};

use crate::WdaError;

/// A URL as a person gave it, well formed or not.
///
/// It is displayed, debugged and serialised without its credentials or query. Only a request carries the credentials.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Address {
    shown: String,
    credentials: Option<String>,
    has_query: bool,
}

impl Address {
    /// Whether it is blank, as a setting that has been cleared is.
    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.credentials.is_none()
    }

    /// Whether a user name or password came with it.
    pub fn has_credentials(&self) -> bool {
        self.credentials.is_some()
    }

    /// The same text for every spelling of one address.
    pub fn canonical(&self) -> String {
        let Ok(url) = Url::parse(&self.shown) else { return self.shown.to_lowercase() };
        let ip = match url.host() {
            Some(Host::Ipv4(ip)) => Some(IpAddr::V4(ip)),
            Some(Host::Ipv6(ip)) => Some(ip.to_canonical()),
            _ => None,
        };
        let host = match ip.map(|ip| ip.to_string()) {
            Some(ip) if ["127.0.0.1", "::1", "0.0.0.0", "::"].contains(&ip.as_str()) => "localhost".into(),
            Some(ip) => ip,
            None => url.host_str().unwrap_or_default().trim_end_matches('.').to_owned(),
        };
        let port = url.port_or_known_default().unwrap_or_default();
        format!("{}://{host}:{port}{}", url.scheme(), url.path().trim_end_matches('/')).to_lowercase()
    }

    /// Where requests go.
    pub(crate) fn url(&self) -> Result<Url, WdaError> {
        // Other parsers end the host at one of these, and would disagree with us about where this leads.
        if self.credentials.as_ref().is_some_and(|text| text.contains(['/', '\\', '?', '#'])) {
            return Err(WdaError::BadUrl(self.clone()));
        }
        match Url::parse(&self.shown) {
            Ok(url) if url.scheme() == "http" && self.shown.contains("://") && !self.has_query => Ok(url),
            _ => Err(WdaError::BadUrl(self.clone())),
        }
    }

    /// The credentials as HTTP basic authentication.
    pub(crate) fn authorization(&self) -> Option<HeaderValue> {
        let text = self.credentials.as_ref()?;
        let mut pair: Vec<u8> = percent_decode_str(text).collect();
        if !text.contains(':') {
            pair.push(b':');
        }
        let mut value = HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(pair))).ok()?;
        value.set_sensitive(true);
        Some(value)
    }
}

impl From<&str> for Address {
    /// Cuts at the last `@` without parsing, so that a mistyped URL hides its password too.
    fn from(text: &str) -> Self {
        let text = text.trim();
        let is_scheme = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric());
        let (scheme, rest) = match text.split_once("://") {
            Some((word, _)) if is_scheme(word) => text.split_at(word.len() + "://".len()),
            _ => ("", text),
        };
        let (credentials, rest) = match rest.rsplit_once('@') {
            Some((credentials, rest)) => (Some(credentials.to_owned()), rest),
            None => (None, rest),
        };
        let place = rest.split(['?', '#']).next().unwrap_or_default();
        Self { shown: [scheme, place.trim_end_matches('/')].concat(), credentials, has_query: place != rest }
    }
}

impl From<String> for Address {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.shown, f)
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.shown.serialize(serializer)
    }
}
