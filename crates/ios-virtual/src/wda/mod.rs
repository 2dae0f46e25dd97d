//! WebDriverAgent 16.12.7's protocol: how a request is queued, run and answered.

mod actions;
mod alerts;
mod apps;
mod attributes;
mod call;
mod elements;
mod gestures;
mod lookup;
mod predicate;
mod reply;
mod routes;
mod runner;
mod session;
mod settings;
mod source;
mod system;

use std::mem::take;

use bytes::Bytes;
use http::{Request, Response};
use serde_json::json;

use call::{Call, spend};
use reply::{Code, DONE, Reply};
use routes::{Lane, Route};
pub(crate) use runner::Runner;

use crate::VirtualPhone;

/// Why a request got no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Dropped {
    /// The runner is down, and the request never ran.
    #[error("connection refused: the runner is down")]
    Refused,
    /// The connection was lost, and the request may have run.
    #[error("connection reset: the request may have run")]
    Reset,
}

type Outcome = Result<Response<Bytes>, Dropped>;

impl VirtualPhone {
    /// Answers one WebDriverAgent request. Once polled, it runs to its end even if this future is dropped.
    pub async fn handle(&self, request: Request<Bytes>) -> Result<Response<Bytes>, Dropped> {
        let runner = &self.0.runner;
        if !self.is_listening() {
            return Err(Dropped::Refused);
        }
        let found = routes::find(request.method().as_str(), request.uri().path());
        let name = found.as_ref().map_or(("ANY", "unknown"), |found| (found.route.method, found.route.path));
        *runner.state().requests.entry(name).or_default() += 1;
        let Some(routes::Found { route, session, captures }) = found else {
            let message = format!("Unhandled endpoint: {} with parameters {{}}", request.uri());
            return Ok(self.answer(Err(Code::UnknownCommand.because(message))));
        };
        let call = Call {
            phone: self.clone(),
            body: serde_json::from_slice(request.body()).unwrap_or_else(|_| json!({})),
            query: request.uri().query().unwrap_or_default().into(),
            captures,
        };
        // Only the live session's requests are answered early when it ends.
        let pending_in =
            session.clone().filter(|_| route.lane != Lane::Bypass && session == runner.session());
        let (phone, mut link) = (self.clone(), runner.link.subscribe());
        let life = link.borrow().life;
        let work = tokio::spawn(async move {
            let mut link = phone.0.runner.link.subscribe();
            let death = async { drop(link.wait_for(|link| link.life != life).await) };
            tokio::select! {
                biased;
                () = death => Err(Dropped::Reset),
                outcome = phone.run_route(route, session, call) => outcome,
            }
        });
        let ended =
            |link: &runner::Link| link.life == life && pending_in.is_some() && link.session != pending_in;
        let session_end = async { drop(link.wait_for(ended).await) };
        tokio::select! {
            biased;
            () = session_end => {
                let id = pending_in.as_deref().unwrap_or_default();
                let message = format!("Session {id} was deleted while this request was still pending");
                Ok(self.answer(Err(Code::InvalidSession.because(message))))
            }
            outcome = work => outcome.unwrap_or(Err(Dropped::Reset)),
        }
    }

    pub(crate) fn is_listening(&self) -> bool {
        self.0.runner.link.borrow().up_at <= self.now()
    }

    /// Frames a second, JPEG quality, and scale as a share of the full size.
    pub(crate) fn stream_settings(&self) -> (f64, u8, f64) {
        let settings = &self.0.runner.state().settings;
        let within = |key, most| settings.number(key).clamp(1.0, most);
        let quality = within("mjpegServerScreenshotQuality", 100.0) as u8;
        (within("mjpegServerFramerate", 60.0), quality, within("mjpegScalingFactor", 100.0) / 100.0)
    }

    fn answer(&self, reply: Reply) -> Response<Bytes> {
        reply::json(reply, self.0.runner.session().as_deref())
    }

    async fn run_route(&self, route: &'static Route, session: Option<String>, call: Call) -> Outcome {
        let runner = &self.0.runner;
        let life = runner.link.borrow().life;
        let _turn = match route.lane {
            Lane::Bypass => None,
            _ => Some(self.wait_for_turn().await),
        };
        spend(self.0.costs.request).await;
        if session.is_some() && session != runner.session() {
            return Ok(self.answer(Err(Code::InvalidSession.because("Session does not exist"))));
        }
        let reply = match route.lane {
            Lane::Gesture => self.run_gesture(route, call).await?,
            _ => (route.handler)(call).await,
        };
        match (route.lane, reply) {
            (Lane::Page, Ok(serde_json::Value::String(page))) => Ok(reply::text(page, "text/html")),
            _ if runner.link.borrow().life != life => Err(Dropped::Reset),
            (_, reply) => Ok(self.answer(reply)),
        }
    }

    async fn wait_for_turn(&self) -> tokio::sync::MutexGuard<'_, ()> {
        let turn = self.0.runner.main_queue.lock().await;
        spend(self.look(|device| device.faults.hung_until.saturating_sub(device.clock.now))).await;
        turn
    }

    /// Runs a gesture under whichever faults were waiting for one.
    async fn run_gesture(&self, route: &Route, call: Call) -> Result<Reply, Dropped> {
        let (ignored, reply_lost) = self.change(|device| {
            let reads = take(&mut device.faults.stale_reads);
            if reads > 0 {
                device.faults.stale_tree = Some((device.scene(), reads));
            }
            (take(&mut device.faults.ignore_gesture), take(&mut device.faults.lose_reply))
        });
        let reply = if ignored { DONE } else { (route.handler)(call).await };
        if self.look(|device| take(&mut device.faults.evict_during_gesture)) {
            self.change(|device| self.0.runner.end_session(device));
        }
        if reply_lost { Err(Dropped::Reset) } else { Ok(reply) }
    }
}
