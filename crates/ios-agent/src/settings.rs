//! The agent's keys and their types. [`Config::settings`] loads them.

use std::num::NonZero;

use ios_mcp::Config;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::SetupError;

pub(crate) const PREFIX: &str = "IOS_AGENT_";
pub(crate) const EXTRA: &str = "IOS_AGENT_EXTRA";
pub(crate) const DEFAULT_PROVIDER: &str = "anthropic";

/// The `IOS_AGENT_*` variables, each by what follows the prefix. `docs/agent.md` lists them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub provider: Option<String>,
    pub model: Option<String>,
    pub route_model: Option<String>,
    pub judge_model: Option<String>,
    pub base_url: Option<String>,
    pub api_key: Option<String>,
    pub max_tokens: Option<Count>,
    pub effort: Option<String>,
    pub temperature: Option<Amount>,
    pub extra: Option<Object>,
    pub max_steps: Option<Count>,
    pub max_actions: Option<Count>,
    pub max_usd: Option<Amount>,
    pub usd_per_mtok_in: Option<Amount>,
    pub usd_per_mtok_out: Option<Amount>,
    pub otlp_url: Option<String>,
}

impl Settings {
    /// The variables that are set and choose where a request goes, or what is in it.
    ///
    /// Every field is named, so that a new one must be given a side before this compiles.
    pub fn steering(&self) -> impl Iterator<Item = &'static str> {
        let Self {
            provider,
            base_url,
            api_key,
            extra,
            otlp_url,
            model: _,
            route_model: _,
            judge_model: _,
            max_tokens: _,
            effort: _,
            temperature: _,
            max_steps: _,
            max_actions: _,
            max_usd: _,
            usd_per_mtok_in: _,
            usd_per_mtok_out: _,
        } = self;
        let is_default = |name: &String| name.eq_ignore_ascii_case(DEFAULT_PROVIDER);
        let variables = [
            ("IOS_AGENT_PROVIDER", !provider.as_ref().is_none_or(is_default)),
            ("IOS_AGENT_BASE_URL", base_url.is_some()),
            ("IOS_AGENT_API_KEY", api_key.is_some()),
            (EXTRA, extra.is_some()),
            ("IOS_AGENT_OTLP_URL", otlp_url.is_some()),
        ];
        variables.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Count(pub u32);

impl TryFrom<String> for Count {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(NonZero::get).map(Self).map_err(|_| "expected a whole number above 0")
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Amount(pub f64);

impl TryFrom<String> for Amount {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.parse() {
            Ok(amount @ 0.0..f64::INFINITY) => Ok(Self(amount)),
            _ => Err("expected a number, 0 or more"),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Object(pub Map<String, Value>);

impl TryFrom<String> for Object {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self).map_err(|_| "expected a JSON object")
    }
}

/// Refuses to send the variable `key` to a place that the variable `address` may not choose for it.
pub(crate) fn keep_in_place(
    config: &Config,
    key: &'static str,
    address: &'static str,
) -> Result<(), SetupError> {
    if config.may_send(key, address) { Ok(()) } else { Err(SetupError::KeyWouldLeave { key, address }) }
}

pub(crate) fn http_url(name: &str, text: &str) -> Result<Url, SetupError> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| unusable(name, "must be a URL that starts with http:// or https://"))
}

pub(crate) fn invalid(field: &str, problem: impl Into<String>) -> SetupError {
    unusable(&format!("{PREFIX}{field}"), problem)
}

pub(crate) fn unusable(name: &str, problem: impl Into<String>) -> SetupError {
    SetupError::Invalid { variable: name.into(), problem: problem.into() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_is_in_the_manual() {
        let manual = include_str!("../../../docs/agent.md").replace(super::PREFIX, "");
        for key in serde_json::json!(super::Settings::default()).as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{}`", key.to_uppercase())), "{key}");
        }
    }
}
