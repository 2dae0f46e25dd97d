//! Each step's own part: what it aims at, sends, waits for and reads back.

mod alert;
mod apps;
mod boxes;
mod device;
mod echo;
mod editing;
mod entry;
mod expect;
mod focus;
mod keys;
mod scroll;
mod scroller;
mod setting;
mod slider;
mod stroke;
mod target;
mod touch;
mod typing;
mod value;
mod wheel;

pub use self::target::require_readable;
use crate::api::{Action, Done, Effect, Fault, Step};
use crate::executor::Executor;
use crate::link::Setbacks;

/// Carries out a step, and says what it was seen to do.
pub async fn run(executor: &mut Executor<'_>, step: &Step) -> Result<(Done, Effect), Fault> {
    let action = match step {
        Step::Expect(expectation) => {
            return Ok((expect::expect(executor, expectation).await?, Effect::AlreadySo));
        }
        Step::Act(action) => action,
    };
    action.validate()?;
    let mut setbacks = Setbacks::default();
    loop {
        executor.begin(action).await?;
        match act(executor, action).await {
            Ok(done) => return executor.conclude(done).await,
            Err(fault) if executor.recover(&fault, &mut setbacks).await? => {}
            Err(fault) => return Err(executor.qualify(fault).await),
        }
    }
}

async fn act(executor: &mut Executor<'_>, action: &Action) -> Result<Done, Fault> {
    match action {
        Action::Tap { target, style } => touch::tap(executor, target, *style).await,
        Action::Type(typing) => typing::type_text(executor, typing).await,
        Action::Erase(count) => editing::erase(executor, *count).await,
        Action::SetValue { target, value } => value::set_value(executor, target, value).await,
        Action::Scroll(scrolling) => scroll::scroll(executor, scrolling).await,
        Action::Swipe { direction, target } => touch::swipe(executor, *direction, target.as_ref()).await,
        Action::Drag { from, to, duration } => touch::drag(executor, from, to, *duration).await,
        Action::Pinch { scale, target } => touch::pinch(executor, *scale, target.as_ref()).await,
        Action::Press(button) => keys::press(executor, *button).await,
        Action::AnswerAlert { accept, button } => alert::answer(executor, *accept, button.as_deref()).await,
        Action::Launch { app, fresh, options } => apps::launch(executor, app, *fresh, options).await,
        Action::Terminate(app) => apps::terminate(executor, app).await,
        Action::OpenUrl(url) => apps::open_url(executor, url).await,
        Action::Device(action) => device::change(executor, action).await,
    }
}
