//! Checks callers' text before it joins a command line, where a leading `-` would make it a flag.

use std::path::{Path, PathBuf};

use crate::{ErrorKind, error::Result};

pub(crate) fn bundle_id(text: &str) -> Result<&str> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    if text.is_empty() || text.starts_with('-') || !text.chars().all(allowed) {
        return Err(ErrorKind::InvalidArgument
            .because(format!("{text:?} is not a bundle id"), "Give one such as com.example.App."));
    }
    Ok(text)
}

/// The choice that `text` names, in any letter case and with `_` or a space for `-`.
pub(crate) fn one_of(what: &str, text: &str, choices: &[&'static str]) -> Result<&'static str> {
    let wanted = text.trim().replace(['_', ' '], "-");
    choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
        let remedy = format!("Choose from: {}.", choices.join(", "));
        ErrorKind::InvalidArgument.because(format!("{text:?} is not a {what}"), remedy)
    })
}

/// The absolute path of something that exists.
pub(crate) fn existing_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| {
        ErrorKind::InvalidArgument.because(format!("cannot open {path:?}: {error}"), "Check the path.")
    })
}

/// The absolute path of a file to write, in a folder that exists.
pub(crate) fn output_path(path: &Path) -> Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            Ok(existing_path(&Path::new(".").join(folder))?.join(name))
        }
        _ => Err(ErrorKind::InvalidArgument.because(format!("{path:?} names no file"), "Give a file name.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepted_text_is_never_a_flag() {
        let mut random = fastrand::Rng::with_seed(5);
        let alphabet: Vec<char> = "--ab.1_ /;$\n\0é".chars().collect();
        let mut accepted = 0;
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..5)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            if let Ok(id) = bundle_id(&text) {
                accepted += 1;
                assert!(!id.starts_with('-') && !id.contains([' ', '/', ';', '$', '\n', '\0']), "{id:?}");
            }
            assert!(output_path(Path::new(&text)).ok().is_none_or(|path| path.is_absolute()), "{text:?}");
        }
        assert!(accepted > 100);
    }
}
