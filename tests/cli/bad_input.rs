//! Bad input gets a clear error, and leaves files as they were.

use crate::sandbox::{Sandbox, assert_mentions};

#[test]
#[cfg(target_os = "linux")]
fn with_no_screen_the_bare_command_points_to_the_others() {
    assert_mentions(&Sandbox::new().fail("", 1), &["cannot open the editor", "generate", "--help"]);
}

#[test]
fn a_failed_command_leaves_its_output_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.json", "{\"format\": 1,\n\"size\": [2, 2");
    sandbox.write("newer.json", r#"{"format": 99, "voxels": []}"#);
    sandbox.write("bare.json", r#"{"format": 1, "size": [2, 2, 1], "tiles": [], "parts": []}"#);
    let cases: [(&str, &[&str]); 11] = [
        ("generate fram", &["fram", "did you mean `farm`"]),
        ("generate farm --size 55x50", &["55", "10"]),
        ("generate farm --size 0x0", &["0x0"]),
        ("generate farm --size 100000x100000", &["1024"]),
        ("generate farm --project nowhere", &["nowhere", "not a project"]),
        ("render missing.json", &["missing.json"]),
        ("render broken.json", &["broken.json", "line 2"]),
        ("render newer.json", &["newer.json", "format 99", "update"]),
        ("render --section farmhuose", &["did you mean `farmhouse`"]),
        ("damage bare.json --part 1,1,0,north", &["no part at 1,1,0,north"]),
        ("fire bare.json --from 0,0,0 --to 1,1,1 --weapon rfile", &["did you mean `rifle`"]),
    ];
    for (line, words) in cases {
        let old = if line.starts_with("render") { "old.png" } else { "old.json" };
        sandbox.write(old, "precious");
        assert_mentions(&sandbox.fail(&format!("{line} --out {old}"), 1), words);
        assert_eq!(sandbox.read(old), "precious");
    }
}

#[test]
fn bad_usage_ends_with_status_2() {
    let sandbox = Sandbox::new();
    for line in
        ["generate farm", "generate --size big --out a.json", "trace a.json --from 1,2 --to 1,2,3", "list --loud"]
    {
        assert_mentions(&sandbox.fail(line, 2), &["error"]);
    }
}

#[test]
fn a_non_number_in_a_ray_file_names_its_line() {
    let sandbox = Sandbox::copy_of("cases/rays");
    for word in ["x", "NaN", "inf", "1e99"] {
        sandbox.write("rays.txt", format!("0 0 0 1 1 1\n\n0 0 {word} 1 1 1\n"));
        assert_mentions(&sandbox.fail("trace map.json --rays rays.txt", 1), &["rays.txt:3"]);
    }
}

#[test]
fn new_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("game/notes.txt", "mine");
    assert_mentions(&sandbox.fail("new game", 1), &["not empty"]);
    assert!(!sandbox.path("game/loftworks.toml").exists());
}

#[test]
fn check_lists_every_problem_with_its_file_and_line() {
    let sandbox = Sandbox::copy_of("cases/tables/loose");
    sandbox.write("tiles/more.toml", "[tile.rock]\nslot = \"object\"\nshape = \"flor\"\n");
    sandbox.write("sections/odd.toml", "size = [2, 2]\n\ngrond = \"grass\"\n");
    let said = sandbox.fail("check", 1);
    assert_mentions(
        &said,
        &["tiles/more.toml:3", "did you mean `floor`", "sections/odd.toml:3", "did you mean `ground`"],
    );
}

#[test]
fn a_project_of_a_newer_format_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("loftworks.toml", "format = 2\nsomething = true\n");
    for line in ["check", "list"] {
        assert_mentions(&sandbox.fail(line, 1), &["loftworks.toml:1", "format 2", "update"]);
    }
}

#[test]
fn a_slip_in_an_output_path_destroys_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("generate farm --seed 1 --out farm.json");
    let map = sandbox.read("farm.json");
    assert_mentions(&sandbox.fail("render farm.json --out farm.json", 2), &["writes a .png file"]);
    assert_mentions(&sandbox.fail("generate farm --out tiles.toml", 2), &["writes a .json file"]);
    assert_mentions(&sandbox.fail("play farm.json --out ./farm.json", 1), &["would overwrite farm.json"]);
    assert_mentions(&sandbox.fail("replay farm.json", 1), &["is a map, and not a battle"]);
    assert_eq!(sandbox.read("farm.json"), map);
}

#[test]
fn outputs_that_clash_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::copy_of("../assets/project/tests/formats/project-1-art");
    let sheet = std::fs::read(sandbox.path("art/flat.png")).unwrap();
    assert_mentions(&sandbox.fail("render --tiles --out art/../art/flat.png", 1), &["would overwrite", "flat.png"]);
    assert_eq!(std::fs::read(sandbox.path("art/flat.png")).unwrap(), sheet);

    let sandbox = Sandbox::new();
    for line in ["generate farm --out map --png ./Map", "survey farm --seeds 1 --png a.png --heat a.png"] {
        assert_mentions(&sandbox.fail(line, 1), &["would be one file"]);
    }
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 0);
}

/// Holding every result took 2 kB a ray, which is more than this limit.
#[cfg(target_os = "linux")]
#[test]
fn a_trace_needs_no_memory_for_the_results_that_it_has_printed() {
    let sandbox = Sandbox::copy_of("cases/rays");
    let ray = sandbox.read("rays.txt").lines().next().unwrap().to_owned();
    sandbox.write("rays.txt", (ray + "\n").repeat(200_000));
    let script = "ulimit -d 150000; exec \"$0\" trace map.json --rays rays.txt --json";
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_loftworks")]).current_dir(sandbox.path(""));
    let printed = limited.env("RAYON_NUM_THREADS", "2").assert().success().get_output().stdout.clone();
    assert_eq!(String::from_utf8(printed).unwrap().matches("\"tile\"").count(), 200_000);
}

/// A limit on file size fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_disk_that_fills_during_a_write_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.run("generate farm --seed 1 --out farm.json");
    let map = sandbox.read("farm.json");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" generate farm --seed 2 --out farm.json";
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_loftworks")]).current_dir(sandbox.path(""));
    let said = String::from_utf8(limited.assert().code(1).get_output().stderr.clone()).unwrap();
    assert_mentions(&said, &["cannot write farm.json"]);
    assert!(!said.contains(".saving"), "a file that the user never sees is named: {said}");
    assert_eq!(sandbox.read("farm.json"), map);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}
