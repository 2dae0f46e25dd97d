//! Which provider to call, where, and with which key.

use genai::adapter::AdapterKind;
use ios_mcp::Config;
use reqwest::Url;
use secrecy::SecretString;

use super::vendors::{ANTHROPIC_URL, Home, VENDORS, Vendor};
use crate::SetupError;
use crate::settings::{EXTRA, Settings, http_url, invalid, keep_in_place, unusable};

const DEFAULT_MODEL: &str = "claude-opus-5";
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
    pub(super) adapter: AdapterKind,
    pub(super) base_url: Url,
    pub(super) key: Option<SecretString>,
    /// The variables that chose the address and the key. A key says whose account sees the requests.
    pub chosen_by: Vec<&'static str>,
}

impl Connection {
    pub fn read(config: &Config, settings: &Settings) -> Result<Self, SetupError> {
        let vendor = vendor(settings)?;
        let own_url = settings.base_url.as_deref().map(|url| (OWN_URL, url));
        let address = match vendor.home {
            Home::Azure => own_url.or(first(config, &["AZURE_OPENAI_ENDPOINT"])),
            _ => own_url,
        };
        let key = settings.api_key.as_deref().map(|key| (OWN_KEY, key)).or(first(config, vendor.keys));
        if let (None, None, Some(variable)) = (key, own_url, vendor.keys.first()) {
            return Err(SetupError::MissingKey { provider: vendor.names[0], variable });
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
            Home::Bedrock if address.is_none() => vec![first(config, REGION)],
            Home::Vertex if address.is_none() => vec![first(config, PROJECT), first(config, LOCATION)],
            _ => vec![address],
        };
        Ok(Self {
            chosen_by: places.into_iter().chain([key]).flatten().map(|(name, _)| name).collect(),
            adapter: if address.is_some() { vendor.adapter } else { vendor.adapter_at_home() },
            base_url: base_url(config, vendor, address)?,
            key: key.map(header_safe).transpose()?,
        })
    }

    /// The model to use. Only Anthropic has a default.
    pub fn model(&self, settings: &Settings) -> Result<String, SetupError> {
        let default = (self.adapter == AdapterKind::Anthropic).then_some(DEFAULT_MODEL);
        let model = settings.model.as_deref().or(default);
        model.map(str::to_owned).ok_or_else(|| invalid("MODEL", "must be set for this provider"))
    }

    /// Whether Anthropic's list prices apply.
    pub(super) fn is_anthropic_itself(&self) -> bool {
        self.base_url.as_str() == ANTHROPIC_URL
    }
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

fn base_url(config: &Config, vendor: &Vendor, address: Option<Named<'_>>) -> Result<Url, SetupError> {
    let (name, text) = match address {
        Some((name, url)) => (name, url.to_owned()),
        None => (OWN_URL, home_url(config, vendor.home)?),
    };
    let mut url = http_url(name, &text)?;
    // Servers often print the whole endpoint as their address.
    let (path, endpoint) = (url.path().trim_end_matches('/'), "/chat/completions");
    let path = match (path, vendor.home, vendor.adapter) {
        ("", Home::Azure, _) => "/openai/v1",
        (
            "",
            _,
            AdapterKind::Anthropic | AdapterKind::OpenAI | AdapterKind::OpenAIResp | AdapterKind::Mistral,
        ) => "/v1",
        _ => path.strip_suffix(endpoint).unwrap_or(path),
    };
    url.set_path(&format!("{path}/"));
    Ok(url)
}

fn home_url(config: &Config, home: Home) -> Result<String, SetupError> {
    Ok(match home {
        Home::Fixed(url) => url.into(),
        Home::Azure => return Err(unusable("AZURE_OPENAI_ENDPOINT", "must be set to the resource's URL")),
        Home::Bedrock => {
            let region = url_word(config, REGION)?.unwrap_or("us-east-1");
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
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_word.then_some(Some(word)).ok_or_else(|| unusable(name, "may hold only letters, digits and hyphens"))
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
            let url = home_url(&Config::load_from(&sources).unwrap(), Home::Vertex).unwrap();
            assert_eq!(url, format!("https://{host}.googleapis.com/v1/projects/p/locations/{location}/"));
        }
    }
}
