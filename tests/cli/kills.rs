//! A command that is killed part of the way can be run again.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::sandbox::Sandbox;

/// Every file under a folder, hidden ones too.
fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let root = sandbox.path(folder);
    let entries = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let read = |path: PathBuf| Some((path.strip_prefix(&root).ok()?.to_owned(), std::fs::read(&path).ok()?));
    entries.filter_map(|entry| read(entry.into_path())).collect()
}

/// The system kills a program that writes past this limit, so it dies in the middle of its first large file.
fn kill_part_of_the_way(sandbox: &Sandbox, line: &str) {
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", &format!("ulimit -c 0; ulimit -f 48; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_loftworks")]);
    limited.current_dir(sandbox.path("")).assert().interrupted();
}

#[test]
fn a_killed_command_can_be_run_again_and_leaves_no_litter() {
    let whole = Sandbox::new();
    let killed = Sandbox::new();
    for line in [
        "new game",
        "generate farm --seed 1 --out farm.json",
        "bake farm.json --section home --project game",
        "export game farm.json --out out",
        "export openxcom hive --out mod",
    ] {
        whole.run(line);
        let before = files(&killed, "");
        kill_part_of_the_way(&killed, line);
        assert!(files(&killed, "") != before, "`{line}` was killed before it wrote anything");
        killed.run(line);
        assert_eq!(Vec::from_iter(files(&killed, "").keys()), Vec::from_iter(files(&whole, "").keys()), "{line}");
        assert!(files(&killed, "") == files(&whole, ""), "{line}");
    }
}
