//! QuickJS, with Maestro's globals.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ios_session::CancellationToken;
use ios_session::policy::names_a_secret;
use rquickjs::context::EvalOptions;
use rquickjs::convert::List;
use rquickjs::{CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Runtime};

use super::{Evaluated, Job, MAX_TIME, MAX_VALUE_BYTES, ScriptError};

const MAX_MEMORY: usize = 64 << 20;
const MAX_STACK: usize = 1 << 20;
const MAX_LOG_LINES: usize = 100;
const MAX_LOG_CHARS: usize = 2000;
/// The names that a variable cannot replace.
const GLOBALS: [&str; 6] = ["output", "maestro", "http", "json", "relativePoint", "console"];

/// Defines Maestro's globals. It gives `run`, which runs a script among a set of variables, and `track` and
/// `rethrow`, without which an error in an `async` function would be lost. `outputs` lists the first texts in `output`.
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
        outputs: () => {
            const found = Object.entries(globalThis.output ?? {});
            for (let at = 0; at < found.length && found.length < 2000; at++) {
                const value = found[at][1];
                if (value?.constructor === Object) found.push(...Object.entries(value).slice(0, 2000));
            }
            return found.filter(([, value]) => typeof value === 'string');
        },
        rethrow: () => { for (const reason of rejected.values()) { rejected.clear(); throw reason } },
    };
}";

/// The running evaluation, as the engine's callbacks see it.
struct Running {
    /// Real time, not tokio's: a script that spins must stop on a paused clock too.
    started: Instant,
    /// Time spent waiting for servers, which has a limit of its own.
    waited: Duration,
    log: Vec<String>,
}

impl Running {
    fn new() -> Self {
        Self { started: Instant::now(), waited: Duration::ZERO, log: Vec::new() }
    }

    fn is_late(&self) -> bool {
        self.started.elapsed().saturating_sub(self.waited) > MAX_TIME
    }
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Running>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Running> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes a script's request, and gives the response. Both are JSON.
pub(super) trait Http: Fn(String) -> Result<String, String> + Send + 'static {}
impl<F: Fn(String) -> Result<String, String> + Send + 'static> Http for F {}

pub(super) struct Interpreter {
    context: Context,
    running: Shared,
}

/// Where the prelude's functions are kept between evaluations.
const HELPERS: &str = "__helpers";

impl Interpreter {
    pub fn new(http: impl Http, cancel: &CancellationToken) -> Result<Self, ScriptError> {
        let running = Shared(Arc::new(Mutex::new(Running::new())));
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
            context.with(|ctx| install(&ctx, &running, http))?;
            Ok(context)
        };
        let context = start().map_err(|error: rquickjs::Error| ScriptError::Threw(error.to_string()))?;
        Ok(Self { context, running })
    }

    pub fn evaluate(&self, mut job: Job) -> Evaluated {
        *self.running.lock() = Running::new();
        job.variables.retain(|name, _| !GLOBALS.contains(&name.as_str()));
        let value = self.context.with(|ctx| {
            let run = || {
                let maestro: Object = ctx.globals().get("maestro")?;
                maestro.set("copiedText", job.copied_text.as_deref())?;
                let value: String = helper(&ctx, "run")?.call((job.source, job.variables))?;
                ctx.drain_jobs()
                    .map_err(|error| error.into_value(&ctx).map_or_else(|lost| lost, |v| ctx.throw(v)))?;
                helper(&ctx, "rethrow")?.call::<_, ()>(())?;
                let copied = maestro.get::<_, Option<Coerced<String>>>("copiedText")?.map(|text| text.0);
                Ok((value, copied))
            };
            let (value, copied) = run().catch(&ctx).map_err(explain)?;
            let is_too_long = |text: &String| text.len() > MAX_VALUE_BYTES;
            if is_too_long(&value) || (copied != job.copied_text && copied.as_ref().is_some_and(is_too_long))
            {
                return Err(ScriptError::TooLong);
            }
            job.copied_text = copied;
            Ok(value)
        });
        // A script that failed may have set some before it did.
        let outputs =
            self.context.with(|ctx| helper(&ctx, "outputs")?.call::<_, Vec<List<(String, String)>>>(()));
        let secrets = outputs.into_iter().flatten().map(|pair| pair.0);
        let secrets = secrets.filter(|(name, value)| names_a_secret(name, value)).collect();
        let mut running = self.running.lock();
        let value = if running.is_late() { Err(ScriptError::TooSlow) } else { value };
        Evaluated { value, copied_text: job.copied_text, log: std::mem::take(&mut running.log), secrets }
    }
}

fn install(ctx: &Ctx, running: &Shared, http: impl Http) -> rquickjs::Result<()> {
    let (logged, waiting) = (running.clone(), running.clone());
    let log = move |line: String| {
        let log = &mut logged.lock().log;
        if log.len() < MAX_LOG_LINES {
            log.push(unless_long(line));
        }
    };
    let send = move |ctx: Ctx, request: String| {
        let started = Instant::now();
        let response = http(request);
        waiting.lock().waited += started.elapsed();
        response.map_err(|why| Exception::throw_message(&ctx, &why))
    };
    let prelude: Function = ctx.eval_with_options(PRELUDE, sloppy())?;
    let helpers: Object =
        prelude.call((Function::new(ctx.clone(), log)?, Function::new(ctx.clone(), send)?))?;
    ctx.globals().set(HELPERS, helpers)
}

/// A text is never cut, since half a secret might not be recognised.
fn unless_long(text: String) -> String {
    if text.len() > MAX_LOG_CHARS { format!("({} bytes)", text.len()) } else { text }
}

fn helper<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
    ctx.globals().get::<_, Object>(HELPERS)?.get(name)
}

pub(super) fn new_runtime(max_stack: usize) -> rquickjs::Result<Runtime> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MAX_MEMORY);
    runtime.set_max_stack_size(max_stack);
    Ok(runtime)
}

pub(super) fn sloppy() -> EvalOptions {
    let mut options = EvalOptions::default();
    options.strict = false;
    options
}

fn explain(error: CaughtError) -> ScriptError {
    match error {
        CaughtError::Exception(error) if error.message().as_deref() == Some("out of memory") => {
            ScriptError::TooLarge
        }
        CaughtError::Exception(error) => ScriptError::Threw(describe(&error)),
        // With no memory left for an error, QuickJS throws null.
        CaughtError::Value(value) if value.is_null() => ScriptError::TooLarge,
        CaughtError::Value(value) => ScriptError::Threw(
            value.get::<Coerced<String>>().map(|text| unless_long(text.0)).unwrap_or_default(),
        ),
        CaughtError::Error(error) => ScriptError::Threw(error.to_string()),
    }
}

pub(super) fn describe(error: &Exception) -> String {
    let name = error.get("name").map_or_else(|_| "Error".into(), unless_long);
    let line = error.stack().and_then(|stack| line_in(&stack)).unwrap_or_default();
    format!("{name}: {}{line}", error.message().map(unless_long).unwrap_or_default())
}

/// The script's own line in a stack trace, unless it is the first.
fn line_in(stack: &str) -> Option<String> {
    let line: usize = stack.split_once("<input>:")?.1.split(':').next()?.parse().ok()?;
    (line > 1).then(|| format!(", at its line {line}"))
}
