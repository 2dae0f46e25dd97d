//! JavaScript as Maestro runs it, on QuickJS: no files, no processes, and `http` only where allowed.

mod check;
mod http;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use ios_session::CancellationToken;
use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Runtime};

pub(crate) use self::check::Checker;
use crate::Access;

const MAX_TIME: Duration = Duration::from_secs(5);
/// How long a script that must stop is given to notice.
const GRACE: Duration = Duration::from_millis(250);
const MAX_MEMORY: usize = 64 << 20;
const MAX_STACK: usize = 1 << 20;
const MAX_LOG_LINES: usize = 100;
const MAX_LOG_CHARS: usize = 2000;
/// The names that a variable cannot replace.
const GLOBALS: [&str; 6] = ["output", "maestro", "http", "json", "relativePoint", "console"];

/// Defines Maestro's globals. It gives `run`, which runs a script among a set of variables, and `track` and
/// `rethrow`, without which an error in an `async` function would be lost.
/// Through the proxy an unknown name reads as `undefined`, which `${NAME || 'default'}` relies on.
const PRELUDE: &str = r"(log, send) => {
    const call = (method) => (url, options) => JSON.parse(send(JSON.stringify({ method, ...options, ...(method && { method }), url })));
    const print = (...parts) => log(parts.map((part) => part?.constructor === Object ? JSON.stringify(part) : String(part)).join(' '));
    Object.assign(globalThis, {
        output: {},
        maestro: { platform: 'ios' },
        json: (text) => JSON.parse(text),
        relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
        console: { log: print, info: print, debug: print, warn: print, error: print },
        http: { get: call('GET'), post: call('POST'), put: call('PUT'), delete: call('DELETE'), request: call() },
    });
    const run = Function('with (arguments[1]) return (function () { return eval(arguments[0]) })(arguments[2])');
    const has = (known, name) => name in known || !(name in globalThis || name === 'arguments');
    const rejected = new Map();
    return {
        run: (source, variables) => String(run(null, new Proxy(Object.assign(Object.create(null), variables), { has }), source)),
        track: (promise, reason, isHandled) => void (isHandled ? rejected.delete(promise) : rejected.set(promise, reason)),
        rethrow: () => { for (const reason of rejected.values()) { rejected.clear(); throw reason } },
    };
}";

/// Why a script gave no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ScriptError {
    #[error("the script ran past the limit of 5 s")]
    TooSlow,
    #[error("the script went past the limit of 64 MB")]
    TooLarge,
    #[error("the script threw {0}")]
    Threw(String),
}

/// One evaluation.
pub(crate) struct Job {
    pub source: String,
    pub variables: BTreeMap<String, String>,
    pub copied_text: Option<String>,
    /// What an upload's path is relative to.
    pub folder: PathBuf,
}

/// What an evaluation gave and left.
pub(crate) struct Evaluated {
    pub value: Result<String, ScriptError>,
    pub copied_text: Option<String>,
    pub log: Vec<String>,
}

/// The running evaluation, as the engine's callbacks see it.
struct Running {
    /// Real time, not tokio's: a script that spins must stop on a paused clock too.
    started: Instant,
    /// Time spent waiting for servers, which has a limit of its own.
    waited: Duration,
    is_waiting: bool,
    folder: PathBuf,
    log: Vec<String>,
}

impl Running {
    fn new(folder: PathBuf) -> Self {
        Self { started: Instant::now(), waited: Duration::ZERO, is_waiting: false, folder, log: Vec::new() }
    }

    fn is_late(&self) -> bool {
        !self.is_waiting && self.started.elapsed().saturating_sub(self.waited) > MAX_TIME
    }
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Running>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Running> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The scripts of one run of a flow, which share `output`.
#[derive(Clone)]
pub(crate) struct Engine {
    context: Context,
    running: Shared,
    cancel: CancellationToken,
}

/// Where the prelude's functions are kept between evaluations.
const HELPERS: &str = "__helpers";

impl Engine {
    pub fn new(access: &Access, cancel: &CancellationToken) -> Result<Self, ScriptError> {
        let running = Shared(Arc::new(Mutex::new(Running::new(PathBuf::new()))));
        let start = || {
            let runtime = new_runtime(MAX_STACK)?;
            runtime.set_host_promise_rejection_tracker(Some(Box::new(|ctx, promise, reason, is_handled| {
                drop(
                    helper(&ctx, "track")
                        .and_then(|track| track.call::<_, ()>((promise, reason, is_handled))),
                );
            })));
            let (watched, stop) = (running.clone(), cancel.clone());
            runtime.set_interrupt_handler(Some(Box::new(move || {
                stop.is_cancelled() || watched.lock().is_late()
            })));
            let context = Context::full(&runtime)?;
            context.with(|ctx| install(&ctx, &running, http::Client::new(access, cancel)))?;
            Ok(context)
        };
        let context = start().map_err(|error: rquickjs::Error| ScriptError::Threw(error.to_string()))?;
        Ok(Self { context, running, cancel: cancel.clone() })
    }

    /// `None` if the script would not stop. It still holds the engine, which must not be used again.
    pub async fn evaluate(&self, job: Job) -> Option<Evaluated> {
        let engine = self.clone();
        tokio::task::spawn_blocking(move || engine.supervise(job)).await.ok().flatten()
    }

    /// QuickJS cannot be interrupted inside a built-in such as `indexOf`, so it runs on a thread that can be left.
    fn supervise(&self, job: Job) -> Option<Evaluated> {
        *self.running.lock() = Running::new(job.folder.clone());
        let (engine, (result, results)) = (self.clone(), mpsc::channel());
        thread::Builder::new().spawn(move || result.send(engine.evaluate_here(job))).ok()?;
        loop {
            let must_stop = self.cancel.is_cancelled() || self.running.lock().is_late();
            match results.recv_timeout(GRACE) {
                Err(RecvTimeoutError::Timeout) if !must_stop => {}
                ended => return ended.ok(),
            }
        }
    }

    fn evaluate_here(&self, mut job: Job) -> Evaluated {
        job.variables.retain(|name, _| !GLOBALS.contains(&name.as_str()));
        let value = self.context.with(|ctx| {
            let run = || {
                let maestro: Object = ctx.globals().get("maestro")?;
                maestro.set("copiedText", job.copied_text.as_deref())?;
                let value = helper(&ctx, "run")?.call((job.source, job.variables))?;
                ctx.drain_jobs()
                    .map_err(|error| error.into_value(&ctx).map_or_else(|lost| lost, |v| ctx.throw(v)))?;
                helper(&ctx, "rethrow")?.call::<_, ()>(())?;
                job.copied_text = maestro.get::<_, Option<Coerced<String>>>("copiedText")?.map(|text| text.0);
                Ok(value)
            };
            run().catch(&ctx).map_err(explain)
        });
        let mut running = self.running.lock();
        let value = if running.is_late() { Err(ScriptError::TooSlow) } else { value };
        Evaluated { value, copied_text: job.copied_text, log: std::mem::take(&mut running.log) }
    }
}

fn install(ctx: &Ctx, running: &Shared, client: http::Client) -> rquickjs::Result<()> {
    let (logged, waiting) = (running.clone(), running.clone());
    let log = move |line: String| {
        let log = &mut logged.lock().log;
        // A line is never cut, since half a secret might not be recognised.
        let line = if line.len() > MAX_LOG_CHARS { format!("({} bytes)", line.len()) } else { line };
        log.extend((log.len() < MAX_LOG_LINES).then_some(line));
    };
    let send = move |ctx: Ctx, request: String| {
        let (folder, waited) = {
            let mut running = waiting.lock();
            running.is_waiting = true;
            (running.folder.clone(), running.waited)
        };
        let started = Instant::now();
        let response = client.send(&request, &folder, waited);
        let mut running = waiting.lock();
        (running.waited, running.is_waiting) = (waited + started.elapsed(), false);
        drop(running);
        response.map_err(|why| Exception::throw_message(&ctx, &why))
    };
    let prelude: Function = ctx.eval_with_options(PRELUDE, sloppy())?;
    let helpers: Object =
        prelude.call((Function::new(ctx.clone(), log)?, Function::new(ctx.clone(), send)?))?;
    ctx.globals().set(HELPERS, helpers)
}

fn helper<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
    ctx.globals().get::<_, Object>(HELPERS)?.get(name)
}

fn new_runtime(max_stack: usize) -> rquickjs::Result<Runtime> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MAX_MEMORY);
    runtime.set_max_stack_size(max_stack);
    Ok(runtime)
}

fn sloppy() -> EvalOptions {
    let mut options = EvalOptions::default();
    options.strict = false;
    options
}

/// Whether an expression is only a variable's name.
pub(crate) fn is_name(source: &str) -> bool {
    source.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn explain(error: CaughtError) -> ScriptError {
    match error {
        CaughtError::Exception(error) if error.message().as_deref() == Some("out of memory") => {
            ScriptError::TooLarge
        }
        CaughtError::Exception(error) => ScriptError::Threw(describe(&error)),
        // With no memory left for an error, QuickJS throws null.
        CaughtError::Value(value) if value.is_null() => ScriptError::TooLarge,
        CaughtError::Value(value) => {
            ScriptError::Threw(value.get::<Coerced<String>>().map(|text| text.0).unwrap_or_default())
        }
        CaughtError::Error(error) => ScriptError::Threw(error.to_string()),
    }
}

fn describe(error: &Exception) -> String {
    let name = error.get::<_, String>("name").unwrap_or_else(|_| "Error".into());
    let line = error.stack().and_then(|stack| line_in(&stack)).unwrap_or_default();
    format!("{name}: {}{line}", error.message().unwrap_or_default())
}

/// The script's own line in a stack trace, unless it is the first.
fn line_in(stack: &str) -> Option<String> {
    let line: usize = stack.split_once("<input>:")?.1.split(':').next()?.parse().ok()?;
    (line > 1).then(|| format!(", at its line {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_script_that_is_stuck_in_a_built_in_is_left() {
        let cancel = CancellationToken::new();
        let engine = Engine::new(&Access::default(), &cancel).unwrap();
        let (release, released) = mpsc::channel::<()>();
        let stick = move || {
            cancel.cancel();
            released.recv().is_ok()
        };
        engine.context.with(|ctx| ctx.globals().set("stick", Function::new(ctx.clone(), stick))).unwrap();
        let job = Job {
            source: "stick()".into(),
            variables: BTreeMap::new(),
            copied_text: None,
            folder: PathBuf::new(),
        };
        assert!(engine.evaluate(job).await.is_none());
        drop(release);
    }
}
