//! Routes that find an element, or read or change one that was found.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::attributes::{self, ELEMENT_KEY, uuid};
use super::call::{Call, spend};
use super::gestures::{joined, tap_at, type_keys};
use super::lookup;
use super::reply::{Code, DONE, Failure, Reply};
use crate::geometry::SCALE;
use crate::journal::push_bounded;
use crate::scene::Node;

const CACHE_SIZE: usize = 1024;

impl Call {
    /// An element that was found earlier, as it is now.
    pub async fn element_with_id(&self, id: &str) -> Result<Node, Failure> {
        let cached = self.state().elements.iter().copied().rfind(|identity| uuid(*identity) == id);
        let identity = cached.ok_or_else(|| {
            Code::StaleElement.because(format!(
                "The element identified by \"{id}\" is either not present \
                 or it has expired from the internal cache. Try to find it again"
            ))
        })?;
        self.snapshot().await?.element(identity).cloned().ok_or_else(|| {
            Code::StaleElement.because(format!(
                "The previously found element \"{id}\" is not present in the current view anymore."
            ))
        })
    }

    /// The element that the path names, or else the application.
    pub async fn element(&self) -> Result<Node, Failure> {
        match self.captures.first() {
            Some(id) => self.element_with_id(id).await,
            None => Ok(self.snapshot().await?.root.clone()),
        }
    }

    fn reference(&self, node: &Node) -> Value {
        let mut state = self.state();
        state.elements.retain(|identity| *identity != node.identity);
        push_bounded(&mut state.elements, node.identity, CACHE_SIZE);
        let mut reference = json!({ "ELEMENT": uuid(node.identity), ELEMENT_KEY: uuid(node.identity) });
        if !state.settings.is_on("shouldUseCompactResponses") {
            for field in state.settings.text("elementResponseAttributes").split(',') {
                reference[field] = match field {
                    "text" => text_of(node),
                    "name" => attributes::type_name(node).into(),
                    "displayed" => node.visible.into(),
                    _ => attributes::attribute(node, field.trim_start_matches("attribute/"))
                        .unwrap_or_default(),
                };
            }
        }
        reference
    }

    async fn find(&self, limit: usize) -> Result<Vec<Value>, Failure> {
        let root = self.element().await?;
        let found = lookup::find(&root, self.text("using")?, self.text("value")?)?;
        Ok(found.into_iter().take(limit).map(|node| self.reference(node)).collect())
    }

    async fn read(&self, name: &str) -> Reply {
        let value = attributes::attribute(&self.element().await?, name);
        value.ok_or_else(|| Code::Unknown.because(format!("The attribute '{name}' is unknown.")))
    }
}

fn text_of(node: &Node) -> Value {
    node.value.as_ref().or(node.label.as_ref()).cloned().unwrap_or_default().into()
}

pub(super) async fn find_all(call: Call) -> Reply {
    Ok(call.find(usize::MAX).await?.into())
}

pub(super) async fn find_one(call: Call) -> Reply {
    let message =
        format!("unable to find an element using '{}', value '{}'", call.text("using")?, call.text("value")?);
    call.find(1).await?.pop().ok_or_else(|| Code::NoSuchElement.because(message))
}

pub(super) async fn active(call: Call) -> Reply {
    let scene = call.snapshot().await?;
    let focused = scene.root.walk().filter(|node| node.has_keyboard).last();
    focused
        .map(|node| call.reference(node))
        .ok_or_else(|| Code::NoSuchElement.because("No element has keyboard focus"))
}

pub(super) async fn attribute(call: Call) -> Reply {
    call.read(call.captures.last().map_or("", String::as_str)).await
}

pub(super) async fn rect(call: Call) -> Reply {
    call.read("rect").await
}

pub(super) async fn type_name(call: Call) -> Reply {
    call.read("type").await
}

pub(super) async fn displayed(call: Call) -> Reply {
    call.read("visible").await
}

pub(super) async fn enabled(call: Call) -> Reply {
    call.read("enabled").await
}

pub(super) async fn selected(call: Call) -> Reply {
    call.read("selected").await
}

pub(super) async fn accessible(call: Call) -> Reply {
    call.read("accessible").await
}

pub(super) async fn text(call: Call) -> Reply {
    Ok(text_of(&call.element().await?))
}

pub(super) async fn screenshot(call: Call) -> Reply {
    let area = call.element().await?.rect;
    spend(call.costs().screenshot).await;
    let png = call.phone.picture(Some(area), SCALE).and_then(|picture| picture.png().ok());
    png.map(|png| STANDARD.encode(png).into())
        .ok_or_else(|| Code::NoScreenshot.because("The element is off the screen"))
}

pub(super) async fn set_value(call: Call) -> Reply {
    let node = call.element().await?;
    let text = joined(&call.body["value"]).or_else(|| joined(&call.body["text"]));
    let text = text
        .ok_or_else(|| Code::InvalidArgument.because("Neither 'value' nor 'text' parameter is provided"))?;
    match node.kind {
        "PickerWheel" => adjust(&call, &node, &text).await,
        "Slider" => {
            let position: f64 = text.trim().parse().unwrap_or_default();
            if !(0.0..=1.0).contains(&position) {
                return Err(Code::InvalidArgument.because("Value of slider should be in 0..1 range"));
            }
            adjust(&call, &node, &(position * 100.0).round().to_string()).await;
        }
        _ => {
            take_keyboard(&call, &node).await;
            type_keys(&call, &text).await;
        }
    }
    DONE
}

/// XCTest only logs a failure to adjust, so the reply says nothing of it.
async fn adjust(call: &Call, node: &Node, value: &str) {
    spend(call.costs().event).await;
    call.phone.change(|device| device.adjust(node.rect.centre(), value));
    call.idle().await;
}

async fn take_keyboard(call: &Call, node: &Node) {
    if !node.has_keyboard {
        tap_at(call, node.rect.centre()).await;
    }
}

pub(super) async fn clear(call: Call) -> Reply {
    let node = call.element().await?;
    if node.value != node.placeholder {
        take_keyboard(&call, &node).await;
        spend(call.costs().event).await;
        if call.element().await?.has_keyboard {
            call.phone.change(|device| device.clear_focused());
        }
    }
    DONE
}

pub(super) async fn select_on_wheel(call: Call) -> Reply {
    let mut wheel = call.element().await?;
    let invalid = |message: String| Err(Code::InvalidArgument.because(message));
    let offset = call.number("offset").unwrap_or(0.2);
    if wheel.kind != "PickerWheel" {
        let given = attributes::type_name(&wheel);
        return invalid(format!(
            "The element is expected to be a valid Picker Wheel control. '{given}' was given instead"
        ));
    } else if offset <= 0.0 || offset > 0.5 {
        return invalid(format!(
            "'offset' value is expected to be in range (0.0, 0.5]. '{offset}' was given instead"
        ));
    }
    let direction = match call.text("order")?.to_lowercase().as_str() {
        "next" => 1.0,
        "previous" => -1.0,
        other => {
            return invalid(format!(
                "Only 'previous' and 'next' order values are supported. '{other}' was given instead"
            ));
        }
    };
    let (wanted, attempts) = (call.body["value"].as_str(), call.number("maxAttempts").unwrap_or(25.0) as u16);
    for _ in 0..attempts {
        tap_at(&call, wheel.rect.centre().offset(0.0, direction * offset * wheel.rect.height)).await;
        let before = std::mem::replace(&mut wheel, call.element().await?);
        if before.value == wheel.value {
            spend(Duration::from_secs(2)).await;
            return Err(Code::InvalidElementState
                .because("Picker wheel value has not been changed after 2 seconds timeout"));
        } else if wanted.is_none() || wanted == wheel.value.as_deref() {
            return DONE;
        }
    }
    let wanted = wanted.unwrap_or_default();
    Err(Code::InvalidElementState.because(format!(
        "Cannot select the expected picker wheel value '{wanted}' after {attempts} attempts"
    )))
}
