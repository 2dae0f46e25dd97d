//! Typing and copying, and keeping a secret out of the wrong field.

use std::time::Duration;

use ios_session::screen::{Element, Rect, Role, Screen};
use ios_session::{Action, Code, Failure, Selector, Text, Typing};
use tokio::time::Instant;

use super::Runner;
use crate::selector::MASK;
use crate::syntax::{Step, template};

const FOCUS_WITHIN: Duration = Duration::from_secs(2);
const FOCUS_POLL: Duration = Duration::from_millis(200);

impl Runner<'_> {
    /// Types `inputText`. An expression that goes into a password field is a secret, whatever its name.
    pub(super) async fn input(&mut self, text: String, step: &Step) -> Result<(), Failure> {
        let mut arguments = step.arguments.clone();
        let Some(written) = arguments.pending().first().map(|scalar| scalar.text.clone()) else {
            return self.type_text(Text::Plain(text)).await;
        };
        if let Some(name) = self.session_secret(&written) {
            return self.type_text(Text::Secret(name)).await;
        }
        if !self.concealed.contains(&text) && self.is_password_focused().await? {
            self.conceal(template::scripts(&written).next().unwrap_or_default(), &text).await;
        }
        self.type_text(Text::Plain(text)).await
    }

    async fn is_password_focused(&self) -> Result<bool, Failure> {
        let fields = |screen: &Screen| {
            let fields = screen.elements().iter().filter(|element| element.role == Role::SecureField);
            Some(fields.map(|field| field.rect).collect::<Vec<_>>()).filter(|frames| !frames.is_empty())
        };
        let Some(frames) = self.session.inspect(Duration::ZERO, &self.call, fields).await? else {
            return Ok(false);
        };
        Ok(self
            .session
            .focus(&self.call)
            .await?
            .is_some_and(|focus| frames.iter().any(|frame| frame.contains(focus.centre()))))
    }

    pub(super) async fn type_text(&mut self, text: Text) -> Result<(), Failure> {
        self.require_focus().await?;
        self.just(Action::Type(Typing { text, target: None, clear_first: false, submit: false })).await
    }

    pub(super) fn copy(&mut self, text: Option<String>) -> Result<(), Failure> {
        let why = match &text {
            None => "the element has no text to copy",
            Some(text) if MASK.is_match(text) => "the element shows a secret, which cannot be copied",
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
        let text = text.replace(char::is_control, " ");
        *self.session.redact(&text) != text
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
