//! Decides what may be done to an iPhone, and what may be said of its screen.
//!
//! A [`Gate`] turns an [`Intent`] into a [`Permit`], a [`Question`] for a person or a [`Refusal`]. A [`Halt`] stops
//! a session, and a [`Redactor`] makes [`SafeText`]. Nothing here does I/O or reads a clock.

mod approval;
mod binding;
mod credential;
mod gate;
mod halt;
mod intent;
mod judge;
mod language;
mod lexicon;
mod link;
mod reading;
mod red;
mod redact;
mod refusal;
mod risk;
mod scope;
mod settings;
mod signs;
mod text;
mod wording;

pub use approval::{Approval, Permit, Question};
pub use credential::{has_credentials, is_pin_key, names_a_secret, takes_password};
pub use gate::{Gate, Verdict};
pub use halt::{Attempt, By, Halt};
pub use intent::{Gesture, Intent};
pub use reading::{Stance, is_done_word, stance};
pub use red::is_destructive_red;
pub use redact::{BadPattern, PART_OF_A_CARD, Redactor, SafeText, has_card, hide_cards};
pub use refusal::Refusal;
pub use risk::Risk;
pub use scope::allowed_by_both;
pub use settings::{Hardware, Settings};
pub use signs::{Signs, Stated};
