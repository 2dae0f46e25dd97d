//! Telling a password or a token by its name or its shape, so that it is never stored.

use ios_screen::{Element, Role, Screen};
use url::Url;

use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::spell_out;

const SECRET_PARTS: [&str; 12] = [
    "recoveryphrase",
    "seedphrase",
    "mnemonic",
    "password",
    "passwd",
    "passcode",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "credential",
    "securitycode",
];
const SECRET_WORDS: [&str; 8] = ["jwt", "pass", "pw", "pwd", "pin", "otp", "cvv", "cvc"];
/// Parts of a link that signs someone in, where even a short code or an id is the proof.
const SIGNING_IN: [&str; 11] = [
    "auth", "login", "signin", "magic", "reset", "verif", "confirm", "activat", "invit", "recover",
    "callback",
];
const SHORTEST_CODE: usize = 6;
/// A `code` this long is no coupon.
const LONGEST_VOUCHER: usize = 16;
const SHORTEST_TOKEN: usize = 20;

/// Whether a name says that its value is a secret. A flag such as `SHOW_PASSWORD=true` is none.
pub fn names_a_secret(name: &str, value: &str) -> bool {
    let spaced = spell_out(name).to_lowercase();
    let words: Vec<_> = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let joined = words.concat();
    let is_named_so = SECRET_PARTS.iter().any(|part| joined.contains(part))
        || words.iter().any(|word| SECRET_WORDS.contains(word))
        || matches!(words[..], [_, .., "key"]);
    is_named_so
        && value.chars().count() > 2
        && !matches!(value, "true" | "false" | "yes" | "off" | "undefined" | "null")
}

/// Whether text typed into a field is a password. With its Show button on, a password field is a plain one.
pub fn takes_password(field: &Element, text: &str) -> bool {
    let mut names = [&field.label].into_iter().chain(&field.placeholder).chain(&field.id);
    let says_so = |name: &String| names_a_secret(name, text) || Reading::new(name).has(Sense::Password);
    field.role == Role::SecureField || (field.role == Role::Field && names.any(says_so))
}

/// Whether an element is a digit of a keypad on which an app asks for a PIN.
pub fn is_pin_key(key: &Element, screen: &Screen) -> bool {
    // A key may give its letters too, as in "2, ABC".
    let is_digit = |it: &Element| {
        let mut label = it.name().chars();
        label.next().is_some_and(char::is_numeric)
            && label.all(|c| c.is_ascii_uppercase() || ", \n".contains(c))
    };
    let asks = |text: &str| Reading::new(text).has(Sense::Password);
    is_digit(key)
        && screen.visible().filter(|it| is_digit(it)).count() >= 10
        && (screen.title().is_some_and(asks)
            || screen.visible().any(|it| it.role == Role::SecureField || asks(it.name())))
}

/// Whether a link holds a password or a token: before its host, or in its path, query or fragment.
pub fn has_credentials(link: &str) -> bool {
    let Ok(url) = Url::parse(link) else { return false };
    // A fragment often holds a route or a query of its own.
    let route = &url[url::Position::BeforePath..];
    let pieces: Vec<_> = route.split(['/', '?', '#', '&']).collect();
    let pairs = || pieces.iter().flat_map(|piece| url::form_urlencoded::parse(piece.as_bytes()));
    let names = link.to_lowercase().replace(['-', '_'], "");
    let signs_in = SIGNING_IN.iter().chain(&SECRET_PARTS).any(|part| names.contains(part));
    let is_proof = |text: &str| is_token(text) || (signs_in && is_code(text));
    url.password().is_some()
        || pairs().any(|(name, value)| {
            names_a_secret(&name, &value)
                || is_proof(&name)
                || is_proof(&value)
                || (name.to_lowercase().ends_with("code")
                    && value.len() >= if signs_in { 1 } else { LONGEST_VOUCHER })
        })
}

/// Whether it has a long run of mixed letters and digits. A title's words and a UUID's groups are shorter.
fn is_token(text: &str) -> bool {
    let is_mixed = |run: &str| run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    let has_capitals = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    // In base64 a dash is a character like any other.
    let is_break = |c: char| !(c.is_ascii_alphanumeric() || (has_capitals && "-_".contains(c)));
    text.split(is_break).any(|run| run.len() >= SHORTEST_TOKEN && is_mixed(run))
}

fn is_code(text: &str) -> bool {
    text.len() >= SHORTEST_CODE && text.contains(char::is_numeric) && !text.contains([' ', '@', '/'])
}

#[cfg(test)]
mod tests {
    use super::{has_credentials, names_a_secret};

    #[test]
    fn names_say_which_values_are_secret() {
        for name in ["PASSWORD", "userPass", "db_pwd", "API_KEY", "authToken", "PIN", "SECRET_BANK", "PASS2"]
        {
            assert!(names_a_secret(name, "s3cret"), "{name}");
        }
        for name in ["PASSENGER", "KEY", "SHIPPING", "KEYWORD", "EMAIL"] {
            assert!(!names_a_secret(name, "s3cret"), "{name}");
        }
        assert!(!names_a_secret("SHOW_PASSWORD", "true"));
    }

    #[test]
    fn a_token_is_found_in_any_part_of_a_link() {
        for link in [
            "https://ann:hunter2@example.com/",
            "app://home?api_key=abc",
            "app://cb#access_token=abc&expires_in=3600",
            "app://cb#/done?token=abc",
            "https://example.com/__/auth/action?mode=signIn&oobCode=AbCdEf",
            "https://example.com/l/9f86d081884c7d659a2feaa0c55ad015",
            "https://example.com/s/Zk3-x_9QpLm2-Vb7TnRw4Yc",
            "app://reset/550e8400-e29b-41d4-a716-446655440000",
            "app://verify?c=482913",
        ] {
            assert!(has_credentials(link), "{link}");
        }
        for link in [
            "app://login",
            "app://item/550e8400-e29b-41d4-a716-446655440000",
            "app://orders/1042?tab=open",
            "app://shop?code=SAVE10",
            "https://example.com/news/the-10-best-walks-of-2026#top",
        ] {
            assert!(!has_credentials(link), "{link}");
        }
    }
}
