//! What a goal says in so many English words. Any other goal orders, asks and wants nothing here.

use ios_mcp::screen::fold;

use super::words::letters;

const JOINERS: &str = "and then but";
const COURTESIES: &str = "please can could would will you also now just";
const CHANGES: &str =
    "turn toggle enable disable set change rename erase delete remove reset add create send buy pay";
const QUESTIONS: &str = "what whats which who when where how is are does read report give";
/// Words after which a clause does not carry on a list of switches, nor order one to be set.
const ASIDES: &str = "not dont never without nothing no how whether leave keep check tell show open look read go \
    come return stay stop finish close exit confirm verify ensure make see say let get take find scroll wait";
const FILLERS: &str = "it its i you me that thats thanks thank ok okay done quickly";
/// The most words that a switch in a list is taken to have.
const LONGEST_NAME: usize = 3;
/// Words that end a switch's name.
const TAILS: &str = "in under for so if please switch setting";

/// A goal, as clauses of words.
pub struct English {
    clauses: Vec<Vec<String>>,
    /// Each thing that is to be turned on or off, and which.
    switchings: Vec<(String, String)>,
    /// The other clauses that order a change, but for those such as "set it", which only go on with one.
    other_orders: Vec<String>,
    /// Whether it starts as in "could you", so that a question mark is only manners.
    is_request: bool,
}

impl English {
    pub fn of(goal: &str) -> Self {
        let goal = fold(goal);
        let sentences: Vec<_> = goal.split([';', ':', '.', '!', '?']).map(clauses).collect();
        let is_other_order = |words: &&Vec<String>| {
            any_among(CHANGES, &words[..1]) && switching(words).is_none() && !any_among(FILLERS, words)
        };
        Self {
            other_orders: sentences
                .iter()
                .flatten()
                .filter(is_other_order)
                .map(|words| words.concat())
                .collect(),
            switchings: sentences.iter().flat_map(|clauses| switchings(clauses)).collect(),
            clauses: sentences.concat(),
            is_request: goal.split_whitespace().nth(1) == Some("you"),
        }
    }

    /// The letters of each thing that is to be turned on or off, and of each other order to change something.
    pub fn orders(&self) -> impl Iterator<Item = &str> {
        self.switchings.iter().map(|(object, _)| object).chain(&self.other_orders).map(String::as_str)
    }

    /// Whether it says which way to put this switch.
    pub fn switches(&self, name: &str) -> bool {
        self.switchings.iter().any(|(object, _)| *object == letters(name))
    }

    pub fn is_request(&self) -> bool {
        self.is_request
    }

    /// Whether it tells the agent to change something.
    pub fn orders_change(&self) -> bool {
        self.starts_with(CHANGES) || !self.switchings.is_empty()
    }

    /// Whether it asks to be told something.
    pub fn asks(&self) -> bool {
        let tells_me = |words: &Vec<String>| words.windows(2).any(|pair| pair == ["tell", "me"]);
        self.starts_with(QUESTIONS) || self.clauses.iter().any(tells_me)
    }

    /// Whether what it orders may rightly be left undone.
    pub fn is_conditional(&self) -> bool {
        self.has_any("if unless or instead")
    }

    /// Whether it may name something only for that to be left alone.
    pub fn has_exceptions(&self) -> bool {
        self.is_conditional() || self.has_any("not dont without leave keep except")
    }

    /// Whether it says to put this switch the other way, and never this way.
    pub fn wants_the_opposite(&self, name: &str, value: &str) -> bool {
        let (name, value, switchings) = (letters(name), fold(value), &self.switchings);
        let is_meant = |object: &String| *object == name || is_among("it itback them", object);
        is_among("on off", &value)
            && switchings.iter().any(|(object, _)| *object == name && !name.is_empty())
            && switchings.iter().all(|(object, state)| !is_meant(object) || *state != value)
    }

    fn has_any(&self, list: &str) -> bool {
        self.clauses.iter().any(|words| any_among(list, words))
    }

    fn starts_with(&self, verbs: &str) -> bool {
        self.clauses.iter().filter_map(|words| words.first()).any(|word| is_among(verbs, word))
    }
}

fn clauses(sentence: &str) -> Vec<Vec<String>> {
    let words: Vec<_> = sentence.replace(',', " and ").split_whitespace().map(letters).collect();
    let bare =
        |clause: &[String]| clause.iter().skip_while(|word| is_among(COURTESIES, word)).cloned().collect();
    words
        .split(|word| is_among(JOINERS, word))
        .map(bare)
        .filter(|clause: &Vec<_>| !clause.is_empty())
        .collect()
}

/// In "turn on A and B", B goes the way of A.
fn switchings(clauses: &[Vec<String>]) -> Vec<(String, String)> {
    let (mut found, mut state) = (Vec::new(), None);
    for words in clauses {
        let name;
        (name, state) = match (0..words.len()).find_map(|start| Some((start, switching(&words[start..])?))) {
            Some((start, (object, own))) => {
                (name_in(object), Some(own).filter(|_| !any_among(ASIDES, &words[..start])))
            }
            None => (name_in(words), state.filter(|_| could_be_a_switch(name_in(words)))),
        };
        found.extend(state.map(|state| (name.concat(), state.to_owned())));
    }
    found
}

fn name_in(words: &[String]) -> &[String] {
    let words = &words[words.iter().take_while(|word| *word == "the").count()..];
    words.split(|word| is_among(TAILS, word)).next().unwrap_or(words)
}

fn could_be_a_switch(name: &[String]) -> bool {
    let is_other = |list| any_among(list, &name[..1]);
    (1..=LONGEST_NAME).contains(&name.len())
        && ![ASIDES, CHANGES, QUESTIONS].into_iter().any(is_other)
        && !any_among(FILLERS, name)
}

/// The object and the state of "turn on X", "turn X off" or "enable X".
fn switching(words: &[String]) -> Option<(&[String], &str)> {
    let (verb, rest) = words.split_first()?;
    match verb.as_str() {
        "enable" => Some((rest, "on")),
        "disable" => Some((rest, "off")),
        "turn" | "switch" => {
            let at = rest.iter().position(|word| is_among("on off", word))?;
            Some((if at == 0 { &rest[1..] } else { &rest[..at] }, &rest[at]))
        }
        _ => None,
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn any_among(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| is_among(list, word))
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
