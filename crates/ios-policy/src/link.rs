//! What opening a URL does, and in which app.

use url::Url;

use crate::Risk;
use crate::lexicon::{Form, Sense};
use crate::reading::Reading;
use crate::scope::{PASSWORDS, WALLET};

pub(crate) const SETTINGS: &str = "com.apple.Preferences";
pub(crate) const PHONE: &str = "com.apple.mobilephone";
pub(crate) const FACETIME: &str = "com.apple.facetime";
/// A query parameter named so holds anybody's words: `search`, `text`, `message`, `title`.
const FREE_TEXT: [Sense; 4] = [Sense::Search, Sense::Trivial, Sense::Composer, Sense::Passive];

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
        "tel" | "telprompt" | "mobilephone" => PHONE,
        "facetime" | "facetime-audio" | "facetime-prompt" | "facetime-audio-prompt" => FACETIME,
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
    let route = [url.path(), url.fragment().unwrap_or_default()].into_iter().flat_map(|path| path.split('/'));
    for step in url.host_str().filter(|_| !is_web).into_iter().chain(route) {
        if step.eq_ignore_ascii_case("run-shortcut") {
            risks.push(Risk::Automation);
        }
        // A web address is often an article's title, so there only a bare command counts.
        risks.extend(commands(step, is_web));
    }
    for (key, value) in url.query_pairs() {
        let name = Reading::of_name(&key);
        let holds_free_text = key.len() == 1 || FREE_TEXT.into_iter().any(|sense| name.has(sense));
        risks.extend(commands(&key, true));
        if !holds_free_text {
            risks.extend(commands(&value, is_web || value.contains(' ')));
        }
    }
    risks
}

fn commands(name: &str, must_be_bare: bool) -> Vec<Risk> {
    let name = Reading::of_name(name);
    let commands = name.risky().filter(|&(verb, _, form)| {
        let is_bare =
            name.is_only(verb, &[]) || (name.words.len() == 2 && name.is_only(verb, &[Sense::Thing]));
        form == Form::Verb && if must_be_bare { is_bare } else { name.leads(verb) }
    });
    commands.map(|(_, risk, _)| risk).collect()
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
