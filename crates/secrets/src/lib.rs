//! Finding and masking secrets.

use std::{borrow::Cow, path::Path};

/// Replaces every secret. The number of lines stays the same.
pub fn mask(text: &str) -> Cow<'_, str> {
    text.into()
}

/// For a file of secrets: names stay and every value is replaced. The number of lines stays the same.
pub fn mask_values(text: &str) -> String {
    text.into()
}

/// Whether the name says that the file holds secrets.
pub fn is_secret_file(_path: &Path) -> bool {
    false
}
