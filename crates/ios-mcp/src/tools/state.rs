//! Tools that change the device rather than touch its screen.

use ios_session::{Action, Appearance, DeviceAction, Failure, Orientation, Step};

use super::apps::BUNDLE_ID;
use super::{Access, Args, Context, Job, Kind, Param, Plan, Tool, Toolset, invalid};
use crate::Reply;

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "set_permission",
        Access::Acts,
        "Grant (default) or revoke a permission on a simulator.",
        &[
            BUNDLE_ID,
            Param::text("service").note("e.g. photos, location, all").required(),
            Param::flag("grant"),
        ],
        Plan::Job(|args, context| {
            context.change(DeviceAction::Permission {
                bundle_id: args.required("bundle_id")?,
                service: args.required("service")?,
                grant: args.optional("grant")?.unwrap_or(true),
            })
        }),
    ),
    Tool::new(
        "clipboard",
        Access::Acts,
        "Get (default) or set the clipboard.",
        &[Param::choice("action", &["get", "set"]).positional(), Param::text("text").positional()],
        Plan::Job(|args, context| match args.optional::<String>("action")?.as_deref() {
            Some("set") => context.change(DeviceAction::Clipboard(args.required("text")?)),
            _ => context
                .on_device(|session, call| async move { session.clipboard(&call).await.map(Reply::text) }),
        }),
    ),
    Tool::new(
        "set_device_state",
        Access::Adjusts,
        "Set orientation, appearance, location or the status bar.",
        &[
            Param::choice("orientation", &["portrait", "landscape"]),
            Param::choice("appearance", &["light", "dark"]),
            Param::number("latitude"),
            Param::number("longitude"),
            Param::flag("clean_status_bar"),
        ],
        Plan::Job(set_device_state),
    ),
    Tool::new(
        "set_text_size",
        Access::Adjusts,
        "Set a simulator's Dynamic Type size.",
        &[Param::text("size").note("e.g. large, accessibility-extra-large").required()],
        Plan::Job(|args, context| context.change(DeviceAction::TextSize(args.required("size")?))),
    )
    .opt_in(Toolset::Accessibility),
    Tool::new(
        "push",
        Access::Adjusts,
        "Deliver a push notification on a simulator.",
        &[BUNDLE_ID, Param::new("payload", Kind::Object).note("with an aps key").required()],
        Plan::Job(|args, context| {
            context.change(DeviceAction::Push {
                bundle_id: args.required("bundle_id")?,
                payload: args.required("payload")?,
            })
        }),
    )
    .opt_in(Toolset::Simulator),
    Tool::new(
        "add_media",
        Access::Adjusts,
        "Add a photo or video to a simulator's library.",
        &[Param::path("path")],
        Plan::Job(|args, context| context.change(DeviceAction::AddMedia(args.required("path")?))),
    )
    .opt_in(Toolset::Simulator),
    Tool::new(
        "face_id",
        Access::Acts,
        "Present a face that matches (default) or does not, on a simulator.",
        &[Param::flag("matches")],
        Plan::Job(|args, context| {
            context.change(DeviceAction::FaceId(args.optional("matches")?.unwrap_or(true)))
        }),
    )
    .opt_in(Toolset::Simulator),
    Tool::new(
        "start_video",
        Access::Acts,
        "Record a simulator's screen to a new file.",
        &[Param::path("path")],
        Plan::Job(|args, context| {
            let path: std::path::PathBuf = args.required("path")?;
            if path.exists() {
                return Err(invalid(format!("{path:?} exists, and a recording would replace it")));
            }
            context.change(DeviceAction::StartVideo(path))
        }),
    )
    .opt_in(Toolset::Simulator),
    Tool::new(
        "stop_video",
        Access::Adjusts,
        "End the recording.",
        &[],
        Plan::Job(|_, context| context.change(DeviceAction::StopVideo)),
    )
    .opt_in(Toolset::Simulator),
];

fn set_device_state(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let orientation = args.optional::<String>("orientation")?.map(|word| match word.as_str() {
        "portrait" => Orientation::Portrait,
        _ => Orientation::LandscapeLeft,
    });
    let appearance = args.optional::<String>("appearance")?.map(|word| match word.as_str() {
        "dark" => Appearance::Dark,
        _ => Appearance::Light,
    });
    let location = args.pair("latitude", "longitude")?;
    let changes = [
        orientation.map(DeviceAction::Orientation),
        appearance.map(DeviceAction::Appearance),
        location.map(|(latitude, longitude)| DeviceAction::Location { latitude, longitude }),
    ];
    let mut changes: Vec<_> = changes.into_iter().flatten().collect();
    // Clients fill in false as the default, so only a lone false asks for the real status bar.
    let status_bar = args.optional("clean_status_bar")?.filter(|&clean| clean || changes.is_empty());
    changes.extend(status_bar.map(DeviceAction::CleanStatusBar));
    if changes.is_empty() {
        return Err(invalid("set_device_state needs something to set"));
    }
    context.route(changes.into_iter().map(|change| Step::Act(Action::Device(change))).collect())
}
