//! Getting a tree out of a device that may not want to give one.

use std::sync::Arc;
use std::time::Duration;

use ios_device::DeviceKind;
use ios_device::driver::{Detail, Driver, FULL_DEPTH, Trouble};
use ios_screen::{Rect, Tree, TreeError};
use tokio::time::Instant;

use super::long_values::LongValues;
use crate::api::{Code, Fault};
use crate::link::{Link, Setbacks};
use crate::wait::LEFT_UNREAD;

/// What `visible` has been measured to take for each node.
const PHONE_VISIBILITY: Duration = Duration::from_millis(15);
const SIMULATOR_VISIBILITY: Duration = Duration::from_millis(3);
/// No device has been seen to need more than this many lean reads' time for it.
const LEAN_READS: u32 = 15;
const TELLING_TREE: usize = 100;

pub struct Sources {
    link: Arc<Link>,
    depth: u32,
    unread: Option<Unread>,
    long_values: LongValues,
    /// What `visible` took for each node, the last time that it was asked for.
    visibility_cost: Option<Duration>,
}

/// An app whose tree is not to be read for a while.
struct Unread {
    app: String,
    until: Instant,
    why: String,
}

/// A page source, and the tree in it.
pub struct Source {
    pub text: Arc<str>,
    pub tree: Tree,
    /// When the request for it was made.
    pub began: Instant,
}

impl Sources {
    pub fn new(link: Arc<Link>) -> Self {
        Self {
            link,
            depth: FULL_DEPTH,
            unread: None,
            long_values: LongValues::default(),
            visibility_cost: None,
        }
    }

    /// How many levels the latest read could have, unless the app is being left unread.
    pub fn depth(&self) -> Option<u32> {
        if self.unread.is_some() { None } else { Some(self.depth) }
    }

    /// Why the app in front is being left unread, if it is.
    pub fn why_unread(&self) -> Option<&str> {
        self.unread.as_ref().map(|unread| unread.why.as_str())
    }

    /// The tree without `visible`. A reply that was cut short is as good as a failed one, so is asked for again.
    pub async fn lean(&mut self) -> Result<Source, Fault> {
        match self.lean_once().await {
            Err(fault) if fault.code == Code::ScreenUnreadable && self.unread.is_none() => {
                self.lean_once().await
            }
            source => source,
        }
    }

    /// What a read with `visible` would take, given the lean one.
    pub fn estimate_visibility(&self, nodes: usize, lean_cost: Duration) -> Duration {
        let is_phone = self.link.device().info().kind == DeviceKind::Phone;
        let usual = if is_phone { PHONE_VISIBILITY } else { SIMULATOR_VISIBILITY };
        match self.visibility_cost {
            Some(measured) => measured * nodes as u32,
            None => (usual * nodes as u32).min(lean_cost * LEAN_READS),
        }
    }

    pub async fn with_visibility(&mut self) -> Result<Source, Fault> {
        let began = Instant::now();
        let text = self.link.ask(|driver| driver.source(Detail::Visibility)).await?;
        let source = self.parse(text, began).await?;
        // A small tree's time is mostly the request's own.
        if source.tree.node_count() >= TELLING_TREE {
            self.visibility_cost = Some(began.elapsed() / source.tree.node_count() as u32);
        }
        Ok(source)
    }

    async fn lean_once(&mut self) -> Result<Source, Fault> {
        let (text, began) = loop {
            if let Some(window) = self.unread_window().await? {
                let Rect { x, y, width, height } = window;
                let root = format!(
                    r#"<XCUIElementTypeApplication x="{x}" y="{y}" width="{width}" height="{height}"/>"#
                );
                break (root, Instant::now());
            }
            match self.fetch().await? {
                Some(fetched) => break fetched,
                None => self.leave_unread("reading this app's tree crashes WebDriverAgent".into()).await?,
            }
        };
        self.parse(text, began).await
    }

    /// A snapshot that keeps failing is tried shallower. `None` if it has twice taken the runner down.
    async fn fetch(&mut self) -> Result<Option<(String, Instant)>, Fault> {
        let (link, mut setbacks) = (&self.link, Setbacks::default());
        let (mut crashes, mut was_cut_off) = (0, false);
        self.depth = FULL_DEPTH;
        while crashes < 2 {
            link.driver().set_depth(self.depth);
            if let Err(error) = link.once(Driver::prepare).await {
                link.recover(error, &mut setbacks).await?;
                continue;
            }
            let began = Instant::now();
            let error = match link.once(|driver| driver.source(Detail::Lean)).await {
                Ok(text) => return Ok(Some((text, began))),
                Err(error) => error,
            };
            // A connection can drop by itself. Only a runner that died has also forgotten its session.
            crashes += u32::from(was_cut_off && error.trouble == Trouble::NoSession);
            was_cut_off =
                error.trouble == Trouble::ReplyLost || (was_cut_off && error.trouble == Trouble::Unreachable);
            if error.trouble == Trouble::NoSnapshot && setbacks.any() {
                self.depth = self.depth * 2 / 3;
            }
            link.recover(error, &mut setbacks).await?;
        }
        Ok(None)
    }

    async fn parse(&mut self, text: String, began: Instant) -> Result<Source, Fault> {
        let mut tree = match Tree::parse(&text) {
            Ok(tree) => tree,
            Err(error @ (TreeError::TooLarge | TreeError::TooManyNodes | TreeError::TooDeep)) => {
                self.leave_unread(error.to_string()).await?;
                return Err(Fault::new(Code::ScreenUnreadable, error.to_string(), "Tap by position."));
            }
            Err(error) => return Err(Fault::new(Code::ScreenUnreadable, error.to_string(), "Look again.")),
        };
        if tree.bundle_id().is_none() {
            tree.set_bundle_id(self.link.ask(Driver::front_app).await?);
        }
        self.long_values.complete(&mut tree, &self.link).await;
        Ok(Source { text: text.into(), tree, began })
    }

    /// Stops reading the app in front, so that screenshots and point taps are not held up by its tree.
    async fn leave_unread(&mut self, why: String) -> Result<(), Fault> {
        self.link.driver().set_depth(0);
        let app = self.link.ask(Driver::front_app).await?;
        self.unread = Some(Unread { app, until: Instant::now() + LEFT_UNREAD, why });
        Ok(())
    }

    /// The frame of the app in front, while that is not to be read.
    async fn unread_window(&mut self) -> Result<Option<Rect>, Fault> {
        let Some(Unread { app, until, .. }) = &self.unread else { return Ok(None) };
        let is_in_front = Instant::now() < *until
            && match self.link.ask(Driver::active_apps).await? {
                Some(apps) => apps.contains(app),
                None => self.link.ask(Driver::front_app).await? == *app,
            };
        if !is_in_front {
            self.unread = None;
            return Ok(None);
        }
        self.link.ask(Driver::window).await.map(Some)
    }
}
