//! Printing: results to standard output, as text or one JSON document, and messages to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use loftworks_assets::words::counted;
use loftworks_mapgen::Failure;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn result(self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> io::Result<()> {
        let printed = if self.json { json().to_string() } else { text() };
        if printed.is_empty() {
            return Ok(());
        }
        self.stream(|out| writeln!(out, "{}", printed.trim_end()))
    }

    /// For a result that is too long to hold. A closed pipe is no error: the reader has what it wanted.
    pub fn stream(self, print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        match print(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    pub fn message(self, message: impl Display) {
        // There is nowhere left to report a failure to report.
        let _ = writeln!(io::stderr(), "{message}");
    }

    pub fn failure(self, error: &anyhow::Error) {
        self.message(format_args!("error: {error}"));
        let mut document = json!({ "error": error.to_string() });
        if let Some(failure) = error.downcast_ref::<Box<Failure>>() {
            document["failure"] = json!(failure);
        } else if let Some(loftworks_assets::Error::Problems(problems)) = error.downcast_ref() {
            document["problems"] = json!(problems);
        }
        let _ = self.result(|| document, String::new);
    }
}

/// A path as one word of a command that can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = |sign: char| sign.is_alphanumeric() || "-_.:".contains(sign) || std::path::is_separator(sign);
    if text.chars().all(is_plain) {
        text
    } else if cfg!(windows) {
        // A backslash at the end would escape the quote.
        format!("\"{}\"", text.trim_end_matches('\\'))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
