//! Turns what Apple's tools and go-ios print into a cause and a remedy.
//!
//! Their exit statuses say little, so failures are told apart by text. In each table the more
//! specific symptom comes first, and the first that appears anywhere in the output wins.

use crate::{
    DeviceError,
    ErrorKind::{self, *},
    process::Program,
};

/// The tables that apply to one program.
pub(crate) type Symptoms = &'static [&'static [Symptom]];

pub(crate) struct Symptom {
    signs: &'static [&'static str],
    kind: ErrorKind,
    cause: &'static str,
    remedy: &'static str,
}

const fn symptom(
    signs: &'static [&'static str],
    kind: ErrorKind,
    cause: &'static str,
    remedy: &'static str,
) -> Symptom {
    Symptom { signs, kind, cause, remedy }
}

pub(crate) const UNLOCK: &str = "Unlock the phone and try again.";
pub(crate) const RESIGN: &str =
    "Run `ios-mcp prepare-wda device`, then trust the developer on the phone again.";
pub(crate) const DOWNLOAD_RUNTIME: &str = "Run `xcodebuild -downloadPlatform iOS` (about 8 GB).";
pub(crate) const DEVELOPER_MODE: &str =
    "Turn on Settings > Privacy & Security > Developer Mode, and let the phone restart.";
pub(crate) const VPN: &str = "A VPN on this Mac does that, even over a cable: disconnect it, or exclude \
    fe80::/10 and fd00::/8 from it. Then allow half a minute.";
pub(crate) const LOCAL_NETWORK: &str = "Use a cable or start from a terminal, or allow the app that starts \
    this under System Settings > Privacy & Security > Local Network.";
const TRUST: &str = "On the phone, trust the developer under Settings > General > VPN & Device Management.";
const LIST_DEVICES: &str = "Run `ios-mcp devices`, and choose a device from the list.";

pub(crate) const TOOLCHAIN: &[Symptom] = &[
    symptom(
        &["unable to find utility", "requires Xcode", "invalid active developer path", "No developer tools"],
        ToolchainMissing,
        "full Xcode is not installed or not selected",
        "Install Xcode, then run `sudo xcode-select -s /Applications/Xcode.app`.",
    ),
    symptom(
        &["agreed to the Xcode"],
        ToolchainMissing,
        "Xcode's licence has not been accepted",
        "Run `sudo xcodebuild -license`.",
    ),
];

pub(crate) const SIMULATOR: &[Symptom] = &[
    symptom(
        &["Incompatible device", "Invalid runtime", "Invalid device type"],
        ToolchainMissing,
        "the runtime cannot make that simulator",
        DOWNLOAD_RUNTIME,
    ),
    symptom(&["Invalid device"], DeviceUnavailable, "the simulator no longer exists", LIST_DEVICES),
    symptom(
        &["No devices are booted", "in current state: Shutdown"],
        DeviceNotReady,
        "the simulator is shut down",
        "Open the device again, which boots it.",
    ),
    symptom(
        &["Host recording is already in progress"],
        DeviceNotReady,
        "another recording is running on this Mac, or was killed",
        "Stop it, or run `ios-mcp reset --yes`. After a killed recording, restart the simulator or the Mac.",
    ),
    symptom(
        &["Operation timed out"],
        Timeout,
        "the simulator did not answer, as happens just after it boots",
        "Try again in a few seconds.",
    ),
    symptom(
        &["failed to install"],
        InvalidArgument,
        "the simulator would not install the app",
        "Give the path of an .app that was built for the simulator.",
    ),
    symptom(&["Invalid argument"], InvalidArgument, "simctl refused an argument", "Correct the argument."),
];

pub(crate) const PHONE: &[Symptom] = &[
    symptom(&["could not be, unlocked", " to Continue"], DeviceLocked, "the phone is locked", UNLOCK),
    symptom(
        &["0xe8008011", "profile has expired", "\" has expired"],
        SigningInvalid,
        "the provisioning profile has expired",
        RESIGN,
    ),
    symptom(
        &["not been explicitly trusted", "Certificate is not trusted"],
        SigningInvalid,
        "the phone does not trust the developer",
        TRUST,
    ),
    symptom(
        &["ApplicationVerificationFailed"],
        SigningInvalid,
        "the app changed after it was signed, or its profile has expired",
        "Sign the app again; for the runner, run `ios-mcp prepare-wda device`.",
    ),
    symptom(
        &["enabling automation mode"],
        DeviceNotReady,
        "the phone did not enter automation mode",
        "Unlock it, and turn on Settings > Developer > Enable UI Automation.",
    ),
    symptom(&["Developer Mode disabled"], DeviceNotReady, "Developer Mode is off", DEVELOPER_MODE),
    symptom(
        &["Device is busy (Connecting to", "The connection was invalidated"],
        TunnelDown,
        "Xcode's connection to the phone has stalled",
        VPN,
    ),
];

pub(crate) const XCODEBUILD: &[Symptom] = &[
    symptom(
        &["No Account for Team"],
        SigningInvalid,
        "Xcode has no account for the team",
        "Sign in under Xcode > Settings > Accounts. The team id is the one in a provisioning profile, \
         not the suffix of a certificate's name.",
    ),
    symptom(
        &["cannot be registered to your development team"],
        SigningInvalid,
        "another team owns the runner's bundle id",
        "Run `ios-mcp prepare-wda device` with WDA_BUNDLE_ID set to an id of your own.",
    ),
    symptom(
        &["team has no devices"],
        SigningInvalid,
        "no phone is registered to the team",
        "Connect and unlock the phone, then run `ios-mcp prepare-wda device` again.",
    ),
    symptom(
        &["Signing certificate is invalid"],
        SigningInvalid,
        "the signing certificate is revoked or expired",
        "Make a new one under Xcode > Settings > Accounts > Manage Certificates.",
    ),
    symptom(
        &["errSecInternalComponent"],
        SigningInvalid,
        "codesign cannot reach the signing key",
        "Unlock the keychain with `security unlock-keychain`.",
    ),
    symptom(
        &["No profiles for"],
        SigningInvalid,
        "Xcode found no provisioning profile and could not make one",
        "Check TEAM_ID, and that its account is signed in under Xcode > Settings > Accounts.",
    ),
    symptom(
        &["To use with Xcode, first download", "download and install the platform"],
        ToolchainMissing,
        "Xcode's iOS platform is not installed",
        DOWNLOAD_RUNTIME,
    ),
    symptom(
        &["Unable to find a destination", "Unable to find a device matching", "of option 'Destination'"],
        DeviceUnavailable,
        "xcodebuild cannot see the device",
        LIST_DEVICES,
    ),
    symptom(
        &["Runner.app” couldn’t be opened"],
        ToolchainMissing,
        "the runner is missing from its build",
        "Run `ios-mcp prepare-wda` again.",
    ),
    symptom(
        &["Lost connection to"],
        RunnerCrashed,
        "Xcode lost its connection to the device",
        "Check the cable or the network and try again; if it recurs, restart the device.",
    ),
];

/// go-ios's sign that the runner has to be installed first.
pub(crate) const RUNNER_ABSENT: &str = "cannot get test app information";

// "go-ios agent is not running" is no symptom: every command prints it unless an agent has the default port.
pub(crate) const GO_IOS: &[Symptom] = &[
    symptom(
        &["no iOS devices are attached", "Is it attached to the machine"],
        DeviceUnavailable,
        "the phone is not on USB",
        "Connect it by cable and unlock it.",
    ),
    symptom(
        &["cannot create a tunnel connection to testmanagerd"],
        TunnelDown,
        "the phone's test service is out of reach, for want of a tunnel or the developer image",
        "Open Xcode once with the phone connected, or run `ios image auto`; then replug the phone.",
    ),
    symptom(
        &[RUNNER_ABSENT],
        ToolchainMissing,
        "WebDriverAgent is not installed on the phone",
        "Run `ios-mcp prepare-wda device`, or correct wda.bundle_id.",
    ),
    symptom(&["cannot start test runner"], SigningInvalid, "the phone refused to launch the runner", TRUST),
    symptom(
        &["WDA process ended unexpectedly"],
        RunnerCrashed,
        "the runner exited",
        "Keep the phone unlocked and try again.",
    ),
];

const QUOTE_CHARS: usize = 300;

/// What one run's output says went wrong, kept in constant space.
pub(crate) struct Diagnosis {
    program: Program,
    /// The rank of the most specific symptom seen, and the line that showed it.
    best: Option<(usize, &'static Symptom, String)>,
    first_error: Option<String>,
    last_line: String,
}

impl Diagnosis {
    pub fn new(program: Program) -> Self {
        Self { program, best: None, first_error: None, last_line: String::new() }
    }

    pub fn read(&mut self, line: &str) {
        let quote = || line.trim().chars().filter(|c| !c.is_control()).take(QUOTE_CHARS).collect::<String>();
        let better = self.best.as_ref().map_or(usize::MAX, |(rank, ..)| *rank);
        let mut symptoms = self.program.symptoms.iter().copied().flatten().enumerate().take(better);
        if let Some((rank, symptom)) =
            symptoms.find(|(_, it)| it.signs.iter().any(|sign| line.contains(sign)))
        {
            self.best = Some((rank, symptom, quote()));
        }
        if self.first_error.is_none() && (line.contains("error: ") || line.contains("Error Domain=")) {
            self.first_error = Some(quote());
        }
        if !line.trim().is_empty() {
            self.last_line = quote();
        }
    }

    /// Whether the most specific symptom seen has this sign.
    pub fn shows(&self, sign: &str) -> bool {
        self.best.as_ref().is_some_and(|(_, symptom, _)| symptom.signs.contains(&sign))
    }

    /// The failure, if the output shows a known one.
    pub fn known(&self) -> Option<DeviceError> {
        let (_, symptom, line) = self.best.as_ref()?;
        Some(
            symptom
                .kind
                .because(format!("{} ({}: {line})", symptom.cause, self.program.name), symptom.remedy),
        )
    }

    /// The known failure, or else one of `kind` that quotes the most telling line.
    pub fn or(&self, kind: ErrorKind, what: &str) -> DeviceError {
        self.known().unwrap_or_else(|| {
            let cause = match self.first_error.as_deref().unwrap_or(&self.last_line) {
                "" => what.into(),
                line => format!("{what}: {line}"),
            };
            kind.because(cause, "Run `ios-mcp doctor`, and check that the device is on and unlocked.")
        })
    }

    pub fn failure(&self) -> DeviceError {
        self.or(self.program.fails_as, &format!("{} failed", self.program.name))
    }
}
