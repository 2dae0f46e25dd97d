//! Turns what a user typed into one device, without guessing.

use ios_screen::fold;
use ios_wda::Address;

use crate::{DeviceError, DeviceInfo, DeviceKind, ErrorKind, error::Result};

pub(crate) const TRY_VIRTUAL: &str = "To try the virtual iPhone, pass `--device virtual`.";
const MOST_CANDIDATES: usize = 12;

/// The index of the device whose id or name is `selector`.
pub(crate) fn by_name(selector: &str, devices: &[&DeviceInfo], problems: &[DeviceError]) -> Result<usize> {
    if let Some(index) = devices.iter().position(|device| device.id.eq_ignore_ascii_case(selector)) {
        return Ok(index);
    }
    let wanted = fold(selector);
    let named: Vec<usize> =
        (0..devices.len()).filter(|&index| fold(&devices[index].name) == wanted).collect();
    let booted: Vec<usize> = named.iter().copied().filter(|&index| devices[index].booted).collect();
    // Xcode makes a simulator of each name for every runtime; the one running is the one meant.
    let all_simulators = named.iter().all(|&index| devices[index].kind == DeviceKind::Simulator);
    match (named.as_slice(), booted.as_slice()) {
        ([index], _) => Ok(*index),
        (_, [index]) if all_simulators => Ok(*index),
        ([], _) => Err(unknown(selector, devices, problems)),
        _ => Err(ErrorKind::InvalidArgument.because(
            format!("{} devices are named {selector:?}", named.len()),
            format!("Give an id: {}.", candidates(named.iter().map(|&index| devices[index]))),
        )),
    }
}

/// What a user typed to select a device, fit to be shown or stored: a URL, even a mistyped one, loses its credentials.
pub fn shown_selector(selector: &str) -> String {
    if selector.contains(':') { Address::from(selector).to_string() } else { selector.to_owned() }
}

/// Why nothing can be opened when no device is named.
pub(crate) fn no_default(problems: &[DeviceError]) -> DeviceError {
    match problems.first() {
        Some(problem) => problem.kind().because(
            format!("no simulator can be opened: {problem}"),
            format!("{} {TRY_VIRTUAL}", problem.remedy()),
        ),
        None => ErrorKind::DeviceUnavailable.because(
            "no iPhone simulator is booted, and a phone is opened only by name",
            format!("Name a device with `--device`, or run `ios-agent quickstart`. {TRY_VIRTUAL}"),
        ),
    }
}

fn unknown(selector: &str, devices: &[&DeviceInfo], problems: &[DeviceError]) -> DeviceError {
    let mut cause = format!("no device has the id or name {:?}", shown_selector(selector));
    cause.extend(problems.iter().map(|problem| format!("; {problem}")));
    let wanted = fold(selector);
    let mut likely = devices.to_vec();
    likely.sort_by_key(|device| (!fold(&device.name).contains(&wanted), !device.booted));
    let remedy = if likely.is_empty() {
        TRY_VIRTUAL.into()
    } else {
        format!("Choose from: {}.", candidates(likely.into_iter()))
    };
    ErrorKind::DeviceUnavailable.because(cause, remedy)
}

pub(crate) fn candidates<'a>(devices: impl Iterator<Item = &'a DeviceInfo>) -> String {
    devices.take(MOST_CANDIDATES).map(DeviceInfo::brief).collect::<Vec<_>>().join("; ")
}
