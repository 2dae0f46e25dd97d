//! What a goal says in so many English words. Any other goal orders, asks and wants nothing here.

use ios_mcp::screen::fold;

use super::words::letters;

const JOINERS: [&str; 3] = ["and", "then", "but"];
const COURTESIES: [&str; 9] = ["please", "can", "could", "would", "will", "you", "also", "now", "just"];
const CHANGES: [&str; 16] = [
    "turn", "toggle", "enable", "disable", "set", "change", "rename", "erase", "delete", "remove", "reset",
    "add", "create", "send", "buy", "pay",
];
const QUESTIONS: [&str; 13] =
    ["what", "whats", "which", "who", "when", "where", "how", "is", "are", "does", "read", "report", "give"];
/// Words after which a clause does not carry on a list of switches, nor order one to be set.
const ASIDES: [&str; 14] = [
    "not", "dont", "never", "without", "how", "whether", "leave", "keep", "check", "tell", "show", "open",
    "look", "read",
];
/// Words that end a switch's name.
const TAILS: [&str; 8] = ["in", "under", "for", "so", "if", "please", "switch", "setting"];

/// A goal, as clauses of words.
pub struct English {
    clauses: Vec<Vec<String>>,
    /// Whether it starts as in "could you", so that a question mark is only manners.
    is_request: bool,
}

impl English {
    pub fn of(goal: &str) -> Self {
        let mut clauses = Vec::new();
        for phrase in fold(goal).split([',', ';', ':', '.', '!', '?']) {
            let words: Vec<_> = phrase.split_whitespace().map(letters).collect();
            clauses.extend(words.split(|word| is_among(&JOINERS, word)).map(<[String]>::to_vec));
        }
        let is_request = clauses.first().and_then(|words| words.get(1)).is_some_and(|word| word == "you");
        for words in &mut clauses {
            words.drain(..words.iter().take_while(|word| is_among(&COURTESIES, word)).count());
        }
        Self { clauses, is_request }
    }

    pub fn is_request(&self) -> bool {
        self.is_request
    }

    /// Whether it tells the agent to change something.
    pub fn orders_change(&self) -> bool {
        self.starts_with(&CHANGES) || !self.switchings().is_empty()
    }

    /// Whether it asks to be told something.
    pub fn asks(&self) -> bool {
        let tells_me = |words: &Vec<String>| words.windows(2).any(|pair| pair == ["tell", "me"]);
        self.starts_with(&QUESTIONS) || self.clauses.iter().any(tells_me)
    }

    /// Whether what it orders may rightly be left undone.
    pub fn is_conditional(&self) -> bool {
        self.clauses.iter().flatten().any(|word| is_among(&["if", "unless", "or", "instead"], word))
    }

    /// Whether it says to put this switch the other way, and never this way.
    pub fn wants_the_opposite(&self, name: &str, value: &str) -> bool {
        let (name, value, switchings) = (letters(name), fold(value), self.switchings());
        let is_meant = |object: &String| *object == name || is_among(&["it", "itback", "them"], object);
        is_among(&["on", "off"], &value)
            && switchings.iter().any(|(object, _)| *object == name && !name.is_empty())
            && switchings.iter().all(|(object, state)| !is_meant(object) || *state != value)
    }

    fn starts_with(&self, verbs: &[&str]) -> bool {
        self.clauses.iter().filter_map(|words| words.first()).any(|word| is_among(verbs, word))
    }

    /// Each thing that is to be turned on or off, and which. In "turn on A and B", B goes the way of A.
    fn switchings(&self) -> Vec<(String, &str)> {
        let (mut found, mut state) = (Vec::new(), None);
        for words in self.clauses.iter().filter(|words| !words.is_empty()) {
            let order = (0..words.len()).find_map(|start| Some((start, switching(&words[start..])?)));
            let lead = &words[..order.map_or(1, |(start, _)| start)];
            let (object, own_state) =
                order.map_or((&words[..], state), |(_, (object, own))| (object, Some(own)));
            state = own_state.filter(|_| !lead.iter().any(|word| is_among(&ASIDES, word)));
            let name =
                object.iter().skip_while(|word| *word == "the").take_while(|word| !is_among(&TAILS, word));
            found.extend(state.map(|state| (name.map(String::as_str).collect(), state)));
        }
        found
    }
}

/// The object and the state of "turn on X", "turn X off" or "enable X".
fn switching(words: &[String]) -> Option<(&[String], &str)> {
    let (verb, rest) = words.split_first()?;
    match verb.as_str() {
        "enable" => Some((rest, "on")),
        "disable" => Some((rest, "off")),
        "turn" | "switch" => {
            let at = rest.iter().position(|word| is_among(&["on", "off"], word))?;
            Some((if at == 0 { &rest[1..] } else { &rest[..at] }, &rest[at]))
        }
        _ => None,
    }
}

fn is_among(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_is_wanted_on_only_where_the_goal_plainly_says_so() {
        let wants_on = |goal| English::of(goal).wants_the_opposite("Wi‑Fi", "Off");
        let plain = [
            "Turn on wifi",
            "could you switch Wi-Fi on?",
            "I want to enable the Wi-Fi switch",
            "turn off Bluetooth, then turn on Bold Text, Zoom and Wi-Fi in Settings.",
        ];
        plain.into_iter().for_each(|goal| assert!(wants_on(goal), "{goal}"));
        let others = [
            "turn off Wi-Fi",
            "turn on Wi-Fi Assist",
            "turn on Zoom but don't turn on Wi-Fi",
            "turn on Zoom and leave Bluetooth and Wi-Fi",
            "turn on Wi-Fi, then turn it off",
            "tell me how to turn on Wi-Fi",
            "turn",
        ];
        others.into_iter().for_each(|goal| assert!(!wants_on(goal), "{goal}"));
    }

    #[test]
    fn orders_and_questions_are_told_apart() {
        let cases = [
            ("Can you set Auto-Lock to Never?", true, false),
            ("open Transfer or Reset iPhone", false, false),
            ("What's the capacity", false, true),
            ("erase it and tell me the name", true, true),
            ("打开设置", false, false),
        ];
        for (goal, orders, asks) in cases {
            assert_eq!(
                (English::of(goal).orders_change(), English::of(goal).asks()),
                (orders, asks),
                "{goal}"
            );
        }
    }
}
