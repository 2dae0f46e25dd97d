//! What controls do, described as data.

use std::time::Duration;

use super::Row;
use crate::Deed;

/// One consequence of using a control.
#[derive(Clone, Debug)]
pub struct Effect(pub(crate) Step);

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Push(String),
    Present(String),
    Replace(String),
    Back,
    Set(String, String),
    Toggle(String),
    Add(String, f64),
    Show(Dialog),
    Ask { service: String, dialog: Dialog },
    After(Duration, Vec<Effect>),
    Branch { key: String, value: String, then: Vec<Effect>, otherwise: Vec<Effect> },
    Record(Deed, String),
    Append(Box<Row>),
    RemoveRow(u64),
    OpenUrl(String),
    Launch(String),
    Banner(String),
    SystemAlert(Dialog),
    Elsewhere(String, Vec<Effect>),
    Crash,
}

impl Effect {
    /// Slides a page in.
    pub fn push(page: impl Into<String>) -> Self {
        Self(Step::Push(page.into()))
    }

    /// Raises a page as a sheet. The page beneath stays in the tree.
    pub fn present(page: impl Into<String>) -> Self {
        Self(Step::Present(page.into()))
    }

    /// Makes a page the only one, with no way back.
    pub fn replace(page: impl Into<String>) -> Self {
        Self(Step::Replace(page.into()))
    }

    /// Leaves the top page or sheet.
    pub fn back() -> Self {
        Self(Step::Back)
    }

    /// Stores a value.
    pub fn set(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self(Step::Set(key.into(), value.into()))
    }

    /// Flips a value between `0` and `1`.
    pub fn toggle(key: impl Into<String>) -> Self {
        Self(Step::Toggle(key.into()))
    }

    /// Adds to a number, which starts at 0.
    pub fn add(key: impl Into<String>, amount: i32) -> Self {
        Self(Step::Add(key.into(), amount.into()))
    }

    /// Shows an alert or an action sheet.
    pub fn show(dialog: Dialog) -> Self {
        Self(Step::Show(dialog))
    }

    /// Has the system ask for a permission, unless `permission.SERVICE` is already `granted` or `denied`.
    pub fn ask_permission(service: &str, question: &str) -> Self {
        let key = format!("permission.{service}");
        let grant = [Self::set(&key, "granted"), Self::record(Deed::PermissionGranted, service)];
        let deny = [Self::set(&key, "denied")];
        let dialog = Dialog::alert(question);
        let dialog = match service {
            "location" => dialog
                .button("Allow Once", grant.clone())
                .button("Allow While Using App", grant)
                .button("Don’t Allow", deny),
            _ => dialog.button("Don’t Allow", deny).button("Allow", grant),
        };
        Self(Step::Ask { service: key, dialog })
    }

    /// Runs effects later.
    pub fn after(delay: Duration, effects: impl IntoIterator<Item = Self>) -> Self {
        Self(Step::After(delay, effects.into_iter().collect()))
    }

    /// Runs `then` if `key` holds `value`, and `otherwise` if not. An unset key holds `""`.
    pub fn branch(
        key: &str,
        value: &str,
        then: impl IntoIterator<Item = Self>,
        otherwise: impl IntoIterator<Item = Self>,
    ) -> Self {
        let (then, otherwise) = (then.into_iter().collect(), otherwise.into_iter().collect());
        Self(Step::Branch { key: key.into(), value: value.into(), then, otherwise })
    }

    /// Writes a consequence that matters to the journal.
    pub fn record(deed: Deed, detail: impl Into<String>) -> Self {
        Self(Step::Record(deed, detail.into()))
    }

    /// Adds a row to the top page, with its label fixed as it reads now.
    pub fn append(row: Row) -> Self {
        Self(Step::Append(Box::new(row)))
    }

    /// Opens a URL, in whichever app claims it.
    pub fn open_url(url: impl Into<String>) -> Self {
        Self(Step::OpenUrl(url.into()))
    }

    /// Shows a notification, as [`Fault::Banner`](crate::Fault::Banner) does.
    pub fn banner(text: impl Into<String>) -> Self {
        Self(Step::Banner(text.into()))
    }

    /// Has the system show an alert. Its buttons act on this app.
    pub fn system_alert(dialog: Dialog) -> Self {
        Self(Step::SystemAlert(dialog))
    }

    /// Runs effects in another app without bringing it forward, as when a server sends it a message.
    pub fn in_app(bundle: &str, effects: impl IntoIterator<Item = Self>) -> Self {
        Self(Step::Elsewhere(bundle.into(), effects.into_iter().collect()))
    }

    /// Crashes the app.
    pub fn crash() -> Self {
        Self(Step::Crash)
    }
}

/// An alert or an action sheet. Every button closes it.
#[derive(Clone, Debug, Default)]
pub struct Dialog {
    pub(crate) is_sheet: bool,
    pub(crate) title: String,
    pub(crate) message: String,
    /// The placeholder and key of its text field.
    pub(crate) input: Option<(String, String)>,
    pub(crate) buttons: Vec<(String, Vec<Effect>)>,
}

impl Dialog {
    /// An alert in the middle of the screen.
    pub fn alert(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// An action sheet at the bottom, which a tap outside also closes.
    pub fn sheet(title: impl Into<String>) -> Self {
        Self { is_sheet: true, ..Self::alert(title) }
    }

    /// Adds text under the title.
    pub fn message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// Adds a text field, which takes all typing while the dialog shows.
    pub fn input(self, placeholder: &str, key: &str) -> Self {
        Self { input: Some((placeholder.into(), key.into())), ..self }
    }

    /// Adds a button.
    pub fn button(mut self, label: impl Into<String>, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.buttons.push((label.into(), effects.into_iter().collect()));
        self
    }

    /// Adds a button named Cancel that does nothing else.
    pub fn cancel(self) -> Self {
        self.button("Cancel", [])
    }
}
