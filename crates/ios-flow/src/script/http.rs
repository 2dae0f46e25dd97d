//! A script's `http` object.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ios_session::CancellationToken;
use reqwest::multipart::{Form, Part};
use reqwest::redirect::Policy;
use reqwest::{RequestBuilder, Response, Url};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Project;
use super::fence::Fence;
use crate::Access;

/// How long one script may wait for servers in all.
const MAX_WAIT: Duration = Duration::from_secs(60);
const TOO_LATE: &str = "the script has waited past the limit of 60 s";
const MAX_BODY_BYTES: usize = 16 << 20;
const MAX_REDIRECTS: usize = 10;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    url: String,
    method: Option<String>,
    #[serde(default)]
    headers: Map<String, Value>,
    body: Option<String>,
    multipart_form: Option<Map<String, Value>>,
}

pub(super) struct Client {
    access: Access,
    project: Project,
    pub fence: Arc<Fence>,
    cancel: CancellationToken,
    runtime: tokio::runtime::Handle,
    /// Built at the first request, since loading certificates is slow and most flows make none.
    built: OnceLock<reqwest::Result<reqwest::Client>>,
}

impl Client {
    pub fn new(access: &Access, project: &Project, cancel: &CancellationToken) -> Self {
        let runtime = tokio::runtime::Handle::current();
        Self {
            access: access.clone(),
            project: project.clone(),
            fence: Arc::default(),
            cancel: cancel.clone(),
            runtime,
            built: OnceLock::new(),
        }
    }

    /// Blocks until the response has come, and gives it as JSON. `waited` is what the script has spent so far.
    pub fn send(&self, request: &str, folder: &Path, waited: Duration) -> Result<String, String> {
        let exchange = async {
            let request = self.prepare(serde_json::from_str(request)?, folder)?;
            let response = async { read(request.send().await.map_err(reqwest::Error::without_url)?).await };
            let left = MAX_WAIT.checked_sub(waited).ok_or(TOO_LATE)?;
            tokio::time::timeout(left, response).await.map_err(|_| TOO_LATE)?
        };
        let response = self.runtime.block_on(self.cancel.run_until_cancelled(exchange));
        response.unwrap_or_else(|| Err("cancelled".into())).map_err(|error| {
            let causes = std::iter::successors(Some(&*error as &dyn Error), |&error| error.source());
            causes.fold("http".into(), |so_far: String, cause| format!("{so_far}: {cause}"))
        })
    }

    fn prepare(&self, request: Request, folder: &Path) -> Fallible<RequestBuilder> {
        let url = Url::parse(&request.url)?;
        self.access.admit_url(&url)?;
        self.fence.admit(&url)?;
        let client = self
            .built
            .get_or_init(|| build(self.access.clone(), self.fence.clone()))
            .as_ref()
            .map_err(ToString::to_string)?;
        let method = request.method.as_deref().unwrap_or("GET").to_uppercase().parse()?;
        let headers = request.headers.into_iter();
        let builder = headers
            .fold(client.request(method, url), |builder, (name, value)| builder.header(name, text_of(value)));
        Ok(match (request.multipart_form, request.body) {
            (Some(fields), _) => builder.multipart(self.form(fields, folder)?),
            (None, Some(body)) => builder.body(body),
            (None, None) => builder,
        })
    }

    fn form(&self, fields: Map<String, Value>, folder: &Path) -> Fallible<Form> {
        fields.into_iter().try_fold(Form::new(), |form, (name, value)| {
            let Some(file) = value["filePath"].as_str().map(|file| folder.join(file)) else {
                return Ok(form.text(name, text_of(value)));
            };
            let bytes = self
                .project
                .read_upload(&file, &self.access, MAX_BODY_BYTES)
                .map_err(|error| format!("{}: {error}", file.display()))?;
            let part = Part::bytes(bytes)
                .file_name(file.file_name().unwrap_or_default().to_string_lossy().into_owned());
            Ok(form.part(
                name,
                part.mime_str(value["mediaType"].as_str().unwrap_or("application/octet-stream"))?,
            ))
        })
    }
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
fn build(access: Access, fence: Arc<Fence>) -> reqwest::Result<reqwest::Client> {
    // An error means that the process has chosen its provider already.
    drop(rustls::crypto::ring::default_provider().install_default());
    let builder = reqwest::Client::builder().dns_resolver(fence.clone());
    let admit = move |url: &Url| access.admit_url(url).and_then(|()| fence.admit(url));
    let redirects = Policy::custom(move |attempt| match admit(attempt.url()) {
        Err(refusal) => attempt.error(refusal),
        Ok(()) if attempt.previous().len() > MAX_REDIRECTS => attempt.error("too many redirects"),
        Ok(()) => attempt.follow(),
    });
    builder.redirect(redirects).build()
}

async fn read(mut response: Response) -> Fallible<String> {
    let mut headers = BTreeMap::<String, String>::new();
    for (name, value) in response.headers() {
        let value = String::from_utf8_lossy(value.as_bytes());
        headers
            .entry(name.to_string())
            .and_modify(|all| *all += &format!(",{value}"))
            .or_insert_with(|| value.to_string());
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_BODY_BYTES {
            return Err("the response is over the limit of 16 MB".into());
        }
    }
    let (status, body) = (response.status(), String::from_utf8_lossy(&body));
    Ok(json!({"ok": status.is_success(), "status": status.as_u16(), "headers": headers, "body": body})
        .to_string())
}

fn text_of(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
