//! The resources. Reading one never opens a device.

use base64::prelude::{BASE64_STANDARD, Engine};
use ios_session::device::{Capability, DeviceError};
use ios_session::{Call, CancellationToken, Failure, Session};
use rmcp::ErrorData;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::Value;

use crate::{Reply, Toolbox};

const TEXT: &str = "text/plain";
const JPEG: &str = "image/jpeg";
const NO_SESSION: &str =
    "no session is open; call ios_open_session, and if it gives a handle add ?session=HANDLE to the URI";

struct Entry {
    uri: &'static str,
    description: &'static str,
    mime_type: &'static str,
    /// The tool whose reply it is.
    tool: Option<&'static str>,
    needs_session: bool,
}

const ENTRIES: [Entry; 5] = [
    Entry {
        uri: "ios://devices",
        description: "Simulators and phones, with what blocks each.",
        mime_type: TEXT,
        tool: Some("list_devices"),
        needs_session: false,
    },
    Entry {
        uri: "ios://session",
        description: "The open device, and whether it is halted.",
        mime_type: TEXT,
        tool: Some("session_status"),
        needs_session: false,
    },
    Entry {
        uri: "ios://session/screen",
        description: "The screen, one element a line.",
        mime_type: TEXT,
        tool: Some("observe"),
        needs_session: true,
    },
    Entry {
        uri: "ios://session/screenshot",
        description: "A picture of the screen.",
        mime_type: JPEG,
        tool: Some("screenshot"),
        needs_session: true,
    },
    Entry {
        uri: "ios://capabilities",
        description: "What works on the open device, and why the rest does not.",
        mime_type: TEXT,
        tool: None,
        needs_session: true,
    },
];

impl Entry {
    fn name(&self) -> &'static str {
        self.uri.rsplit('/').next().unwrap_or_default()
    }
}

pub(super) fn list() -> Vec<Resource> {
    let describe = |entry: &Entry| {
        Resource::new(entry.uri, entry.name())
            .with_description(entry.description)
            .with_mime_type(entry.mime_type)
    };
    ENTRIES.iter().map(describe).collect()
}

/// The same resources for a client that names itself with a handle.
pub(super) fn templates() -> Vec<ResourceTemplate> {
    let describe = |entry: &Entry| {
        ResourceTemplate::new(format!("{}{{?session}}", entry.uri), entry.name())
            .with_description(entry.description)
            .with_mime_type(entry.mime_type)
    };
    ENTRIES.iter().map(describe).collect()
}

/// Reads the resource `name`, which is `uri` without its query.
pub(super) async fn read(
    name: &str,
    uri: &str,
    toolbox: &Toolbox,
    cancel: CancellationToken,
) -> Result<ReadResourceResult, ErrorData> {
    let missing = |why| ErrorData::resource_not_found(why, Some(serde_json::json!({ "uri": uri })));
    let entry = ENTRIES.iter().find(|entry| entry.uri == name).ok_or_else(|| missing("no such resource"))?;
    let call = Call { cancel, ..Call::default() };
    let reply = match (entry.tool, toolbox.current()) {
        (Some(tool), session) if session.is_some() || !entry.needs_session => {
            toolbox.run(tool, Value::Null, &call).await
        }
        (_, Some(session)) => capabilities(&session, &call).await.unwrap_or_else(Reply::from),
        (_, None) => return Err(missing(NO_SESSION)),
    };
    let contents = match reply.image {
        _ if reply.is_error => return Err(ErrorData::internal_error(reply.text, None)),
        Some(jpeg) => ResourceContents::blob(BASE64_STANDARD.encode(jpeg), uri).with_mime_type(JPEG),
        None => ResourceContents::text(reply.text, uri).with_mime_type(TEXT),
    };
    Ok(ReadResourceResult::new(vec![contents]))
}

async fn capabilities(session: &Session, call: &Call) -> Result<Reply, Failure> {
    let line = |(capability, lack): (Capability, Option<DeviceError>)| match lack {
        None => format!("\nyes: {capability}"),
        Some(error) => format!("\nno: {error}. {}", error.remedy()),
    };
    let lines: String = session.capabilities(call).await?.into_iter().map(line).collect();
    Ok(Reply::text(format!(
        "{}\nyes: reading the screen, gestures, typing, launching apps{lines}",
        session.device()
    )))
}
