//! Each run as one OpenTelemetry trace, sent as OTLP/HTTP JSON. Spans hold names and counts, never text from the
//! goal, the screen or the model.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ios_mcp::Config;
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::provider::{http_client, with_causes};
use crate::settings::{Settings, http_url, keep_in_place, unusable};
use crate::{Event, SetupError, Usage, lock};

const URL: &str = "IOS_AGENT_OTLP_URL";
/// OpenTelemetry's own variables: one is the whole address, and the other its root.
const TRACES_URL: &str = "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT";
const ROOT_URL: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const HEADERS: &str = "OTEL_EXPORTER_OTLP_HEADERS";
const SERVICE: &str = env!("CARGO_PKG_NAME");
const EXPORT_TIMEOUT: Duration = Duration::from_secs(3);
const KIND_INTERNAL: u8 = 1;
const KIND_CLIENT: u8 = 3;
const STATUS_ERROR: u8 = 2;

/// An OpenTelemetry collector that is sent a trace after each run.
#[derive(Debug, Clone)]
pub struct Collector {
    client: reqwest::Client,
    url: Url,
    headers: HeaderMap,
    /// The variable that gave the address.
    pub(crate) chosen_by: &'static str,
}

/// Builds a run's spans from its events, and sends them.
pub(crate) struct Exporter {
    collector: Collector,
    trace: Arc<Mutex<Trace>>,
}

struct Trace {
    id: String,
    root_id: String,
    started: SystemTime,
    /// When the span under way began.
    mark: SystemTime,
    /// The model of the turn under way.
    model: Option<String>,
    /// Why that turn failed.
    failure: Option<&'static str>,
    provider: String,
    spans: Vec<Value>,
}

impl Collector {
    pub(crate) fn read(config: &Config, settings: &Settings) -> Result<Option<Self>, SetupError> {
        let is =
            |name, value: &str| config.variable(name).is_some_and(|it| it.value.eq_ignore_ascii_case(value));
        let is_for_others = is("OTEL_SDK_DISABLED", "true")
            || is("OTEL_TRACES_EXPORTER", "none")
            || is("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");
        // Other programs read these too, so one that this cannot use is no error.
        let usual = |name| Some((name, http_url(name, &config.variable(name)?.value).ok()?));
        let (chosen_by, mut url) = match (&settings.otlp_url, usual(TRACES_URL).or(usual(ROOT_URL))) {
            (Some(address), _) => (URL, http_url(URL, address)?),
            (None, Some(usual)) if !is_for_others => usual,
            (None, _) => return Ok(None),
        };
        if chosen_by != TRACES_URL {
            let root = url.path().trim_end_matches('/').trim_end_matches("/v1/traces");
            url.set_path(&format!("{root}/v1/traces"));
        }
        let headers = config.variable(HEADERS).map(|list| {
            keep_in_place(config, HEADERS, chosen_by)?;
            headers(&list.value).ok_or_else(|| unusable(HEADERS, "must be name=value pairs between commas"))
        });
        Ok(Some(Self {
            client: http_client()?,
            url,
            headers: headers.transpose()?.unwrap_or_default(),
            chosen_by,
        }))
    }
}

fn headers(list: &str) -> Option<HeaderMap> {
    let header = |pair: &str| {
        let (name, value) = pair.split_once('=')?;
        let value: Vec<_> = percent_encoding::percent_decode_str(value.trim()).collect();
        let mut value = HeaderValue::from_bytes(&value).ok()?;
        value.set_sensitive(true);
        Some((name.trim().parse::<HeaderName>().ok()?, value))
    };
    list.split(',').map(header).collect()
}

impl Exporter {
    pub fn new(collector: Collector, provider: &str) -> Self {
        Self { collector, trace: Arc::new(Mutex::new(Trace::start(provider.into()))) }
    }

    pub fn watcher(&self) -> impl Fn(&Event) + Send + use<> {
        let trace = self.trace.clone();
        move |event| lock(&trace).note(event)
    }

    /// Sends the last run's spans, once.
    pub async fn export(&self) -> Result<(), String> {
        let spans = std::mem::take(&mut lock(&self.trace).spans);
        let body = json!({"resourceSpans": [{
            "resource": {"attributes": attributes([("service.name", json!(SERVICE))])},
            "scopeSpans": [{"scope": {"name": SERVICE, "version": env!("CARGO_PKG_VERSION")}, "spans": spans}],
        }]});
        let Collector { client, url, headers, .. } = &self.collector;
        let sent = client
            .post(url.clone())
            .headers(headers.clone())
            .json(&body)
            .timeout(EXPORT_TIMEOUT)
            .send()
            .await;
        match sent.map_err(|error| with_causes(&error.without_url()))?.status() {
            status if status.is_success() => Ok(()),
            status => Err(format!("HTTP {status}")),
        }
    }
}

impl Trace {
    fn start(provider: String) -> Self {
        let (id, now) = (Uuid::new_v4().simple().to_string(), SystemTime::now());
        Self {
            id,
            root_id: span_id(),
            started: now,
            mark: now,
            model: None,
            failure: None,
            provider,
            spans: Vec::new(),
        }
    }

    fn note(&mut self, event: &Event) {
        match event {
            Event::Started(_) => *self = Self::start(self.provider.clone()),
            Event::TurnFailed(kind) => self.failure = Some(kind),
            Event::TurnStarted { model, .. } | Event::Judging { model } => {
                (self.mark, self.model) = (SystemTime::now(), Some(model.clone()))
            }
            Event::TurnEnded { usage } => {
                let model = self.model.take().unwrap_or_default();
                let facts = [
                    ("gen_ai.operation.name", json!("chat")),
                    ("gen_ai.provider.name", json!(self.provider)),
                    ("gen_ai.request.model", json!(model)),
                ];
                let facts = facts.into_iter().chain(usage.iter().flat_map(tokens));
                let error = self.failure.take().map(Value::from);
                self.close(&format!("chat {model}"), KIND_CLIENT, facts, error);
            }
            Event::Step(step) => {
                let facts = [("ios.effect", json!(step.played.result.ok())), ("ios.tier", json!(step.tier))];
                let name = if step.is_action { "action" } else { "expectation" };
                self.close(name, KIND_INTERNAL, facts, step.played.result.err().map(|code| json!(code)));
            }
            Event::Finished(report) => {
                let facts = [
                    ("gen_ai.operation.name", json!("invoke_agent")),
                    ("gen_ai.provider.name", json!(self.provider)),
                    ("ios.verdict", json!(report.verdict)),
                    ("ios.ending", json!(report.ending)),
                    ("ios.turns", json!(report.counters.turns)),
                    ("ios.actions", json!(report.counters.actions)),
                    ("ios.cost_usd", json!(report.counters.cost_usd)),
                ];
                let error = (!report.is_verified()).then(|| json!(report.verdict));
                let facts = facts.into_iter().chain(tokens(&report.counters.usage));
                let mut root = self.span("invoke_agent", KIND_INTERNAL, self.started, facts, error);
                root["spanId"] = json!(self.root_id);
                self.spans.push(root);
            }
            _ => {}
        }
    }

    /// Ends the span under way, as a child of the run's.
    fn close(&mut self, name: &str, kind: u8, facts: impl IntoIterator<Item = Fact>, error: Option<Value>) {
        let mut span = self.span(name, kind, self.mark, facts, error);
        span["parentSpanId"] = json!(self.root_id);
        self.spans.push(span);
        self.mark = SystemTime::now();
    }

    fn span(
        &self,
        name: &str,
        kind: u8,
        started: SystemTime,
        facts: impl IntoIterator<Item = Fact>,
        error: Option<Value>,
    ) -> Value {
        let nanos =
            |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos();
        json!({
            "traceId": self.id,
            "spanId": span_id(),
            "name": name,
            "kind": kind,
            "startTimeUnixNano": nanos(started).to_string(),
            "endTimeUnixNano": nanos(SystemTime::now()).to_string(),
            "status": if error.is_some() { json!({"code": STATUS_ERROR}) } else { json!({}) },
            "attributes": attributes(facts.into_iter().chain(error.map(|kind| ("error.type", kind)))),
        })
    }
}

type Fact = (&'static str, Value);

fn tokens(usage: &Usage) -> [Fact; 2] {
    [("gen_ai.usage.input_tokens", json!(usage.input)), ("gen_ai.usage.output_tokens", json!(usage.output))]
}

fn span_id() -> String {
    format!("{:016x}", Uuid::new_v4().as_u64_pair().0)
}

/// OTLP's key-value list, in which a 64-bit integer is a string. What is unknown is left out.
fn attributes(facts: impl IntoIterator<Item = Fact>) -> Vec<Value> {
    let attribute = |(key, value): Fact| {
        let value = match value {
            Value::String(text) => json!({"stringValue": text}),
            Value::Number(number) if number.is_f64() => json!({"doubleValue": number}),
            Value::Number(number) => json!({"intValue": number.to_string()}),
            _ => return None,
        };
        Some(json!({"key": key, "value": value}))
    };
    facts.into_iter().filter_map(attribute).collect()
}
