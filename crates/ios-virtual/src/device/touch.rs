//! Delivering touches to whatever lies under the finger.

use std::mem::take;
use std::time::Duration;

use super::motion::Glide;
use super::stroke::SLOP;
use super::{Device, Stroke};
use crate::geometry::Point;
use crate::scene::{Part, Target, Zone};
use crate::ui::{Effect, Kind, Row, Step, Wheel};
use crate::{Deed, EventKind, Gesture};

/// Points a second below which a list stops with the finger.
const FLING_SPEED: f64 = 250.0;
const EDGE: f64 = 20.0;
const DOUBLE_TAP: Duration = Duration::from_millis(350);

impl Device {
    /// Delivers a stroke. A drag is given as it starts, and the others as they end.
    pub fn touch(&mut self, stroke: &Stroke) {
        let gesture = stroke.gesture();
        let zones = self.zones_at(stroke.start);
        let on_knob = zones.first().is_some_and(|zone| matches!(zone.target, Target::Row(_, Part::Knob)));
        // A knob follows the finger however long it was held first.
        if gesture == Gesture::Drag || on_knob && stroke.start.distance(stroke.end) > SLOP {
            let control = self.drag(stroke, &zones);
            return self.note_touch(Gesture::Drag, stroke.start, control);
        }
        let stopped_list = self.stop_scrolling(&zones);
        let lifted_inside = |zone: &&Zone| zone.rect.inset(-SLOP, -SLOP).contains(stroke.end);
        let zone = zones.first().filter(|_| !stopped_list);
        self.note_touch(gesture, stroke.start, zone.and_then(|zone| zone.label.clone()));
        if let Some(app) =
            self.front.filter(|_| gesture == Gesture::Tap && take(&mut self.faults.crash_on_tap))
        {
            return self.crash(app);
        }
        if let Some(zone) = zone.filter(lifted_inside).filter(|zone| !self.is_dead(zone)) {
            self.press(zone, stroke.start, gesture);
        }
    }

    pub fn pinch(&mut self, centre: Point, scale: f64) {
        let zone = self.zones_at(centre).into_iter().next();
        let map = zone.and_then(|zone| self.row_of(&zone)).filter(|row| row.kind == Kind::Map);
        self.note_touch(Gesture::Pinch, centre, map.as_ref().map(|row| row.label.clone()));
        if let Some(map) = map {
            self.zoom(&map, scale);
        }
    }

    /// Drags the slider or wheel at `point` to a value, as XCTest's `adjust` calls do.
    pub fn adjust(&mut self, point: Point, value: &str) -> Option<()> {
        let zone = self.zones_at(point).into_iter().next().filter(|zone| !self.is_dead(zone))?;
        let row = self.row_of(&zone)?;
        self.note_touch(Gesture::Drag, point, zone.label);
        let (key, value) = match (&row.kind, zone.target) {
            (Kind::Wheels(wheels), Target::Row(_, Part::Item(index))) => {
                // XCTest matches the text on the wheel, which is the spoken phrase less its unit.
                let wheel = wheels.get(index)?;
                let shows = |option: &&String| *option == value || option.split(' ').next() == Some(value);
                (&wheel.key, wheel.options.iter().find(shows)?.as_str())
            }
            (Kind::Slider, _) => (&row.key, value),
            _ => return None,
        };
        self.store(self.front?, key, value);
        Some(())
    }

    /// What a finger at `point` can reach, topmost first. UIKit takes no touches while pages change.
    fn zones_at(&mut self, point: Point) -> Vec<Zone> {
        let changing = self.process().is_some_and(|process| process.transition_at(self.clock.now).is_some());
        if changing && self.dialog().is_none() { Vec::new() } else { self.scene().zones_at(point) }
    }

    fn note_touch(&mut self, gesture: Gesture, point: Point, control: Option<String>) {
        self.note(EventKind::Touch { gesture, point: (point.x, point.y), control });
    }

    fn is_dead(&self, zone: &Zone) -> bool {
        zone.label.as_ref().is_some_and(|label| self.faults.dead_controls.contains(label))
    }

    fn row_of(&self, zone: &Zone) -> Option<Row> {
        let Target::Row(uid, _) = zone.target else { return None };
        self.app()?.row(uid).cloned()
    }

    /// A touch on a moving list only stops it.
    fn stop_scrolling(&mut self, zones: &[Zone]) -> bool {
        let now = self.clock.now;
        let stops = self.is_scrolling() && zones.iter().any(|zone| zone.target == Target::List);
        if let Some(visit) = self.visit_mut().filter(|_| stops) {
            visit.scroll = Glide::resting(visit.scroll.at(now));
        }
        stops
    }

    fn press(&mut self, zone: &Zone, point: Point, gesture: Gesture) -> Option<()> {
        let was_open = self.visit_mut().and_then(|visit| visit.revealed.take()).is_some();
        match &zone.target {
            Target::Wall => {}
            Target::List => self.process_mut()?.focus = None,
            Target::Back => self.react(self.front, vec![Effect::back()]),
            Target::Icon(bundle) => self.react(None, vec![Effect(Step::Launch(bundle.clone()))]),
            Target::Key(key) => self.type_text(&key.to_string()),
            Target::Answer(button) => self.answer(*button)?,
            Target::OutsideSheet => drop(self.close_dialog()),
            Target::Row(_, Part::Delete) => self.delete(&self.row_of(zone)?),
            Target::Row(..) if was_open => {}
            Target::Row(_, part) => {
                let row = self.row_of(zone)?;
                if gesture == Gesture::LongPress && !row.on_hold.is_empty() {
                    self.react(self.front, row.on_hold);
                } else {
                    self.press_row(row, *part, zone, point);
                }
            }
        }
        Some(())
    }

    fn press_row(&mut self, row: Row, part: Part, zone: &Zone, point: Point) -> Option<()> {
        let values = &self.app()?.values;
        let change = match (&row.kind, part) {
            (Kind::Field, Part::Clear) => return self.replace_text(&row, String::new()),
            (Kind::Field, _) => return self.focus(row, zone.rect, point),
            (Kind::Switch, Part::Body) | (Kind::Slider, _) => return None,
            (Kind::Stepper(min, max), Part::Item(index)) => {
                let next = values.number(&row.key) + if index == 0 { -1.0 } else { 1.0 };
                let in_range = (f64::from(*min)..=f64::from(*max)).contains(&next);
                Some(in_range.then(|| Effect::set(&row.key, next.to_string()))?)
            }
            (Kind::Segments(options), Part::Item(index)) => Some(Effect::set(&row.key, options.get(index)?)),
            (Kind::Wheels(wheels), Part::Item(index)) => {
                let off_centre = point.y - zone.rect.centre().y;
                let rows = [16.0, 46.0, 72.0].iter().filter(|edge| off_centre.abs() > **edge).count();
                return self.turn(wheels.get(index)?, rows as f64 * off_centre.signum());
            }
            (Kind::Map, _) => {
                let now = self.clock.now;
                let (at, uid) = self.last_tap.replace((now, row.uid))?;
                return (uid == row.uid && now - at <= DOUBLE_TAP).then(|| self.zoom(&row, 2.0))?;
            }
            _ => None,
        };
        self.react(self.front, change.into_iter().chain(row.on_tap).collect());
        Some(())
    }

    fn turn(&mut self, wheel: &Wheel, rows: f64) -> Option<()> {
        let values = &self.app()?.values;
        let rows = rows.clamp(-200.0, 200.0).round() as isize;
        let reached = (1..=rows.abs()).rev().find_map(|step| wheel.option(values, step * rows.signum()))?;
        self.store(self.front?, &wheel.key, reached);
        Some(())
    }

    fn zoom(&mut self, map: &Row, scale: f64) -> Option<()> {
        let zoom = (self.app()?.values.number(&map.key) * scale).clamp(25.0, 800.0).round();
        self.store(self.front?, &map.key, &zoom.to_string());
        Some(())
    }

    fn delete(&mut self, row: &Row) {
        let mut effects = vec![Effect::record(Deed::Delete, &row.label), Effect(Step::RemoveRow(row.uid))];
        effects.extend(row.on_delete.iter().flatten().cloned());
        self.react(self.front, effects);
    }

    /// Returns the label of the control that took the drag.
    fn drag(&mut self, stroke: &Stroke, zones: &[Zone]) -> Option<String> {
        let (across, down) = (stroke.end.x - stroke.start.x, stroke.end.y - stroke.start.y);
        let sideways = across.abs() > down.abs();
        let screen = self.screen();
        if stroke.start.y > screen.height - EDGE && down < -SLOP {
            if self.locked {
                self.unlock()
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
                let thumb = crate::scene::slider_thumb(zone.rect, percent);
                thumb.inset(-SLOP, -SLOP).contains(stroke.start).then_some(())?;
                let moved = percent + 100.0 * across / (zone.rect.width - thumb.width);
                self.store(app, &row.key, &(moved.clamp(0.0, 100.0) as f32).round().to_string());
            }
            (Kind::Switch, Target::Row(_, Part::Knob)) if sideways => {
                self.store(app, &row.key, if across > 0.0 { "1" } else { "0" });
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
        let down = stroke.end.y - stroke.start.y;
        if self.visit()?.is_sheet && list.offset <= 0.0 && down > 200.0 {
            self.react(self.front, vec![Effect::back()]);
            return Some(());
        }
        let speed =
            Some(stroke.lift_speed().clamp(-8000.0, 8000.0)).filter(|speed| speed.abs() >= FLING_SPEED);
        // UIScrollView keeps 0.998 of its speed each millisecond, which carries it half a second's worth.
        let fling = speed.map_or(0.0, |speed| speed / 2.0);
        let dragged = list.offset - (down - SLOP.copysign(down));
        let to = (dragged - fling).clamp(0.0, list.furthest);
        let carried = (to - dragged.clamp(0.0, list.furthest)).abs();
        let coasting = Duration::from_secs_f64((carried.sqrt() / 16.0).min(2.0));
        let motion = self.clock.stoppable(stroke.up - stroke.down + coasting);
        let visit = self.visit_mut()?;
        visit.revealed = None;
        visit.scroll =
            if to == list.offset { Glide::resting(to) } else { Glide { from: list.offset, to, motion } };
        Some(())
    }
}
