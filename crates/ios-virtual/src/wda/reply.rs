//! WebDriverAgent's replies and errors.

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header};
use serde_json::{Value, json};

use crate::device::LaunchError;

pub(super) type Reply = Result<Value, Failure>;
pub(super) const DONE: Reply = Ok(Value::Null);

#[derive(Debug)]
pub(super) struct Failure(Code, String);

#[derive(Clone, Copy, Debug)]
pub(super) enum Code {
    InvalidArgument,
    InvalidElementState,
    InvalidSelector,
    ElementNotVisible,
    InvalidSession,
    NoSuchElement,
    NoSuchAlert,
    StaleElement,
    UnknownCommand,
    SessionNotCreated,
    NoScreenshot,
    Unsupported,
    Unknown,
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure(self, message.into())
    }

    fn wire(self) -> (StatusCode, &'static str) {
        match self {
            Self::InvalidArgument => (StatusCode::BAD_REQUEST, "invalid argument"),
            Self::InvalidElementState => (StatusCode::BAD_REQUEST, "invalid element state"),
            Self::InvalidSelector => (StatusCode::BAD_REQUEST, "invalid selector"),
            Self::ElementNotVisible => (StatusCode::BAD_REQUEST, "element not visible"),
            Self::InvalidSession => (StatusCode::NOT_FOUND, "invalid session id"),
            Self::NoSuchElement => (StatusCode::NOT_FOUND, "no such element"),
            Self::NoSuchAlert => (StatusCode::NOT_FOUND, "no such alert"),
            Self::StaleElement => (StatusCode::NOT_FOUND, "stale element reference"),
            Self::UnknownCommand => (StatusCode::NOT_FOUND, "unknown command"),
            Self::SessionNotCreated => (StatusCode::INTERNAL_SERVER_ERROR, "session not created"),
            Self::NoScreenshot => (StatusCode::INTERNAL_SERVER_ERROR, "unable to capture screen"),
            Self::Unsupported => (StatusCode::INTERNAL_SERVER_ERROR, "unsupported operation"),
            Self::Unknown => (StatusCode::INTERNAL_SERVER_ERROR, "unknown error"),
        }
    }
}

impl Failure {
    pub fn coded(self, code: Code) -> Self {
        Self(code, self.1)
    }
}

impl LaunchError {
    pub(super) fn opening(self, what: &str) -> Failure {
        match self {
            Self::NotInstalled => Code::InvalidArgument.because(format!(
                "Error Domain=FBSOpenApplicationErrorDomain Code=4 The request to open \"{what}\" failed. \
                 Application info provider (FBSApplicationLibrary) returned nil for \"{what}\""
            )),
            Self::Locked => Code::Unknown.because(format!(
                "Unable to launch {what} because the device was not, or could not be, unlocked."
            )),
        }
    }
}

pub(super) fn failed_snapshot(cause: &str) -> Failure {
    Code::StaleElement.because(format!(
        "The previously found element \"Application\" is not present in the current view anymore. \
         Original error: Error {cause} getting snapshot"
    ))
}

pub(super) fn json(reply: Reply, session: Option<&str>) -> Response<Bytes> {
    let (status, value) = match reply {
        Ok(value) => (StatusCode::OK, value),
        Err(Failure(code, message)) => {
            let (status, error) = code.wire();
            (status, json!({ "error": error, "message": message, "traceback": "" }))
        }
    };
    let envelope = Value::from_iter([("value", value), ("sessionId", session.into())]);
    let mut response = text(format!("{envelope:#}"), "application/json;charset=UTF-8");
    *response.status_mut() = status;
    response
}

pub(super) fn text(body: impl Into<Bytes>, content_type: &'static str) -> Response<Bytes> {
    let mut response = Response::new(body.into());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(header::SERVER, HeaderValue::from_static("WebDriverAgent/1.0"));
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}
