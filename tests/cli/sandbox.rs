//! An empty folder in which to run the command.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// A file or folder that is kept beside the tests.
pub fn kept(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A sandbox that starts as a copy of a kept folder.
    pub fn copy_of(path: &str) -> Self {
        let sandbox = Self::new();
        let source = kept(path);
        for entry in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(&source).unwrap();
            sandbox.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    /// The command with these words as its arguments, and no screen.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loftworks"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("RUST_BACKTRACE", "0");
        command
    }

    /// Runs a command that must succeed, and returns its JSON.
    pub fn run(&self, line: &str) -> Value {
        serde_json::from_slice(&self.command(line).arg("--json").assert().success().get_output().stdout).unwrap()
    }

    /// Runs a command that must end with this status, and returns all that it said.
    pub fn fail(&self, line: &str, status: i32) -> String {
        let output = self.command(line).assert().code(status).get_output().clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "`{word}` is missing from:\n{text}");
    }
}
