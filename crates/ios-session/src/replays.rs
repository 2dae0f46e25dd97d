//! Results kept by `idem_key`, so that a repeated call does not act again.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt::Debug;

use crate::Code;
use crate::failure::Fault;
use crate::pipeline::fingerprint;

/// How many of the latest keys are remembered.
const KEPT: usize = 1024;

/// A key, and the request that it came with.
pub(crate) struct Ticket {
    key: u64,
    request: u64,
}

#[derive(Default)]
pub(crate) struct Replays(VecDeque<(Ticket, Box<dyn Any + Send + Sync>)>);

impl Replays {
    pub fn ticket(key: &str, request: &impl Debug) -> Ticket {
        Ticket { key: fingerprint(&key), request: fingerprint(request) }
    }

    pub fn recall<T: Clone + 'static>(&self, ticket: &Ticket) -> Result<Option<T>, Fault> {
        let Some((first, result)) = self.0.iter().find(|(first, _)| first.key == ticket.key) else {
            return Ok(None);
        };
        let reused = || {
            Fault::new(Code::InvalidArgument, "this idem_key was used with other arguments", "Use a new key.")
        };
        result
            .downcast_ref()
            .filter(|_| first.request == ticket.request)
            .cloned()
            .map(Some)
            .ok_or_else(reused)
    }

    pub fn keep(&mut self, ticket: Ticket, result: impl Any + Send + Sync) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((ticket, Box::new(result)));
    }
}
