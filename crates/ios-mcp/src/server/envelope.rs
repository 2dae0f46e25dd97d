//! What the protocol asks of every request and result, where the SDK leaves it to the server.

use rmcp::ErrorData;
use rmcp::model::{ErrorCode, Implementation, MetaObject, PaginatedRequestParams, ProtocolVersion};
use serde_json::json;

use super::Request;

/// From this revision on a server cannot send requests, and HTTP has no sessions.
pub(super) fn is_stateless(request: &Request) -> bool {
    request
        .protocol_version()
        .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

pub(super) fn identity() -> Implementation {
    Implementation::new("ios-mcp", env!("CARGO_PKG_VERSION"))
}

/// A result's `_meta`. Where there is no handshake, each result names the server.
pub(super) fn meta(request: &Request) -> Option<MetaObject> {
    let entry = || ("io.modelcontextprotocol/serverInfo".into(), json!(identity()));
    is_stateless(request).then(|| MetaObject([entry()].into_iter().collect()))
}

/// The same for a list. Each is one page, so no cursor can be one of ours.
pub(super) fn list_meta(
    page: Option<PaginatedRequestParams>,
    request: &Request,
) -> Result<Option<MetaObject>, ErrorData> {
    match page.and_then(|page| page.cursor) {
        Some(cursor) if !cursor.is_empty() => {
            Err(ErrorData::invalid_params("no such cursor; list without one", None))
        }
        _ => Ok(meta(request)),
    }
}

/// The SDK takes a request whose parameters do not fit its method for one with an unknown method.
pub(super) fn unreadable(method: &str) -> ErrorData {
    match method {
        "tools/list"
        | "prompts/list"
        | "prompts/get"
        | "resources/list"
        | "resources/templates/list"
        | "resources/read" => ErrorData::invalid_params(format!("invalid parameters for {method}"), None),
        _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("no such method: {method}"), None),
    }
}
