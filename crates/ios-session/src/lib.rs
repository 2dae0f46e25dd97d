//! Verified actions on one iPhone, through one pipeline.
//!
//! Every [`Action`] goes the same way: resolve its target, wait until that is usable, authorise, perform,
//! settle, verify, record. A [`Session`] serialises calls, and all text leaves it as [`SafeText`].

// A module uses only those above it, which a test checks.
mod ocr;

mod api;

mod wait;

mod picture;

mod report;

mod link;

mod reader;

mod oversight;

mod executor;

mod verbs;

mod turn;

mod session;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use api::*;
pub use ios_device::driver::{Appearance, LaunchOptions, Orientation};
pub use ios_policy::{By, SafeText, Stated};
pub use ios_screen::{Check, Selector, Target, holds_value};
pub use ocr::{Ocr, OcrError, Phrase, SystemOcr};
pub use picture::{Layout as PictureLayout, Picture, PictureOptions};
pub use session::{Session, Status};
pub use tokio_util::sync::CancellationToken;
pub use {ios_device as device, ios_policy as policy, ios_screen as screen};

/// The data behind this crate's locks stays valid if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
