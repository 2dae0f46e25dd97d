//! An app's state, and the templates and conditions that read it.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Values(BTreeMap<String, String>);

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Is(String, String),
    IsNot(String, String),
    /// The row's label contains the query that the search field with this key last published.
    Found(String),
}

impl Values {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> f64 {
        self.text(key).parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or_default()
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.0.insert(key.into(), value.into());
    }

    pub fn seed(&mut self, key: &str, value: &str) {
        self.0.entry(key.into()).or_insert_with(|| value.into());
    }

    pub fn query_key(field: &str) -> String {
        format!("{field}.query")
    }

    /// Replaces each `{key}` that has a value. Other braces are text, and values are not expanded again.
    pub fn expand(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(key, rest)| Some([self.get(key)?, rest])) {
                Some(filled) => text.extend(filled),
                None => text.extend(["{", part]),
            }
        }
        text
    }

    pub fn holds(&self, condition: &Condition, label: &str) -> bool {
        match condition {
            Condition::Is(key, value) => self.text(key) == value,
            Condition::IsNot(key, value) => self.text(key) != value,
            Condition::Found(field) => {
                let query = self.text(&Self::query_key(field)).trim();
                query.is_empty() || label.to_lowercase().contains(&query.to_lowercase())
            }
        }
    }
}
