//! Launching and stopping apps, and opening links.

use ios_device::driver::{LaunchOptions, Trouble};
use ios_device::{AppKind, Capability};
use ios_screen::{Screen, Target, fold};

use super::keys::press;
use super::target::usable;
use crate::api::{Button, Code, Done, Effect, Fault, TapStyle, Verb};
use crate::executor::{Executor, Found, Gesture, Sent, Watch};
use crate::wait::{APP_COMES_FORWARD, LINK_ARRIVES, QUIET};

/// Apple's own apps by their English names, for a device that cannot list its apps.
const STOCK_APPS: [(&str, &str); 20] = [
    ("App Store", "com.apple.AppStore"),
    ("Calculator", "com.apple.calculator"),
    ("Calendar", "com.apple.mobilecal"),
    ("Camera", "com.apple.camera"),
    ("Clock", "com.apple.mobiletimer"),
    ("Contacts", "com.apple.MobileAddressBook"),
    ("Files", "com.apple.DocumentsApp"),
    ("Health", "com.apple.Health"),
    ("Mail", "com.apple.mobilemail"),
    ("Maps", "com.apple.Maps"),
    ("Messages", "com.apple.MobileSMS"),
    ("Music", "com.apple.Music"),
    ("Notes", "com.apple.mobilenotes"),
    ("Phone", "com.apple.mobilephone"),
    ("Photos", "com.apple.mobileslideshow"),
    ("Reminders", "com.apple.reminders"),
    ("Safari", "com.apple.mobilesafari"),
    ("Settings", "com.apple.Preferences"),
    ("Wallet", "com.apple.Passbook"),
    ("Weather", "com.apple.weather"),
];

pub async fn launch(
    executor: &mut Executor<'_>,
    app: &str,
    fresh: bool,
    options: &LaunchOptions,
) -> Result<Done, Fault> {
    let bundle_id = &match bundle_id_of(executor, app).await {
        Err(fault) if fault.code == Code::AppNotFound => {
            let is_plain = !fresh && *options == LaunchOptions::default();
            let cannot_list = executor.queries().supports(Capability::ListApps).is_err();
            return if is_plain && cannot_list { launch_by_icon(executor, app).await } else { Err(fault) };
        }
        found => found?,
    };
    // A running app would only be brought forward, and never see its arguments.
    let restarts = fresh || *options != LaunchOptions::default();
    if restarts {
        stop(executor, bundle_id).await?;
    }
    match executor.send(Gesture::launch(bundle_id, options)).await {
        Err(fault) if fault.never_sent().is_some_and(|error| error.trouble == Trouble::Rejected) => {
            return Err(not_installed(app));
        }
        Ok(Sent::Refused(error)) if !executor.queries().is_running(bundle_id).await? => {
            let hint = "Check that the app is trusted, and that it starts by hand.".into();
            return Err(Fault { hint, ..error.into() });
        }
        sent => sent?,
    };
    let in_front =
        |screen: &Screen| screen.bundle_id().is_some_and(|front| front.eq_ignore_ascii_case(bundle_id));
    let after = executor
        .settle(Watch::until(&in_front, QUIET).with_patience(APP_COMES_FORWARD).leaving_app())
        .await?;
    if !in_front(&after) {
        executor.require_running(bundle_id).await?;
        if after.dialog().is_none() {
            return Err(Fault::new(
                Code::Timeout,
                format!("{bundle_id} did not come to the front"),
                "Launch it afresh.",
            ));
        }
    }
    let name = if in_front(&after) && !after.app_name().is_empty() { after.app_name() } else { app };
    let is_as_before = executor.before().is_some_and(|before| before.content_hash() == after.content_hash());
    let done = match (restarts, is_as_before && in_front(&after)) {
        (true, _) => Done::new(Verb::Restart).effect(Effect::NewScreen),
        (false, true) => Done::new(Verb::Launch).effect(Effect::AlreadySo),
        (false, false) => Done::new(Verb::Launch),
    };
    Ok(done.value(name).read_back())
}

/// Opens an app as a person would, for a device that cannot say which id a name has.
async fn launch_by_icon(executor: &mut Executor<'_>, app: &str) -> Result<Done, Fault> {
    press(executor, Button::Home).await?;
    let icon = Target::Text { text: app.trim().into(), role: None };
    let is_exact = |found: &Found| found.screen.is_springboard() && fold(&found.element.label) == fold(app);
    let Some(found) = usable(executor, &icon, |it| it.role.is_control()).await.ok().filter(is_exact) else {
        let fault = not_installed(app).after("went to the home screen, but ");
        return Err(Fault { hint: "Give its bundle id, or open its folder.".into(), ..fault });
    };
    let has_opened = |screen: &Screen| !screen.is_springboard();
    let watch = Watch::until(&has_opened, QUIET).with_patience(APP_COMES_FORWARD).leaving_app();
    let after = executor.perform(Gesture::press(&found.element, TapStyle::Single)?, watch).await?;
    if !has_opened(&after) && after.dialog().is_none() {
        return Err(Fault::new(
            Code::Timeout,
            format!("{icon} was tapped, but no app opened"),
            "Give its bundle id.",
        ));
    }
    Ok(Done::new(Verb::Launch).value(&found.element.label).read_back())
}

pub async fn terminate(executor: &mut Executor<'_>, app: &str) -> Result<Done, Fault> {
    let bundle_id = &bundle_id_of(executor, app).await?;
    executor.admit_app(bundle_id)?;
    let done = Done::new(Verb::Terminate).value(bundle_id).read_back();
    if !executor.queries().is_running(bundle_id).await? {
        return Ok(done.effect(Effect::AlreadySo));
    }
    stop(executor, bundle_id).await?;
    let is_gone = |screen: &Screen| screen.bundle_id() != Some(bundle_id);
    executor.settle(Watch::until(&is_gone, QUIET).leaving_app()).await?;
    Ok(done.effect(if executor.before().is_some_and(is_gone) { Effect::Unseen } else { Effect::NewScreen }))
}

pub async fn open_url(executor: &mut Executor<'_>, url: &str) -> Result<Done, Fault> {
    let sent = executor.send(Gesture::open_url(url)).await?;
    let after = executor.settle(Watch { quiet: LINK_ARRIVES, ..Watch::ANYTHING }).await?;
    match sent {
        Sent::Refused(error)
            if executor.before().is_some_and(|before| before.content_hash() == after.content_hash()) =>
        {
            Err(Fault {
                hint: "Check that an installed app handles this kind of link.".into(),
                ..error.into()
            })
        }
        _ => Ok(Done::new(Verb::OpenUrl)),
    }
}

async fn stop(executor: &mut Executor<'_>, bundle_id: &str) -> Result<(), Fault> {
    executor.send(Gesture::terminate(bundle_id)).await?;
    if executor.queries().is_running(bundle_id).await? {
        return Err(Fault::new(Code::WdaError, format!("{bundle_id} is still running"), "Try again."));
    }
    Ok(())
}

async fn bundle_id_of(executor: &Executor<'_>, app: &str) -> Result<String, Fault> {
    let app = app.trim();
    if app.split('.').count() > 2 && !app.contains(' ') {
        return Ok(app.to_owned());
    }
    let stock =
        || STOCK_APPS.iter().map(|&(name, bundle_id)| (name.to_owned(), bundle_id.to_owned())).collect();
    let listed = executor.queries().apps(AppKind::All).await;
    let apps: Vec<_> = listed
        .map_or_else(|_| stock(), |apps| apps.into_iter().map(|app| (app.name, app.bundle_id)).collect());
    let named: Vec<_> =
        apps.into_iter().filter(|(name, _)| fold(name) == fold(app)).map(|(_, id)| id).collect();
    match named.as_slice() {
        [only] => Ok(only.clone()),
        [] if app.contains('.') => Ok(app.to_owned()),
        [] => Err(not_installed(app)),
        several => Err(Fault::invalid(format!("several apps are named {app:?}: {}", several.join(", ")))),
    }
}

fn not_installed(app: &str) -> Fault {
    Fault::new(
        Code::AppNotFound,
        format!("no installed app is {app:?}"),
        "List the apps, or tap its icon on the home screen.",
    )
}
