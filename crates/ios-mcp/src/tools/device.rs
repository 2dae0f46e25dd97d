//! Tools that find devices, and open and close the session.

use ios_session::device::{self, DeviceKind};
use ios_session::{Call, Failure, Session};

use super::{Access, Args, Context, Job, Param, Plan, Tool};
use crate::Reply;
use crate::devices::launch;

const NONE_OPEN: &str = "no session is open";

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "doctor",
        Access::Reads,
        "Check this machine's set-up, with a remedy for each fault.",
        &[],
        Plan::Job(|_, context| {
            context.job(|toolbox, _| async move {
                Ok(Reply::of(&device::doctor(&toolbox.devices().config().devices).await))
            })
        }),
    ),
    Tool::new(
        "list_devices",
        Access::Reads,
        "List simulators and phones.",
        &[Param::choice("kind", &["simulator", "device", "all"]).positional()],
        Plan::Job(list_devices),
    )
    .verb("devices"),
    Tool::new(
        "open_session",
        Access::Manages,
        "Open a device (default: a booted simulator) and show its screen.",
        &[
            Param::text("device").note("name, id or virtual").positional(),
            Param::text("app").note("bundle id to launch"),
            Param::flag("fresh"),
        ],
        Plan::Job(open_session),
    )
    .verb("open")
    // With `fresh` it force-quits an app, as `launch_app` does.
    .destructive(),
    Tool::new(
        "session_status",
        Access::Reads,
        "Show the open device, and whether it is halted.",
        &[],
        Plan::Job(|_, context| {
            context.job(|toolbox, _| async move {
                let status = toolbox.current().map(|session| Reply::of(&session.status()));
                Ok(status.unwrap_or_else(|| Reply::text(NONE_OPEN)))
            })
        }),
    )
    .verb("status"),
    Tool::new(
        "close_session",
        Access::Manages,
        "Release the device.",
        &[],
        Plan::Job(|_, context| {
            context.job(|toolbox, _| async move {
                Ok(Reply::text(
                    toolbox.close().await.map_or(NONE_OPEN.into(), |device| format!("closed {device}")),
                ))
            })
        }),
    )
    .verb("close"),
];

fn list_devices(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let kind: Option<String> = args.optional("kind")?;
    context.job(|toolbox, _| async move {
        let mut listing = toolbox.devices().list().await;
        listing.devices.retain(|device| match kind.as_deref() {
            Some("simulator") => device.kind == DeviceKind::Simulator,
            Some("device") => device.kind == DeviceKind::Phone,
            _ => true,
        });
        Ok(Reply::of(&listing))
    })
}

fn open_session(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let device: Option<String> = args.optional("device")?;
    let app: Option<String> = args.optional("app")?;
    let fresh = app.is_some() && args.flag("fresh")?;
    context.job(|toolbox, call| async move {
        let session = toolbox.open(device.as_deref(), &call).await?;
        launch(&session, app.as_deref(), fresh, &call).await?;
        greeting(&session, &call).await
    })
}

async fn greeting(session: &Session, call: &Call) -> Result<Reply, Failure> {
    let screen = match session.observe(&session.view(), call).await {
        Ok(screen) => screen.to_string(),
        // The session is open and usable, though a blocked app happens to be in front.
        Err(failure) if failure.code.is_refusal() => failure.summary(),
        Err(failure) => return Err(failure),
    };
    let device = session.device();
    Ok(Reply::text(format!("opened {device}\n{screen}"))
        .with_json(serde_json::json!({"device": device, "screen": screen})))
}
