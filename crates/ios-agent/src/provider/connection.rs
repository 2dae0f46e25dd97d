//! Which provider to call, where, and with which key.

use std::sync::Arc;

use genai::adapter::AdapterKind;
use ios_mcp::Config;
use reqwest::Url;
use secrecy::SecretString;

use super::sign_in::SignIn;
use super::vendors::{ANTHROPIC_TOKEN, ANTHROPIC_URL, Home, OPENAI_URL, VENDORS, Vendor};
use crate::settings::{EXTRA, Settings, http_url, invalid, keep_in_place, unusable};
use crate::{ModelError, SetupError};

const DEFAULT_MODEL: &str = "claude-opus-5-6";
pub const DEFAULT_REGION: &str = "us-east-1";
const CHAT_COMPLETIONS: &str = "/chat/completions";
const OLLAMA_PORT: u16 = 11434;
/// From this version on, GPT takes tools with reasoning only in Responses.
const GPT_NEEDS_RESPONSES: (u8, u8) = (5, 6);
const OWN_URL: &str = "IOS_AGENT_BASE_URL";
const OWN_KEY: &str = "IOS_AGENT_API_KEY";
const REGION: &[&str] = &["AWS_REGION", "AWS_DEFAULT_REGION"];
const PROJECT: &[&str] = &["GOOGLE_CLOUD_PROJECT"];
const LOCATION: &[&str] = &["GOOGLE_CLOUD_LOCATION"];

/// A variable that is set: its whole name, and its value.
type Named<'a> = (&'static str, &'a str);

/// A provider's format, address and key.
#[derive(Debug, Clone)]
pub(crate) struct Connection {
    pub(super) vendor: &'static Vendor,
    pub(super) base_url: Url,
    key: Option<SecretString>,
    sign_in: Option<Arc<SignIn>>,
    /// Whether the key is a token that Anthropic's format takes in `Authorization`.
    pub(super) is_token: bool,
    /// Whether the address is that of Chat Completions itself.
    names_chat: bool,
    /// The variables that chose the address and the key. A key says whose account sees the requests.
    pub chosen_by: Vec<&'static str>,
}

impl Connection {
    pub fn read(config: &Config, settings: &Settings) -> Result<Self, SetupError> {
        let vendor = vendor(settings)?;
        let own_url = settings.base_url.as_deref().map(|url| (OWN_URL, url));
        // The key in a provider's variable may be for the gateway that its SDK's variable names, and for no one else.
        let address = own_url.or(vendor.address.and_then(|(name, _)| first(config, &[name])));
        let key = settings.api_key.as_deref().map(|key| (OWN_KEY, key)).or(first(config, vendor.keys));
        let sign_in = match key.or(own_url) {
            None => SignIn::find(config, vendor.home, url_word(config, REGION)?),
            Some(_) => None,
        };
        if sign_in.is_some() {
            let is_untrusted =
                |name: &&str| config.variable(name).is_some_and(|variable| !variable.is_trusted);
            if let Some(address) = address.map(|(name, _)| name).into_iter().chain([EXTRA]).find(is_untrusted)
            {
                return Err(SetupError::KeyWouldLeave { key: "your cloud sign-in", address });
            }
        } else if key.or(own_url).is_none() && vendor.adapter != AdapterKind::Ollama {
            return Err(SetupError::MissingKey { provider: vendor.names[0], variable: vendor.keys[0] });
        }
        match (key, address) {
            (Some((key, _)), Some((address, _))) => keep_in_place(config, key, address)?,
            // A provider's own variable is only ever sent to that provider; ours follows the choice of one.
            (Some((OWN_KEY, _)), None) => keep_in_place(config, OWN_KEY, "IOS_AGENT_PROVIDER")?,
            _ => {}
        }
        if let Some((key, _)) = key {
            // A request's body can put the key's account to any use.
            keep_in_place(config, key, EXTRA)?;
        }
        let places = match vendor.home {
            _ if own_url.is_some() => vec![address],
            Home::Bedrock => vec![address, first(config, REGION)],
            Home::Vertex => vec![address, first(config, PROJECT), first(config, LOCATION)],
            _ => vec![address],
        };
        let region = sign_in.as_ref().and_then(|sign_in| sign_in.region.as_deref());
        Ok(Self {
            chosen_by: places.into_iter().chain([key]).flatten().map(|(name, _)| name).collect(),
            vendor,
            base_url: base_url(config, vendor, address, region)?,
            key: key.map(header_safe).transpose()?,
            sign_in: sign_in.map(Arc::new),
            is_token: key.is_some_and(|(name, _)| name == ANTHROPIC_TOKEN),
            names_chat: address.is_some_and(|(_, url)| url.trim_end_matches('/').ends_with(CHAT_COMPLETIONS)),
        })
    }

    /// The model to use. Only Anthropic has a default.
    pub fn model(&self, settings: &Settings) -> Result<String, SetupError> {
        let default = (self.vendor.adapter == AdapterKind::Anthropic).then_some(DEFAULT_MODEL);
        let model = settings.model.as_deref().or(default);
        model.map(str::to_owned).ok_or_else(|| invalid("MODEL", "must be set for this provider"))
    }

    /// The format to speak to this model. A deployment's name at Azure says nothing of its model.
    pub(super) fn adapter(&self, model: &str) -> AdapterKind {
        let is_openai = self.base_url.as_str() == OPENAI_URL || self.vendor.home == Home::Azure;
        let needs_responses = is_openai || gpt_version(model) >= Some(GPT_NEEDS_RESPONSES);
        match self.vendor.adapter {
            AdapterKind::OpenAI if needs_responses && !self.names_chat => AdapterKind::OpenAIResp,
            adapter => adapter,
        }
    }

    pub(super) async fn key(&self) -> Result<Option<SecretString>, ModelError> {
        match &self.sign_in {
            Some(sign_in) => sign_in.key().await.map(Some),
            None => Ok(self.key.clone()),
        }
    }

    /// Whether Anthropic's list prices apply.
    pub(super) fn is_anthropic_itself(&self) -> bool {
        self.base_url.as_str() == ANTHROPIC_URL
    }
}

/// `(5, 6)` for `openai/gpt-5.6-mini`.
fn gpt_version(model: &str) -> Option<(u8, u8)> {
    let version = model
        .rsplit('/')
        .next()?
        .strip_prefix("gpt-")?
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    // Azure writes 3.5 as 35.
    Some((major.parse().ok().filter(|&major| major != 35)?, minor.parse().ok()?))
}

fn vendor(settings: &Settings) -> Result<&'static Vendor, SetupError> {
    let Some(name) = &settings.provider else { return Ok(&VENDORS[0]) };
    let name = name.to_lowercase().replace('-', "_");
    VENDORS.iter().find(|vendor| vendor.names.contains(&name.as_str())).ok_or_else(|| {
        let known: Vec<_> = VENDORS.iter().map(|vendor| vendor.names[0]).collect();
        invalid("PROVIDER", format!("must be one of {}", known.join(", ")))
    })
}

/// The first of another program's variables that is set.
fn first<'a>(config: &'a Config, names: &[&'static str]) -> Option<Named<'a>> {
    names.iter().find_map(|&name| Some((name, config.variable(name)?.value.trim())))
}

fn header_safe((name, key): Named<'_>) -> Result<SecretString, SetupError> {
    let is_safe = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
    is_safe.then(|| key.into()).ok_or_else(|| unusable(name, "holds characters that no key has"))
}

fn base_url(
    config: &Config,
    vendor: &Vendor,
    address: Option<Named<'_>>,
    region: Option<&str>,
) -> Result<Url, SetupError> {
    let home = || http_url(OWN_URL, &home_url(config, vendor.home, region)?);
    let mut url = match address {
        None => home()?,
        Some((OWN_URL, url)) => http_url(OWN_URL, url)?,
        Some((name, host)) if vendor.adapter == AdapterKind::Ollama && !host.contains("://") => {
            // A URL hides its scheme's usual port, so it takes both schemes to see whether one was given.
            let port = http_url(name, &format!("https://{host}"))?.port();
            let mut url = http_url(name, &format!("http://{host}"))?;
            let _ = url.set_port(port.or(url.port()).or(Some(OLLAMA_PORT)));
            url
        }
        Some((name, root)) => {
            let tail = match vendor.home {
                Home::Vertex => home()?.path().to_owned(),
                _ => vendor.address.map_or("", |(_, path)| path).to_owned(),
            };
            http_url(name, &format!("{}{tail}", root.trim_end_matches('/').trim_end_matches(&tail)))?
        }
    };
    // Servers often print the whole endpoint as their address.
    let path = url.path().trim_end_matches('/');
    let path = match (path, vendor.home, vendor.adapter) {
        ("", Home::Azure, _) => "/openai/v1",
        (
            "",
            _,
            AdapterKind::Anthropic | AdapterKind::OpenAI | AdapterKind::OpenAIResp | AdapterKind::Mistral,
        ) => "/v1",
        _ => path.strip_suffix(CHAT_COMPLETIONS).unwrap_or(path),
    };
    url.set_path(&format!("{path}/"));
    Ok(url)
}

fn home_url(config: &Config, home: Home, region: Option<&str>) -> Result<String, SetupError> {
    Ok(match home {
        Home::Fixed(url) => url.into(),
        Home::Azure => return Err(unusable("AZURE_OPENAI_ENDPOINT", "must be set to the resource's URL")),
        Home::Bedrock => {
            let region = url_word(config, REGION)?.or(region).unwrap_or(DEFAULT_REGION);
            format!("https://bedrock-runtime.{region}.amazonaws.com/")
        }
        Home::Vertex => {
            let project = url_word(config, PROJECT)?;
            let project =
                project.ok_or_else(|| unusable("GOOGLE_CLOUD_PROJECT", "must be set for Vertex"))?;
            let location = url_word(config, LOCATION)?.unwrap_or("global");
            let host = match location {
                "global" => "aiplatform".into(),
                "us" | "eu" => format!("aiplatform.{location}.rep"),
                region => format!("{region}-aiplatform"),
            };
            format!("https://{host}.googleapis.com/v1/projects/{project}/locations/{location}/")
        }
    })
}

/// A region or project. It becomes part of a URL, so it must not be able to name another host.
fn url_word<'a>(config: &'a Config, names: &[&'static str]) -> Result<Option<&'a str>, SetupError> {
    let Some((name, word)) = first(config, names) else { return Ok(None) };
    is_url_word(word)
        .then_some(Some(word))
        .ok_or_else(|| unusable(name, "may hold only letters, digits and hyphens"))
}

pub fn is_url_word(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use ios_mcp::Sources;

    use super::*;

    #[test]
    fn each_kind_of_vertex_location_has_its_own_host() {
        let folder = tempfile::tempdir().unwrap();
        for (location, host) in
            [("global", "aiplatform"), ("eu", "aiplatform.eu.rep"), ("us-east5", "us-east5-aiplatform")]
        {
            let environment = [("GOOGLE_CLOUD_PROJECT", "p"), ("GOOGLE_CLOUD_LOCATION", location)];
            let environment =
                environment.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
            let sources = Sources {
                file: None,
                working_dir: folder.path().into(),
                home: folder.path().into(),
                environment,
            };
            let url = home_url(&Config::load_from(&sources).unwrap(), Home::Vertex, None).unwrap();
            assert_eq!(url, format!("https://{host}.googleapis.com/v1/projects/p/locations/{location}/"));
        }
    }
}
