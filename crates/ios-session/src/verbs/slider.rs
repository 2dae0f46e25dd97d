//! Moving a slider until it reads as asked. A finger sets a position, and the reading is on the app's own scale.

use ios_device::driver::{Adjustable, RemoteElement};
use ios_screen::{Point, Reading, fraction_in, holds_value};

use super::setting::Setting;
use crate::api::Fault;

const MAX_MOVES: usize = 8;
/// An app acts on every value that it is given, so an end is tried only after a place this near it.
const NEAR_END: f64 = 0.1;
/// How far to move while nothing says how fast the reading changes.
const STRIDE: f64 = 0.25;
/// How far short of the track's ends the middle of a thumb stops.
const HALF_THUMB: f64 = 16.0;

/// Moves to the wanted reading or, if the slider has none such, back to where it was. False if it did not get there.
pub async fn slide(setting: &mut Setting<'_, '_>, wanted: &str) -> Result<bool, Fault> {
    let original = setting.value();
    let mut slider = Slider {
        handle: setting.handle(Adjustable::Slider).await?,
        thumb: setting.control().slider_position().unwrap_or(0.5),
        track: Track { is_percent: original.contains('%'), samples: Vec::new() },
        setting,
    };
    // A percentage of a slider that reads anything else can only be a place on its track.
    if wanted.contains('%') && !slider.track.is_percent {
        let Some(position) = fraction_in(wanted) else { return Ok(false) };
        slider.move_to(position).await?;
        return Ok(slider.setting.value() != original);
    }
    let is_set = slider.seek(wanted).await?;
    if !is_set && slider.setting.value() != original {
        slider.seek(&original).await?;
    }
    Ok(is_set)
}

struct Slider<'a, 's, 'e> {
    setting: &'a mut Setting<'s, 'e>,
    /// XCTest moves only UIKit's own. It would type into any other.
    handle: Option<RemoteElement>,
    /// Where the thumb is thought to be.
    thumb: f64,
    track: Track,
}

impl Slider<'_, '_, '_> {
    async fn seek(&mut self, wanted: &str) -> Result<bool, Fault> {
        let share = fraction_in(wanted).filter(|_| self.track.is_percent);
        let asked = Reading::of(wanted);
        let Some(goal) = share.map(|share| share * 100.0).or(asked.size_beside(&self.reading())) else {
            return Ok(false);
        };
        for moves in 0..=MAX_MOVES {
            let Some(now) = self.reading().size() else { break };
            // A finger cannot do better than a point of the track.
            let finest = slope(&self.track.samples).unwrap_or_default() / self.setting.control().rect.width;
            let is_nearest = (goal - now).abs() <= finest && self.reading().is_one_number_like(&asked);
            if holds_value(self.setting.control(), wanted) || is_nearest {
                return Ok(true);
            }
            // The number is right and the rest is not.
            if goal == now {
                break;
            }
            let Some(position) = self.track.aim(now, goal).filter(|_| moves < MAX_MOVES) else { break };
            self.move_to(position).await?;
            let Some(reading) = self.reading().size() else { break };
            self.track.samples.push(Sample { position, reading, rose: goal > now });
            if self.track.is_dead(now) {
                break;
            }
        }
        Ok(false)
    }

    fn reading(&self) -> Reading {
        Reading::of(&self.setting.value())
    }

    async fn move_to(&mut self, position: f64) -> Result<(), Fault> {
        let (track, before) = (self.setting.control().rect, self.setting.value());
        let at = |position: f64| {
            Point::new(track.x + HALF_THUMB + (track.width - 2.0 * HALF_THUMB) * position, track.centre().y)
        };
        match &self.handle {
            Some(handle) => self.setting.move_to(handle, &format!("{position:.3}")).await?,
            None => self.setting.drag(at(self.thumb), at(position)).await?,
        }
        if self.setting.value() != before {
            self.thumb = position;
        }
        Ok(())
    }
}

/// What a slider read at a position, and whether it was on its way up.
#[derive(Clone, Copy)]
struct Sample {
    position: f64,
    reading: f64,
    rose: bool,
}

/// What has been learned of a slider's scale.
struct Track {
    is_percent: bool,
    samples: Vec<Sample>,
}

impl Track {
    /// The position to try next, unless the goal is off the scale or between two of its steps.
    fn aim(&self, now: f64, goal: f64) -> Option<f64> {
        let rises = goal > now;
        let Some(last) = self.samples.last() else {
            let guess = if self.is_percent { goal / 100.0 } else { 0.5 + STRIDE.copysign(goal - now) };
            return Some(guess.clamp(NEAR_END, 1.0 - NEAR_END));
        };
        // The thumb lands a little too far, so moves in the same direction tell most.
        let (alike, others): (Vec<Sample>, Vec<_>) = self.samples.iter().partition(|it| it.rose == rises);
        let known = slope(&alike).or(slope(&others)).or(slope(&self.samples));
        let guides = if alike.is_empty() { &others } else { &alike };
        let nearest = |side: &dyn Fn(f64) -> bool| {
            let error = |it: &Sample| (it.reading - goal).abs();
            guides.iter().rev().filter(|it| side(it.reading)).min_by(|a, b| error(a).total_cmp(&error(b)))
        };
        let from = |base: &Sample, slope: f64| base.position + (goal - base.reading) / slope;
        let aim = match (nearest(&|reading| reading < goal), nearest(&|reading| reading > goal), known) {
            (Some(low), Some(high), _) if low.position < high.position => {
                let span = high.position - low.position;
                (span > 0.004).then(|| from(low, (high.reading - low.reading) / span))?
            }
            (_, _, Some(slope)) => from(nearest(&|_| true)?, slope),
            _ if self.is_percent && self.samples.len() == 1 => from(last, 100.0),
            _ => last.position + STRIDE.copysign(goal - now),
        };
        let end = f64::from(rises);
        let margin = match self.samples.iter().any(|it| (it.position - end).abs() <= NEAR_END * 1.01) {
            true if known.is_some() && !(-STRIDE..=1.0 + STRIDE).contains(&aim) => return None,
            true => 0.0,
            false => NEAR_END,
        };
        let aim = if rises { aim.clamp(0.0, 1.0 - margin) } else { aim.clamp(margin, 1.0) };
        (aim != last.position || rises != last.rose).then_some(aim)
    }

    /// Whether several moves have all left it reading the same.
    fn is_dead(&self, before: f64) -> bool {
        self.samples.len() >= 3 && self.samples.iter().all(|it| it.reading == before)
    }
}

/// How much the reading grows along the whole track, by the two samples that lie furthest apart.
fn slope(samples: &[Sample]) -> Option<f64> {
    let by_position = |a: &&Sample, b: &&Sample| a.position.total_cmp(&b.position);
    let (low, high) = (samples.iter().min_by(by_position)?, samples.iter().max_by(by_position)?);
    let (run, rise) = (high.position - low.position, high.reading - low.reading);
    (run > 0.05 && rise > 0.0).then(|| rise / run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_of_a_scale_is_reached_and_an_end_is_touched_only_near_it() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let (least, step, steps) = (random.i32(-50..2000), random.i32(1..60), random.i32(4..80));
            let read = |index: i32| f64::from(least + step * index);
            let (mut index, wanted) = (random.i32(0..=steps), random.i32(1..steps));
            let mut track = Track { is_percent: false, samples: Vec::new() };
            while index != wanted {
                let (position, rose) = (track.aim(read(index), read(wanted)).unwrap(), wanted > index);
                let is_inner = (0.15..0.85).contains(&(f64::from(wanted) / f64::from(steps)));
                assert!(!is_inner || 0.0 < position && position < 1.0, "step {wanted} of {steps}");
                assert!(track.samples.len() < MAX_MOVES, "step {wanted} of {steps}");
                index = (position * f64::from(steps)).round() as i32;
                track.samples.push(Sample { position, reading: read(index), rose });
            }
        }
    }
}
