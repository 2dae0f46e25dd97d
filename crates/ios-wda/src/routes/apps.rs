//! Starting, stopping and asking after apps.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::client::Request;
use crate::{Wda, WdaError};

/// What an app is started with. A running app is only brought forward, and gets none of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LaunchOptions {
    /// Process arguments.
    pub arguments: Vec<String>,
    /// Environment variables.
    pub environment: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct App {
    bundle_id: String,
}

/// `XCUIApplicationStateNotRunning`; every higher state is running.
const NOT_RUNNING: u8 = 1;

impl Wda {
    /// Starts an app, or brings it forward.
    pub async fn launch(&self, bundle_id: &str, options: &LaunchOptions) -> Result<(), WdaError> {
        let body = json!({
            "bundleId": bundle_id,
            "arguments": options.arguments,
            "environment": options.environment,
            "shouldWaitForQuiescence": false,
        });
        // A first launch on a cold simulator is slow.
        self.call::<IgnoredAny>(Request::post("/wda/apps/launch", body).lasting(self.timeout)).await.map(drop)
    }

    /// Stops an app, if it is running.
    pub async fn terminate(&self, bundle_id: &str) -> Result<(), WdaError> {
        self.command("/wda/apps/terminate", json!({"bundleId": bundle_id})).await
    }

    /// Whether an app has a process, in front or not.
    pub async fn is_running(&self, bundle_id: &str) -> Result<bool, WdaError> {
        let state: u8 = self.call(Request::post("/wda/apps/state", json!({"bundleId": bundle_id}))).await?;
        Ok(state > NOT_RUNNING)
    }

    /// The apps that are on screen. Takes no snapshot.
    pub async fn active_apps(&self) -> Result<Vec<String>, WdaError> {
        let apps: Vec<App> = self.call(Request::get("/wda/apps/list")).await?;
        Ok(apps.into_iter().map(|app| app.bundle_id).collect())
    }

    /// The app that reads and gestures go to.
    pub async fn front_app(&self) -> Result<String, WdaError> {
        Ok(self.call::<App>(Request::get("/wda/activeAppInfo")).await?.bundle_id)
    }

    /// Opens a URL in the app that handles it.
    pub async fn open_url(&self, url: &str) -> Result<(), WdaError> {
        self.command("/url", json!({"url": url})).await
    }

    /// Shows the home screen. Unlike the Home button, this does not stall the next snapshot.
    pub async fn go_home(&self) -> Result<(), WdaError> {
        self.sessionless::<IgnoredAny>(Request::post("/wda/homescreen", json!({}))).await.map(drop)
    }
}
