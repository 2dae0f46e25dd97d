//! OCR by the `tesseract` program.

use std::io::{self, ErrorKind};
use std::process::{Output, Stdio};
use std::time::Duration;

use ios_screen::Rect;
use tokio::io::AsyncWriteExt;

use super::{Ocr, OcrError, Phrase};

const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Below this, out of 100, a word is more often an icon.
const CONFIDENT: f64 = 60.0;

#[derive(Debug)]
pub(super) struct Tesseract;

impl Ocr for Tesseract {
    fn read(&self, png: &[u8], _size: (u32, u32)) -> Result<Vec<Phrase>, OcrError> {
        // A runtime of its own, since the caller's clock may be a paused one.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let ran = runtime.and_then(|runtime| {
            runtime.block_on(async { tokio::time::timeout(TIME_LIMIT, run(png)).await? })
        });
        match ran {
            Ok(output) if output.status.success() => Ok(phrases(&String::from_utf8_lossy(&output.stdout))),
            Ok(output) => {
                Err(OcrError::Failed(ios_screen::one_line(&String::from_utf8_lossy(&output.stderr))))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Err(OcrError::Missing),
            Err(error) => Err(OcrError::Failed(error.to_string())),
        }
    }
}

async fn run(png: &[u8]) -> io::Result<Output> {
    // Sparse text, with a local threshold since each button has a background of its own. One thread is the fastest.
    let mut child = tokio::process::Command::new("tesseract")
        .args(["stdin", "stdout", "--psm", "11", "-c", "thresholding_method=2", "tsv"])
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(png).await?;
    }
    child.wait_with_output().await
}

/// Joins the words of tesseract's table into phrases. A wide gap on a line separates two controls.
fn phrases(table: &str) -> Vec<Phrase> {
    let mut phrases: Vec<(Vec<&str>, Phrase)> = Vec::new();
    for (line, word) in table.lines().filter_map(word) {
        match phrases.last_mut() {
            Some((same, phrase))
                if *same == line
                    && word.rect.x - phrase.rect.right() < phrase.rect.height.max(word.rect.height) =>
            {
                phrase.text = format!("{} {}", phrase.text, word.text);
                phrase.rect = phrase.rect.union(word.rect);
            }
            _ => phrases.push((line, word)),
        }
    }
    phrases
        .into_iter()
        .map(|(_, phrase)| phrase)
        .filter(|phrase| phrase.text.chars().any(char::is_alphanumeric))
        .collect()
}

/// A row's block, paragraph and line, and its word.
fn word(row: &str) -> Option<(Vec<&str>, Phrase)> {
    let cells: Vec<&str> = row.split('\t').collect();
    let [_, _, block, paragraph, line, _, x, y, width, height, confidence, text] = cells[..] else {
        return None;
    };
    let [x, y, width, height, confidence] =
        [x, y, width, height, confidence].map(|cell| cell.parse::<f64>().ok());
    let phrase = Phrase { text: text.trim().to_owned(), rect: Rect::new(x?, y?, width?, height?) };
    (confidence? >= CONFIDENT && !phrase.text.is_empty()).then_some((vec![block, paragraph, line], phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_join_across_a_space_but_not_across_a_gap_and_doubtful_ones_go() {
        let table = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n\
                     4\t1\t1\t1\t1\t0\t10\t10\t400\t30\t-1\t\n\
                     5\t1\t1\t1\t1\t1\t10\t10\t60\t30\t96.1\tNew\n\
                     5\t1\t1\t1\t1\t2\t82\t10\t80\t30\t95.0\tGame\n\
                     5\t1\t1\t1\t1\t3\t300\t10\t70\t30\t91.0\tQuit\n\
                     5\t1\t2\t1\t1\t1\t10\t90\t20\t20\t31.5\tQ\n\
                     5\t1\t3\t1\t1\t1\t10\t190\t20\t20\t90.0\t>";
        let found = phrases(table);
        assert_eq!(found.iter().map(|phrase| phrase.text.as_str()).collect::<Vec<_>>(), ["New Game", "Quit"]);
        assert_eq!(found[0].rect, Rect::new(10.0, 10.0, 152.0, 30.0));
    }
}
