//! Tools that start, stop, install and reset apps.

use ios_session::device::AppKind;
use ios_session::screen::one_line;
use ios_session::{Action, DeviceAction, Failure, LaunchOptions, Step};
use serde_json::json;

use super::{Access, Args, Context, Job, Kind, Param, Plan, Tool, Toolset, invalid};
use crate::Reply;

pub(super) const BUNDLE_ID: Param = Param::text("bundle_id").required();

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "list_apps",
        Access::Reads,
        "List installed apps (default: user).",
        &[Param::choice("kind", &["user", "system", "all"]).positional()],
        Plan::Job(list_apps),
    )
    .verb("apps"),
    Tool::new(
        "launch_app",
        Access::Acts,
        "Bring an app to the front. fresh, or any launch option, restarts it.",
        &[
            BUNDLE_ID.note("or the app's name"),
            Param::flag("fresh").rare(),
            Param::new("arguments", Kind::List(&Kind::Text)).rare(),
            Param::new("environment", Kind::Object).rare(),
            Param::text("locale").note("e.g. de_DE").rare(),
        ],
        Plan::Step(launch),
    )
    .verb("launch"),
    Tool::new(
        "terminate_app",
        Access::Acts,
        "Force-quit an app.",
        &[BUNDLE_ID],
        Plan::Step(|args| Ok(Action::Terminate(args.required("bundle_id")?).into())),
    )
    .verb("terminate"),
    Tool::new(
        "open_url",
        Access::Acts,
        "Open a URL or deep link.",
        &[Param::text("url").required()],
        Plan::Step(|args| Ok(Action::OpenUrl(args.required("url")?).into())),
    ),
    Tool::new(
        "install_app",
        Access::Acts,
        "Install an .app or .ipa.",
        &[Param::path("path")],
        Plan::Job(|args, context| context.change(DeviceAction::Install(args.required("path")?))),
    )
    .verb("install"),
    Tool::new(
        "uninstall_app",
        Access::Acts,
        "Remove an app and its data.",
        &[BUNDLE_ID],
        Plan::Job(|args, context| context.change(DeviceAction::Uninstall(args.required("bundle_id")?))),
    )
    .verb("uninstall")
    .opt_in(Toolset::Apps),
    Tool::new(
        "reset_app",
        Access::Acts,
        "Stop an app and delete its data.",
        &[BUNDLE_ID],
        Plan::Job(|args, context| context.change(DeviceAction::ResetApp(args.required("bundle_id")?))),
    )
    .opt_in(Toolset::Apps),
    Tool::new(
        "reset_keychain",
        Access::Acts,
        "Empty a simulator's keychain, for every app.",
        &[],
        Plan::Job(|_, context| context.change(DeviceAction::ResetKeychain)),
    )
    .opt_in(Toolset::Apps),
];

fn list_apps(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let kind = args.optional("kind")?.unwrap_or(AppKind::User);
    context.on_device(move |session, call| async move {
        let apps = session.apps(kind, &call).await?;
        let lines: Vec<_> = apps
            .iter()
            .map(|app| one_line(&format!("{} {} {}", app.bundle_id, app.name, app.version)))
            .collect();
        let text = if lines.is_empty() { "no apps of that kind".into() } else { lines.join("\n") };
        Ok(Reply::text(session.reply(&text)).with_json(json!({ "apps": apps })))
    })
}

fn launch(args: &mut Args) -> Result<Step, Failure> {
    let mut options = LaunchOptions {
        arguments: args.optional("arguments")?.unwrap_or_default(),
        environment: args.optional("environment")?.unwrap_or_default(),
    };
    if let Some(locale) = args.optional::<String>("locale")? {
        options.arguments.extend(locale_arguments(&locale)?);
    }
    Ok(Action::Launch { app: args.required("bundle_id")?, fresh: args.flag("fresh")?, options }.into())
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
