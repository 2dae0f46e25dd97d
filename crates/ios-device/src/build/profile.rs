//! Provisioning profiles: a signed envelope around an XML plist.

use std::{fs, path::Path, time::SystemTime};

use jiff::Timestamp;
use serde::Deserialize;

use crate::{ErrorKind, diagnosis::RESIGN, error::Result};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Profile {
    expiration_date: plist::Date,
    team_identifier: Vec<String>,
    #[serde(default)]
    pub team_name: String,
    /// Absent from an enterprise profile, which covers every device.
    provisioned_devices: Option<Vec<String>>,
}

impl Profile {
    pub fn read(file: &Path) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        let find = |text: &[u8]| bytes.windows(text.len()).position(|window| window == text);
        let (open, close) = (b"<?xml", b"</plist>");
        plist::from_bytes(bytes.get(find(open)?..find(close)? + close.len())?).ok()
    }

    pub fn of_app(app: &Path) -> Option<Self> {
        Self::read(&app.join("embedded.mobileprovision"))
    }

    pub fn team(&self) -> Option<&str> {
        self.team_identifier.first().map(String::as_str)
    }

    pub fn expires(&self) -> Timestamp {
        Timestamp::try_from(SystemTime::from(self.expiration_date)).unwrap_or(Timestamp::MAX)
    }

    /// Refuses a profile that has expired.
    pub fn check_date(&self) -> Result<()> {
        if self.expires() > Timestamp::now() {
            return Ok(());
        }
        let cause = format!("the runner's provisioning profile expired on {}", self.expires().strftime("%F"));
        Err(ErrorKind::SigningInvalid.because(cause, RESIGN))
    }

    /// Refuses a profile that the phone would refuse.
    pub fn check(&self, udid: &str) -> Result<()> {
        self.check_date()?;
        match &self.provisioned_devices {
            Some(devices) if !devices.iter().any(|device| device.eq_ignore_ascii_case(udid)) => {
                Err(ErrorKind::SigningInvalid.because(
                    "the runner was not signed for this phone",
                    format!("Run `UDID={udid} ios-mcp prepare-wda device`."),
                ))
            }
            _ => Ok(()),
        }
    }
}
