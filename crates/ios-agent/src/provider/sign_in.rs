//! A key from the user's own `aws` or `gcloud`, which know their profiles and how to renew them.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use ios_mcp::Config;
use ios_mcp::screen::one_line;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ring::{digest, hmac};
use secrecy::SecretString;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::vendors::Home;
use crate::ModelError;

/// Both programs may hand out a cached key that has only a few minutes left.
const KEPT_FOR: Duration = Duration::from_secs(120);
const PROGRAM_ANSWERS: Duration = Duration::from_secs(60);
/// What the programs read, and a trusted `.env` may set.
const PASSED_ON: [&str; 5] = [
    "AWS_PROFILE",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "GOOGLE_APPLICATION_CREDENTIALS",
];
const BEDROCK_HOST: &str = "bedrock.amazonaws.com";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Debug)]
pub struct SignIn {
    program: PathBuf,
    variables: Vec<(&'static str, SecretString)>,
    /// The region that a Bedrock key is for; `None` at Google.
    pub region: Option<String>,
    key: Mutex<Option<(Instant, SecretString)>>,
}

/// What `aws configure export-credentials --format process` prints.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct AwsCredentials {
    access_key_id: String,
    secret_access_key: String,
    session_token: Option<String>,
}

impl SignIn {
    /// The provider's program, if it has one and that is installed. A project's folder never supplies it.
    pub fn find(config: &Config, home: Home, region: Option<&str>) -> Option<Self> {
        let name = match home {
            Home::Bedrock => "aws",
            Home::Vertex => "gcloud",
            _ => return None,
        };
        let trusted = |name| config.variable(name).filter(|it| it.is_trusted).map(|it| it.value.as_str());
        let folders = std::env::split_paths(trusted("PATH")?).filter(|folder| folder.is_absolute());
        let program = folders.map(|folder| folder.join(name)).find(|program| program.is_file())?;
        let variables = PASSED_ON.iter().filter_map(|&name| Some((name, trusted(name)?.into()))).collect();
        let mut sign_in = Self { program, variables, region: None, key: Mutex::default() };
        if home == Home::Bedrock {
            let region = region.map(str::to_owned).or_else(|| sign_in.profile_region());
            sign_in.region = Some(region.unwrap_or(super::connection::DEFAULT_REGION.into()));
        }
        Some(sign_in)
    }

    fn profile_region(&self) -> Option<String> {
        let printed = String::from_utf8(self.command("configure get region").output().ok()?.stdout).ok()?;
        let region = printed.trim();
        (!region.is_empty() && super::connection::is_url_word(region)).then(|| region.into())
    }

    pub async fn key(&self) -> Result<SecretString, ModelError> {
        let mut kept = self.key.lock().await;
        if let Some((_, key)) = kept.as_ref().filter(|(since, _)| since.elapsed() < KEPT_FOR) {
            return Ok(key.clone());
        }
        let key = match &self.region {
            None => self.run("auth application-default print-access-token").await?,
            Some(region) => {
                let printed = self.run("configure export-credentials --format process").await?;
                let credentials =
                    serde_json::from_str(&printed).map_err(|_| self.failure("it printed no credentials"))?;
                bedrock_key(&credentials, region, Timestamp::now())
            }
        };
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(self.failure("it printed no key"));
        }
        Ok(kept.insert((Instant::now(), key.into())).1.clone())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        let variables =
            self.variables.iter().map(|(name, value)| (name, secrecy::ExposeSecret::expose_secret(value)));
        command.args(arguments.split(' ')).envs(variables).stdin(Stdio::null());
        command
    }

    async fn run(&self, arguments: &str) -> Result<String, ModelError> {
        let mut command = tokio::process::Command::from(self.command(arguments));
        match tokio::time::timeout(PROGRAM_ANSWERS, command.kill_on_drop(true).output()).await {
            Ok(Ok(output)) if output.status.success() => {
                Ok(String::from_utf8_lossy(&output.stdout).trim().into())
            }
            Ok(Ok(output)) => Err(self.failure(&String::from_utf8_lossy(&output.stderr))),
            Ok(Err(error)) => Err(self.failure(&error.to_string())),
            Err(_) => Err(self.failure("it gave no answer")),
        }
    }

    fn failure(&self, cause: &str) -> ModelError {
        let remedy = match self.region {
            Some(_) => "sign in with aws 2.9 or later, or set AWS_BEARER_TOKEN_BEDROCK",
            None => "run `gcloud auth application-default login`, or set VERTEX_ACCESS_TOKEN",
        };
        ModelError::Rejected(format!(
            "{} gave no key ({}); {remedy}",
            self.program.display(),
            one_line(cause.trim())
        ))
    }
}

/// A short-term Bedrock API key, which is a URL signed with Signature Version 4.
fn bedrock_key(credentials: &AwsCredentials, region: &str, now: Timestamp) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let sha256 = |text: &str| hex(digest::digest(&digest::SHA256, text.as_bytes()).as_ref());
    let time = now.strftime("%Y%m%dT%H%M%SZ").to_string();
    let scope = format!("{}/{region}/bedrock/aws4_request", now.strftime("%Y%m%d"));
    let fields = [
        ("Action", Some("CallWithBearerToken".into())),
        ("X-Amz-Algorithm", Some("AWS4-HMAC-SHA256".into())),
        ("X-Amz-Credential", Some(format!("{}/{scope}", credentials.access_key_id))),
        ("X-Amz-Date", Some(time.clone())),
        ("X-Amz-Expires", Some("3600".into())),
        ("X-Amz-Security-Token", credentials.session_token.clone()),
        ("X-Amz-SignedHeaders", Some("host".into())),
    ];
    let field = |(name, value): (&str, Option<String>)| {
        Some(format!("{name}={}", utf8_percent_encode(&value?, RESERVED)))
    };
    let query = fields.into_iter().filter_map(field).collect::<Vec<_>>().join("&");
    let request = format!("POST\n/\n{query}\nhost:{BEDROCK_HOST}\n\nhost\n{}", sha256(""));
    let to_sign = format!("AWS4-HMAC-SHA256\n{time}\n{scope}\n{}", sha256(&request));
    let secret = format!("AWS4{}", credentials.secret_access_key).into_bytes();
    let signature = scope.split('/').chain([to_sign.as_str()]).fold(secret, |key, part| {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), part.as_bytes()).as_ref().to_vec()
    });
    let url = format!("{BEDROCK_HOST}/?{query}&X-Amz-Signature={}&Version=1", hex(&signature));
    format!("bedrock-api-key-{}", BASE64_STANDARD.encode(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signature is what AWS's `aws-bedrock-token-generator` 1.1.0 gives for these made-up credentials.
    #[test]
    fn a_bedrock_key_is_signed_as_aws_signs_it() {
        let credentials = AwsCredentials {
            access_key_id: "AKIDEXAMPLE".into(),
            secret_access_key: "secret/key".into(),
            session_token: Some("to+ken/=".into()),
        };
        let key = bedrock_key(&credentials, "eu-west-1", "2027-01-04T12:00:00Z".parse().unwrap());
        let url = BASE64_STANDARD.decode(key.strip_prefix("bedrock-api-key-").unwrap()).unwrap();
        assert!(
            url.ends_with(b"=ffc6f5c2911e4ac5d35dd93508fa530bd38b724e5d317872991fe3e86a8a75ce&Version=1")
        );
    }
}
