//! Putting a query to the screen until it holds, up to a deadline.

use std::sync::Arc;

use ios_screen::{Answer, Check, Doubt, Evidence, Miss, Screen, Target, locate, only};

use super::target::require_named;
use crate::api::{Done, Expectation, Fault, Verb};
use crate::executor::{Executor, Found};
use crate::reader::{Freshness, Reading};
use crate::report::{Redaction, may_guess_at_card, wording};
use crate::wait::{LONGEST_EXPECTATION, Wait};

pub async fn expect(executor: &mut Executor<'_>, expectation: &Expectation) -> Result<Done, Fault> {
    if expectation.timeout > LONGEST_EXPECTATION {
        return Err(Fault::invalid(format!("a wait lasts at most {} s", LONGEST_EXPECTATION.as_secs())));
    }
    require_named(&expectation.target)?;
    let (query, mut wait) = (expectation.query(), Wait::up_to(expectation.timeout));
    let mut reading = executor.read(Freshness::Recent).await?;
    loop {
        executor.check_departed_app(true).await?;
        if query.ask(&reading.screen) == Answer::CannotTell(Doubt::Disputed) {
            executor.reader().settle_disputes(&mut reading).await?;
        }
        if query.denies() {
            require_gone_for_good(executor, &expectation.target, &reading.screen)?;
        }
        let (screen, answer) = (&reading.screen, ask(expectation, &reading, executor.redaction()));
        let saw = wording::answer(query, &answer, screen, executor.redaction());
        let is_final = !(query.denies() && screen.is_unfinished()) || wait.is_over();
        if answer.holds() && is_final {
            if let Some(element) = answer.subject().cloned() {
                executor.set_subject(Found { element, screen: screen.clone() }, None);
            }
            return Ok(Done::new(Verb::Check).value(saw));
        }
        executor.report_progress("waiting for the screen");
        match executor.read_again(&mut wait, if answer.holds() { "a half-drawn page" } else { &saw }).await? {
            Some(next) => reading = next,
            // Time ran out just now, and a page that is always like this has had its chance.
            None if answer.holds() => {}
            None => return Err(wait.fail(wording::unmet(expectation, &answer, &saw))),
        }
    }
}

/// A ref that was never given out, or whose element has only been given another, proves no absence.
fn require_gone_for_good(executor: &Executor, target: &Target, screen: &Screen) -> Result<(), Fault> {
    let refs = executor.reader().refs();
    let (Target::Ref(reference), Err(miss)) = (target, locate(screen, refs, target, |_| false)) else {
        return Ok(());
    };
    let is_renewed = |was: &String| {
        only(screen.visible().filter(|it| it.name() == was)).is_some_and(|it| it.reference > *reference)
    };
    match &miss {
        Miss::Stale { was } if *reference > refs.last() || was.as_ref().is_some_and(is_renewed) => {
            Err(wording::miss(&miss, target, screen, executor.redaction()))
        }
        _ => Ok(()),
    }
}

/// What holds only because a secret has been masked does not hold, and no answer may test a guess at a card.
fn ask<'s>(expectation: &Expectation, reading: &'s Reading, redaction: &Redaction) -> Answer<'s> {
    let (Expectation { target, check, .. }, Reading { screen, truth, .. }) = (expectation, reading);
    let mut answer = expectation.query().ask(screen);
    let goes_by_words = matches!(target, Target::Text { .. } | Target::Selector(_));
    let may_differ = goes_by_words && *check == Check::Present && !Arc::ptr_eq(screen, truth);
    if answer.holds() && may_differ && !expectation.query().ask(truth).holds() {
        return Answer::CannotTell(Doubt::Secret);
    }
    if !screen.visible().any(|element| may_guess_at_card(target, element)) {
        return answer;
    }
    if let (Answer::Holds(Evidence::Saw(found)), Check::Present) = (&mut answer, check) {
        found.retain(|element| redaction.may_confirm(target, element));
    }
    match (answer.subject(), check) {
        (Some(_), Check::Present | Check::Value(_) | Check::Enabled(_) | Check::Selected(_)) => answer,
        _ => Answer::CannotTell(Doubt::Secret),
    }
}
