//! Tools that find devices, and open and close the session.

use ios_session::device::{self, DeviceKind};
use ios_session::{Call, Failure, Session};

use super::Access::{Manages, Reads};
use super::{Args, Conditional, Context, Job, Tool, arguments, choice, tool};
use crate::Reply;
use crate::devices::launch;

const NONE_OPEN: &str = "no session is open";

arguments! {
    struct ListDevices { #[positional] kind: Option<Listed> }
    struct OpenSession {
        #[positional, note("name, id or virtual")] device: Option<String>,
        #[note("bundle id to launch")] app: Option<String>,
        fresh: Conditional<bool>,
    }
}

choice! { enum Listed { "simulator" => Simulators, "device" => Phones, "all" => All } }

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("doctor", Reads, "Check this machine's set-up, with a remedy for each fault.").job(doctor),
        tool("list_devices", Reads, "List simulators and phones.").job(list_devices).verb("devices"),
        tool("open_session", Manages, "Open a device (default: a booted simulator) and show its screen.")
            .job(open_session)
            .verb("open")
            // With `fresh` it force-quits an app, as `launch_app` does.
            .destructive(),
        tool("session_status", Reads, "Show the open device, and whether it is halted.")
            .job(status)
            .verb("status"),
        tool("close_session", Manages, "Release the device.").job(close).verb("close"),
    ]
}

fn doctor(_: Args, context: Context) -> Result<Job, Failure> {
    context.job(|toolbox, _| async move {
        Ok(Reply::of(&device::doctor(&toolbox.devices().config().devices).await))
    })
}

fn status(_: Args, context: Context) -> Result<Job, Failure> {
    context.job(|toolbox, _| async move {
        let status = toolbox.current().map(|session| Reply::of(&session.status()));
        Ok(status.unwrap_or_else(|| Reply::text(NONE_OPEN)))
    })
}

fn close(_: Args, context: Context) -> Result<Job, Failure> {
    context.job(|toolbox, _| async move {
        Ok(Reply::text(toolbox.close().await.map_or(NONE_OPEN.into(), |device| format!("closed {device}"))))
    })
}

fn list_devices(ListDevices { kind }: ListDevices, context: Context) -> Result<Job, Failure> {
    context.job(|toolbox, _| async move {
        let mut listing = toolbox.devices().list().await;
        listing.devices.retain(|device| match kind {
            Some(Listed::Simulators) => device.kind == DeviceKind::Simulator,
            Some(Listed::Phones) => device.kind == DeviceKind::Phone,
            Some(Listed::All) | None => true,
        });
        Ok(Reply::of(&listing))
    })
}

fn open_session(OpenSession { device, app, fresh }: OpenSession, context: Context) -> Result<Job, Failure> {
    let fresh = app.is_some() && fresh.get()?;
    context.job(|toolbox, call| async move {
        let session = toolbox.open(device.as_deref(), &call).await?;
        launch(&session, app.as_deref(), fresh, &call).await?;
        greeting(&session, &call).await
    })
}

async fn greeting(session: &Session, call: &Call) -> Result<Reply, Failure> {
    let (screen, elements) = match session.observe_elements(&session.view(), call).await {
        Ok(seen) => (seen.screen.to_string(), seen.elements),
        // The session is open and usable, though a blocked app happens to be in front.
        Err(failure) if failure.code.is_refusal() => (failure.summary(), Vec::new()),
        Err(failure) => return Err(failure),
    };
    let device = session.device();
    Ok(Reply::text(format!("opened {device}\n{screen}"))
        .with_json(serde_json::json!({"device": device, "screen": screen, "elements": elements})))
}
