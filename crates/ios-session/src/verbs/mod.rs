//! Each action's own part of the pipeline: what it aims at, sends, waits for and reads back.

mod alert;
mod apps;
mod device;
mod echo;
mod focus;
mod keys;
mod scroll;
mod touch;
mod typing;
mod value;
mod wheel;

pub(crate) use typing::StoppedReturn;
pub use value::holds_value;

use crate::Action;
use crate::failure::Fault;
use crate::outcome::Done;
use crate::pipeline::Run;

impl Run<'_> {
    pub(crate) async fn carry_out(&mut self, action: &Action) -> Result<Done, Fault> {
        match action {
            Action::Tap { target, style } => self.tap(target, *style).await,
            Action::Type(typing) => self.type_text(typing).await,
            Action::Erase(count) => self.erase(*count).await,
            Action::SetValue { target, value } => self.set_value(target, value).await,
            Action::Scroll(scrolling) => self.scroll(scrolling).await,
            Action::Swipe { direction, target } => self.swipe(*direction, target.as_ref()).await,
            Action::Drag { from, to, duration } => self.drag(from, to, *duration).await,
            Action::Pinch { scale, target } => self.pinch(*scale, target.as_ref()).await,
            Action::Press(button) => self.press(*button).await,
            Action::AnswerAlert { accept, button } => self.answer_alert(*accept, button.as_deref()).await,
            Action::Launch { app, fresh, options } => self.launch(app, *fresh, options).await,
            Action::Terminate(bundle_id) => self.terminate(bundle_id).await,
            Action::OpenUrl(url) => self.open_url(url).await,
            Action::Device(action) => self.change_device(action).await,
        }
    }
}
