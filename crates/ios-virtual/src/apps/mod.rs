//! The stock apps, and their bundle ids. `docs/virtual-iphone.md` lists their pages and keys.

mod contacts;
mod messages;
mod settings;
mod shop;
mod small;
mod trails;

use crate::ui::App;

/// The home screen and the lock screen.
pub const SPRINGBOARD: &str = "com.apple.springboard";
/// Settings.
pub const SETTINGS: &str = "com.apple.Preferences";
/// Contacts, with 300 rows.
pub const CONTACTS: &str = "com.apple.MobileAddressBook";
/// Messages.
pub const MESSAGES: &str = "com.apple.MobileSMS";
/// Wallet.
pub const WALLET: &str = "com.apple.Passbook";
/// Safari, which shows only the address that it was given.
pub const SAFARI: &str = "com.apple.mobilesafari";
/// A shop with sign-in and checkout.
pub const SHOP: &str = "com.example.shop";
/// A walking app in React Native's style.
pub const TRAILS: &str = "com.example.trails";
/// A game that is all canvas.
pub const ARCADE: &str = "com.example.arcade";

/// Settings comes first: system alerts over the home screen act on the first app.
pub(crate) fn stock() -> Vec<App> {
    vec![
        settings::app(),
        contacts::app(),
        messages::app(),
        small::wallet(),
        small::safari(),
        shop::app(),
        trails::app(),
        small::arcade(),
    ]
}
