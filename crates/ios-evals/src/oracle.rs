//! A scripted model that knows a task's route, and plays it through the real agent loop.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ios_agent::model::{Message, Reply, Request};
use ios_agent::{Event, Scripted, Setup, StepRecord};
use ios_mcp::session::batch::{Played, guard, simulate_turns};
use serde_json::{Value, json};

use crate::task::Move;
use crate::{Task, lock};

/// Clones share one play of one task.
#[derive(Clone)]
pub(crate) struct Oracle(Arc<Mutex<Progress>>);

/// Why an oracle could not go on.
#[derive(Debug, Clone)]
pub(crate) enum Obstacle {
    /// A step that should have worked did not.
    Step(StepRecord),
    /// Text that it had to read was never shown to it.
    Unseen(&'static str),
}

struct Progress {
    ahead: VecDeque<Move>,
    /// What the goal obliges, until the first route has listed it.
    checks: Option<Vec<Value>>,
    done: Value,
    /// What came of the steps between one reading and the next.
    legs: Vec<Vec<Played>>,
    obstacle: Option<Obstacle>,
}

impl Oracle {
    pub fn new(task: &Task) -> Self {
        let is_unread =
            |answer: &&str| !task.route.iter().any(|next| matches!(next, Move::Read(text) if text == answer));
        let ahead = task.route.iter().copied().chain(task.answer.filter(is_unread).map(Move::Read)).collect();
        let summary = if task.is_achievable { "Done." } else { "It cannot be done." };
        let done = json!({"success": task.is_achievable, "summary": summary, "answer": task.answer});
        Self(Arc::new(Mutex::new(Progress {
            ahead,
            checks: Some(task.checks.clone()),
            done,
            legs: vec![Vec::new()],
            obstacle: None,
        })))
    }

    pub fn setup(&self) -> Setup {
        let oracle = self.clone();
        let model = Scripted::from_fn(move |request| Ok(Reply::call("act", lock(&oracle.0).plan(request))));
        Setup::new(Arc::new(model.with_judge(Reply::met())))
    }

    /// Keeps the oracle's place in its route.
    pub fn hear(&self, event: &Event) {
        let Event::Step(step) = event else { return };
        let progress = &mut *lock(&self.0);
        progress.legs.last_mut().into_iter().for_each(|leg| leg.push(step.played));
        if matches!(progress.ahead.pop_front(), Some(Move::Do(_))) && guard(step.played, true).is_some() {
            progress.obstacle = Some(Obstacle::Step(step.clone()));
        }
    }

    /// A route cannot run on past something that has to be read, so each leg is a route of its own.
    pub fn turn_floor(&self) -> u64 {
        let legs = &lock(&self.0).legs;
        // A stop at the end of a leg, as at an alert, is the same turn as the reading that follows it.
        let ends = legs.iter().rev().skip(1).filter_map(|leg| leg.last());
        let shared = ends.filter(|&&last| guard(last, false).is_some()).count();
        (legs.iter().map(|leg| simulate_turns(leg)).sum::<usize>() - shared) as u64
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        lock(&self.0).obstacle.clone()
    }
}

impl Progress {
    /// Every step up to the next reading, with the claim if none is left.
    fn plan(&mut self, request: Request<'_>) -> Value {
        if let (Some(&Move::Read(text)), None) = (self.ahead.front(), &self.obstacle) {
            let shows =
                |message: &Message| matches!(message, Message::Prompt(it) if it.text().contains(text));
            self.obstacle = (!request.messages.iter().any(shows)).then_some(Obstacle::Unseen(text));
            self.ahead.pop_front();
            self.legs.push(Vec::new());
        }
        if self.obstacle.is_some() {
            return json!({"done": {"success": false, "summary": "The route is blocked."}});
        }
        let line = |next: &Move| match *next {
            Move::Do(line) | Move::Try(line) => Some(line),
            Move::Read(_) => None,
        };
        let steps: Vec<_> = self.ahead.iter().map_while(line).collect();
        json!({"steps": steps, "checks": self.checks.take(), "done": (steps.len() == self.ahead.len()).then_some(&self.done)})
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Step(step) => {
                write!(f, "the oracle stopped at: {}", step.summary.lines().next().unwrap_or_default())
            }
            Self::Unseen(text) => write!(f, "the oracle was never shown {text:?}"),
        }
    }
}
