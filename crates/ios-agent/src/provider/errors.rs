//! Which of a provider's errors are worth another try, and what to tell a person.

use std::error::Error;
use std::time::Duration;

use ios_mcp::screen::one_line;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use crate::ModelError;

const MAX_MESSAGE_CHARS: usize = 400;

pub fn cut_stream() -> ModelError {
    transient("the reply's stream was cut before its end".into())
}

/// A reply that the provider ended for a fault of its own, or of the model's.
pub fn broken_off(reason: &str) -> ModelError {
    transient(format!("the reply was broken off ({})", said(reason, None)))
}

/// `key` is kept out of every message, since some servers repeat the one that they refuse.
pub fn classify(error: &genai::Error, key: Option<&str>) -> ModelError {
    match error {
        genai::Error::HttpError { status, body, headers, .. } => http(*status, headers, body, key),
        genai::Error::WebStream { error, .. } => match error.downcast_ref::<genai::Error>() {
            Some(inner) => classify(inner, key),
            None => lost_connection(error.as_ref(), key),
        },
        genai::Error::ChatResponse { body, .. } => reported(body, key),
        genai::Error::StreamParse { serde_error, .. } => {
            transient(format!("the stream was cut or garbled: {}", said(&serde_error.to_string(), key)))
        }
        other => ModelError::Rejected(said(&other.to_string(), key)),
    }
}

pub fn http(status: StatusCode, headers: &HeaderMap, body: &str, key: Option<&str>) -> ModelError {
    let body_or_reason =
        if body.trim().is_empty() { status.canonical_reason().unwrap_or(body) } else { body };
    let cause = format!("HTTP {}: {}", status.as_u16(), said(body_or_reason, key));
    if status.is_server_error() || matches!(status.as_u16(), 408 | 409 | 429) {
        return ModelError::Transient { cause, retry_after: retry_after(headers, body) };
    }
    ModelError::Rejected(format!("{cause}{}", advice(status, key)))
}

pub fn lost_connection(error: &(dyn Error + 'static), key: Option<&str>) -> ModelError {
    transient(format!("the connection failed or was cut: {}", said(&with_causes(error), key)))
}

/// An error that came in place of a reply, or of a piece of one.
pub fn reported(body: &Value, key: Option<&str>) -> ModelError {
    transient(format!("the stream reported an error: {}", said(&body.to_string(), key)))
}

pub fn not_a_reply(body: &str, key: Option<&str>) -> ModelError {
    ModelError::Rejected(format!("this is no model's reply (check IOS_AGENT_BASE_URL): {}", said(body, key)))
}

fn transient(cause: String) -> ModelError {
    ModelError::Transient { cause, retry_after: None }
}

/// An error and its root cause, which is where reqwest keeps the reason.
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
    root.map_or_else(|| error.to_string(), |root| format!("{error}: {root}"))
}

fn advice(status: StatusCode, key: Option<&str>) -> &'static str {
    match status.as_u16() {
        401 | 403 if key.is_none() => " (no key was sent; set IOS_AGENT_API_KEY)",
        401 | 403 => " (check the key)",
        404 => " (check IOS_AGENT_MODEL, and IOS_AGENT_BASE_URL if it is set)",
        300..=399 => " (redirects are not followed; set IOS_AGENT_BASE_URL to the final address)",
        _ => "",
    }
}

/// The sentence in an error's body, on one short line.
fn said(body: &str, key: Option<&str>) -> String {
    let body = &key.map_or_else(|| body.to_owned(), |key| body.replace(key, "[key]"));
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let sentence =
        ["/error/message", "/message", "/error"].iter().find_map(|path| json.pointer(path)?.as_str());
    one_line(sentence.unwrap_or(body)).chars().take(MAX_MESSAGE_CHARS).collect()
}

/// The wait that a server asks for: in milliseconds, in seconds, as a date, or as Google does in the body.
fn retry_after(headers: &HeaderMap, body: &str) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let until = |date: &str| {
        let then = jiff::fmt::rfc2822::parse(date).ok()?.timestamp();
        Duration::try_from(then.duration_since(jiff::Timestamp::now())).ok()
    };
    let in_body = || {
        let json: Value = serde_json::from_str(body).ok()?;
        let details = json.pointer("/error/details")?.as_array()?;
        details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
    };
    let standard = || header(RETRY_AFTER.as_str()).and_then(|value| seconds(value).or_else(|| until(value)));
    header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000).or_else(standard).or_else(in_body)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(name: &'static str, value: &str, body: &str) -> Option<Duration> {
        retry_after(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]), body)
    }

    #[test]
    fn every_way_of_asking_for_a_wait_is_read() {
        assert_eq!(wait("retry-after", "7", ""), Some(Duration::from_secs(7)));
        assert_eq!(wait("retry-after-ms", "250", ""), Some(Duration::from_millis(250)));
        assert!(
            wait("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT", "").unwrap() > Duration::from_secs(86_400)
        );
        let google = r#"{"error":{"details":[{},{"retryDelay":"1.5s"}]}}"#;
        assert_eq!(wait("server", "x", google), Some(Duration::from_millis(1500)));
        for nonsense in ["-1", "NaN", "1e400", "soon"] {
            assert_eq!(wait("retry-after", nonsense, ""), None, "{nonsense}");
        }
    }
}
