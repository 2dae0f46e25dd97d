//! The checks of whose screen it is: Home, another app, an alert and a banner.

use std::time::Duration;

use ios_session::device::wda::{Detail, Wda};
use ios_session::screen::{Element, Role, Screen, Tree};
use ios_session::{Action, Button, Code, DeviceAction, Failure, LaunchOptions, Target};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{CONTACTS_APP, SETTINGS_APP, Trial, unchecked, unmet};

const SPRINGBOARD: &str = "com.apple.springboard";
/// May show notifications without having asked.
const MESSAGES_APP: &str = "com.apple.MobileSMS";
const BANNER: &str = "NotificationShortLookView";
const DISCARD: &str = "Discard Changes";
/// A phone's home screen can take 7 s to read. A read that has stalled takes a minute.
const STALL: Duration = Duration::from_secs(20);
const APPEARS_WITHIN: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(200);

impl Trial<'_> {
    /// Acts, and requires that the screen is then `app`'s, with something on it, and that no read stalled.
    async fn arrives(&mut self, name: &str, action: Action, app: &str) -> Result<(), Failure> {
        let began = Instant::now();
        self.session.act(action, self.call).await?;
        let is_shown = |screen: &Screen| screen.bundle_id() == Some(app) && screen.visible().next().is_some();
        let arrived = self.shows(Duration::ZERO, is_shown).await?;
        self.cost(name, began);
        if !arrived {
            return Err(unmet(format!("the screen that was read is not that of {app}")));
        }
        if began.elapsed() > STALL {
            return Err(unmet(format!("it stalled for {} s", began.elapsed().as_secs())));
        }
        Ok(())
    }

    async fn shows(&self, within: Duration, holds: impl Fn(&Screen) -> bool + Sync) -> Result<bool, Failure> {
        Ok(self.session.inspect(within, self.call, |screen| holds(screen).then_some(())).await?.is_some())
    }

    pub(super) async fn home_is_read(&mut self) -> Result<String, Failure> {
        self.restart(SETTINGS_APP).await?;
        self.arrives("Home", Action::Press(Button::Home), SPRINGBOARD).await?;
        Ok("the home screen was read, with no stall".into())
    }

    pub(super) async fn switches_are_followed(&mut self) -> Result<String, Failure> {
        let launch =
            |app: &str| Action::Launch { app: app.into(), fresh: false, options: LaunchOptions::default() };
        self.restart(CONTACTS_APP).await.map_err(no_contacts)?;
        for app in [SETTINGS_APP, CONTACTS_APP, SETTINGS_APP] {
            self.arrives("app switch", launch(app), app).await?;
        }
        Ok("each of three switches gave the new app's screen, with no stall".into())
    }

    /// Uses the question that Contacts asks about an unsaved draft, where a wrong answer costs nothing.
    pub(super) async fn alert_is_answered(&mut self) -> Result<String, Failure> {
        self.restart(CONTACTS_APP).await.map_err(no_contacts)?;
        let outcome = match self.abandon_a_draft().await {
            Ok(()) => self.discard_the_draft().await,
            // Its message could name a contact.
            Err(failure) => Err(unchecked(format!("Contacts does not look as expected ({})", failure.code))),
        };
        self.session.act(Action::Terminate(CONTACTS_APP.into()), self.call).await?;
        outcome
    }

    async fn abandon_a_draft(&self) -> Result<(), Failure> {
        self.session.act(Action::tap("Add"), self.call).await?;
        let field = self.first(|screen| screen.visible().find(|it| it.role == Role::Field)).await?;
        self.session.act(Action::type_into(field, "Test"), self.call).await?;
        let cancel = self.first(|screen| {
            ["Cancel", "Close"].into_iter().find_map(|label| screen.visible().find(|it| it.label == label))
        });
        self.session.act(Action::tap(cancel.await?), self.call).await.map(drop)
    }

    async fn first(&self, find: impl Fn(&Screen) -> Option<&Element> + Sync) -> Result<Target, Failure> {
        let found = self.session.inspect(APPEARS_WITHIN, self.call, |screen| Some(find(screen)?.reference));
        found.await?.map(Target::Ref).ok_or_else(|| unmet("a control is missing"))
    }

    async fn discard_the_draft(&mut self) -> Result<String, Failure> {
        let asks = |screen: &Screen| screen.visible().any(|button| button.label == DISCARD);
        let in_tree = self.shows(APPEARS_WITHIN, |screen| asks(screen) && screen.dialog().is_some()).await?;
        self.keep_tree("alert showing").await;
        let wda = self.wda();
        let buttons = wda.alert().await.map_err(unmet)?.unwrap_or_default().1;
        match (in_tree, buttons.iter().any(|button| button == DISCARD)) {
            (false, false) => return Err(unchecked("Contacts asked nothing about the draft")),
            (false, true) => return Err(unmet("the alert routes see a dialog that the tree does not show")),
            (true, false) => return Err(unmet("the tree shows a dialog that the alert routes do not see")),
            (true, true) => {}
        }
        // Past the gate, which would ask a person about a draft that is this check's own.
        wda.press_alert_button(DISCARD).await.map_err(unmet)?;
        if self.shows(APPEARS_WITHIN, |screen| !asks(screen)).await? {
            Ok("a dialog was in the tree, and its button was pressed by name".into())
        } else {
            Err(unmet("the dialog stayed after its button was pressed"))
        }
    }

    pub(super) async fn banner_is_seen_through(&mut self) -> Result<String, Failure> {
        self.restart(SETTINGS_APP).await?;
        let push =
            DeviceAction::Push { bundle_id: MESSAGES_APP.into(), payload: json!({"aps": {"alert": "Test"}}) };
        self.session
            .act(Action::Device(push), self.call)
            .await
            .map_err(|failure| unchecked(failure.message))?;
        let (wda, deadline) = (self.wda(), Instant::now() + APPEARS_WITHIN);
        let source = loop {
            match source_with_banner(&wda).await? {
                Some(source) => break source,
                None if Instant::now() < deadline => sleep(POLL).await,
                None => return Err(unchecked("no banner came into the tree")),
            }
        };
        let redact = |text: &str| self.session.redact(text).to_string();
        let redacted = Tree::parse(&source).and_then(|tree| tree.rewrite_source(&source, &redact));
        self.found.trees.push(("banner showing".into(), redacted.map_err(unmet)?));

        self.session.observe(&self.session.view(), self.call).await?;
        if !self.shows(Duration::ZERO, |screen| screen.bundle_id() == Some(SETTINGS_APP)).await? {
            return Err(unmet("under a banner, the screen that was read is not the app's"));
        }
        match source_with_banner(&self.wda()).await? {
            Some(_) => Ok("the app was read from under a banner".into()),
            None => Err(unchecked("the banner went before the app was read")),
        }
    }
}

async fn source_with_banner(wda: &Wda) -> Result<Option<String>, Failure> {
    let source = wda.source(Detail::Lean).await.map_err(unmet)?;
    Ok(if source.contains(BANNER) { Some(source) } else { None })
}

/// Contacts may be deleted or blocked. Any other failure to launch it is a finding.
fn no_contacts(failure: Failure) -> Failure {
    if failure.code == Code::AppNotFound || failure.code.is_refusal() {
        unchecked(failure.message)
    } else {
        failure
    }
}
