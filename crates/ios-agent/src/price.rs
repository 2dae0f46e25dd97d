//! What tokens cost.

use crate::Usage;

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    /// Input that is not cached.
    pub input: f64,
    /// Input read from the cache.
    pub cache_read: f64,
    /// Input written to the cache.
    pub cache_write: f64,
    /// Output.
    pub output: f64,
}

/// Anthropic's list prices: input, cache reads, output.
const ANTHROPIC: [(&[&str], [f64; 3]); 10] = [
    (&["fable-5-2"], [8.0, 0.2, 40.0]),
    (&["sonnet-5-6", "sonnet-5-5"], [2.0, 0.1, 10.0]),
    (&["haiku-5-5"], [0.1, 0.01, 0.5]),
    (&["fable-5-1"], [10.0, 0.25, 50.0]),
    (&["fable-5"], [10.0, 1.0, 50.0]),
    (&["opus-5-6", "opus-5-5"], [4.0, 0.2, 20.0]),
    (&["opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"], [5.0, 0.5, 25.0]),
    (&["sonnet-5"], [2.0, 0.2, 10.0]),
    (&["sonnet-4-6", "sonnet-4-5"], [3.0, 0.3, 15.0]),
    (&["haiku-4-5"], [1.0, 0.1, 5.0]),
];
const ANTHROPIC_CACHE_WRITE_FACTOR: f64 = 1.25;

impl Price {
    /// What a model of unknown price counts as against the limit: as much as the dearest that is listed.
    pub(crate) const UNKNOWN: Self = Self { input: 10.0, cache_read: 1.0, cache_write: 12.5, output: 50.0 };

    /// A price with no discount for the cache.
    pub fn flat(input: f64, output: f64) -> Self {
        Self { input, cache_read: input, cache_write: input, output }
    }

    /// Anthropic's price for exactly this model, dated or not. A newer one is never priced as its elder.
    pub(crate) fn at_anthropic(model: &str) -> Option<Self> {
        let is_date = |tail: &str| tail.len() == 8 && tail.bytes().all(|byte| byte.is_ascii_digit());
        let undated =
            model.rsplit_once('-').filter(|(_, tail)| is_date(tail)).map_or(model, |(name, _)| name);
        let name = undated.strip_prefix("claude-")?;
        let &(_, [input, cache_read, output]) = ANTHROPIC.iter().find(|(names, _)| names.contains(&name))?;
        Some(Self { input, cache_read, cache_write: input * ANTHROPIC_CACHE_WRITE_FACTOR, output })
    }

    /// What these tokens cost, in dollars.
    pub(crate) fn of(&self, usage: Usage) -> f64 {
        let uncached = usage.input.saturating_sub(usage.cache_read + usage.cache_write);
        let parts = [
            (uncached, self.input),
            (usage.cache_read, self.cache_read),
            (usage.cache_write, self.cache_write),
            (usage.output, self.output),
        ];
        parts.iter().map(|&(tokens, rate)| tokens as f64 * rate).sum::<f64>() / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_tokens_are_priced_once_at_their_own_rate() {
        let usage =
            Usage { input: 3_000_000, cache_read: 1_000_000, cache_write: 1_000_000, output: 200_000 };
        let price = Price::at_anthropic("claude-opus-4-5-20251101").unwrap();
        assert_eq!(price.of(usage), 5.0 + 0.5 + 6.25 + 5.0);
    }

    #[test]
    fn an_unlisted_model_has_no_price() {
        for model in ["claude-opus-5-9", "claude-opus-50", "opus-5", "gpt-5", ""] {
            assert_eq!(Price::at_anthropic(model), None, "{model}");
        }
    }
}
