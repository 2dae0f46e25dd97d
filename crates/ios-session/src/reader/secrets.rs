//! Taking stored secrets out of a tree, also where edits or boxes have broken them up.

use std::collections::{HashMap, HashSet};

use ios_policy::{PART_OF_A_CARD, Redactor, has_card};
use ios_screen::{PART_OF_A_SECRET, REST_UNREAD, Rect, Tree, hash, secret_marker};
use secrecy::{ExposeSecret, SecretString};

use crate::report::Redaction;

/// How many texts that were masked are remembered, after which all are forgotten.
const MOST_MASKED: usize = 10_000;
/// So many letters from the start of a secret are always recognised.
const LOOSE_END: usize = 12;

/// The keys that the current action is sending.
pub enum Keys {
    Secret {
        name: String,
        value: SecretString,
    },
    /// At most this many of the caller's own characters. Deleting is none.
    Plain(usize),
}

/// Remembers where secrets have gone.
///
/// A field that a secret went into is hidden whatever it holds, until it is empty again. Were it hidden only while it
/// resembled the secret, deleting and retyping characters would spell the secret out. The same goes for a code's
/// boxes, and for a field whose card number or secret an edit has left no longer recognisable.
#[derive(Default)]
pub struct SecretPlaces {
    keys: Option<Keys>,
    /// The hidden fields by name, and what to show instead.
    hidden: HashMap<String, String>,
    /// What the fields of each name held at the last read.
    fields: HashMap<String, Held>,
    /// The hidden boxes, by place.
    boxes: HashSet<u64>,
    /// Each single character at the last read, with its place.
    characters: HashSet<u64>,
    /// What each text that has been masked was shown as. It stays so when the caller types the same, or that would confirm a guess.
    masked: HashMap<u64, String>,
}

#[derive(Default)]
struct Held {
    /// Hashes, since the texts may be secret.
    texts: Vec<u64>,
    most_letters: usize,
    has_secret: bool,
}

impl SecretPlaces {
    pub fn expect(&mut self, keys: Option<Keys>) {
        self.keys = keys;
    }

    /// Takes the secrets out of a tree. Gives the tree as it was, if that changed it.
    pub fn scrub(&mut self, tree: &mut Tree, redaction: &Redaction) -> Option<Tree> {
        let has_secrets = redaction.rules().has_secrets();
        let card_groups = card_groups(tree);
        let original =
            (has_secrets || !self.hidden.is_empty() || !card_groups.is_empty()).then(|| tree.clone());
        self.hide_fields(tree, &mut redaction.change_rules());
        if has_secrets {
            let rules = redaction.rules();
            self.hide_boxes(tree, &rules);
            hide_pieces(tree, &rules);
            tree.rewrite_text(|text, is_typed| self.mask(text, is_typed, &rules));
            tree.rewrite_text(|text, _| without_loose_end(text));
        }
        card_groups.into_iter().for_each(|node| tree.replace_text(node, PART_OF_A_CARD));
        original.filter(|original| original != tree)
    }

    fn mask(&mut self, text: &str, is_typed: bool, rules: &Redactor) -> Option<String> {
        if let Some(earlier) = self.masked.get(&hash(text)).filter(|_| !is_typed) {
            return Some(earlier.clone());
        }
        let masked = rules.scrub(text)?;
        if self.masked.len() == MOST_MASKED {
            self.masked.clear();
        }
        self.masked.insert(hash(text), masked.clone());
        Some(masked)
    }

    fn hide_fields(&mut self, tree: &mut Tree, rules: &mut Redactor) {
        let (before, none) = (std::mem::take(&mut self.fields), Held::default());
        let mut filled = HashSet::new();
        tree.rewrite_field_values(|field, text| {
            let was = before.get(field).unwrap_or(&none);
            let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
            match &self.keys {
                _ if was.texts.contains(&hash(text)) => {}
                Some(Keys::Secret { name, .. }) => {
                    drop(self.hidden.insert(field.into(), secret_marker(name)))
                }
                Some(Keys::Plain(_)) if was.has_secret && rules.scrub(text).is_none() => {
                    self.hidden.entry(field.into()).or_insert_with(|| PART_OF_A_SECRET.into());
                }
                // However the app has formatted it, this is the caller's text, unless the app has added to it.
                Some(Keys::Plain(typed))
                    if letters <= was.most_letters + typed
                        && !was.has_secret
                        && !self.hidden.contains_key(field) =>
                {
                    rules.note_typed(text);
                }
                _ => {}
            }
            let now = self.fields.entry(field.into()).or_default();
            now.texts.push(hash(text));
            now.most_letters = now.most_letters.max(letters);
            now.has_secret |= rules.scrub(text).is_some();
            filled.extend((!text.is_empty()).then(|| field.to_owned()));

            let is_card = has_card(text);
            if is_card {
                self.hidden.entry(field.into()).or_insert_with(|| PART_OF_A_CARD.into());
            }
            let marker = self.hidden.get(field)?;
            // A whole card stays in the tree, for assertions, and is redacted on its way out.
            let stays = text.chars().all(|c| c == '•') || (is_card && marker == PART_OF_A_CARD);
            (!stays).then(|| marker.clone())
        });
        self.hidden.retain(|field, _| filled.contains(field) || !self.fields.contains_key(field));
    }

    fn hide_boxes(&mut self, tree: &mut Tree, rules: &Redactor) {
        let place = |rect: &Rect| hash([rect.x, rect.y].map(f64::to_bits));
        let single = |(node, rect, text): (usize, Rect, &str)| {
            Some((node, rect, text.parse::<char>().ok().filter(|c| c.is_alphanumeric())?))
        };
        let texts: Vec<_> = tree.texts().map(single).collect();
        let runs: Vec<Vec<_>> =
            texts.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect();
        let singles = runs.concat();
        let before = std::mem::take(&mut self.characters);
        self.characters.extend(singles.iter().map(|(_, rect, c)| hash((place(rect), c))));
        self.boxes.retain(|known| singles.iter().any(|(_, rect, _)| place(rect) == *known));

        for run in runs.iter().filter(|run| !run.is_empty()) {
            let new: Vec<_> =
                run.iter().filter(|(_, rect, c)| !before.contains(&hash((place(rect), c)))).collect();
            let whole = spell(&run.iter().collect::<Vec<_>>());
            // Boxes may be filled one at a time.
            let is_typed = matches!(&self.keys, Some(Keys::Secret { value, .. })
                if is_code(&spell(&new), value) || value.expose_secret().starts_with(&whole));
            if is_typed {
                self.boxes.extend(new.iter().map(|(_, rect, _)| place(rect)));
            } else if !is_keypad(&whole) && rules.scrub(&whole).is_some() {
                self.boxes.extend(run.iter().map(|(_, rect, _)| place(rect)));
            }
        }
        for (node, rect, _) in singles {
            if self.boxes.contains(&place(&rect)) {
                tree.replace_text(node, PART_OF_A_SECRET);
            }
        }
    }
}

/// Hides a secret that is spread over several texts, as a recovery phrase is over numbered rows.
fn hide_pieces(tree: &mut Tree, rules: &Redactor) {
    let (mut joined, mut pieces, mut last) = (String::new(), Vec::new(), ("", 0..0));
    for (node, _, text) in tree.texts() {
        let unnumbered = text.trim_start_matches(char::is_numeric);
        let words = match unnumbered.strip_prefix(['.', ')']) {
            _ if text.len() <= 2 && unnumbered.is_empty() => continue,
            Some(words) if words.is_empty() || words.starts_with(' ') => words,
            _ => text,
        };
        // A row and the text inside it say the same.
        if text != last.0 {
            last = (text, joined.len()..joined.len() + words.len());
            joined.extend([words, "\n"]);
        }
        pieces.push((node, last.1.clone()));
    }
    let mut spread = rules.secret_spans(&joined);
    spread.retain(|span| joined[span.clone()].contains('\n'));
    for span in spread {
        let touched = &pieces[pieces.partition_point(|(_, place)| place.end <= span.start)..];
        let touched: Vec<_> = touched.iter().take_while(|(_, place)| place.start < span.end).collect();
        // One text that has the secret whole keeps its other words.
        if touched.first().zip(touched.last()).is_some_and(|(first, last)| first.1 != last.1) {
            touched.iter().for_each(|(node, _)| tree.replace_text(*node, PART_OF_A_SECRET));
        }
    }
}

/// The nodes that draw a card's number as four texts, but for the last.
fn card_groups(tree: &Tree) -> Vec<usize> {
    let is_group = |text: &str| text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    let texts: Vec<_> = tree.texts().collect();
    let runs = texts.split(|(_, _, text)| !is_group(text)).filter(|run| run.len() == 4);
    let cards = runs.filter(|run| has_card(&run.iter().map(|(_, _, text)| *text).collect::<String>()));
    cards.flat_map(|run| run[..3].iter().map(|(node, ..)| *node)).collect()
}

/// A cut value may end in too little of a secret for that to be recognised.
fn without_loose_end(text: &str) -> Option<String> {
    let start = text.strip_suffix(REST_UNREAD)?;
    let (letter, _) = start.rmatch_indices(char::is_alphanumeric).nth(LOOSE_END)?;
    let after_masks = start.rfind(']').map_or(0, |at| at + 1);
    Some(format!("{}{REST_UNREAD}", &start[..letter.max(after_masks)]))
}

/// What some boxes spell. A box and the text inside it both say its character.
fn spell(boxes: &[&(usize, Rect, char)]) -> String {
    let drawn = boxes.chunk_by(|(_, outer, a), (_, inner, b)| a == b && outer.contains(inner.centre()));
    drawn.map(|same| same[0].2).collect()
}

/// Whether characters that came up as a secret was typed are of it, rather than a badge or a new keypad.
fn is_code(spelled: &str, secret: &SecretString) -> bool {
    let secret = secret.expose_secret().to_lowercase();
    !is_keypad(spelled) && spelled.to_lowercase().chars().filter(|&c| secret.contains(c)).count() > 1
}

fn is_keypad(spelled: &str) -> bool {
    ('0'..='9').all(|digit| spelled.contains(digit))
}
