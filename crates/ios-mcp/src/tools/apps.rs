//! Tools that start, stop, install and reset apps.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ios_session::device::AppKind;
use ios_session::screen::one_line;
use ios_session::{Action, DeviceAction, Failure, LaunchOptions, Step};
use serde_json::json;

use super::Access::{Acts, Reads};
use super::{Args, Context, Job, Tool, Toolset, arguments, choice, invalid, tool};
use crate::Reply;

arguments! {
    struct ListApps { #[positional] kind: Option<AppKind> }
    struct Launch {
        #[note("or the app's name")] bundle_id: String,
        #[rare] fresh: bool,
        #[rare] arguments: Option<Vec<String>>,
        #[rare] environment: Option<BTreeMap<String, String>>,
        #[rare, note("e.g. de_DE")] locale: Option<String>,
    }
    struct App { bundle_id: String }
    struct OpenUrl { url: String }
    struct Install { path: PathBuf }
}

choice! { AppKind { "user" => User, "system" => System, "all" => All } }

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("list_apps", Reads, "List installed apps (default: user).").job(list_apps).verb("apps"),
        tool("launch_app", Acts, "Bring an app to the front. fresh, or any launch option, restarts it.")
            .step(launch)
            .verb("launch"),
        tool("terminate_app", Acts, "Force-quit an app.")
            .step(|App { bundle_id }| Ok(Action::Terminate(bundle_id).into()))
            .verb("terminate"),
        tool("open_url", Acts, "Open a URL or deep link.")
            .step(|OpenUrl { url }| Ok(Action::OpenUrl(url).into())),
        tool("install_app", Acts, "Install an .app or .ipa.")
            .job(|Install { path }, context| context.change(DeviceAction::Install(path)))
            .verb("install"),
        tool("uninstall_app", Acts, "Remove an app and its data.")
            .job(|app: App, context| context.change(DeviceAction::Uninstall(app.bundle_id)))
            .verb("uninstall")
            .opt_in(Toolset::Apps),
        tool("reset_app", Acts, "Stop an app and delete its data.")
            .job(|app: App, context| context.change(DeviceAction::ResetApp(app.bundle_id)))
            .opt_in(Toolset::Apps),
        tool("reset_keychain", Acts, "Empty a simulator's keychain, for every app.")
            .job(|_: Args, context| context.change(DeviceAction::ResetKeychain))
            .opt_in(Toolset::Apps),
    ]
}

fn list_apps(ListApps { kind }: ListApps, context: Context) -> Result<Job, Failure> {
    context.on_device(move |session, call| async move {
        let apps = session.apps(kind.unwrap_or(AppKind::User), &call).await?;
        let lines: Vec<_> = apps
            .iter()
            .map(|app| one_line(&format!("{} {} {}", app.bundle_id, app.name, app.version)))
            .collect();
        let text = if lines.is_empty() { "no apps of that kind".into() } else { lines.join("\n") };
        Ok(Reply::text(session.reply(&text)).with_json(json!({ "apps": apps })))
    })
}

fn launch(args: Launch) -> Result<Step, Failure> {
    let mut options = LaunchOptions {
        arguments: args.arguments.unwrap_or_default(),
        environment: args.environment.unwrap_or_default(),
    };
    if let Some(locale) = args.locale {
        options.arguments.extend(locale_arguments(&locale)?);
    }
    Ok(Action::Launch { app: args.bundle_id, fresh: args.fresh, options }.into())
}

/// Foundation reads these two arguments in place of the user's own language and region.
fn locale_arguments(locale: &str) -> Result<[String; 4], Failure> {
    let is_subtag =
        |part: &str| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
    if !locale.split(['_', '-']).all(is_subtag) {
        return Err(invalid("locale must look like de, de_DE or zh-Hans_CN"));
    }
    let languages = format!("({})", locale.replace('_', "-"));
    Ok(["-AppleLanguages".into(), languages, "-AppleLocale".into(), locale.into()])
}
