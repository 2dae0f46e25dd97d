//! What opening a URL does, and in which app.

use url::Url;

use crate::Risk;
use crate::lexicon::Form;
use crate::reading::Reading;
use crate::scope::{PASSWORDS, WALLET};
use crate::text::spell_out;

pub(crate) const SETTINGS: &str = "com.apple.Preferences";

/// The app that a link is known to open. Any other link is judged by where it lands.
pub(crate) fn app(link: &str) -> Option<&'static str> {
    let url = Url::parse(link).ok()?;
    let pane = url.path().to_ascii_lowercase();
    Some(match url.scheme() {
        "shoebox" | "wallet" => WALLET,
        "otpauth" | "apple-otpauth" | "otpauth-migration" | "passwords" => PASSWORDS,
        "app-prefs" | "prefs" if pane.contains("passwords") => PASSWORDS,
        "app-prefs" | "prefs" if pane.contains("passbook") => WALLET,
        "app-prefs" | "prefs" | "app-settings" => SETTINGS,
        "sms" | "imessage" | "messages" => "com.apple.MobileSMS",
        "tel" | "telprompt" | "mobilephone" => "com.apple.mobilephone",
        "facetime" | "facetime-audio" | "facetime-prompt" | "facetime-audio-prompt" => "com.apple.facetime",
        "shortcuts" | "workflow" => "com.apple.shortcuts",
        "photos-redirect" => "com.apple.mobileslideshow",
        "mobilenotes" => "com.apple.mobilenotes",
        "calshow" => "com.apple.mobilecal",
        "maps" => "com.apple.Maps",
        "x-apple-health" => "com.apple.Health",
        "itms-apps" | "itms-appss" => "com.apple.AppStore",
        "findmy" => "com.apple.findmy",
        _ => return None,
    })
}

pub(crate) fn risks(link: &str) -> Vec<Risk> {
    // What this parser rejects, iOS may still open.
    let Ok(url) = Url::parse(link) else { return of_scheme(link.trim().split(':').next().unwrap_or(link)) };
    let mut risks = of_scheme(url.scheme());
    let is_web = matches!(url.scheme(), "http" | "https");
    let steps = url.host_str().filter(|_| !is_web).into_iter().chain(url.path().split('/'));
    for step in steps {
        if step.eq_ignore_ascii_case("run-shortcut") {
            risks.push(Risk::Automation);
        }
        // A web address is often an article's title, so there only a bare command counts.
        let step = Reading::new(&spell_out(step));
        let commands = step.risky().filter(|&(verb, _, form)| {
            form == Form::Verb && if is_web { step.is_only(verb, &[]) } else { step.leads(verb) }
        });
        risks.extend(commands.map(|(_, risk, _)| risk));
    }
    risks
}

fn of_scheme(scheme: &str) -> Vec<Risk> {
    match scheme.to_ascii_lowercase().as_str() {
        "tel" | "telprompt" | "callto" | "sip" | "sms" | "smsto" | "imessage" | "mailto" => {
            vec![Risk::Contact]
        }
        facetime if facetime.starts_with("facetime") => vec![Risk::Contact],
        "upi" | "bitcoin" | "ethereum" | "lightning" | "payto" => vec![Risk::Spend],
        "itms-services" => vec![Risk::Security],
        _ => Vec::new(),
    }
}
