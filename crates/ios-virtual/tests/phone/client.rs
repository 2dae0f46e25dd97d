//! The least client that can drive the phone.

use std::time::Duration;

use ios_virtual::ui::{App, Page, Row};
use ios_virtual::{Deed, Dropped, Options, VirtualPhone};
use serde_json::{Value, json};

pub const CUSTOM: &str = "com.example.custom";

#[derive(Clone)]
pub struct Client {
    pub phone: VirtualPhone,
    pub prefix: String,
}

pub async fn wait(millis: u64) {
    tokio::time::sleep(Duration::from_millis(millis)).await;
}

pub fn finger(id: &str, path: &[(f64, f64, u64)]) -> Value {
    let mut items: Vec<_> = path
        .iter()
        .map(|(x, y, time)| json!({ "type": "pointerMove", "x": x, "y": y, "duration": time }))
        .collect();
    items.insert(1, json!({ "type": "pointerDown" }));
    items.extend([json!({ "type": "pause", "duration": 50 }), json!({ "type": "pointerUp" })]);
    json!({ "type": "pointer", "id": id, "parameters": { "pointerType": "touch" }, "actions": items })
}

impl Client {
    /// A session with WebDriverAgent's own waits off.
    pub async fn new(options: Options) -> Self {
        let mut client = Self { phone: VirtualPhone::new(options), prefix: String::new() };
        client.connect().await;
        client
    }

    pub async fn on(bundle: &str, page: &str) -> Self {
        let client = Self::new(Options::default()).await;
        assert!(client.phone.open_page(bundle, page));
        client
    }

    pub async fn custom(rows: impl IntoIterator<Item = Row>) -> Self {
        let client = Self::new(Options::default()).await;
        client.phone.install(App::new(CUSTOM, "Custom").page(Page::new("Main").rows(rows)));
        assert!(client.phone.open(CUSTOM));
        client
    }

    pub async fn connect(&mut self) {
        let (_, session) = self.bare("POST", "/session", json!({ "capabilities": {} })).await.unwrap();
        self.prefix = format!("/session/{}", session["sessionId"].as_str().unwrap());
        self.post(
            "/appium/settings",
            json!({ "settings": { "waitForIdleTimeout": 0, "animationCoolOffTimeout": 0 } }),
        )
        .await;
    }

    pub async fn bare(&self, method: &str, path: &str, body: Value) -> Result<(u16, Value), Dropped> {
        let request =
            http::Request::builder().method(method).uri(path).body(body.to_string().into()).unwrap();
        let response = self.phone.handle(request).await?;
        let mut reply: Value = serde_json::from_slice(response.body()).unwrap();
        Ok((response.status().as_u16(), reply["value"].take()))
    }

    pub async fn send(&self, method: &str, path: &str, body: Value) -> Result<(u16, Value), Dropped> {
        self.bare(method, &format!("{}{path}", self.prefix), body).await
    }

    async fn succeed(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, value) = self.send(method, path, body).await.unwrap();
        assert_eq!(status, 200, "{path}: {value}");
        value
    }

    pub async fn get(&self, path: &str) -> Value {
        self.succeed("GET", path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        self.succeed("POST", path, body).await
    }

    /// The status and the name of the error.
    pub async fn failure(&self, method: &str, path: &str, body: Value) -> String {
        let (status, value) = self.send(method, path, body).await.unwrap();
        format!("{status} {}", value["error"].as_str().unwrap_or_default())
    }

    pub async fn source(&self) -> String {
        self.get("/source").await.as_str().unwrap().into()
    }

    /// The path of the first element that a predicate matches.
    pub async fn find(&self, predicate: &str) -> String {
        let found = self.post("/element", json!({ "using": "predicate string", "value": predicate })).await;
        format!("/element/{}", found["ELEMENT"].as_str().unwrap())
    }

    pub async fn rect(&self, predicate: &str) -> [f64; 4] {
        let rect = self.get(&format!("{}/rect", self.find(predicate).await)).await;
        ["x", "y", "width", "height"].map(|part| rect[part].as_f64().unwrap())
    }

    pub async fn centre(&self, predicate: &str) -> (f64, f64) {
        let [x, y, width, height] = self.rect(predicate).await;
        (x + width / 2.0, y + height / 2.0)
    }

    pub async fn stroke(&self, path: &[(f64, f64, u64)]) {
        self.post("/actions", json!({ "actions": [finger("one", path)] })).await;
    }

    pub async fn tap_at(&self, (x, y): (f64, f64)) {
        self.stroke(&[(x, y, 0)]).await;
        self.settle().await;
    }

    /// Taps what is visible with this label or placeholder.
    pub async fn tap(&self, label: &str) {
        let predicate = format!("(label == '{label}' OR placeholderValue == '{label}') AND visible == 1");
        self.tap_at(self.centre(&predicate).await).await;
    }

    pub async fn keys(&self, text: &str) {
        self.post("/wda/keys", json!({ "value": [text] })).await;
    }

    pub async fn settle(&self) {
        while !self.phone.is_settled() {
            wait(50).await;
        }
    }

    pub fn value(&self, key: &str) -> String {
        self.phone.value(&self.phone.foreground(), key).unwrap_or_default()
    }

    pub fn title(&self) -> String {
        self.phone.page_title().unwrap_or_default()
    }

    pub fn deeds(&self) -> Vec<(Deed, String)> {
        self.phone
            .events()
            .iter()
            .filter_map(|event| event.deed().map(|(deed, detail)| (deed, detail.into())))
            .collect()
    }
}
