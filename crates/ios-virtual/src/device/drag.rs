//! What a moving finger does: system gestures, controls and scrolling.

use std::time::Duration;

use super::motion::Glide;
use super::stroke::SLOP;
use super::{Device, Stroke};
use crate::scene::{Part, Target, Zone, slider_thumb};
use crate::ui::{Effect, Kind};

/// Points a second below which a list stops with the finger.
const FLING_SPEED: f64 = 250.0;
const EDGE: f64 = 20.0;

impl Device {
    /// Returns the label of the control that took the drag.
    pub(super) fn drag(&mut self, stroke: &Stroke, zones: &[Zone]) -> Option<String> {
        let (across, down) = (stroke.end.x - stroke.start.x, stroke.end.y - stroke.start.y);
        let sideways = across.abs() > down.abs();
        let screen = self.screen();
        if stroke.start.y > screen.height - EDGE && down < -SLOP {
            if self.locked {
                self.unlock()
            } else if self.is_shade_open {
                self.is_shade_open = false
            } else {
                self.bring_forward(None)
            }
            return None;
        }
        let zone = zones.first()?;
        if stroke.start.x < EDGE && across > screen.width / 3.0 && self.dialog().is_none() {
            self.react(self.front, vec![Effect::back()]);
            return None;
        }
        if self.is_dead(zone) || self.drag_control(zone, stroke, sideways).is_some() {
            return zone.label.clone();
        }
        if !sideways && zones.iter().any(|zone| zone.target == Target::List) {
            self.drag_list(stroke);
        }
        None
    }

    fn drag_control(&mut self, zone: &Zone, stroke: &Stroke, sideways: bool) -> Option<()> {
        let (row, app) = (self.row_of(zone)?, self.front?);
        let across = stroke.end.x - stroke.start.x;
        match (&row.kind, &zone.target) {
            (Kind::Wheels(wheels), Target::Row(_, Part::Item(index))) if !sideways => {
                let travel = stroke.end.y - stroke.start.y + stroke.lift_speed() * 0.2;
                self.turn(wheels.get(*index)?, -travel / 32.0);
            }
            (Kind::Slider, Target::Row(_, Part::Knob)) if sideways => {
                let percent = self.apps[app].values.number(&row.key);
                let thumb = slider_thumb(zone.rect, percent);
                thumb.inset(-SLOP, -SLOP).contains(stroke.start).then_some(())?;
                let moved = percent + 100.0 * across / (zone.rect.width - thumb.width);
                self.store(app, &row.key, &(moved.clamp(0.0, 100.0) as f32).round().to_string());
            }
            (Kind::Switch, Target::Row(_, Part::Knob)) if sideways => {
                self.store(app, &row.key, if across > 0.0 { "1" } else { "0" });
            }
            (Kind::Carousel(_) | Kind::Menu(_) | Kind::Map, Target::Row(_, part)) => {
                self.drag_within(&row, *part, stroke)?;
            }
            _ if sideways && row.on_delete.is_some() => {
                let opens = (across < -40.0).then(|| (row.uid, self.clock.animate(250)));
                self.visit_mut()?.revealed = opens;
                if across < -0.6 * zone.rect.width {
                    self.delete(&row);
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn drag_list(&mut self, stroke: &Stroke) -> Option<()> {
        let list = self.scene().list?;
        let way = if self.is_list_inverted() { -1.0 } else { 1.0 };
        let down = (stroke.end.y - stroke.start.y) * way;
        if self.visit()?.is_sheet && list.offset <= 0.0 && down > 200.0 {
            self.react(self.front, vec![Effect::back()]);
            return Some(());
        }
        let speed =
            Some(stroke.lift_speed().clamp(-8000.0, 8000.0)).filter(|speed| speed.abs() >= FLING_SPEED);
        // UIScrollView keeps 0.998 of its speed each millisecond, which carries it half a second's worth.
        let fling = speed.map_or(0.0, |speed| speed * way / 2.0);
        let dragged = list.offset - (down - SLOP.copysign(down));
        let to = (dragged - fling).clamp(0.0, list.furthest);
        let carried = (to - dragged.clamp(0.0, list.furthest)).abs();
        let coasting = Duration::from_secs_f64((carried.sqrt() / 16.0).min(2.0));
        let motion = self.clock.stoppable(stroke.up - stroke.down + coasting);
        let visit = self.visit_mut()?;
        visit.revealed = None;
        visit.scroll =
            if to == list.offset { Glide::resting(to) } else { Glide { from: list.offset, to, motion } };
        self.reach_offset(dragged.max(to.min(dragged - fling)), list)
    }
}
