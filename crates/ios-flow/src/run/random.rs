//! What the `inputRandom…` commands type.

use crate::syntax::command::Random;

const FIRST_NAMES: &str = "Ada Ben Chloe Dev Elena Farid Grace Hugo Iris Jonas Kemi Liam Mei Noor Omar Priya";
const SURNAMES: &str =
    "Adams Bauer Costa Diaz Evans Fischer Garcia Hansen Ito Jones Khan Larsen Moreau Novak Okafor Park";
const CITIES: &str = "Accra Berlin Chicago Denver Dublin Kyoto Lima Lisbon Madrid Mumbai Nairobi Oslo Perth Quito Seoul Toronto";
const COUNTRIES: &str =
    "Brazil Canada Chile Egypt France Ghana India Italy Japan Kenya Mexico Norway Peru Poland Spain Vietnam";
const COLOURS: &str =
    "amber black blue cyan gold green indigo ivory lime magenta olive orange pink purple red teal";

impl Random {
    pub(super) fn generate(self) -> String {
        let letters = |count| std::iter::repeat_with(fastrand::lowercase).take(count).collect::<String>();
        let one_of =
            |words: &'static str| fastrand::choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default();
        match self {
            Self::Text(length) => letters(length),
            // A number field would drop a leading zero.
            Self::Number(length) => {
                (0..length).map(|place| fastrand::char(if place == 0 { '1' } else { '0' }..='9')).collect()
            }
            Self::Email => format!("{}@example.com", letters(10)),
            Self::Person => format!("{} {}", one_of(FIRST_NAMES), one_of(SURNAMES)),
            Self::City => one_of(CITIES).into(),
            Self::Country => one_of(COUNTRIES).into(),
            Self::Colour => one_of(COLOURS).into(),
        }
    }
}
