//! Tools that change the device rather than touch its screen.

use std::path::PathBuf;

use ios_session::{Action, Appearance, DeviceAction, Failure, Orientation, Step};
use serde_json::{Map, Value};

use super::Access::{Acts, Adjusts};
use super::{Args, Conditional, Context, Job, Tool, Toolset, arguments, choice, invalid, tool};
use crate::Reply;

arguments! {
    struct Permission { bundle_id: String, #[note("e.g. photos, location, all")] service: String, grant: Option<bool> }
    struct Clipboard { #[positional] action: Option<ClipboardUse>, #[positional] text: Conditional<String> }
    struct DeviceState {
        orientation: Option<Orientation>,
        appearance: Option<Appearance>,
        latitude: Conditional<Option<f64>>,
        longitude: Conditional<Option<f64>>,
        clean_status_bar: Option<bool>,
    }
    struct TextSize { #[note("e.g. large, accessibility-extra-large")] size: String }
    struct Push { bundle_id: String, #[note("with an aps key")] payload: Map<String, Value> }
    struct File { path: PathBuf }
    struct FaceId { matches: Option<bool> }
}

choice! { enum ClipboardUse { "get" => Get, "set" => Set } }
choice! { Orientation { "portrait" => Portrait, "landscape" => LandscapeLeft } }
choice! { Appearance { "light" => Light, "dark" => Dark } }

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("set_permission", Acts, "Grant (default) or revoke a permission on a simulator.").job(
            |Permission { bundle_id, service, grant }, context| {
                context.change(DeviceAction::Permission { bundle_id, service, grant: grant.unwrap_or(true) })
            },
        ),
        tool("clipboard", Acts, "Get (default) or set the clipboard.").job(clipboard),
        tool("set_device_state", Adjusts, "Set orientation, appearance, location or the status bar.")
            .job(set_device_state),
        tool("set_text_size", Adjusts, "Set a simulator's Dynamic Type size.")
            .job(|TextSize { size }, context| context.change(DeviceAction::TextSize(size)))
            .opt_in(Toolset::Accessibility),
        tool("push", Adjusts, "Deliver a push notification on a simulator.")
            .job(|Push { bundle_id, payload }, context| {
                context.change(DeviceAction::Push { bundle_id, payload: payload.into() })
            })
            .opt_in(Toolset::Simulator),
        tool("add_media", Adjusts, "Add a photo or video to a simulator's library.")
            .job(|File { path }, context| context.change(DeviceAction::AddMedia(path)))
            .opt_in(Toolset::Simulator),
        tool("face_id", Acts, "Present a face that matches (default) or does not, on a simulator.")
            .job(|FaceId { matches }, context| context.change(DeviceAction::FaceId(matches.unwrap_or(true))))
            .opt_in(Toolset::Simulator),
        tool("start_video", Acts, "Record a simulator's screen to a new file.")
            .job(start_video)
            .opt_in(Toolset::Simulator),
        tool("stop_video", Adjusts, "End the recording.")
            .job(|_: Args, context| context.change(DeviceAction::StopVideo))
            .opt_in(Toolset::Simulator),
    ]
}

fn clipboard(args: Clipboard, context: Context) -> Result<Job, Failure> {
    match args.action.unwrap_or(ClipboardUse::Get) {
        ClipboardUse::Set => context.change(DeviceAction::Clipboard(args.text.get()?)),
        ClipboardUse::Get => {
            context.on_device(|session, call| async move { session.clipboard(&call).await.map(Reply::text) })
        }
    }
}

fn start_video(File { path }: File, context: Context) -> Result<Job, Failure> {
    if path.exists() {
        return Err(invalid(format!("{path:?} exists, and a recording would replace it")));
    }
    context.change(DeviceAction::StartVideo(path))
}

fn set_device_state(args: DeviceState, context: Context) -> Result<Job, Failure> {
    let location = args.latitude.pair(args.longitude)?;
    let changes = [
        args.orientation.map(DeviceAction::Orientation),
        args.appearance.map(DeviceAction::Appearance),
        location.map(|(latitude, longitude)| DeviceAction::Location { latitude, longitude }),
    ];
    let mut changes: Vec<_> = changes.into_iter().flatten().collect();
    // Clients fill in false as the default, so only a lone false asks for the real status bar.
    if args.clean_status_bar == Some(true) || changes.is_empty() {
        changes.extend(args.clean_status_bar.map(DeviceAction::CleanStatusBar));
    }
    if changes.is_empty() {
        return Err(invalid("set_device_state needs something to set"));
    }
    context.route(changes.into_iter().map(|change| Step::Act(Action::Device(change))).collect())
}
