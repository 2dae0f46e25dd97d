//! Amounts of money in screen text.

use super::fold;

/// Currencies that are written as words. `try`, `ft` and `php` are left out, since they mostly mean something else.
const CURRENCIES: &str = "usd eur gbp jpy cny rmb inr krw rub brl cad aud nzd chf mxn aed sar sek nok dkk pln czk huf \
    ron uah kzt hkd sgd twd thb vnd idr myr zar ils kr zł kč lei tl rp rm rs đ руб грн лв тг ريال درهم रु \
    dollar dollars euro euros btc eth sats usdc usdt";

fn is_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}' | '฿' | '৳' | '円' | '元' | '원')
}

/// Whether the text holds a number beside a currency, as `$4.99` and `199 руб.` do.
pub fn has_price(text: &str) -> bool {
    if !text.contains(char::is_numeric) {
        return false;
    }
    // These multiply the number before them, as in `3万円`.
    let text = fold(text).replace(['万', '萬', '千', '만', '천'], "");
    let is_gap = |c: char| !c.is_alphanumeric() && !is_sign(c);
    let is_currency = |word: Option<&str>| CURRENCIES.split(' ').any(|currency| Some(currency) == word);
    let ends_word = |c: char| !c.is_alphabetic() || c >= '\u{2e80}';
    text.match_indices(char::is_numeric).any(|(at, digit)| {
        let before = text[..at].trim_end_matches(is_gap);
        let after = text[at + digit.len()..].trim_start_matches(is_gap);
        before.ends_with(is_sign)
            || after.starts_with(is_sign)
            || after.starts_with("บาท")
            || is_currency(before.rsplit(ends_word).next())
            || is_currency(after.split(ends_word).next())
    })
}

/// Whether the text holds a price, or a number with two decimals that may be one.
pub fn has_amount(text: &str) -> bool {
    let has_cents = |number: &str| number.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
    text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').any(has_cents) || has_price(text)
}

#[cfg(test)]
mod tests {
    use super::{has_amount, has_price};

    #[test]
    fn a_price_is_a_number_beside_a_currency() {
        for text in [
            "$4.99",
            "4,99 €",
            "CHF5",
            "Pay Rs. 200",
            "199 руб.",
            "6元",
            "3万円",
            "￥600",
            "50บาท",
            "合计5USD",
        ] {
            assert!(has_price(text) && has_amount(text), "{text}");
        }
        for text in ["$", "Row 12", "元に戻す 2", "회원 가입 3단계", "5 kraków", "Try 3 times"] {
            assert!(!has_price(text) && !has_amount(text), "{text}");
        }
    }

    #[test]
    fn two_decimals_make_an_amount_but_no_price() {
        assert!(has_amount("Total 12.50") && !has_price("Total 12.50"));
    }
}
