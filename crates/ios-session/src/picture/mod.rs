//! Pictures of the screen: drawing, comparing and reading their colours.

mod colour;
mod layout;
mod still;

use image::ImageResult;
use ios_policy::SafeText;

pub(crate) use self::colour::is_drawn_as_destructive;
pub use self::layout::Layout;
pub(crate) use self::still::{STATUS_BAR, Still};
use crate::api::{Code, Fault};

/// How to take a screenshot.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PictureOptions {
    /// Boxes each visible element and writes its ref.
    pub annotate: bool,
    /// Keeps the device's own size, which is more than a model accepts.
    pub full_size: bool,
}

/// A screenshot.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// The image.
    pub jpeg: Vec<u8>,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// Its size, orientation and scale, in words.
    pub caption: SafeText,
}

/// Runs image work off the async threads.
pub(crate) async fn develop<T: Send + 'static>(
    work: impl FnOnce() -> ImageResult<T> + Send + 'static,
) -> Result<T, Fault> {
    let unusable = |cause: String| {
        Fault::new(Code::WdaError, format!("the screenshot is unusable: {cause}"), "Try again.")
    };
    let developed = tokio::task::spawn_blocking(work).await.map_err(|error| unusable(error.to_string()))?;
    developed.map_err(|error| unusable(error.to_string()))
}
