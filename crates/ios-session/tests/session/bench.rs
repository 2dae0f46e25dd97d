//! A session on a virtual phone that the test also holds.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use ios_session::device::driver::{Driver, WdaDriver};
use ios_session::device::wda::{Frames, Transport, TransportError};
use ios_session::device::{
    Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource, Pool, PoolOptions, Progress, Route,
};
use ios_session::screen::Ref;
use ios_session::{
    Action, Answer, ApprovalRequest, Approver, Call, Code, Failure, Outcome, Session, Settings, Text, Typing,
};
use ios_virtual::ui::{App, Page, Row};
use ios_virtual::{Deed, Dropped, Fault, Options, VirtualPhone};
use serde_json::{Value, json};

pub const APP: &str = "com.example.app";
pub const SECRET: &str = "correct-h0rse-battery";

/// A model's turn between two calls.
pub async fn think() {
    tokio::time::sleep(Duration::from_millis(500)).await;
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn app(rows: impl IntoIterator<Item = Row>) -> App {
    App::new(APP, "Example").page(Page::new("Home").rows(rows))
}

/// Rows that only fill a page.
pub fn filler(count: usize) -> impl Iterator<Item = Row> {
    (0..count).map(|index| Row::button(format!("Row {index}")))
}

pub fn secret(name: &str, target: &str) -> Action {
    let (text, target) = (Text::Secret(name.into()), Some(target.into()));
    Action::Type(Typing { text, target, clear_first: false, submit: false })
}

#[derive(Clone)]
pub struct Setup {
    pub options: Options,
    pub kind: DeviceKind,
    pub frames: bool,
    /// Whether the stream sends real pictures, which is slow, and not just a hash of each.
    pub pictures: bool,
    /// How often the stream sends each picture, as it does those of a slow video.
    pub repeats: usize,
    /// Whether a dead runner can be started again.
    pub revives: bool,
    pub settings: Settings,
    /// Another driver than WebDriverAgent's, made from that one.
    pub driver: fn(WdaDriver) -> Arc<dyn Driver>,
}

impl Default for Setup {
    fn default() -> Self {
        let settings =
            Settings { secrets: [("demo".into(), SECRET.into())].into(), ocr: None, ..Settings::default() };
        Self {
            options: Options::default(),
            kind: DeviceKind::Simulator,
            frames: true,
            pictures: false,
            repeats: 1,
            revives: false,
            settings,
            driver: |wda| Arc::new(wda),
        }
    }
}

/// Sees each request's address and body on its way. It may change the body, or answer in the phone's place.
type Meddler = Box<dyn FnMut(&VirtualPhone, &http::Uri, &mut Value) -> Option<Value> + Send>;

#[derive(Clone)]
struct Wire {
    phone: VirtualPhone,
    info: DeviceInfo,
    setup: Setup,
    meddler: Arc<Mutex<Option<Meddler>>>,
    frozen: Arc<Mutex<Option<u64>>>,
}

#[async_trait]
impl Transport for Wire {
    async fn send(&self, mut request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let mut body = serde_json::from_slice(request.body()).unwrap_or_default();
        let answer = self
            .meddler
            .lock()
            .unwrap()
            .as_mut()
            .and_then(|meddle| meddle(&self.phone, request.uri(), &mut body));
        if let Some(value) = answer {
            let status = if value["error"].is_null() { 200 } else { 400 };
            let reply = json!({"value": value}).to_string();
            if self.setup.kind == DeviceKind::Phone {
                // About what a phone's lean read takes for a tree of this length.
                tokio::time::sleep(Duration::from_micros(7) * reply.len() as u32).await;
            }
            return Ok(http::Response::builder().status(status).body(reply.into()).unwrap());
        }
        if !body.is_null() {
            *request.body_mut() = body.to_string().into();
        }
        self.phone.handle(request).await.map_err(|dropped| match dropped {
            Dropped::Refused => TransportError::NotSent("refused".into()),
            Dropped::Reset => TransportError::ReplyLost("reset".into()),
        })
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        self.setup.frames.then(|| Box::new(Stream { wire: self.clone(), pending: Vec::new() }) as _)
    }
}

struct Stream {
    wire: Wire,
    pending: Vec<u64>,
}

#[async_trait]
impl Frames for Stream {
    async fn next(&mut self) -> Option<Bytes> {
        if self.wire.setup.pictures {
            tokio::time::sleep(ms(50)).await;
            return Some(self.wire.phone.screenshot_png().into());
        }
        if self.pending.is_empty() {
            let picture = self.wire.frozen.lock().unwrap().unwrap_or_else(|| self.wire.phone.picture_hash());
            self.pending = vec![picture; self.wire.setup.repeats];
        }
        // A frame is already old when it arrives.
        tokio::time::sleep(ms(50)).await;
        Some(self.pending.pop()?.to_le_bytes().to_vec().into())
    }
}

#[async_trait]
impl Device for Wire {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn transport(&self) -> Arc<dyn Transport> {
        Arc::new(self.clone())
    }

    fn driver(&self, request_timeout: Duration) -> Arc<dyn Driver> {
        (self.setup.driver)(WdaDriver::new(self.transport(), request_timeout))
    }

    async fn revive(&self) -> Result<(), DeviceError> {
        if self.setup.revives {
            self.phone.inject(Fault::RestartRunner(Duration::ZERO));
        }
        Ok(())
    }

    async fn shutdown(&self) {}
}

#[async_trait]
impl DeviceSource for Wire {
    async fn list(&self) -> Result<Vec<DeviceInfo>, DeviceError> {
        Ok(vec![self.info.clone()])
    }

    async fn connect(&self, _: &DeviceInfo, _: &Progress) -> Result<Arc<dyn Device>, DeviceError> {
        Ok(Arc::new(self.clone()))
    }
}

pub struct Bench {
    pub phone: VirtualPhone,
    pub session: Session,
    frozen: Arc<Mutex<Option<u64>>>,
    meddler: Arc<Mutex<Option<Meddler>>>,
}

impl Bench {
    pub async fn with(rows: impl IntoIterator<Item = Row>) -> Self {
        Self::open(app(rows), Setup::default()).await
    }

    pub async fn open(app: App, setup: Setup) -> Self {
        Self::open_meddled(app, setup, |_, _, _| None).await
    }

    /// The same, with a [meddler](Self::meddle) from the first request.
    pub async fn open_meddled(
        app: App,
        setup: Setup,
        mut meddler: impl FnMut(&VirtualPhone, &str, &mut Value) -> Option<Value> + Send + 'static,
    ) -> Self {
        let meddler: Meddler = Box::new(move |phone, uri, body| meddler(phone, uri.path(), body));
        let phone = VirtualPhone::new(setup.options);
        phone.install(app);
        assert!(phone.open(APP));
        tokio::time::sleep(Duration::from_secs(5)).await;
        let info = DeviceInfo {
            id: "bench".into(),
            name: "Bench".into(),
            kind: setup.kind,
            os_version: "26.5".into(),
            route: Route::InProcess,
            booted: true,
            blocker: None,
        };
        let (meddler, frozen) = (Arc::new(Mutex::new(Some(meddler))), Arc::<Mutex<_>>::default());
        let pool = Pool::new(
            vec![Arc::new(Wire {
                phone: phone.clone(),
                info,
                setup: setup.clone(),
                meddler: meddler.clone(),
                frozen: frozen.clone(),
            })],
            PoolOptions::default(),
        );
        let lease = pool.acquire(Some("bench"), &(Arc::new(|_: &str| {}) as Progress)).await.unwrap();
        let bench =
            Self { phone, meddler, frozen, session: Session::open(lease, setup.settings).await.unwrap() };
        bench.observe().await;
        bench
    }

    pub fn meddle(
        &self,
        mut meddler: impl FnMut(&VirtualPhone, &str, &mut Value) -> Option<Value> + Send + 'static,
    ) {
        *self.meddler.lock().unwrap() =
            Some(Box::new(move |phone, uri, body| meddler(phone, uri.path(), body)));
    }

    /// Has the stream go on sending the present picture, or follow the screen again.
    pub fn freeze_stream(&self, is_frozen: bool) {
        *self.frozen.lock().unwrap() = is_frozen.then(|| self.phone.picture_hash());
    }

    /// Answers every read with a window that holds these nodes, given whether `visible` was asked for.
    pub fn show_source(&self, mut nodes: impl FnMut(bool) -> String + Send + 'static) {
        const FRAME: &str = r#"x="0" y="0" width="402" height="874""#;
        *self.meddler.lock().unwrap() = Some(Box::new(move |_, uri, _| {
            uri.path().ends_with("/source").then(|| {
                let nodes = nodes(!uri.query().unwrap_or_default().contains("visible"));
                let window = format!("<XCUIElementTypeWindow {FRAME}>{nodes}</XCUIElementTypeWindow>");
                json!(format!(r#"<XCUIElementTypeApplication bundleId="{APP}" {FRAME}>{window}</XCUIElementTypeApplication>"#))
            })
        }));
    }

    /// Answers the next so many requests for a route in the phone's place.
    pub fn answer(&self, route: &'static str, times: usize, value: Value) {
        let mut answers = std::iter::repeat_n(value, times);
        self.meddle(move |_, path, _| path.ends_with(route).then(|| answers.next()).flatten());
    }

    /// Injects a fault just as the next request for a route is sent.
    pub fn inject_before(&self, route: &'static str, fault: Fault) {
        let mut fault = Some(fault);
        self.meddle(move |phone, path, _| {
            fault.take_if(|_| path.ends_with(route)).into_iter().for_each(|fault| phone.inject(fault));
            None
        });
    }

    pub async fn observe(&self) -> String {
        think().await;
        self.session.observe(&self.session.view(), &Call::default()).await.unwrap().to_string()
    }

    pub async fn reference(&self, label: &str) -> Ref {
        let screen = self.observe().await;
        let line = screen.lines().find(|line| line.starts_with('e') && line.contains(label));
        line.unwrap_or_else(|| panic!("no {label} in {screen}")).split(' ').next().unwrap().parse().unwrap()
    }

    pub async fn call(&self, action: Action, call: &Call) -> Result<Outcome, Failure> {
        think().await;
        self.session.act(action, call).await
    }

    pub async fn ok(&self, action: Action) -> Outcome {
        self.call(action, &Call::default()).await.unwrap_or_else(|failure| panic!("{failure}"))
    }

    pub async fn fails(&self, action: Action, code: Code) -> Failure {
        let failure =
            self.call(action, &Call::default()).await.map(|outcome| outcome.to_string()).unwrap_err();
        assert_eq!(failure.code, code, "{failure}");
        failure
    }

    pub fn value(&self, key: &str) -> String {
        self.phone.value(APP, key).unwrap_or_default()
    }

    pub fn taps(&self) -> Vec<String> {
        self.phone.events().iter().filter_map(|event| event.tapped().map(str::to_owned)).collect()
    }

    pub fn deeds(&self, kind: Deed) -> usize {
        self.phone.events().iter().filter(|event| event.deed().is_some_and(|(deed, _)| deed == kind)).count()
    }
}

/// A person who gives these answers in turn, and does something else while thinking.
pub struct Person {
    answers: Mutex<VecDeque<Answer>>,
    pub asked: Mutex<Vec<ApprovalRequest>>,
    meanwhile: Box<dyn Fn() + Send + Sync>,
}

impl Person {
    pub fn saying(answers: impl IntoIterator<Item = Answer>) -> Arc<Self> {
        Self::while_doing(answers, || {})
    }

    pub fn while_doing(
        answers: impl IntoIterator<Item = Answer>,
        meanwhile: impl Fn() + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            answers: Mutex::new(answers.into_iter().collect()),
            asked: Mutex::default(),
            meanwhile: Box::new(meanwhile),
        })
    }

    pub fn call(self: &Arc<Self>) -> Call {
        Call { approver: Some(self.clone()), ..Call::default() }
    }
}

#[async_trait]
impl Approver for Person {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        self.asked.lock().unwrap().push(request.clone());
        (self.meanwhile)();
        tokio::time::sleep(Duration::from_secs(2)).await;
        self.answers.lock().unwrap().pop_front().expect("the person was asked once too often")
    }
}
