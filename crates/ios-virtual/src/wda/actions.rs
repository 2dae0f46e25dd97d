//! W3C actions, as `FBW3CActionsSynthesizer` reads them.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::Value;

use super::attributes::ELEMENT_KEY;
use super::call::{Call, number, seconds, spend};
use super::gestures::{play, type_keys};
use super::reply::{Code, DONE, Failure, Reply};
use crate::Gesture;
use crate::device::Stroke;
use crate::geometry::Point;

fn malformed(message: impl Into<String>) -> Failure {
    Code::Unknown.because(message)
}

pub(super) async fn perform(call: Call) -> Reply {
    let sources = call.body["actions"].as_array().filter(|sources| !sources.is_empty());
    let sources = sources.ok_or_else(|| malformed("Cannot synthesize an event with no actions"))?;
    let (mut ids, mut strokes, mut text, mut length) =
        (HashSet::new(), Vec::new(), String::new(), Duration::ZERO);
    for source in sources {
        let id = source["id"].as_str().filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| {
            malformed(format!("The mandatory action id field is missing or empty for '{source}'"))
        })?;
        if !ids.insert(id) {
            return Err(malformed(format!("Action id '{id}' is not unique for '{source}'")));
        }
        let items = items(source, id)?;
        length = length.max(items.iter().map(|item| duration(item)).sum::<Result<_, _>>()?);
        match (source["type"].as_str(), source["parameters"]["pointerType"].as_str().unwrap_or("mouse")) {
            _ if items.is_empty() => {}
            (Some("key"), _) => text += &keys(&items)?,
            (Some("pointer"), "touch") => strokes.extend(finger(&call, &items).await?),
            (Some("pointer"), other) => {
                return Err(malformed(format!(
                    "Only pointer type 'touch' is supported. '{other}' is given instead for action with id '{id}'"
                )));
            }
            _ => {
                return Err(malformed(format!(
                    "Only actions of '(pointer, key)' types are supported. '{}' is given instead for action with id '{id}'",
                    source["type"]
                )));
            }
        }
    }
    // The touch lands part of the way through the time that delivering an event takes.
    spend(call.costs().event / 2).await;
    let start = call.phone.now();
    play_all(&call, strokes).await;
    if !text.is_empty() {
        type_keys(&call, &text).await;
    }
    spend((start + length).saturating_sub(call.phone.now()) + call.costs().event / 2).await;
    call.cool_off().await;
    DONE
}

async fn play_all(call: &Call, mut strokes: Vec<Stroke>) {
    strokes.sort_by_key(|stroke| stroke.down);
    let start = call.phone.now();
    match strokes.as_slice() {
        [one, two]
            if two.down < one.up && [one, two].iter().any(|finger| finger.gesture() == Gesture::Drag) =>
        {
            spend(one.up.max(two.up)).await;
            let centre =
                one.start.offset((two.start.x - one.start.x) / 2.0, (two.start.y - one.start.y) / 2.0);
            let scale = one.end.distance(two.end) / one.start.distance(two.start).max(1.0);
            call.phone.change(|device| device.pinch(centre, scale));
        }
        strokes => {
            for stroke in strokes {
                spend((start + stroke.down).saturating_sub(call.phone.now())).await;
                play(call, stroke).await;
            }
        }
    }
}

/// A source's items, less each `pointerCancel` and the item before it.
fn items<'a>(source: &'a Value, id: &str) -> Result<Vec<&'a Value>, Failure> {
    let missing = || {
        malformed(format!(
            "It is mandatory to have at least one item defined for each action. Action with id '{id}' contains none"
        ))
    };
    let mut items = Vec::new();
    for item in source["actions"].as_array().ok_or_else(missing)? {
        if item["type"] == "pointerCancel" { _ = items.pop() } else { items.push(item) }
    }
    Ok(items)
}

fn duration(item: &Value) -> Result<Duration, Failure> {
    match number(&item["duration"]).unwrap_or_default() {
        millis if millis < 0.0 => {
            Err(malformed(format!("Duration must be a valid positive number for '{item}'")))
        }
        millis => Ok(seconds(millis / 1000.0)),
    }
}

/// The touches of one pointer source. Its first move already touches down.
async fn finger(call: &Call, items: &[&Value]) -> Result<Vec<Stroke>, Failure> {
    let (mut strokes, mut offset) = (Vec::<Stroke>::new(), Duration::ZERO);
    let (mut position, mut just_opened, mut touching) = (None, false, false);
    for item in items {
        let (kind, length) = (item["type"].as_str().unwrap_or_default(), duration(item)?);
        let absorbs_down = std::mem::take(&mut just_opened);
        let unplaced = || malformed(format!("The '{kind}' action item must be preceded by pointerMove item"));
        match kind {
            // With the finger up, only a timed move takes any time.
            "pause" if !touching && !strokes.is_empty() => continue,
            "pause" => {}
            "pointerMove" => {
                let to = destination(call, item, position).await?;
                position = Some(to);
                match strokes.last_mut() {
                    // A pause makes no event, so the move is spread over all the time since the last one.
                    Some(stroke) if touching => stroke.move_to(to, stroke.up, offset + length - stroke.up),
                    Some(_) => {}
                    None => {
                        strokes.push(Stroke::new(to, offset + length));
                        (just_opened, touching) = (true, true);
                    }
                }
            }
            "pointerDown" if absorbs_down => {}
            "pointerDown" => {
                strokes.push(Stroke::new(position.ok_or_else(unplaced)?, offset));
                touching = true;
            }
            "pointerUp" => {
                let stroke = strokes.last_mut().ok_or_else(unplaced)?;
                if std::mem::take(&mut touching) {
                    stroke.up = offset;
                }
            }
            _ => return Err(malformed(format!("'{kind}' action item type is not supported"))),
        }
        offset += length;
    }
    Ok(strokes)
}

async fn destination(call: &Call, item: &Value, position: Option<Point>) -> Result<Point, Failure> {
    let (x, y, origin) = (number(&item["x"]), number(&item["y"]), &item["origin"]);
    let element = [&origin["ELEMENT"], &origin[ELEMENT_KEY], origin].into_iter().find_map(Value::as_str);
    let base = match element {
        None | Some("viewport") if x.is_none() || y.is_none() => {
            return Err(malformed(format!(
                "Both 'x' and 'y' options should be set for '{item}' action item"
            )));
        }
        None | Some("viewport") => call.snapshot().await?.root.rect.origin(),
        Some("pointer") => position.ok_or_else(|| {
            malformed(format!(
                "There is no previous item for '{item}' action item, however origin is set to 'pointer'"
            ))
        })?,
        Some(id) => {
            let rect = Some(call.element_with_id(id).await?.rect).filter(|rect| !rect.is_empty());
            let hidden =
                format!("The element '{id}' is not visible on the screen and thus is not interactable");
            rect.ok_or_else(|| Code::ElementNotVisible.because(hidden))?.centre()
        }
    };
    Ok(base.offset(x.unwrap_or_default(), y.unwrap_or_default()))
}

/// The text that a key source types. Modifiers and other special keys are dropped.
fn keys(items: &[&Value]) -> Result<String, Failure> {
    let (mut held, mut text) = (Vec::new(), String::new());
    for item in items {
        match (item["type"].as_str(), item["value"].as_str()) {
            (Some("pause"), _) => {}
            (Some("keyDown"), Some(key)) => held.push(key),
            (Some("keyUp"), Some(key)) => {
                let unbalanced = || {
                    malformed(format!("Key Up action '{key}' is not balanced with a preceding Key Down one"))
                };
                held.remove(held.iter().rposition(|down| *down == key).ok_or_else(unbalanced)?);
                text.extend(key.chars().filter_map(|key| match key {
                    '\u{e003}' => Some('\u{8}'),
                    '\u{e004}' => Some('\t'),
                    '\u{e006}' | '\u{e007}' => Some('\n'),
                    '\u{e00d}' => Some(' '),
                    '\u{e017}' => Some('\u{7f}'),
                    '\u{e000}'..='\u{e05d}' => None,
                    other => Some(other),
                }));
            }
            _ => return Err(malformed(format!("'{item}' action item is not supported"))),
        }
    }
    match held.first() {
        Some(key) => Err(malformed(format!("Key Down action '{key}' must have a closing Key Up successor"))),
        None => Ok(text),
    }
}
