//! Decides which phone, team and bundle id a runner is signed for.

use std::{collections::BTreeMap, fs, path::Path};

use serde::{Deserialize, Serialize};

use super::Profile;
use crate::{
    DeviceInfo, ErrorKind, Host, Settings, apple, arguments,
    error::{AtPath, Result},
    files, select,
};

/// Where Xcode 16 and later keep profiles, and where earlier versions did.
const PROFILE_DIRS: [&str; 2] =
    ["Library/Developer/Xcode/UserData/Provisioning Profiles", "Library/MobileDevice/Provisioning Profiles"];
const REMEMBERED: &str = "signing.json";

/// How to sign for a phone. What is left out is remembered from the last build, or found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signing {
    /// The phone's id or name; needed only when several are connected.
    pub udid: Option<String>,
    /// The ten-character team id; needed only when there are several, or no profile yet.
    pub team: Option<String>,
    /// The runner's bundle id, which no other team may own.
    pub bundle_id: Option<String>,
}

/// A team and bundle id. They are stored because Xcode deletes profiles when they expire.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Signer {
    pub team: String,
    pub bundle_id: String,
}

impl Signer {
    pub fn remembered(dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(dir.join(REMEMBERED)).ok()?).ok()
    }

    pub fn remember(&self, dir: &Path) -> Result<()> {
        let file = dir.join(REMEMBERED);
        serde_json::to_vec(self).map_err(Into::into).and_then(|json| fs::write(&file, json)).at(&file)
    }
}

impl Signing {
    pub(super) async fn phone(&self, settings: &Settings) -> Result<DeviceInfo> {
        let mut phones = apple::phones(settings).await?;
        phones.retain(|phone| phone.booted);
        match (&self.udid, phones.len()) {
            (_, 0) => Err(ErrorKind::DeviceUnavailable
                .because("no phone is connected", "Connect one by cable, unlock it and tap Trust.")),
            (Some(wanted), _) => {
                let index = select::by_name(wanted.trim(), &phones.iter().collect::<Vec<_>>(), &[])?;
                Ok(phones.swap_remove(index))
            }
            (None, 1) => Ok(phones.swap_remove(0)),
            (None, count) => Err(ErrorKind::InvalidArgument.because(
                format!("{count} phones are connected"),
                format!("Set UDID to one of: {}.", select::candidates(phones.iter())),
            )),
        }
    }

    pub(super) fn signer(&self, host: &Host, cache: &Path) -> Result<Signer> {
        let last = Signer::remembered(cache);
        let team = match self.team.as_deref().or(last.as_ref().map(|last| last.team.as_str())) {
            Some(team) => team_id(team)?,
            None => only_team(host)?,
        };
        let bundle_id = match (&self.bundle_id, last) {
            // Xcode adds the suffix itself.
            (Some(id), _) => arguments::bundle_id(id.trim().trim_end_matches(".xctrunner"))?.into(),
            (None, Some(last)) if last.team == team => last.bundle_id,
            (None, _) => format!("com.{}.WebDriverAgentRunner", team.to_lowercase()),
        };
        Ok(Signer { team, bundle_id })
    }
}

fn team_id(text: &str) -> Result<String> {
    let id = text.trim().to_uppercase();
    if id.len() == 10 && id.chars().all(|c| c.is_ascii_alphanumeric()) {
        return Ok(id);
    }
    Err(ErrorKind::InvalidArgument
        .because(format!("{text:?} is not a team id"), "Give its ten letters and digits."))
}

fn only_team(host: &Host) -> Result<String> {
    let profiles = PROFILE_DIRS.iter().flat_map(|dir| files::children(&host.home.join(dir)));
    let teams: BTreeMap<String, String> = profiles
        .filter_map(|file| Profile::read(&file))
        .filter_map(|profile| Some((profile.team()?.to_owned(), profile.team_name)))
        .collect();
    match teams.iter().collect::<Vec<_>>().as_slice() {
        [(team, _)] => team_id(team),
        [] => Err(ErrorKind::SigningInvalid.because(
            "no signing team was found",
            "Set TEAM_ID, or sign in to Xcode and run any app on the phone once, which makes a profile.",
        )),
        several => {
            let choices: Vec<_> = several.iter().map(|(team, name)| format!("{team} ({name})")).collect();
            Err(ErrorKind::InvalidArgument.because(
                format!("{} signing teams were found", several.len()),
                format!("Set TEAM_ID to one of: {}.", choices.join(", ")),
            ))
        }
    }
}
