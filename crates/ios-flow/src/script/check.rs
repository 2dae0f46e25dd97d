//! Finds what would stop a script from running, without running it.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function};

use super::interpreter::{describe, new_runtime, sloppy};
use super::is_name;

/// `eval` compiles all of its text before it runs any, and the first statement stops it.
const COMPILE: &str = "(source) => eval('throw 0;' + source.replace(/^#!/, '//'))";
/// The caller's stack is partly used already. What nests deeper than this allows is left for the run to judge.
const MAX_STACK: usize = 256 << 10;
static USES_FAKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^\w.@])faker\.\w+\(").expect("a valid pattern"));

/// Starts an engine at the first script that needs one, and keeps it for the rest.
#[derive(Default)]
pub(crate) struct Checker {
    context: Option<Context>,
    /// Many flows run the same script.
    sound: HashSet<String>,
}

impl Checker {
    /// What is wrong with a script, and the fix.
    pub fn fault(&mut self, source: &str) -> Option<String> {
        if is_name(source) || self.sound.contains(source) {
            return None;
        }
        if USES_FAKER.is_match(source) {
            return Some("`faker` is not available; use the inputRandom commands or Math.random()".into());
        }
        self.context = self.context.take().or_else(|| Context::full(&new_runtime(MAX_STACK).ok()?).ok());
        let error = self.context.as_ref()?.with(|ctx| syntax_error(&ctx, source));
        self.sound.extend(error.is_none().then(|| source.to_owned()));
        error.map(|error| format!("bad JavaScript ({error}); correct the script"))
    }
}

fn syntax_error(ctx: &Ctx, source: &str) -> Option<String> {
    let compile: Function = ctx.eval_with_options(COMPILE, sloppy()).ok()?;
    match compile.call::<_, ()>((source.trim_start_matches('\u{feff}'),)).catch(ctx) {
        Err(CaughtError::Exception(error)) => {
            Some(describe(&error)).filter(|text| text.starts_with("SyntaxError"))
        }
        _ => None,
    }
}
