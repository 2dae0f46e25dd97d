//! Getting a tree out of a device that may not want to give one.

use std::time::Duration;

use ios_wda::{Detail, FULL_DEPTH, WdaError};
use tokio::time::Instant;

use crate::failure::Fault;
use crate::pipeline::Run;

/// How long an app whose tree cannot be had is left unread.
const BLIND_FOR: Duration = Duration::from_secs(60);

/// An app whose tree is not to be read for a while.
pub(crate) struct Blind {
    app: String,
    until: Instant,
    /// The reason, for the caller.
    pub why: String,
}

impl Run<'_> {
    /// The lean tree, and when the request for it was made.
    ///
    /// A snapshot that keeps failing is tried shallower. An app whose tree twice takes the runner down
    /// is left unread for a while, as an unreadable screen that screenshots and point taps still serve.
    pub(crate) async fn lean_source(&mut self) -> Result<(String, Instant), Fault> {
        if let Some(source) = self.stand_in_source().await? {
            return Ok((source, Instant::now()));
        }
        let link = &self.rig.link;
        let (mut depth, mut failures, mut crashes, mut was_cut_off) = (FULL_DEPTH, 0, 0, false);
        while crashes < 2 {
            link.wda.set_depth(depth);
            let error = match link.wda.prepare().await {
                Ok(()) => {
                    let began = Instant::now();
                    match link.wda.source(Detail::Lean).await {
                        Ok(source) => return Ok((source, began)),
                        Err(error) => error,
                    }
                }
                Err(error) => {
                    link.recover(error, &mut failures).await?;
                    continue;
                }
            };
            // A connection can drop by itself. Only a runner that died has also forgotten its session.
            crashes += u32::from(was_cut_off && matches!(error, WdaError::NoSession));
            was_cut_off = matches!(error, WdaError::ReplyLost(_))
                || (was_cut_off && matches!(error, WdaError::Unreachable(_)));
            if matches!(error, WdaError::Stale(_)) && failures > 0 {
                depth = depth * 2 / 3;
            }
            link.recover(error, &mut failures).await?;
        }
        self.go_blind("reading this app's tree crashes WebDriverAgent".into()).await?;
        Box::pin(self.lean_source()).await
    }

    /// Stops reading the app in front, so that screenshots and point taps are not held up by its tree.
    pub(crate) async fn go_blind(&mut self, why: String) -> Result<(), Fault> {
        let link = &self.rig.link;
        link.wda.set_depth(0);
        let app = link.ask(|| link.wda.front_app()).await?;
        self.rig.sight.blind = Some(Blind { app, until: Instant::now() + BLIND_FOR, why });
        Ok(())
    }

    /// A tree with nothing but its root, while the app in front is not to be read.
    async fn stand_in_source(&mut self) -> Result<Option<String>, Fault> {
        let Some(Blind { app, until, .. }) = &self.rig.sight.blind else { return Ok(None) };
        let link = &self.rig.link;
        if Instant::now() >= *until || !link.ask(|| link.wda.active_apps()).await?.contains(app) {
            self.rig.sight.blind = None;
            return Ok(None);
        }
        let rect = link.ask(|| link.wda.window_rect()).await?;
        Ok(Some(serde_json::json!({"type": "Application", "rect": rect}).to_string()))
    }
}
