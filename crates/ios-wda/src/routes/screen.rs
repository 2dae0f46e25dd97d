//! Reading the screen: its tree, picture, focus and alerts.

use ios_screen::Rect;
use serde::Deserialize;
use serde_json::json;

use super::{decode_base64, optional};
use crate::client::Request;
use crate::{Wda, WdaError};

/// How much a tree read asks the device for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// One snapshot and nothing more.
    Lean,
    /// Also each node's `visible` flag, at one cross-process query a node.
    Visibility,
}

/// An element that WDA has looked up.
#[derive(Debug, Clone, Deserialize)]
pub struct RemoteElement {
    #[serde(rename = "ELEMENT")]
    pub(crate) id: String,
    /// Where it is.
    pub rect: Rect,
}

/// A finding of XCTest's accessibility audit.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditIssue {
    /// What is wrong.
    pub compact_description: String,
    /// The element that it concerns.
    pub element: String,
}

impl Wda {
    /// The accessibility tree of the app in front, as XML.
    pub async fn source(&self, detail: Detail) -> Result<String, WdaError> {
        let path = match detail {
            Detail::Lean => "/source?format=xml&excluded_attributes=visible,accessible",
            Detail::Visibility => "/source?format=xml&excluded_attributes=accessible",
        };
        self.call(Request::get(path)).await
    }

    /// The frame of the app in front, in points.
    pub async fn window_rect(&self) -> Result<Rect, WdaError> {
        self.call(Request::get("/window/rect")).await
    }

    /// A PNG of the screen.
    pub async fn screenshot(&self) -> Result<Vec<u8>, WdaError> {
        // Identical requests in flight share one reply, which could predate this one.
        let path = format!("/screenshot?n={}", self.requests());
        decode_base64(self.sessionless(Request::get(&path)).await?)
    }

    /// The element that has keyboard focus.
    pub async fn focused(&self) -> Result<Option<RemoteElement>, WdaError> {
        optional(self.call(Request::get("/element/active")).await)
    }

    /// Every element of one XCTest type, such as `PickerWheel`.
    pub async fn elements_of_type(&self, kind: &str) -> Result<Vec<RemoteElement>, WdaError> {
        let body = json!({"using": "class name", "value": format!("XCUIElementType{kind}")});
        self.call(Request::post("/elements", body)).await
    }

    /// The elements with this frame that have a value.
    pub async fn valued_at(
        &self,
        Rect { x, y, width, height }: Rect,
    ) -> Result<Vec<RemoteElement>, WdaError> {
        let predicate = format!(
            "rect.x == {x} AND rect.y == {y} AND rect.width == {width} AND rect.height == {height} AND value != nil"
        );
        self.call(Request::post("/elements", json!({"using": "predicate string", "value": predicate}))).await
    }

    /// An element's whole value, of which a page source has only 512 bytes.
    pub async fn value_of(&self, element: &RemoteElement) -> Result<Option<String>, WdaError> {
        self.call(Request::get(&format!("/element/{}/attribute/value", element.id))).await
    }

    /// The text and buttons of the alert in front, SpringBoard's included. Costs two snapshots or more.
    pub async fn alert(&self) -> Result<Option<(String, Vec<String>)>, WdaError> {
        let text = optional(self.call::<Option<String>>(Request::get("/alert/text")).await)?;
        let Some(text) = text else { return Ok(None) };
        Ok(self.alert_buttons().await?.map(|buttons| (text.unwrap_or_default(), buttons)))
    }

    pub(super) async fn alert_buttons(&self) -> Result<Option<Vec<String>>, WdaError> {
        optional(self.call(Request::get("/wda/alert/buttons")).await)
    }

    /// Runs XCTest's accessibility audit on the app in front (iOS 17 and later).
    pub async fn accessibility_audit(&self) -> Result<Vec<AuditIssue>, WdaError> {
        self.call(Request::post("/wda/performAccessibilityAudit", json!({})).lasting(self.timeout)).await
    }
}
