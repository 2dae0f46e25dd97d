//! Why a command could not do its work. A task that fails is a result, not an error.

use std::io;
use std::path::{Path, PathBuf};

use ios_mcp::Failure;

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command was asked for something that it cannot do.
    #[error("{0}")]
    Usage(String),
    /// A report, or a line of the history, cannot be used.
    #[error("{place}: {cause}. The file is unchanged.")]
    Malformed {
        /// The file, and the line if it is the history.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A file or socket cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// Which one.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The host refused a runtime or a port.
    #[error(transparent)]
    Host(#[from] io::Error),
    /// A device, a model or the settings could not be opened.
    #[error(transparent)]
    Setup(#[from] Failure),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
