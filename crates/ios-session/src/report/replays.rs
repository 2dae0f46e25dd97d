//! Results kept by `idem_key`, so that a repeated call does not act again.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ios_screen::hash;
use tokio::sync::OwnedMutexGuard;

use crate::api::{Code, Fault};
use crate::lock;

/// How many of the latest keys are remembered.
const KEPT: usize = 1024;

type Slot = Arc<tokio::sync::Mutex<Option<Use>>>;

/// A key's one use.
struct Use {
    request: u64,
    /// `None` if the work began and never ended.
    result: Option<Box<dyn Any + Send + Sync>>,
}

/// The one store of keys, for steps, routes and flows.
#[derive(Default)]
pub struct Replays(Mutex<VecDeque<(u64, Slot)>>);

/// Sole use of a key. Another call with the same key waits until this is dropped.
pub struct Claim {
    slot: OwnedMutexGuard<Option<Use>>,
    request: u64,
}

impl Replays {
    /// Claims a key for a request, which is known by its hash.
    pub async fn claim(&self, key: &str, request: u64) -> Result<Claim, Fault> {
        let slot = self.slot(hash(key)).lock_owned().await;
        if slot.as_ref().is_some_and(|first| first.request != request) {
            let message = "this idem_key was used with other arguments";
            return Err(Fault::new(Code::InvalidArgument, message, "Use a new key."));
        }
        Ok(Claim { slot, request })
    }

    fn slot(&self, key: u64) -> Slot {
        let mut slots = lock(&self.0);
        if let Some((_, slot)) = slots.iter().find(|(known, _)| *known == key) {
            return slot.clone();
        }
        let is_unused =
            |slot: &Slot| Arc::strong_count(slot) == 1 && slot.try_lock().is_ok_and(|it| it.is_none());
        slots.retain(|(_, slot)| !is_unused(slot));
        if slots.len() == KEPT {
            slots.pop_front();
        }
        let slot = Slot::default();
        slots.push_back((key, slot.clone()));
        slot
    }
}

impl Claim {
    /// The result of the key's first use, if it has been used.
    pub fn earlier<T: Clone + 'static>(&self) -> Result<Option<T>, Fault> {
        let Some(first) = &*self.slot else { return Ok(None) };
        match first.result.as_ref().and_then(|result| result.downcast_ref::<T>()) {
            Some(result) => Ok(Some(result.clone())),
            None => Err(Fault::unknown_outcome("a call with this idem_key began and never ended")),
        }
    }

    /// Uses the key up, for work that may be dropped before it has a result.
    pub fn begin(&mut self) {
        *self.slot = Some(Use { request: self.request, result: None });
    }

    pub fn keep(mut self, result: impl Any + Send + Sync) {
        *self.slot = Some(Use { request: self.request, result: Some(Box::new(result)) });
    }
}
