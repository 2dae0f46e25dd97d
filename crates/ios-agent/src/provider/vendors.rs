//! The providers, and what each is known by.

use genai::adapter::AdapterKind;

/// One provider.
#[derive(Debug)]
pub struct Vendor {
    /// Its name in `IOS_AGENT_PROVIDER`, then other accepted ones.
    pub names: &'static [&'static str],
    pub adapter: AdapterKind,
    pub home: Home,
    /// The variables that may hold its key.
    pub keys: &'static [&'static str],
    /// The variable in which its own SDK finds another address, and the path that the SDK adds to that.
    pub address: Option<(&'static str, &'static str)>,
    /// Its `gen_ai.provider.name` in OpenTelemetry.
    pub otel_name: &'static str,
}

/// Where a provider is, unless a variable says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Fixed(&'static str),
    Azure,
    Vertex,
    Bedrock,
}

pub const ANTHROPIC_URL: &str = "https://api.anthropic.com/v1/";
pub const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
pub const OPENAI_URL: &str = "https://api.openai.com/v1/";

pub static VENDORS: [Vendor; 10] = [
    Vendor {
        names: &[crate::settings::DEFAULT_PROVIDER],
        adapter: AdapterKind::Anthropic,
        home: Home::Fixed(ANTHROPIC_URL),
        keys: &["ANTHROPIC_API_KEY", ANTHROPIC_TOKEN],
        address: Some(("ANTHROPIC_BASE_URL", "/v1")),
        otel_name: "anthropic",
    },
    Vendor {
        names: &["openai"],
        adapter: AdapterKind::OpenAI,
        home: Home::Fixed(OPENAI_URL),
        keys: &["OPENAI_API_KEY"],
        address: Some(("OPENAI_BASE_URL", "")),
        otel_name: "openai",
    },
    Vendor {
        names: &["openai_responses"],
        adapter: AdapterKind::OpenAIResp,
        home: Home::Fixed(OPENAI_URL),
        keys: &["OPENAI_API_KEY"],
        address: Some(("OPENAI_BASE_URL", "")),
        otel_name: "openai",
    },
    Vendor {
        names: &["azure_openai", "azure"],
        adapter: AdapterKind::OpenAI,
        home: Home::Azure,
        keys: &["AZURE_OPENAI_API_KEY"],
        address: Some(("AZURE_OPENAI_ENDPOINT", "")),
        otel_name: "azure.ai.openai",
    },
    Vendor {
        names: &["google_genai", "gemini"],
        adapter: AdapterKind::Gemini,
        home: Home::Fixed("https://generativelanguage.googleapis.com/v1beta/"),
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        address: Some(("GOOGLE_GEMINI_BASE_URL", "/v1beta")),
        otel_name: "gcp.gemini",
    },
    Vendor {
        names: &["google_vertexai", "vertex"],
        adapter: AdapterKind::Vertex,
        home: Home::Vertex,
        keys: &["VERTEX_ACCESS_TOKEN"],
        address: Some(("GOOGLE_VERTEX_BASE_URL", "")),
        otel_name: "gcp.vertex_ai",
    },
    Vendor {
        names: &["bedrock_converse", "bedrock"],
        adapter: AdapterKind::BedrockApi,
        home: Home::Bedrock,
        keys: &["AWS_BEARER_TOKEN_BEDROCK"],
        address: Some(("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "")),
        otel_name: "aws.bedrock",
    },
    Vendor {
        names: &["groq"],
        adapter: AdapterKind::Groq,
        home: Home::Fixed("https://api.groq.com/openai/v1/"),
        keys: &["GROQ_API_KEY"],
        address: Some(("GROQ_BASE_URL", "/openai/v1")),
        otel_name: "groq",
    },
    Vendor {
        names: &["mistralai", "mistral"],
        adapter: AdapterKind::Mistral,
        home: Home::Fixed("https://api.mistral.ai/v1/"),
        keys: &["MISTRAL_API_KEY"],
        address: None,
        otel_name: "mistral_ai",
    },
    Vendor {
        names: &["ollama"],
        adapter: AdapterKind::Ollama,
        home: Home::Fixed("http://localhost:11434/"),
        keys: &["OLLAMA_API_KEY"],
        address: Some(("OLLAMA_HOST", "")),
        otel_name: "ollama",
    },
];
