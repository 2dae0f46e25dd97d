//! Reading words from the picture, for screens whose tree does not hold them.

#[cfg(not(target_os = "macos"))]
mod tesseract;
#[cfg(target_os = "macos")]
mod vision;

use std::fmt;

use ios_screen::Rect;

/// Finds text in a picture.
pub trait Ocr: fmt::Debug + Send + Sync {
    /// The phrases in an upright PNG of this many pixels. May block.
    fn read(&self, png: &[u8], size: (u32, u32)) -> Result<Vec<Phrase>, OcrError>;
}

/// Words that stand together on one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Phrase {
    /// What they say.
    pub text: String,
    /// Where they are, in pixels from the top left.
    pub rect: Rect,
}

/// Why a picture could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum OcrError {
    /// There is no engine on this machine.
    #[error("no OCR is at hand (install tesseract)")]
    Missing,
    /// The engine failed.
    #[error("OCR failed: {0}")]
    Failed(String),
}

/// Apple's Vision on macOS, and the `tesseract` program elsewhere.
#[derive(Debug, Clone, Copy, Default)]
pub struct SystemOcr;

impl Ocr for SystemOcr {
    fn read(&self, png: &[u8], size: (u32, u32)) -> Result<Vec<Phrase>, OcrError> {
        #[cfg(target_os = "macos")]
        let engine = vision::Vision;
        #[cfg(not(target_os = "macos"))]
        let engine = tesseract::Tesseract;
        engine.read(png, size)
    }
}
