//! Tells HTTP clients apart where the protocol has no sessions: `open_session` gives each a handle that cannot be guessed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ios_session::{Code, Failure};
use serde_json::{Map, Value, json};
use tokio::time::Instant;
use uuid::Uuid;

use super::calls::Running;
use crate::tools::Tool;
use crate::{Devices, Toolbox, lock};

/// How long a silent client keeps its device.
pub(super) const IDLE_LIFE: Duration = Duration::from_secs(30 * 60);
const HANDLE: &str = "session";
const WITHOUT_HANDLE: [&str; 3] = ["open_session", "list_devices", "doctor"];

#[derive(Clone)]
pub(super) struct Clients {
    devices: Devices,
    known: Arc<Mutex<HashMap<String, (Toolbox, Instant)>>>,
}

pub(super) fn add_handle(tool: &Tool, schema: &mut Map<String, Value>) {
    if let Some(properties) = schema.get_mut("properties") {
        properties[HANDLE] = json!({"type": "string"});
    }
    if !WITHOUT_HANDLE.contains(&tool.name)
        && let Value::Array(required) = schema.entry("required").or_insert(json!([]))
    {
        required.push(HANDLE.into());
    }
}

fn unknown_client(message: &str) -> Failure {
    Failure::new(
        Code::SessionLost,
        message,
        "Call ios_open_session without it, and pass the handle that it gives.",
    )
}

impl Clients {
    pub fn new(devices: Devices) -> Self {
        Self { devices, known: Arc::default() }
    }

    pub fn get(&self, handle: &str) -> Result<Toolbox, Failure> {
        let mut known = lock(&self.known);
        let (toolbox, used) =
            known.get_mut(handle).ok_or_else(|| unknown_client("session is unknown or has expired"))?;
        *used = Instant::now();
        Ok(toolbox.clone())
    }

    /// Starts a call for the client that its arguments name, or for a new one.
    pub fn start(&self, tool: &'static Tool, mut arguments: Map<String, Value>) -> Result<Running, Failure> {
        let (toolbox, newcomer) = match arguments.shift_remove(HANDLE) {
            Some(Value::String(handle)) => (self.get(&handle)?, None),
            _ if WITHOUT_HANDLE.contains(&tool.name) => {
                (Toolbox::new(self.devices.clone()), Some(self.clone()))
            }
            _ => return Err(unknown_client("the argument session is missing")),
        };
        Ok(Running::start(toolbox.desk().clone(), |call| async move {
            let mut reply = toolbox.run(tool.name, arguments.into(), &call).await;
            // A caller that has gone would never learn its handle, and would hold the device for nothing.
            if let Some(clients) =
                newcomer.filter(|_| toolbox.current().is_some() && !call.cancel.is_cancelled())
            {
                reply.text = format!(
                    "{HANDLE}={} (pass it to every later call)\n{}",
                    clients.admit(toolbox),
                    reply.text
                );
            }
            reply
        }))
    }

    fn admit(&self, toolbox: Toolbox) -> String {
        let handle = Uuid::new_v4().simple().to_string();
        lock(&self.known).insert(handle.clone(), (toolbox, Instant::now()));
        tokio::spawn(self.clone().forget_when_idle(handle.clone()));
        handle
    }

    async fn forget_when_idle(self, handle: String) {
        let expiry = || lock(&self.known).get(&handle).map(|(_, used)| *used + IDLE_LIFE);
        while let Some(expiry) = expiry().filter(|expiry| *expiry > Instant::now()) {
            tokio::time::sleep_until(expiry).await;
        }
        let forgotten = lock(&self.known).remove(&handle);
        if let Some((toolbox, _)) = forgotten {
            toolbox.close().await;
        }
    }
}
