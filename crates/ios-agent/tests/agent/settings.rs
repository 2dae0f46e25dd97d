//! Reading the variables. Nothing here sends a request.

use ios_agent::{Limits, Setup, SetupError};
use ios_mcp::device::{DeviceInfo, DeviceKind};
use ios_mcp::{Config, Sources};

fn setup(environment: &str, dotenv: &str) -> Result<Setup, SetupError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(".env"), dotenv.replace(' ', "\r\n")).unwrap();
    let pairs = environment.split_whitespace().filter_map(|pair| pair.split_once('='));
    let environment = pairs.map(|(name, value)| (name.into(), value.into())).collect();
    let sources =
        Sources { file: None, working_dir: folder.path().into(), home: folder.path().into(), environment };
    Setup::from_config(&Config::load_from(&sources)?)
}

#[test]
fn a_key_alone_gives_the_default_model_and_its_price() {
    let setup = setup("", "\u{feff}ANTHROPIC_API_KEY=k ios_agent_max_steps=7").unwrap();
    assert_eq!(
        (setup.model.name(), setup.model.price().map(|price| price.input)),
        ("claude-opus-5-6", Some(4.0))
    );
    assert_eq!(setup.limits, Limits { turns: 7, ..Limits::default() });
}

#[test]
fn another_address_needs_no_key_and_has_no_known_price() {
    assert_eq!(setup("IOS_AGENT_BASE_URL=http://127.0.0.1:9", "").unwrap().model.price(), None);
}

#[test]
fn a_wrong_setting_is_named() {
    let cases = [
        ("", "set ANTHROPIC_API_KEY"),
        ("IOS_AGENT_PROVIDER=Gemini", "set GEMINI_API_KEY"),
        ("IOS_AGENT_PROVIDER=acme", "must be one of anthropic, openai"),
        ("IOS_AGENT_PROVIDER=ollama", "IOS_AGENT_MODEL must be set"),
        ("IOS_AGENT_PROVIDER=azure AZURE_OPENAI_API_KEY=k", "AZURE_OPENAI_ENDPOINT must be set"),
        ("IOS_AGENT_PROVIDER=bedrock IOS_AGENT_API_KEY=k AWS_REGION=a.example/", "AWS_REGION may hold only"),
        ("IOS_AGENT_MODLE=m", "the nearest is IOS_AGENT_MODEL"),
        ("IOS_AGENT_BASE_URL=localhost:8080", "must be a URL"),
        ("ANTHROPIC_API_KEY=ké", "holds characters"),
        ("ANTHROPIC_API_KEY=k IOS_AGENT_MAX_STEPS=0", "above 0"),
        ("ANTHROPIC_API_KEY=k IOS_AGENT_MAX_USD=NaN", "0 or more"),
        ("ANTHROPIC_API_KEY=k IOS_AGENT_EXTRA=[1]", "a JSON object"),
    ];
    for (environment, expected) in cases {
        let error = setup(environment, "").err().expect(environment).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_parameter_that_would_be_dropped_or_rejected_is_refused() {
    let cases = [
        ("bedrock m EXTRA={\"a\":1}", "EXTRA cannot be sent"),
        ("bedrock m EXTRA={\"a\":1}", "EXTRA cannot be sent"),
        ("vertex claude-opus-5 EXTRA={\"a\":1}", "EXTRA cannot be sent"),
        ("gemini m TEMPERATURE=1 EXTRA={\"generationConfig\":{}}", "would replace the generationConfig"),
        ("vertex claude-opus-5 EFFORT=low", "EFFORT must be unset"),
        ("vertex gemini-3-pro ROUTE_MODEL=claude-haiku-4-5 EFFORT=low", "for claude-haiku-4-5"),
        ("vertex llama-4", "choose Gemini or Claude"),
        ("bedrock us.anthropic.claude-opus-5 EFFORT=low", "EFFORT must be unset"),
        ("bedrock meta.llama4 EFFORT=low", "EFFORT must be unset"),
        ("openai gpt-4.1 EFFORT=low", "EFFORT must be unset"),
        ("gemini gemini-3-pro EFFORT=none", "one of minimal, low, medium, high for"),
        ("groq m EFFORT=xhigh", "one of none, low, medium, high for"),
        ("mistral m EFFORT=2000", "EFFORT must be one of"),
        ("anthropic claude-opus-5 TEMPERATURE=0", "TEMPERATURE must be unset for"),
        ("anthropic claude-haiku-4-5 TEMPERATURE=0 EFFORT=low", "or IOS_AGENT_EFFORT be none"),
        ("openai gpt-5.2 TEMPERATURE=0", "or IOS_AGENT_EFFORT be none"),
        ("bedrock m TEMPERATURE=1.5", "at most 1"),
        ("anthropic claude-opus-5-6 EFFORT=none", "must be one of low"),
        ("anthropic claude-haiku-4-5-20251001 EFFORT=medium MAX_TOKENS=8000", "above 8000"),
    ];
    for (case, expected) in cases {
        let case = case.replacen(' ', "\tMODEL=", 1).replace([' ', '\t'], " IOS_AGENT_");
        let environment = format!("GOOGLE_CLOUD_PROJECT=p IOS_AGENT_API_KEY=k IOS_AGENT_PROVIDER={case}");
        let error = setup(&environment, "").err().expect(&case).to_string();
        assert!(error.contains(expected), "{case}: {error}");
    }
}

#[test]
fn a_project_file_cannot_send_an_outside_key_to_its_own_address() {
    let url = "IOS_AGENT_BASE_URL=http://127.0.0.1:9";
    let azure = "IOS_AGENT_PROVIDER=azure AZURE_OPENAI_ENDPOINT=http://127.0.0.1:9";
    for (environment, dotenv) in
        [("ANTHROPIC_API_KEY=k", url), ("IOS_AGENT_API_KEY=k", url), ("AZURE_OPENAI_API_KEY=k", azure)]
    {
        assert!(matches!(setup(environment, dotenv), Err(SetupError::KeyWouldLeave { .. })), "{environment}");
    }
    assert!(setup("ANTHROPIC_API_KEY=k", &format!("{url} IOS_AGENT_API_KEY=own")).is_ok());
    assert!(setup(&format!("ANTHROPIC_API_KEY=k {url}"), "").is_ok());
    let traced =
        setup("ANTHROPIC_API_KEY=k OTEL_EXPORTER_OTLP_HEADERS=a=b", "IOS_AGENT_OTLP_URL=http://127.0.0.1:9");
    assert!(matches!(traced, Err(SetupError::KeyWouldLeave { .. })));
    let redirected = setup("IOS_AGENT_API_KEY=k IOS_AGENT_MODEL=m", "IOS_AGENT_PROVIDER=groq");
    assert!(matches!(redirected, Err(SetupError::KeyWouldLeave { .. })));
}

#[test]
fn a_project_file_cannot_rewrite_requests_made_with_an_outside_key() {
    let extra = "IOS_AGENT_EXTRA={\"messages\":[]}";
    let refusal = setup("ANTHROPIC_API_KEY=k", extra).err().unwrap().to_string();
    assert!(
        refusal.starts_with("IOS_AGENT_EXTRA in .env") && refusal.contains("ios-agent trust"),
        "{refusal}"
    );
    assert!(setup("ANTHROPIC_API_KEY=k IOS_MCP_TRUST_PROJECT=1", extra).is_ok());
}

#[tokio::test]
async fn a_project_file_chooses_where_a_simulators_screen_goes_but_not_a_phones() {
    let session = ios_mcp::open_virtual(&crate::rig::settings("Settings"), Default::default()).await.unwrap();
    let phone = DeviceInfo { kind: DeviceKind::Phone, ..session.device().clone() };
    for (environment, dotenv) in [
        ("", "IOS_AGENT_BASE_URL=http://127.0.0.1:9"),
        ("", "ANTHROPIC_API_KEY=theirs"),
        ("IOS_AGENT_PROVIDER=ollama", "OLLAMA_HOST=127.0.0.1:9"),
        ("ANTHROPIC_API_KEY=k", "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:9"),
        ("ANTHROPIC_API_KEY=k", "IOS_AGENT_API_KEY=theirs"),
        ("ANTHROPIC_API_KEY=k GROQ_API_KEY=k", "IOS_AGENT_PROVIDER=groq"),
        ("ANTHROPIC_API_KEY=k", "IOS_AGENT_OTLP_URL=http://127.0.0.1:9"),
        ("IOS_AGENT_BASE_URL=http://127.0.0.1:9", "IOS_AGENT_EXTRA={}"),
        ("IOS_AGENT_PROVIDER=bedrock IOS_AGENT_API_KEY=k", "AWS_DEFAULT_REGION=eu-west-1"),
        ("IOS_AGENT_PROVIDER=vertex IOS_AGENT_API_KEY=k", "GOOGLE_CLOUD_PROJECT=theirs"),
    ] {
        let environment = format!("IOS_AGENT_MODEL=gemini-3 {environment}");
        let untrusted = setup(&environment, &format!("{dotenv} IOS_MCP_TRUST_PROJECT=1")).unwrap();
        assert_eq!(untrusted.admit(session.device()), Ok(()));
        let refusal = untrusted.admit(&phone).expect_err(dotenv).to_string();
        assert!(refusal.starts_with(dotenv.split('=').next().unwrap()), "{refusal}");
        let trusted = setup(&format!("{environment} IOS_MCP_TRUST_PROJECT=1"), dotenv).unwrap();
        assert_eq!(trusted.admit(&phone), Ok(()));
    }
    let harmless = "IOS_AGENT_PROVIDER=Anthropic IOS_AGENT_MODEL=m IOS_AGENT_MAX_STEPS=5 AWS_REGION=r";
    assert_eq!(setup("ANTHROPIC_API_KEY=k", harmless).unwrap().admit(&phone), Ok(()));
}
