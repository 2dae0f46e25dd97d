//! Merges what devicectl and usbmuxd know of phones, with what blocks each.

use futures::future::join_all;

use crate::{
    Blocker, DeviceInfo, DeviceKind, ErrorKind, Route, Settings,
    diagnosis::DEVELOPER_MODE,
    error::Result,
    tools::{
        devicectl::{self, Paired},
        go_ios::GoIos,
        usbmux,
    },
};

/// The phones that this host knows, within reach or not.
pub(crate) async fn phones(settings: &Settings) -> Result<Vec<DeviceInfo>> {
    let host = &settings.host;
    let (paired, cabled) = tokio::join!(devicectl::phones(host), usbmux::cabled(&host.usbmuxd));
    // A host without usbmuxd has nothing on a cable.
    let cabled: Vec<String> = cabled.unwrap_or_default().into_iter().map(|device| device.udid).collect();
    let paired = match paired {
        Err(error) if cabled.is_empty() => return Err(error),
        paired => paired.unwrap_or_default(),
    };
    // devicectl lists phones before iOS 17 as out of reach or not at all, so those are asked directly.
    let (old, paired): (Vec<_>, Vec<_>) =
        paired.into_iter().partition(|phone| phone.route.is_none() && cabled.contains(&phone.udid));
    let unknown = cabled.iter().filter(|udid| paired.iter().all(|phone| phone.udid != **udid));
    let asked = join_all(unknown.map(|udid| ask_over_usb(settings, udid, &old)).collect::<Vec<_>>()).await;

    let known = paired.into_iter().map(|phone| {
        let route = if cabled.contains(&phone.udid) { Some(Route::Usb) } else { phone.route };
        describe(settings, Paired { route, ..phone })
    });
    Ok(known.chain(asked).collect())
}

async fn ask_over_usb(settings: &Settings, udid: &str, remembered: &[Paired]) -> DeviceInfo {
    let lockdown = GoIos::new(settings, udid).lockdown().await;
    let (name, os_version) = match (&lockdown, remembered.iter().find(|phone| phone.udid == udid)) {
        (Ok(lockdown), _) => (lockdown.device_name.clone(), lockdown.product_version.clone()),
        (Err(_), Some(phone)) => (phone.name.clone(), phone.os_version.clone()),
        (Err(_), None) => ("iPhone".into(), String::new()),
    };
    // Without go-ios, that is left for xcodebuild to find out.
    let trusted = lockdown.err().is_none_or(|error| error.kind() == ErrorKind::ToolchainMissing);
    let route = Some(Route::Usb);
    describe(
        settings,
        Paired { udid: udid.into(), name, os_version, route, trusted, developer_mode_off: false },
    )
}

fn describe(settings: &Settings, phone: Paired) -> DeviceInfo {
    let blocker = match phone.route {
        None => Some(("it is not connected", "Connect it by cable and unlock it.")),
        _ if !phone.trusted => Some(("it does not trust this computer", "Unlock it and tap Trust.")),
        _ if phone.developer_mode_off => Some(("Developer Mode is off", DEVELOPER_MODE)),
        Some(Route::Wifi) if !settings.wda.allow_wifi => Some((
            "it is on Wi-Fi only, where anyone on the network could drive it",
            "Connect it by cable, or on a network that you trust set IOS_MCP_WDA__ALLOW_WIFI=true.",
        )),
        Some(_) => None,
    };
    DeviceInfo {
        id: phone.udid,
        name: phone.name,
        kind: DeviceKind::Phone,
        os_version: phone.os_version,
        route: phone.route.unwrap_or(Route::Usb),
        booted: phone.route.is_some(),
        blocker: blocker.map(|(reason, remedy)| Blocker { reason: reason.into(), remedy: remedy.into() }),
    }
}
