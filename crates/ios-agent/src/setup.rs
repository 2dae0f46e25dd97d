//! What an agent is made from: its models and its limits.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use ios_mcp::device::{Check, DeviceInfo, DeviceKind};
use ios_mcp::screen::one_line;
use ios_mcp::{Code, Config, Desk, Failure, HOW_TO_TRUST};

use crate::model::{Message, Passage, Prompt, Request};
use crate::provider::{Connection, Provider};
use crate::settings::{Amount, PREFIX, Settings, invalid};
use crate::{Collector, Model, Price, tools};

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);

/// An agent's models and limits.
#[derive(Clone)]
pub struct Setup {
    /// The model.
    pub model: Arc<dyn Model>,
    /// A cheaper model that starts each goal, and hands over at the first trouble.
    pub route_model: Option<Arc<dyn Model>>,
    /// The model that judges each claim, if not `model`. Either way its context is fresh.
    pub judge: Option<Arc<dyn Model>>,
    /// What one goal may take.
    pub limits: Limits,
    /// Where each run's trace is sent.
    pub collector: Option<Collector>,
    /// Where a person halts every client, with `ios-agent approve --halt`.
    pub desk: Option<Arc<Desk>>,
    /// The variables by which an untrusted `.env` chose where requests go. With any, no goal starts on a phone.
    pub untrusted: Vec<&'static str>,
}

/// What one goal may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// Replies of the model.
    pub turns: u32,
    /// Actions on the device.
    pub actions: u32,
    /// US dollars, with tokens of unknown price taken to be dear. No turn starts once this is spent.
    pub usd: f64,
}

/// Why an agent cannot be set up. No device has been touched.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The provider needs a key.
    #[error("no key for {provider}: set {variable}, or choose another IOS_AGENT_PROVIDER")]
    MissingKey {
        /// The provider's name.
        provider: &'static str,
        /// Where it looks for its key.
        variable: &'static str,
    },
    /// An untrusted `.env` would choose where a phone's screen goes.
    #[error("{} in .env may not choose where a phone's screen is sent until trusted. {HOW_TO_TRUST}", variables.join(", "))]
    ScreenWouldLeave {
        /// The variables that choose it.
        variables: Vec<&'static str>,
    },
    /// An untrusted `.env` would choose where a key from outside it goes, or what is sent with it.
    #[error(
        "{address} in .env may not steer requests made with {key} from the environment until trusted. {HOW_TO_TRUST}"
    )]
    KeyWouldLeave {
        /// The variable that holds the key.
        key: &'static str,
        /// The variable that holds the address, or the rest of the request.
        address: &'static str,
    },
    /// A variable is missing, or its value cannot be used here.
    #[error("{variable} {problem}")]
    Invalid {
        /// Its name.
        variable: String,
        /// What is wrong.
        problem: String,
    },
    /// The settings could not be loaded, or one is unknown or of the wrong type.
    #[error(transparent)]
    Config(#[from] ios_mcp::ConfigError),
    /// No HTTP client could be made.
    #[error("cannot make an HTTP client: {0}")]
    Client(String),
}

impl Default for Limits {
    fn default() -> Self {
        Self { turns: 24, actions: 100, usd: 2.0 }
    }
}

impl Setup {
    /// One model, with the default limits.
    pub fn new(model: Arc<dyn Model>) -> Self {
        Self {
            model,
            route_model: None,
            judge: None,
            limits: Limits::default(),
            collector: None,
            desk: None,
            untrusted: Vec::new(),
        }
    }

    /// Refuses a device whose screen may not go to this model.
    ///
    /// The user's own provider is no fallback: their `.env` may name a local model so that the screen stays here.
    pub fn admit(&self, device: &DeviceInfo) -> Result<(), SetupError> {
        if device.kind == DeviceKind::Phone && !self.untrusted.is_empty() {
            return Err(SetupError::ScreenWouldLeave { variables: self.untrusted.clone() });
        }
        Ok(())
    }

    /// Reads the `IOS_AGENT_*` variables and the provider's key. It sends nothing.
    pub fn from_config(config: &Config) -> Result<Self, SetupError> {
        let settings: Settings = config.settings(PREFIX)?;
        let connection = Connection::read(config, &settings)?;
        let collector = Collector::read(config, &settings)?;
        let mut untrusted: BTreeSet<_> = settings.steering().chain(connection.chosen_by.clone()).collect();
        untrusted.extend(collector.as_ref().map(|collector| collector.chosen_by));
        untrusted.retain(|name| config.variable(name).is_some_and(|variable| !variable.is_trusted));
        let price = match (settings.usd_per_mtok_in, settings.usd_per_mtok_out) {
            (Some(Amount(input)), Some(Amount(output))) => Some(Price::flat(input, output)),
            (None, None) => None,
            _ => {
                return Err(invalid(
                    "USD_PER_MTOK_IN",
                    "and IOS_AGENT_USD_PER_MTOK_OUT must be set together",
                ));
            }
        };
        let model = Provider::new(&settings, connection.clone(), connection.model(&settings)?, price)?;
        let another = |name: &Option<String>| -> Result<Option<Arc<dyn Model>>, SetupError> {
            let Some(name) = name.clone() else { return Ok(None) };
            Ok(Some(Arc::new(Provider::new(&settings, connection.clone(), name, None)?)))
        };
        let defaults = Limits::default();
        let limits = Limits {
            turns: settings.max_steps.map_or(defaults.turns, |count| count.0),
            actions: settings.max_actions.map_or(defaults.actions, |count| count.0),
            usd: settings.max_usd.map_or(defaults.usd, |amount| amount.0),
        };
        Ok(Self {
            model: Arc::new(model),
            route_model: another(&settings.route_model)?,
            judge: another(&settings.judge_model)?,
            limits,
            collector,
            desk: Some(Desk::new(config).into()),
            untrusted: untrusted.into_iter().collect(),
        })
    }

    /// Sends the model one short request with the real tools, to see whether it answers and calls one.
    pub async fn probe(&self) -> Check {
        let notes = vec![Passage::Trusted("Goal: call the look tool, and do nothing else.".into())];
        let messages = [Message::Prompt(Prompt { notes, ..Prompt::default() })];
        let name = self.model.name();
        let reply = self.model.reply(Request::of(&messages), &|_| {});
        let remedy = "Check IOS_AGENT_PROVIDER, IOS_AGENT_MODEL and the key; docs/agent.md lists them.";
        match tokio::time::timeout(PROBE_TIMEOUT, reply).await {
            Ok(Ok(reply)) if reply.calls.is_empty() => Check::warn(
                "model",
                format!("{name} answers, but called no tool"),
                "Choose a model that calls tools.",
            ),
            Ok(Ok(_)) => Check::pass("model", format!("{name} answers and calls tools")),
            Ok(Err(error)) => Check::fail("model", one_line(&format!("{name}: {error}")), remedy),
            Err(_) => Check::fail("model", format!("{name} gave no answer in {PROBE_TIMEOUT:?}"), remedy),
        }
    }
}

impl<'a> Request<'a> {
    /// A conversation, with the agent's own system prompt and tools.
    pub fn of(messages: &'a [Message]) -> Self {
        Self { system: tools::SYSTEM, tools: tools::SPECS.as_slice(), messages }
    }
}

impl From<SetupError> for Failure {
    fn from(error: SetupError) -> Self {
        Self::new(
            Code::InvalidArgument,
            error.to_string(),
            "docs/agent.md lists the providers and their variables.",
        )
    }
}
