//! The one place where an action is allowed, asked about or refused.

use std::time::{Duration, Instant};

use ios_screen::Screen;

use crate::binding::binding;
use crate::judge::{Concern, Judge};
use crate::{
    Approval, Gesture, Halt, Hardware, Intent, Permit, Question, Refusal, Risk, Settings, Signs, link, scope,
};

/// The gate's answer.
#[derive(Debug)]
#[must_use]
pub enum Verdict<'g, G> {
    /// Perform it.
    Go(Permit<'g, G>),
    /// A person must agree first.
    Ask(Question),
    /// Nobody's yes can allow it.
    Refuse(Refusal),
}

/// Judges actions. It keeps no state.
#[derive(Debug, Clone)]
pub struct Gate {
    settings: Settings,
    hardware: Hardware,
    locale: String,
}

impl Gate {
    /// A gate for one device. The word tables are built when first needed.
    pub fn new(settings: Settings, hardware: Hardware) -> Self {
        Self { settings, hardware, locale: String::new() }
    }

    /// Tells it the device's locale, such as `eu_ES`, which helps it to know a page's language. It may be empty.
    #[must_use]
    pub fn with_locale(self, locale: &str) -> Self {
        Self { locale: locale.to_owned(), ..self }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Refuses an app that may be neither read nor touched.
    pub fn may_enter(&self, bundle_id: &str) -> Result<(), Refusal> {
        scope::may_enter(&self.settings, bundle_id)
    }

    /// Decides on an action.
    pub fn authorise<'g, G: Gesture>(
        &self,
        gesture: &'g G,
        screen: &Screen,
        halt: &Halt,
        signs: Signs,
    ) -> Verdict<'g, G> {
        let intent = &gesture.intent();
        if let Err(refusal) = self.admit(intent, screen, halt) {
            return Verdict::Refuse(refusal);
        }
        if !self.settings.enabled || self.is_trusted(intent, screen) {
            return Verdict::Go(Permit::new(gesture, screen));
        }
        let asked = self.concerns(intent, screen, signs).filter(|concern| match concern.risk {
            Risk::Contact => self.settings.confirm_reaching_a_person,
            Risk::Automation | Risk::Unknown => {
                self.settings.confirm_reaching_a_person || self.settings.confirm_destructive
            }
            _ => self.settings.confirm_destructive,
        });
        match asked.min_by_key(|concern| std::cmp::Reverse(concern.risk)) {
            Some(concern) => Verdict::Ask(Question::new(intent, screen, concern)),
            None => Verdict::Go(Permit::new(gesture, screen)),
        }
    }

    /// Whether the action is risky on this hardware, even if the settings let it through unasked.
    pub fn is_risky(&self, intent: &Intent, screen: &Screen) -> bool {
        self.concerns(intent, screen, Signs::default()).next().is_some()
    }

    /// The value for [`Signs::submits_secret`], from the intent and the screen as they are with secrets masked.
    pub fn submits_secret(&self, intent: &Intent, masked: &Screen) -> bool {
        Judge { settings: &self.settings, screen: masked, signs: Signs::default(), locale: &self.locale }
            .submits_secret(intent)
    }

    /// Spends an approval on the action, resolved again on a screen read after the person answered.
    pub fn redeem<'g, G: Gesture>(
        &self,
        approval: Approval,
        gesture: &'g G,
        screen: &Screen,
        halt: &Halt,
        now: Instant,
    ) -> Result<Permit<'g, G>, Refusal> {
        let intent = &gesture.intent();
        self.admit(intent, screen, halt)?;
        if now.saturating_duration_since(approval.given) > Duration::from_secs(self.settings.approval_ttl_s) {
            return Err(Refusal::ApprovalExpired);
        }
        if !approval.binding.holds_for(&binding(intent, screen)) {
            return Err(Refusal::ScreenChanged);
        }
        Ok(Permit::new(gesture, screen))
    }

    fn admit(&self, intent: &Intent, screen: &Screen, halt: &Halt) -> Result<(), Refusal> {
        halt.check()?;
        let app = match intent {
            Intent::OpenUrl(url) => link::app(url),
            // An app that cannot be named is on no allowlist.
            _ if intent.is_in_app() => Some(screen.bundle_id().unwrap_or("an unidentified app")),
            _ => intent.named_app(),
        };
        app.map_or(Ok(()), |app| self.may_enter(app))
    }

    /// The app whose being trusted would let this action through unasked. On a phone there is none.
    pub fn trustable_app<'s>(&self, intent: &Intent, screen: &'s Screen) -> Option<&'s str> {
        if self.hardware == Hardware::Simulator && intent.is_in_app() { screen.bundle_id() } else { None }
    }

    fn is_trusted(&self, intent: &Intent, screen: &Screen) -> bool {
        self.trustable_app(intent, screen)
            .is_some_and(|app| scope::is_listed(&self.settings.trusted_apps, app))
    }

    fn concerns(&self, intent: &Intent, screen: &Screen, signs: Signs) -> impl Iterator<Item = Concern> {
        let on_phone = self.hardware == Hardware::Phone;
        let is_housekeeping =
            matches!(intent, Intent::Uninstall(_) | Intent::ResetData(_) | Intent::ResetKeychain);
        let concerns = Judge { settings: &self.settings, screen, signs, locale: &self.locale }
            .concerns(intent)
            .into_iter();
        concerns.filter(move |c| {
            on_phone || !(is_housekeeping || matches!(c.risk, Risk::Permission | Risk::Security))
        })
    }
}
