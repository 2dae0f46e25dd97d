//! `when` and `while`, which pick a branch only by what the screen can tell.

use std::time::Duration;

use ios_session::screen::{Answer, Doubt, Query, Screen};
use ios_session::{Code, Failure, Target};
use tokio::time::Instant;

use super::Runner;
use super::lookup::{OPTIONAL_WAIT, presence, sightings};
use crate::syntax::command::Condition;

/// How long past a condition's own wait a screen that cannot tell is given to clear up.
const CLEARS_UP: Duration = Duration::from_secs(5);

/// What one screen says of one selector of a condition.
enum Finding {
    Met,
    /// It is not in view, but may be there once this has gone.
    MetFor(Doubt),
    Unmet,
    Untold(String),
}

impl Runner<'_> {
    /// Whether a `when` or `while` holds. Fails if that cannot be told.
    pub(super) async fn holds(&mut self, condition: &Condition) -> Result<bool, Failure> {
        if !condition.holds_so_far() {
            return Ok(false);
        }
        let deadline = Instant::now() + condition.timeout.unwrap_or(self.left_of(OPTIONAL_WAIT));
        for (selector, to_show) in sightings(condition) {
            let target = Target::Selector(self.lookup(selector, to_show, deadline).await?);
            let mut last = Finding::Unmet;
            let is_met = |screen: &Screen| {
                last = judge(&target, to_show, screen);
                matches!(last, Finding::Met | Finding::MetFor(_)).then_some(())
            };
            self.session.inspect(deadline - Instant::now(), &self.call, is_met).await?;
            if matches!(last, Finding::Untold(_)) {
                let is_told = |screen: &Screen| {
                    last = judge(&target, to_show, screen);
                    (!matches!(last, Finding::Untold(_))).then_some(())
                };
                self.session.inspect(CLEARS_UP, &self.call, is_told).await?;
            }
            match last {
                Finding::Met => {}
                Finding::MetFor(doubt) => {
                    self.warn(&format!("{selector} counted as not visible, though {doubt}"))
                }
                Finding::Unmet => return Ok(false),
                Finding::Untold(why) => {
                    let message =
                        format!("cannot tell whether {selector} is visible, so no branch was taken: {why}");
                    let hint = "Select it by id, or test something else on the page.";
                    return Err(self.failure(Code::ExpectationFailed, &message, hint));
                }
            }
        }
        Ok(true)
    }
}

fn judge(target: &Target, to_show: bool, screen: &Screen) -> Finding {
    let ask = |to_show| Query { target, check: &presence(to_show) }.ask(screen);
    match ask(to_show) {
        // As in Maestro, what is only covered has not gone.
        Answer::Fails(_) | Answer::CannotTell(Doubt::Covered(_)) => Finding::Unmet,
        _ if !to_show && (screen.is_blank() || screen.is_mid_transition()) => {
            Finding::Untold("the screen is blank or half drawn".into())
        }
        Answer::Holds(_) => Finding::Met,
        // These leave no doubt of what is in view, and a loop may be there to wait them out.
        Answer::CannotTell(doubt @ (Doubt::Loading | Doubt::UnderPrompt)) => match ask(true) {
            Answer::CannotTell(other) => Finding::Untold(other.to_string()),
            _ => Finding::MetFor(doubt),
        },
        Answer::CannotTell(doubt) => Finding::Untold(doubt.to_string()),
    }
}
