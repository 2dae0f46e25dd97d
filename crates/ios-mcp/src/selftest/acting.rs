//! The checks that touch the screen.

use std::time::Duration;

use ios_session::device::wda::{Stroke, Wda};
use ios_session::screen::{Point, Rect, Ref, Role, Screen};
use ios_session::{Action, Check, Direction, Effect, Expectation, Failure, Scrolling, Target};
use tokio::time::Instant;

use super::{SETTINGS_APP, Trial, unmet};

const SWITCH: &str = "Bold Text";
/// Longer than a fling takes to show.
const GLIDE: Duration = Duration::from_secs(1);
const TAP: Duration = Duration::from_millis(50);
/// A snapshot's cost at which any touch is sent at depth 0.
const DEAR_SNAPSHOT: Duration = Duration::from_secs(3600);
/// More than the 512 bytes at which a page source cuts a value.
const LONG_VALUE: usize = 600;

/// A tap on the General row, which is safe to send past the session: no row near it changes anything.
pub(super) struct BareTap {
    pub wda: Wda,
    at: Point,
    window: Rect,
}

impl BareTap {
    pub async fn send(&self, snapshot_cost: Duration) -> Result<(), Failure> {
        self.wda.touch(&[Stroke::at(self.at).hold(TAP)], self.window, snapshot_cost).await.map_err(unmet)
    }
}

impl Trial<'_> {
    /// Acts, requires that something moved, and records what it cost.
    async fn timed(&mut self, name: &str, action: Action) -> Result<(), Failure> {
        let outcome = self.session.act(action, self.call).await?;
        self.found.costs_ms.push((format!("{name}: gesture"), outcome.phases.perform_ms));
        self.found.costs_ms.push((format!("{name}: settling"), outcome.phases.settle_ms));
        if outcome.effect == Effect::NoChange {
            Err(unmet(format!("the {name} changed nothing")))
        } else {
            Ok(())
        }
    }

    async fn seen<T>(&self, probe: impl FnMut(&Screen) -> Option<T> + Send) -> Result<T, Failure> {
        let found = self.session.inspect(GLIDE, self.call, probe).await?;
        found.ok_or_else(|| unmet("Settings does not look as expected"))
    }

    pub(super) async fn scrolls_stop(&mut self) -> Result<String, Failure> {
        let rows = |screen: &Screen| Some(screen.visible().map(|row| (row.reference, row.rect.y)).collect());
        let before: Vec<(Ref, f64)> = self.seen(rows).await?;
        let down = Scrolling { direction: Direction::Down, within: None, until: None, max_scrolls: 1 };
        self.timed("scroll", Action::Scroll(down)).await?;
        let reported = self.seen(rows).await?;
        tokio::time::sleep(GLIDE).await;
        if self.seen(rows).await? != reported {
            return Err(unmet("the list went on moving after the scroll was reported"));
        }
        let travel =
            before.iter().filter_map(|(row, was)| Some(was - reported.iter().find(|(now, _)| now == row)?.1));
        match travel.fold(0.0, f64::max) {
            0.0 => Err(unmet("no row links one screenful to the next, so the list was flung")),
            points => Ok(format!("moved {points:.0} points and stopped")),
        }
    }

    pub(super) async fn taps_land(&mut self) -> Result<String, Failure> {
        self.restart(SETTINGS_APP).await?;
        for (row, leads_to) in [("Accessibility", "Display & Text Size"), ("Display & Text Size", SWITCH)] {
            self.session.act(Action::scroll_to(row), self.call).await?;
            self.timed("tap", Action::tap(row)).await?;
            self.session.expect(Expectation::new(leads_to, Check::Present), self.call).await?;
        }
        Ok("two rows each opened their page".into())
    }

    pub(super) async fn aim_at_general(&self) -> Result<BareTap, Failure> {
        self.restart(SETTINGS_APP).await?;
        self.session.act(Action::scroll_to("General"), self.call).await?;
        let place = |screen: &Screen| {
            Some((screen.visible().find(|row| row.label == "General")?.rect.centre(), screen.bounds()))
        };
        let ((at, window), wda) = (self.seen(place).await?, self.wda());
        wda.prepare().await.map_err(unmet)?;
        Ok(BareTap { wda, at, window })
    }

    pub(super) async fn general_opened(&self) -> Result<(), Failure> {
        self.session.expect(Expectation::new("About", Check::Present), self.call).await.map(drop)
    }

    /// On heavy screens every gesture is sent this way.
    pub(super) async fn shallow_tap_lands(&mut self) -> Result<String, Failure> {
        let (tap, began) = (self.aim_at_general().await?, Instant::now());
        tap.send(DEAR_SNAPSHOT).await?;
        self.cost("bare tap at depth 0", began);
        self.general_opened().await.map(|()| "the row opened its page".into())
    }

    pub(super) async fn switch_reads_back(&mut self) -> Result<String, Failure> {
        let state = |screen: &Screen| {
            screen.visible().find(|row| row.role == Role::Switch && row.label == SWITCH)?.value.clone()
        };
        let original = self.seen(state).await?;
        let switched =
            self.timed("switch", Action::set(SWITCH, if original == "on" { "off" } else { "on" })).await;
        // Even after a failure, since the switch may have moved all the same.
        let restored = self.session.act(Action::set(SWITCH, &original), self.call).await;
        restored.map_err(|failure| {
            unmet(format!("put {SWITCH} back {original} yourself: {}", failure.message))
        })?;
        switched.map(|()| format!("{SWITCH} was switched, and is {original} again"))
    }

    pub(super) async fn typing_reads_back(&mut self) -> Result<String, Failure> {
        self.restart(SETTINGS_APP).await?;
        self.timed("typing", Action::type_into(search_field(), "Zürich 42")).await?;
        self.session.act(Action::Erase(9), self.call).await?;
        Ok("text was typed, read back and cleared".into())
    }

    pub(super) async fn long_value_reads_whole(&mut self) -> Result<String, Failure> {
        self.restart(SETTINGS_APP).await?;
        let text: String = ('a'..='z').cycle().take(LONG_VALUE).collect();
        self.session.act(Action::type_into(search_field(), &text), self.call).await?;
        let wda = self.wda();
        let field = wda.focused().await.map_err(unmet)?.ok_or_else(|| unmet("no field has the focus"))?;
        match wda.value_of(&field).await.map_err(unmet)?.unwrap_or_default() {
            value if value.eq_ignore_ascii_case(&text) => {
                Ok(format!("all {LONG_VALUE} bytes were read back"))
            }
            value => Err(unmet(format!("{LONG_VALUE} bytes were typed, and {} read back", value.len()))),
        }
    }
}

fn search_field() -> Target {
    Target::Text { text: "Search".into(), role: Some(Role::SearchField) }
}
