//! The lines that our build adds to WebDriverAgent, which would otherwise obey any web page.

use std::{fs, path::Path};

use crate::{
    ErrorKind,
    error::{AtPath, Result},
};

/// Goes up when the patches change, so that no earlier source or build is taken from the cache.
pub(super) const REVISION: u32 = 1;

/// Objective-C for whether `headerString` came from a browser.
///
/// A page's POST and its cross-origin reads have `Origin`, and its images from loopback have `Sec-Fetch-Site`. A page
/// whose own name has been pointed at this host sends neither, but that name is its `Host`.
const IS_FROM_A_PAGE: &str = r#"NSNotFound != [headerString rangeOfString:@"\r\n(origin:|sec-fetch-site:|host:(?! *(localhost|[0-9.]+|\\[[0-9a-f:.]+\\])(:[0-9]+)?(\r\n|$)))" options:NSRegularExpressionSearch | NSCaseInsensitiveSearch].location"#;

struct Patch {
    file: &'static str,
    /// The line, found once in the file, that the new ones go before.
    anchor: &'static str,
    lines: &'static str,
}

const PATCHES: [Patch; 2] = [
    // Every request passes here before it is routed, preflights included.
    Patch {
        file: "WebDriverAgentLib/Routing/FBHTTPServer.m",
        anchor: "  FBPendingHTTPRequestHeader *pending = [FBPendingHTTPRequestHeader new];\n",
        lines: "  if (IS_FROM_A_PAGE) {
    [self respondBadRequestToClient:client];
    return nil;
  }
",
    },
    // The stream starts at a client's first bytes, so those must be a whole request.
    Patch {
        file: "WebDriverAgentLib/Utilities/FBMjpegServer.m",
        anchor: "  [FBLogger log:@\"Starting screenshots broadcast for the client\"];\n",
        lines: r#"  NSString *headerString = [[NSString alloc] initWithData:data encoding:NSISOLatin1StringEncoding];
  if (![headerString hasPrefix:@"GET "] || ![headerString hasSuffix:@"\r\n\r\n"] || IS_FROM_A_PAGE) {
    nw_connection_cancel(client);
    return;
  }
"#,
    },
];

/// Applies every patch, or fails.
pub(super) fn apply(source: &Path) -> Result<()> {
    for Patch { file, anchor, lines } in PATCHES {
        let path = source.join(file);
        let text = fs::read_to_string(&path).unwrap_or_default();
        if text.matches(anchor).count() != 1 {
            return Err(
                ErrorKind::Internal.because(format!("our patch does not apply to {file}"), "Report this.")
            );
        }
        let patched = text.replace(anchor, &(lines.replace("IS_FROM_A_PAGE", IS_FROM_A_PAGE) + anchor));
        fs::write(&path, patched).at(&path)?;
    }
    Ok(())
}
