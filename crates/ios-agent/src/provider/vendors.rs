//! The providers, and what each is known by.

use genai::adapter::AdapterKind;

/// One provider.
#[derive(Debug)]
pub struct Vendor {
    /// Its name in `IOS_AGENT_PROVIDER`, then other accepted ones.
    pub names: &'static [&'static str],
    pub adapter: AdapterKind,
    pub home: Home,
    /// The variables that may hold its key; none if it needs no key.
    pub keys: &'static [&'static str],
}

/// Where a provider is, unless `IOS_AGENT_BASE_URL` says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Fixed(&'static str),
    Azure,
    Vertex,
    Bedrock,
}

pub const ANTHROPIC_URL: &str = "https://api.anthropic.com/v1/";
const OPENAI_URL: &str = "https://api.openai.com/v1/";

pub static VENDORS: [Vendor; 10] = [
    Vendor {
        names: &[crate::settings::DEFAULT_PROVIDER],
        adapter: AdapterKind::Anthropic,
        home: Home::Fixed(ANTHROPIC_URL),
        keys: &["ANTHROPIC_API_KEY"],
    },
    Vendor {
        names: &["openai"],
        adapter: AdapterKind::OpenAI,
        home: Home::Fixed(OPENAI_URL),
        keys: &["OPENAI_API_KEY"],
    },
    Vendor {
        names: &["openai_responses"],
        adapter: AdapterKind::OpenAIResp,
        home: Home::Fixed(OPENAI_URL),
        keys: &["OPENAI_API_KEY"],
    },
    Vendor {
        names: &["azure_openai", "azure"],
        adapter: AdapterKind::OpenAI,
        home: Home::Azure,
        keys: &["AZURE_OPENAI_API_KEY"],
    },
    Vendor {
        names: &["google_genai", "gemini"],
        adapter: AdapterKind::Gemini,
        home: Home::Fixed("https://generativelanguage.googleapis.com/v1beta/"),
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    },
    Vendor {
        names: &["google_vertexai", "vertex"],
        adapter: AdapterKind::Vertex,
        home: Home::Vertex,
        keys: &["VERTEX_ACCESS_TOKEN"],
    },
    Vendor {
        names: &["bedrock_converse", "bedrock"],
        adapter: AdapterKind::BedrockApi,
        home: Home::Bedrock,
        keys: &["AWS_BEARER_TOKEN_BEDROCK"],
    },
    Vendor {
        names: &["groq"],
        adapter: AdapterKind::Groq,
        home: Home::Fixed("https://api.groq.com/openai/v1/"),
        keys: &["GROQ_API_KEY"],
    },
    Vendor {
        names: &["mistralai", "mistral"],
        adapter: AdapterKind::Mistral,
        home: Home::Fixed("https://api.mistral.ai/v1/"),
        keys: &["MISTRAL_API_KEY"],
    },
    Vendor {
        names: &["ollama"],
        adapter: AdapterKind::Ollama,
        home: Home::Fixed("http://localhost:11434/"),
        keys: &[],
    },
];

impl Vendor {
    /// The format spoken at the provider's own address. OpenAI's newer models take tools only in Responses.
    pub fn adapter_at_home(&self) -> AdapterKind {
        if self.home == Home::Fixed(OPENAI_URL) { AdapterKind::OpenAIResp } else { self.adapter }
    }
}
