//! Finding one text in another: as whole words, whole numbers, and not denied.

use super::fold;

/// Words that turn a label into its opposite, in the commonest languages of iOS.
pub(crate) const NEGATIONS: [&str; 44] = [
    "no", "not", "t", "dont", "never", "without", "non", "cancel", "stop", "undo", "remove", "delete",
    "disable", "deny", "decline", "reject", "block", "hide", "clear", "reset", "erase", "forget", "skip",
    "off", "out", "nicht", "kein", "keine", "nie", "ohne", "ne", "pas", "jamais", "sans", "nunca", "sin",
    "não", "sem", "niet", "geen", "не", "нет", "안", "لا",
];
/// Words that deny the word after them. The `t` is the end of `isn't`.
const DENIALS: [&str; 52] = [
    "no", "not", "t", "cannot", "never", "without", "non", "un", "nicht", "kein", "keine", "keinen", "nie",
    "ohne", "pas", "jamais", "sans", "aucun", "aucune", "nunca", "sin", "não", "sem", "nessun", "nessuna",
    "senza", "niet", "geen", "ikke", "inte", "ej", "ingen", "ei", "nem", "nu", "nincs", "není", "brak",
    "tidak", "belum", "không", "chưa", "не", "нет", "без", "δεν", "μη", "لا", "غير", "לא", "안", "못",
];
/// Of those, the ones that are also names, or other words in another language.
const TWO_FACED: [&str; 7] = ["sans", "sin", "sem", "nu", "ei", "nem", "pas"];
/// Words that may deny anything later in their clause.
const FAILURES: [&str; 12] = [
    "nothing",
    "none",
    "neither",
    "nor",
    "nobody",
    "unable",
    "nichts",
    "rien",
    "nada",
    "ningún",
    "nenhum",
    "ничего",
];
/// Phrases after which a deed has not been done.
const NOT_YET: [&str; 3] = ["failed to ", "yet to ", "to be "];
/// Words after which a denial no longer holds.
const TURNS: [&str; 8] = ["but", "so", "aber", "sondern", "mais", "pero", "ma", "но"];
/// How many words ahead a denial may reach.
const REACH: usize = 4;
/// Words that deny the word before them.
const LATE_DENIALS: [&str; 7] = ["değil", "yok", "नहीं", "않음", "않았습니다", "없음", "안됨"];
/// What may stand between a denial and its word, as in "could not be sent".
const HELPERS: [&str; 24] = [
    "be",
    "been",
    "being",
    "yet",
    "longer",
    "currently",
    "fully",
    "get",
    "mehr",
    "encore",
    "été",
    "se",
    "ha",
    "está",
    "sido",
    "foi",
    "è",
    "ancora",
    "stato",
    "meer",
    "pudo",
    "pu",
    "être",
    "ser",
];
/// The same for scripts without spaces, where a denial joins its word.
const JOINED_DENIALS: [&str; 12] =
    ["未", "不", "没", "没有", "沒", "沒有", "无", "無", "无法", "無法", "ไม่", "ไม่ได้"];
const JOINED_LATE_DENIALS: [&str; 12] = [
    "されていません",
    "されませんでした",
    "されません",
    "していません",
    "しませんでした",
    "できません",
    "しない",
    "なし",
    "되지 않",
    "하지 않",
    " 안 됨",
    "失敗",
];

/// The runs of letters and digits.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `part` occurs in `whole` without cutting a number: `row 1` is not in `row 10` or `row 1.5`, nor `5` in `-5`.
pub(crate) fn contains(whole: &str, part: &str) -> bool {
    occurrences(whole, part).next().is_some()
}

/// What comes before and after each occurrence that [`contains`] accepts.
pub(crate) fn occurrences<'a>(whole: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let (starts, ends) = (part.starts_with(char::is_numeric), part.ends_with(char::is_numeric));
    whole.match_indices(part).map(|(at, _)| (&whole[..at], &whole[at + part.len()..])).filter(
        move |(before, after)| {
            !(part.is_empty()
                || starts
                    && (number_goes_on(before.chars().rev()) || *before == "-" || before.ends_with(" -"))
                || ends && number_goes_on(after.chars()))
        },
    )
}

/// The [`occurrences`] that cut no word either: `paid` is not in `unpaid`.
pub(crate) fn whole_words<'a>(whole: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let joined =
        |a: Option<char>, b: Option<char>| a.is_some_and(is_spaced_letter) && b.is_some_and(is_spaced_letter);
    occurrences(whole, part).filter(move |(before, after)| {
        !joined(before.chars().next_back(), part.chars().next())
            && !joined(part.chars().next_back(), after.chars().next())
            && !amount_began(before, part)
            && !cuts_a_token(before, part, after)
    })
}

/// Thai to Myanmar, Khmer, Chinese and Japanese have no spaces, and Korean joins particles to its words.
fn is_spaced_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..)
}

/// Whether `text` has `part` as whole words and whole numbers, whatever the case and the kind of quotes.
pub fn has_words(text: &str, part: &str) -> bool {
    whole_words(&fold(text), &fold(part)).next().is_some()
}

/// Whether `text` [has the words](has_words) and does not deny them, as a check for them asks.
pub fn says(text: &str, part: &str) -> bool {
    mention(&fold(text), &fold(part)) == Some(Mention::Affirms)
}

/// How a text speaks of some words in it, from the least sure to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    /// As "Not Connected" does of "Connected".
    Denies,
    /// A denial stands near them, and may or may not be of them: "No files were deleted", "Sans Serif".
    MayDeny,
    Affirms,
}

/// The surest way in which folded text has `part` as [`whole_words`].
pub(crate) fn mention(whole: &str, part: &str) -> Option<Mention> {
    whole_words(whole, part).map(|(before, after)| mention_between(before, part, after)).max()
}

fn mention_between(before: &str, part: &str, after: &str) -> Mention {
    let ends_clause = |c: char| !(c.is_alphanumeric() || matches!(c, ' ' | '\'' | '-'));
    let clause = before.rsplit(ends_clause).next().unwrap_or_default();
    let clause = clause.rsplit(" - ").next().unwrap_or_default();
    let earlier = clause.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let earlier: Vec<_> = earlier
        .filter(|word| !HELPERS.contains(word))
        .take_while(|word| !TURNS.contains(word))
        .take(REACH)
        .collect();
    let is_denial = |word: &&str| match *word {
        "t" => clause.contains("n't"),
        "un" => clause.ends_with("un-"),
        // "Invoice no 42".
        "no" if earlier.first() == Some(word) && part.starts_with(char::is_numeric) => false,
        word => DENIALS.contains(&word),
    };
    // "Non-stop" denies only the stop.
    let reaches_on =
        |word: &&str| (is_denial(word) || FAILURES.contains(word)) && !clause.contains(&format!("{word}-"));
    // In Portuguese "no" also means "in the".
    let is_plain = |word: &&str| !(TWO_FACED.contains(word) || *word == "no" && earlier.len() > 1);
    let next_word = after.strip_prefix(' ').and_then(|rest| rest.split([' ', '.', ',', '!']).next());
    if earlier.first().is_some_and(|word| is_denial(word) && is_plain(word))
        || next_word.is_some_and(|word| LATE_DENIALS.contains(&word))
        || JOINED_DENIALS.iter().any(|denial| before.ends_with(denial))
        || JOINED_LATE_DENIALS.iter().any(|denial| after.starts_with(denial))
    {
        Mention::Denies
    } else if earlier.iter().any(reaches_on)
        || NOT_YET.iter().any(|phrase| clause.ends_with(phrase))
        || matches!(after, ": no" | ", no" | ": false")
    {
        Mention::MayDeny
    } else {
        Mention::Affirms
    }
}

/// Whether `part` is only some of an address, of a word such as "can't", or of an amount such as "$5K".
fn cuts_a_token(before: &str, part: &str, after: &str) -> bool {
    fn goes_on(mut rest: impl Iterator<Item = char>, joints: &str) -> bool {
        rest.next().is_some_and(|c| joints.contains(c)) && rest.next().is_some_and(char::is_alphanumeric)
    }
    let (first, last) = (part.split(' ').next().unwrap_or(part), part.rsplit(' ').next().unwrap_or(part));
    let is_amount = last.starts_with(is_currency) && last.ends_with(char::is_numeric);
    first.contains('@') && goes_on(before.chars().rev(), "._+-")
        || last.contains('@') && goes_on(after.chars(), ".-")
        || last.ends_with('n') && after.starts_with("'t")
        || is_amount && after.starts_with(is_spaced_letter)
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '\u{20a0}'..='\u{20cf}')
}

/// Whether folded text says that a search found nothing.
pub(crate) fn says_nothing_found(text: &str) -> bool {
    const FINDS: [&str; 8] =
        ["result", "résultat", "risultat", "ergebnis", "match", "found", "find", "результат"];
    let denies = words(text).any(|word| word == "0" || DENIALS.contains(&word) || FAILURES.contains(&word));
    denies && FINDS.iter().any(|find| text.contains(find))
}

/// Whether a number that starts `part` began earlier: at a sign before its currency, a bare point, a fraction or a group of digits.
fn amount_began(before: &str, part: &str) -> bool {
    let amount = part.trim_start_matches(is_currency);
    let digits = amount.chars().take_while(|c| c.is_numeric()).count();
    let unsigned = before.trim_end_matches(is_currency);
    let has_currency = amount.len() < part.len() || unsigned.len() < before.len();
    let mut back = before.chars().rev();
    let (mark, follows_digit) = (back.next(), back.clone().next().is_some_and(char::is_numeric));
    digits > 0
        && match mark {
            _ if has_currency => unsigned == "-" || unsigned.ends_with(" -"),
            Some('.') => back.next().is_none_or(|c| c == ' ' || is_currency(c)),
            Some('/') => follows_digit,
            Some(' ' | '\'') => {
                // A phone number's groups are not all of three.
                let groups = amount
                    .split([' ', '\''])
                    .map(|group| group.chars().take_while(|c| c.is_numeric()).count());
                let is_thousands = groups.take_while(|&length| length > 0).all(|length| length == 3);
                is_thousands && follows_digit && back.take_while(|c| c.is_numeric()).count() <= 3
            }
            _ => false,
        }
}

fn number_goes_on(mut rest: impl Iterator<Item = char>) -> bool {
    match rest.next() {
        Some('.' | ',' | ':') => rest.next().is_some_and(char::is_numeric),
        next => next.is_some_and(char::is_numeric),
    }
}
