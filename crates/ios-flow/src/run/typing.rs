//! Typing and copying, and keeping a secret out of the wrong field.

use std::time::Duration;

use ios_session::screen::{Element, Rect, Role, Screen, is_masked, one_line};
use ios_session::{Action, Code, Failure, Selector, Target, Text, Typing};
use tokio::time::Instant;

use super::Runner;
use crate::syntax::command::Aim;
use crate::syntax::{Step, template};

const FOCUS_WITHIN: Duration = Duration::from_secs(2);
const FOCUS_POLL: Duration = Duration::from_millis(200);

impl Runner<'_> {
    /// Types `inputText`.
    pub(super) async fn input(&mut self, text: String, step: &Step) -> Result<(), Failure> {
        match template_of(step).map(|written| (self.session_secret(&written), written)) {
            None => self.type_text(Text::Plain(text)).await,
            Some((Some(name), _)) => self.type_text(Text::Secret(name)).await,
            Some((None, written)) => {
                self.type_unwritten(template::scripts(&written).next().unwrap_or_default(), text).await
            }
        }
    }

    /// Types text that the flow's file does not hold. In a password field it is a secret, whatever its name.
    pub(super) async fn type_unwritten(&mut self, name: &str, text: String) -> Result<(), Failure> {
        if !self.concealed.contains(&text) && self.is_password_focused().await? {
            self.conceal(name, &text)?;
        }
        self.type_text(Text::Plain(text)).await
    }

    /// Sets a control. The same goes for an expression's value, if the control is a password field or its caption.
    pub(super) async fn set_value(
        &mut self,
        control: &Aim,
        value: String,
        step: &Step,
    ) -> Result<(), Failure> {
        let target = self.aim(control, step.is_optional).await?;
        if let Some(written) = template_of(step) {
            let frame = |screen: &Screen| match &target {
                Target::Selector(selector) => selector.select(screen).first().map(|element| element.rect),
                place => place.point_on(screen).map(|point| Rect::new(point.x, point.y, 1.0, 1.0)),
            };
            let frame = self.session.inspect(self.patience(step.is_optional), &self.call, frame).await?;
            let is_it = |field: &Rect| {
                frame.is_some_and(|frame| field.y < frame.bottom() && frame.y < field.bottom())
            };
            if self.password_fields().await?.iter().any(is_it) {
                self.conceal(template::scripts(&written).next().unwrap_or_default(), &value)?;
            }
        }
        self.act(Action::SetValue { target, value }, step.is_optional).await.map(drop)
    }

    async fn password_fields(&self) -> Result<Vec<Rect>, Failure> {
        let frames = |screen: &Screen| {
            let fields = screen.elements().iter().filter(|element| element.role == Role::SecureField);
            Some(fields.map(|field| field.rect).collect())
        };
        Ok(self.session.inspect(Duration::ZERO, &self.call, frames).await?.unwrap_or_default())
    }

    async fn is_password_focused(&self) -> Result<bool, Failure> {
        let fields = self.password_fields().await?;
        let has_focus = |focus: Rect| fields.iter().any(|frame| frame.contains(focus.centre()));
        Ok(!fields.is_empty() && self.session.focus(&self.call).await?.is_some_and(has_focus))
    }

    pub(super) async fn type_text(&mut self, text: Text) -> Result<(), Failure> {
        self.require_focus().await?;
        // The session would tap a page's one field, but a flow that has not done so has lost its way.
        let keyboard = |screen: &Screen| screen.keyboard().map(drop);
        if self.session.inspect(Duration::ZERO, &self.call, keyboard).await?.is_none()
            && self.session.focus(&self.call).await?.is_none()
        {
            return Err(self.failure(Code::ElementNotFound, "no field has the keyboard", "Tap it first."));
        }
        self.just(Action::Type(Typing { text, target: None, clear_first: false, submit: false })).await
    }

    pub(super) fn copy(&mut self, text: Option<String>) -> Result<(), Failure> {
        let why = match &text {
            None => "the element has no text to copy",
            Some(text) if is_masked(text) => "the element shows a secret, which cannot be copied",
            // Scripts can reshape text past any redaction, so under limits they never get what is private.
            Some(text) if self.options.access.is_limited() && self.hides(text) => {
                "the element shows private data, which cannot be copied here"
            }
            Some(_) => {
                self.copied_text = text;
                return Ok(());
            }
        };
        Err(self.failure(Code::ExpectationFailed, why, "Select another element."))
    }

    fn hides(&self, text: &str) -> bool {
        is_redacted(text, &|text| self.session.redact_reply(text).to_string())
    }

    /// Fails if the last action tapped one field and another still has the focus, where the keys would go.
    pub(super) async fn require_focus(&mut self) -> Result<(), Failure> {
        let Some(tapped) = self.tapped.take() else { return Ok(()) };
        let fields = |screen: &Screen| {
            let is_field = |element: &&Element| element.role.takes_text();
            let own = tapped.select(screen).first().copied().filter(is_field)?.rect;
            let others = screen.elements().iter().filter(is_field).map(|field| field.rect);
            Some(others.filter(|other| !other.contains(own.centre())).collect::<Vec<Rect>>())
                .filter(|others| !others.is_empty())
        };
        let deadline = Instant::now() + FOCUS_WITHIN;
        while let Some(others) = self.session.inspect(Duration::ZERO, &self.call, fields).await?
            && let Some(focus) = self.session.focus(&self.call).await?
            && others.iter().any(|other| other.contains(focus.centre()))
        {
            if Instant::now() >= deadline {
                let message =
                    format!("{tapped} was tapped, but another field has the focus, so nothing was typed");
                return Err(self.failure(
                    Code::ElementNotInteractable,
                    &message,
                    "Check that the field takes a tap.",
                ));
            }
            self.pause(FOCUS_POLL).await?;
        }
        Ok(())
    }
}

/// Whether `redact` hides any of a text. It also strips controls and bidi marks, which hides nothing.
pub(crate) fn is_redacted(text: &str, redact: &dyn Fn(&str) -> String) -> bool {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    one_line(&redact(&text)) != one_line(&text)
}

/// The step's last argument that holds an expression, as it is written.
fn template_of(step: &Step) -> Option<String> {
    step.arguments.clone().pending().last().map(|scalar| scalar.text.clone())
}
