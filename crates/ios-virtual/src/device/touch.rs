//! Delivering touches to whatever lies under the finger.

use std::mem::take;

use super::motion::Glide;
use super::stroke::SLOP;
use super::{Device, Stroke};
use crate::geometry::Point;
use crate::scene::{Part, Target, Zone};
use crate::ui::{Effect, Kind, Row, Step, Wheel};
use crate::{Deed, EventKind, Gesture};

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
                let wheel = wheels.get(index).filter(|wheel| !wheel.ignores_adjustment)?;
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

    pub(super) fn is_dead(&self, zone: &Zone) -> bool {
        zone.label.as_ref().is_some_and(|label| self.faults.dead_controls.contains(label))
    }

    pub(super) fn row_of(&self, zone: &Zone) -> Option<Row> {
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
                } else if !row.on_double_tap.is_empty() && self.is_second_press(&row) {
                    self.react(self.front, row.on_double_tap);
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
            (Kind::Map, _) => return self.is_second_press(&row).then(|| self.zoom(&row, 2.0))?,
            (Kind::Carousel(_) | Kind::Menu(_), _) => return self.choose(&row, part),
            _ => None,
        };
        self.react(self.front, change.into_iter().chain(row.on_tap).collect());
        Some(())
    }

    pub(super) fn turn(&mut self, wheel: &Wheel, rows: f64) -> Option<()> {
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

    pub(super) fn delete(&mut self, row: &Row) {
        let mut effects = vec![Effect::record(Deed::Delete, &row.label), Effect(Step::RemoveRow(row.uid))];
        effects.extend(row.on_delete.iter().flatten().cloned());
        self.react(self.front, effects);
    }
}
