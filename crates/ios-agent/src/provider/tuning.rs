//! The optional parameters. Each one that is set reaches the model, or is refused before a device is opened.

use genai::adapter::AdapterKind;
use genai::chat::ReasoningEffort;
use serde_json::{Map, Value};

use crate::SetupError;
use crate::settings::{Settings, invalid};

const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
const OPENAI_REASONERS: [&str; 5] = ["gpt-5", "gpt-6", "o1", "o3", "o4"];
const CLAUDE_MAX_TOKENS: u32 = 16_000;
/// Before this version, the client library gives Claude's effort as a budget of tokens.
const CLAUDE_ADAPTIVE: (u8, u8) = (4, 6);
/// From this version on, Claude rejects a temperature and a budget.
const CLAUDE_ADAPTIVE_ONLY: (u8, u8) = (4, 7);
const OPUS_ALWAYS_THINKS: (u8, u8) = (5, 5);

/// What one model is sent besides the conversation.
#[derive(Debug, Clone)]
pub struct Tuning {
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    /// One of [`EFFORTS`].
    pub effort: Option<&'static str>,
    pub extra: Map<String, Value>,
}

/// A model, and the format that it is spoken to in.
#[derive(Clone, Copy)]
pub struct Recipient<'a> {
    pub adapter: AdapterKind,
    pub model: &'a str,
}

impl Tuning {
    pub fn read(settings: &Settings, to: Recipient<'_>) -> Result<Self, SetupError> {
        let mut tuning = Self {
            max_tokens: settings.max_tokens.map(|count| count.0),
            temperature: settings.temperature.map(|amount| amount.0),
            effort: settings.effort.as_deref().map(|effort| to.effort(effort)).transpose()?,
            extra: settings.extra.clone().unwrap_or_default().0,
        };
        tuning.check_temperature(to)?;
        tuning.check_extra(to)?;
        let budget = tuning.effort.map_or(0, |effort| to.thinking_budget(effort));
        if tuning.max_tokens.is_some_and(|limit| limit <= budget) {
            return Err(to.refusal("MAX_TOKENS", &format!("must be above {budget} at this IOS_AGENT_EFFORT")));
        }
        if to.speaks_anthropic() || to.claude_version().is_some() {
            let limit = if budget < CLAUDE_MAX_TOKENS { CLAUDE_MAX_TOKENS } else { 2 * CLAUDE_MAX_TOKENS };
            tuning.max_tokens.get_or_insert(limit);
        }
        let may_think = tuning.temperature.is_none() && tuning.max_tokens >= Some(CLAUDE_MAX_TOKENS);
        if to.adapter == AdapterKind::Anthropic && may_think {
            tuning.effort.get_or_insert("medium");
        }
        Ok(tuning)
    }

    /// Given no effort, the library takes the end of a name such as `mistral-medium` for one. So it is given one
    /// that it does not send.
    pub fn library_effort(&self, to: Recipient<'_>) -> Option<ReasoningEffort> {
        self.effort.and_then(ReasoningEffort::from_keyword).or(match to.adapter {
            AdapterKind::OpenAIResp | AdapterKind::Groq | AdapterKind::Mistral => {
                Some(ReasoningEffort::Budget(0))
            }
            AdapterKind::Anthropic | AdapterKind::Gemini | AdapterKind::Vertex
                if to.claude_version().is_none() =>
            {
                Some(ReasoningEffort::Zero)
            }
            _ => None,
        })
    }

    fn check_temperature(&self, to: Recipient<'_>) -> Result<(), SetupError> {
        let Some(temperature) = self.temperature else { return Ok(()) };
        let highest = match to.adapter {
            AdapterKind::OpenAI | AdapterKind::Ollama => f64::INFINITY,
            adapter if adapter == AdapterKind::BedrockApi || to.speaks_anthropic() => 1.0,
            _ => 2.0,
        };
        let thinks = match self.effort {
            Some("none") => false,
            Some(_) => to.speaks_anthropic() || to.claude_version().is_some() || to.is_openai_reasoner(),
            None => to.is_openai_reasoner(),
        };
        let problem = if to.claude_version() >= Some(CLAUDE_ADAPTIVE_ONLY) {
            "must be unset".into()
        } else if thinks {
            "must be unset, or IOS_AGENT_EFFORT be none,".into()
        } else if temperature > highest {
            format!("must be at most {highest}")
        } else {
            return Ok(());
        };
        Err(to.refusal("TEMPERATURE", &problem))
    }

    fn check_extra(&self, to: Recipient<'_>) -> Result<(), SetupError> {
        let is_dropped = to.adapter == AdapterKind::BedrockApi || to.is_claude_on_vertex();
        if is_dropped && !self.extra.is_empty() {
            let problem = "cannot be sent in this provider's format; unset it, or set IOS_AGENT_PROVIDER=openai and \
                IOS_AGENT_BASE_URL to a Chat Completions address";
            return Err(invalid("EXTRA", problem));
        }
        let (has_effort, has_limit) = (self.effort.is_some(), self.max_tokens.is_some());
        let (holder, is_in_use) = match to.adapter {
            AdapterKind::Gemini | AdapterKind::Vertex => {
                ("generationConfig", has_effort || has_limit || self.temperature.is_some())
            }
            AdapterKind::OpenAIResp => ("reasoning", has_effort),
            AdapterKind::Anthropic => ("output_config", has_effort),
            _ => return Ok(()),
        };
        if is_in_use && self.extra.contains_key(holder) {
            let problem =
                format!("would replace the {holder} that other variables fill; set all of it in one place");
            return Err(invalid("EXTRA", problem));
        }
        Ok(())
    }
}

impl Recipient<'_> {
    pub fn speaks_anthropic(self) -> bool {
        self.adapter == AdapterKind::Anthropic || self.is_claude_on_vertex()
    }

    pub fn is_openai_reasoner(self) -> bool {
        OPENAI_REASONERS.iter().any(|family| self.model.starts_with(family))
    }

    /// Whether it is one of OpenAI's models that reject anything to do with reasoning.
    pub fn predates_reasoning(self) -> bool {
        ["gpt-3", "gpt-4"].iter().any(|family| self.model.contains(family))
    }

    /// Whether it is Gemini 3 or later, as every name without a version is.
    pub fn is_recent_gemini(self) -> bool {
        let version = self.model.strip_prefix("gemini-");
        matches!(self.adapter, AdapterKind::Gemini | AdapterKind::Vertex)
            && version.is_some_and(|version| !version.starts_with("1.") && !version.starts_with("2."))
    }

    fn is_claude_on_vertex(self) -> bool {
        self.adapter == AdapterKind::Vertex && self.claude_version().is_some()
    }

    /// `(4, 5)` for `us.anthropic.claude-haiku-4-5-20251001-v1:0`. A Claude with no number counts as the newest.
    pub fn claude_version(self) -> Option<(u8, u8)> {
        let mut numbers =
            self.model.split_once("claude-")?.1.split(['-', '.', '@']).filter_map(|it| it.parse().ok());
        Some((numbers.next().unwrap_or(u8::MAX), numbers.next().unwrap_or(0)))
    }

    /// An effort that the provider knows, and that the client library sends.
    fn effort(self, effort: &str) -> Result<&'static str, SetupError> {
        let takes_budget = self.claude_version().is_some_and(|version| version < CLAUDE_ADAPTIVE_ONLY);
        let known: &[&'static str] = match self.adapter {
            _ if self.is_claude_on_vertex() => &[],
            AdapterKind::OpenAI | AdapterKind::OpenAIResp if self.predates_reasoning() => &[],
            AdapterKind::BedrockApi if !takes_budget => &[],
            AdapterKind::Anthropic
                if self.model.contains("opus") && self.claude_version() >= Some(OPUS_ALWAYS_THINKS) =>
            {
                &["low", "medium", "high", "xhigh", "max"]
            }
            AdapterKind::Anthropic if !takes_budget => &["none", "low", "medium", "high", "xhigh", "max"],
            AdapterKind::Anthropic if self.claude_version() == Some(CLAUDE_ADAPTIVE) => {
                &["none", "low", "medium", "high", "max"]
            }
            AdapterKind::Anthropic | AdapterKind::BedrockApi | AdapterKind::Groq => {
                &["none", "low", "medium", "high"]
            }
            AdapterKind::Gemini | AdapterKind::Vertex => &["minimal", "low", "medium", "high"],
            AdapterKind::Ollama => &["none", "low", "medium", "high", "max"],
            _ => &EFFORTS,
        };
        known.iter().copied().find(|known| known.eq_ignore_ascii_case(effort)).ok_or_else(|| match known {
            [] => self.refusal("EFFORT", "must be unset at this provider"),
            _ => self.refusal("EFFORT", &format!("must be one of {}", known.join(", "))),
        })
    }

    /// The tokens that the client library sets aside for thinking. Claude's output limit must be above them.
    fn thinking_budget(self, effort: &str) -> u32 {
        let is_budgeted = match self.adapter {
            AdapterKind::Anthropic => self.claude_version() < Some(CLAUDE_ADAPTIVE),
            adapter => adapter == AdapterKind::BedrockApi,
        };
        match effort {
            _ if !is_budgeted => 0,
            "none" => 0,
            "low" => 1_024,
            "medium" => 8_000,
            _ => 24_000,
        }
    }

    fn refusal(self, field: &str, problem: &str) -> SetupError {
        invalid(field, format!("{problem} for {}", self.model.escape_debug()))
    }
}
