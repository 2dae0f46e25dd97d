//! Reading the agent's variables.

use std::str::FromStr;

use ios_mcp::{Config, Variable};
use reqwest::Url;

use crate::SetupError;

const PREFIX: &str = "IOS_AGENT_";
const FIELDS: [&str; 15] = [
    "PROVIDER",
    "MODEL",
    "ROUTE_MODEL",
    "BASE_URL",
    "API_KEY",
    "MAX_TOKENS",
    "EFFORT",
    "TEMPERATURE",
    "EXTRA",
    "MAX_STEPS",
    "MAX_ACTIONS",
    "MAX_USD",
    "USD_PER_MTOK_IN",
    "USD_PER_MTOK_OUT",
    "OTLP_URL",
];

/// The `IOS_AGENT_*` variables, each by what follows the prefix.
#[derive(Clone, Copy)]
pub(crate) struct Variables<'a>(pub &'a Config);

impl<'a> Variables<'a> {
    /// Refuses a misspelt variable, which would otherwise leave a limit or an address at its default.
    pub fn checked(config: &'a Config) -> Result<Self, SetupError> {
        let mut fields = config.variable_names().filter_map(|name| name.strip_prefix(PREFIX));
        let Some(unknown) = fields.find(|field| !FIELDS.contains(field)) else { return Ok(Self(config)) };
        let nearest = FIELDS.into_iter().min_by_key(|field| strsim::damerau_levenshtein(field, unknown));
        let problem = format!("is not a setting; the nearest is {PREFIX}{}", nearest.unwrap_or_default());
        Err(invalid(&unknown.escape_debug().to_string(), problem))
    }

    pub fn text(self, field: &str) -> Option<&'a str> {
        self.0.variable(&format!("{PREFIX}{field}")).map(|variable| variable.value.trim())
    }

    /// Parses a variable, or says what it must be.
    pub fn parse<T: FromStr>(self, field: &str, expected: &str) -> Result<Option<T>, SetupError> {
        let parse = |text: &str| text.parse().map_err(|_| invalid(field, format!("must be {expected}")));
        self.text(field).map(parse).transpose()
    }

    pub fn count(self, field: &str) -> Result<Option<u32>, SetupError> {
        Ok(self.parse::<std::num::NonZeroU32>(field, "a whole number above 0")?.map(u32::from))
    }

    pub fn amount(self, field: &str) -> Result<Option<f64>, SetupError> {
        let expected = "a number, 0 or more";
        match self.parse::<f64>(field, expected)? {
            Some(amount) if !amount.is_finite() || amount < 0.0 => {
                Err(invalid(field, format!("must be {expected}")))
            }
            amount => Ok(amount),
        }
    }
}

/// A variable that is set, with its whole name.
pub(crate) type Named<'a> = (&'static str, &'a Variable);

pub(crate) fn first<'a>(config: &'a Config, names: &[&'static str]) -> Option<Named<'a>> {
    names.iter().find_map(|&name| Some((name, config.variable(name)?)))
}

/// A `.env` file may have come with a cloned repository, so it cannot choose where a key from outside it goes.
pub(crate) fn keep_in_place((key, source): Named<'_>, chooser: Option<Named<'_>>) -> Result<(), SetupError> {
    match chooser {
        Some((address, choice)) if choice.from_working_dir && !source.from_working_dir => {
            Err(SetupError::KeyWouldLeave { key, address })
        }
        _ => Ok(()),
    }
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
