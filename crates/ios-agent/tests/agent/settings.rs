//! Reading the variables. Nothing here sends a request.

use ios_agent::{Limits, Setup, SetupError};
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
        ("claude-opus-5", Some(5.0))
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
        ("ANTHROPIC_API_KEY=k IOS_AGENT_MODEL=new IOS_AGENT_MAX_USD=1", "price is unknown"),
    ];
    for (environment, expected) in cases {
        let error = setup(environment, "").err().expect(environment).to_string();
        assert!(error.contains(expected), "{error}");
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
    let redirected = setup("IOS_AGENT_API_KEY=k IOS_AGENT_MODEL=m", "IOS_AGENT_PROVIDER=groq");
    assert!(matches!(redirected, Err(SetupError::KeyWouldLeave { .. })));
}
