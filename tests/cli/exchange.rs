//! Imports, exports and help.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_mentions};

#[test]
fn a_map_goes_out_in_every_format_and_its_files_come_back_as_art() {
    let sandbox = Sandbox::new();
    sandbox.run("generate farm --seed 1 --size 30x30 --out farm.json");
    for (format, out, files) in
        [("game", "farm", 3), ("tiled", "farm.tmx", 3), ("gltf", "farm.glb", 1), ("vox", "farm.vox", 1)]
    {
        let written = sandbox.run(&format!("export {format} farm.json --out {out}"))["files"].clone();
        assert_eq!(
            written.as_array().unwrap().iter().filter(|file| sandbox.path(file.as_str().unwrap()).is_file()).count(),
            files
        );
    }
    assert_mentions(&sandbox.fail("export gltf farm.json --out farm.json", 1), &["would overwrite farm.json"]);
    assert_mentions(&sandbox.fail("import sheet farm.tiles.png", 1), &["loftworks new"]);

    sandbox.run("new game --empty");
    let added = sandbox.run("import sheet farm.tiles.png --name flat --project game");
    assert_eq!((&added["file"], &added["tiles"][0]), (&json!("art/flat.png"), &json!("flat_01_01")));
    assert_eq!(sandbox.run("list --project game")["tiles"], added["tiles"]);
    assert_eq!(sandbox.run("import sheet farm.tiles.png --project game")["tiles"], json!([]));
    assert_mentions(&sandbox.fail("import vox farm.tmx --project game", 1), &["farm.tmx", "MagicaVoxel"]);
}

#[test]
fn a_mod_is_listed_imported_without_overwriting_and_played() {
    let sandbox = Sandbox::new();
    sandbox.run("export openxcom hive --out mod");
    assert_eq!(sandbox.run("import openxcom mod")["terrains"][0]["name"], "HIVE");
    assert_eq!(sandbox.run("import openxcom mod --terrain hive --out back")["location"], "HIVE");
    assert_mentions(&sandbox.fail("import openxcom mod --terrain hive --out mod", 1), &["not empty"]);
    let (file, rules) = ("back/locations/HIVE.toml", sandbox.read("mod/Ruleset/HIVE.rul"));
    sandbox.write(file, sandbox.read(file).replacen("chance = 8\n", "chance = 9\n", 1));
    for (flag, is_written) in [("--dry-run", false), ("", true)] {
        let saved = sandbox.run(&format!("export openxcom HIVE --project back --into mod {flag}"));
        assert_eq!(
            (&saved["files"][0], sandbox.read("mod/Ruleset/HIVE.rul") != rules),
            (&"Ruleset/HIVE.rul".into(), is_written)
        );
    }
    sandbox.run("restore-mod mod");
    assert_eq!(sandbox.read("mod/Ruleset/HIVE.rul"), rules);
    assert!(sandbox.run("infer-supports --project back")["freed"].as_u64() > Some(50));
    sandbox.run("generate HIVE --seed 1 --out map.json --project back");
    assert!(sandbox.run("play map.json --seed 1 --out battle.json --project back")["turns"].as_u64() > Some(0));
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let sandbox = Sandbox::new();
    let help = sandbox.fail("--help", 0);
    let script = sandbox.fail("completions powershell", 0);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() >= 16);
    for command in commands {
        assert_mentions(&sandbox.fail(&format!("{command} --help"), 0), &[&format!("  loftworks {command}")]);
        assert_mentions(&script, &[&format!("'{command}'")]);
    }
}

#[cfg(unix)]
#[test]
fn watching_exports_again_once_a_file_that_could_not_be_read_has_gone() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::time::Duration;

    let sandbox = Sandbox::copy_of("../assets/project/tests/formats/project-1");
    let link = sandbox.path("tiles/gone.toml");
    std::os::unix::fs::symlink("nowhere", &link).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_loftworks"));
    command.args(["export", "project", "--project", ".", "--out", "out", "--watch"]).current_dir(sandbox.path(""));
    let mut watcher = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let messages = BufReader::new(watcher.stderr.take().unwrap());
    let (sender, waits) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for _ in messages.lines().map_while(Result::ok).filter(|line| line.starts_with("Waiting")) {
            let _ = sender.send(());
        }
    });
    // The limit only ends a test that has hung.
    let is_exported =
        || waits.recv_timeout(Duration::from_secs(120)).map(|()| sandbox.path("out/project.loft").exists());
    let with_link = is_exported();
    std::fs::remove_file(link).unwrap();
    let without_link = is_exported();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!([with_link, without_link], [Ok(false), Ok(true)]);
}
