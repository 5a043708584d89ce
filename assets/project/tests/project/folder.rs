//! The truth about the disk: a folder that has gone, files that cannot be read, and files that are passed over.

use std::fs;
use std::path::Path;

use loftworks_assets::{Edit, Error, Kind, Project, Severity, folder_stamp, read_map, write_file};
use loftworks_voxel::Seed;
use tempfile::TempDir;

use crate::sample::*;

fn put(folder: &Path, file: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
    fs::write(folder.join(file), contents).unwrap();
}

fn said_by_check(folder: &Path) -> Vec<String> {
    let problems = Project::open(folder).unwrap().catalogue().check();
    problems.iter().map(|problem| format!("{}:{}: {}", problem.file, problem.line, problem.message)).collect()
}

#[test]
fn a_save_into_a_folder_that_has_gone_writes_nothing_and_the_whole_project_can_be_put_back() {
    let remove_all: fn(&Path) = |folder| fs::remove_dir_all(folder).unwrap();
    let remove_manifest: fn(&Path) = |folder| fs::remove_file(folder.join("loftworks.toml")).unwrap();
    for lose in [remove_all, remove_manifest] {
        let (folder, mut project) = sample_on_disk();
        apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
        lose(folder.path());
        let left = texts_in(folder.path());
        assert!(matches!(project.save(), Err(Error::FolderGone(_))));
        assert_eq!(texts_in(folder.path()), left);
        assert!(project.snapshot().is_some());

        project.save_as(folder.path()).unwrap();
        assert_eq!(texts_in(folder.path()), texts(&project));
        assert!(!project.has_unsaved_changes());
    }
}

#[test]
fn a_project_whose_folder_has_gone_is_unsaved_until_the_folder_comes_back() {
    let (folder, mut project) = sample_on_disk();
    let elsewhere = TempDir::new().unwrap();
    fs::rename(folder.path(), elsewhere.path().join("moved")).unwrap();
    assert!(matches!(project.reload(), Err(Error::FolderGone(_))) && project.has_unsaved_changes());
    fs::rename(elsewhere.path().join("moved"), folder.path()).unwrap();
    assert!(project.reload().is_ok() && !project.has_unsaved_changes());
}

#[test]
fn putting_a_project_back_overwrites_nothing_that_someone_else_wrote() {
    let (folder, mut project) = sample_on_disk();
    fs::remove_file(folder.path().join("loftworks.toml")).unwrap();
    put(folder.path(), HUT, "theirs");
    assert!(matches!(project.save_as(folder.path()), Err(Error::Occupied(_))));
}

#[test]
fn a_read_only_file_is_neither_replaced_nor_removed() {
    let edits = [Edit::set(Kind::Section.named("hut"), "tags", vec!["x"]), Edit::Delete(Kind::Section.named("hut"))];
    for edit in edits {
        let (folder, mut project) = sample_on_disk();
        let path = folder.path().join(HUT);
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 9));
        apply(&mut project, edit);
        assert_mentions(&project.save().unwrap_err().to_string(), "hut.toml is read-only");
        assert!(matches!(write_file(&path, b"new"), Err(Error::ReadOnly(_))));
        assert_eq!(texts_in(folder.path()), texts(&sample()));
    }
}

#[test]
fn a_file_that_is_not_utf_8_is_a_problem_of_an_open_project_and_is_saved_as_it_was() {
    let (folder, _) = sample_on_disk();
    let latin = b"size = [4, 4]\n# caf\xe9\n";
    put(folder.path(), "sections/field.toml", latin);
    put(folder.path(), "loftworks.toml", b"# caf\xe9\nformat = 1\n");
    let said = said_by_check(folder.path());
    assert_eq!(said.len(), 2, "{said:?}");
    assert_mentions(&said[0], "loftworks.toml:1: this is not UTF-8");
    assert_mentions(&said[1], "sections/field.toml:2: this is not UTF-8");

    let copy = TempDir::new().unwrap();
    Project::open(folder.path()).unwrap().save_as(copy.path()).unwrap();
    assert_eq!(fs::read(copy.path().join("sections/field.toml")).unwrap(), latin);
}

#[test]
fn a_file_that_grows_past_the_limit_is_a_problem_and_keeps_its_last_content() {
    let (folder, mut project) = sample_on_disk();
    fs::File::options().write(true).open(folder.path().join(WALLS)).unwrap().set_len(Project::MAX_FILE + 1).unwrap();
    project.reload().unwrap();
    assert_eq!(health(&project, "brick"), Some(40));
    assert_eq!(project.catalogue().problems().len(), 1);
    assert_eq!(said_by_check(folder.path()), ["tiles/walls.toml:1: this is larger than the limit of 64 MB"]);
}

#[test]
fn check_names_what_is_passed_over_and_nothing_that_is_not_content() {
    let (folder, _) = sample_on_disk();
    let ignored = ["sections/yard.toml.txt", "tiles/sheet.png", "art/wall.jpg", "section/yard.toml", "yard.toml"];
    for file in ignored {
        put(folder.path(), file, "size = [4, 4]");
    }
    for file in ["README.md", "Cargo.toml", "src/config.toml", "art/wall.aseprite", "tiles/.a.swp", "tiles/a.toml~"] {
        put(folder.path(), file, "[package]");
    }
    let project = Project::open(folder.path()).unwrap();
    let found = project.catalogue().check();
    let files: Vec<&str> = found.iter().map(|problem| problem.file.as_str()).collect();
    assert_eq!(files, ["art/wall.jpg", "section", "sections/yard.toml.txt", "tiles/sheet.png", "yard.toml"]);
    assert!(found.iter().all(|problem| problem.severity == Severity::Warning && problem.message.contains("ignored")));
    assert!(project.sound_catalogue().is_ok());
}

#[test]
fn check_names_keys_that_have_no_effect_and_each_fix_removes_its_key() {
    let cases = [
        (WALLS, "[tile.door]", "[tile.door]\nspin = true", "`spin` is ignored"),
        (GROUND, "[tile.deck]", "[tile.deck]\nwas = ['lichen']", "`moss` was called `lichen` too"),
        ("shots/hut.toml", "from =", "size = [8, 8]\nfrom =", "`size` is ignored"),
    ];
    for (file, old, new, words) in cases {
        let mut project = sample_with(file, old, new);
        let [problem] = &project.catalogue().check()[..] else { panic!("{:?}", project.catalogue().check()) };
        assert_mentions(&problem.message, words);
        apply(&mut project, problem.fix.clone().unwrap().edit);
        assert_clean(&project);
    }
}

#[test]
fn names_that_windows_cannot_hold_are_problems_but_still_generate() {
    let mut files = texts(&sample());
    for file in
        ["sections/Hut.toml", "sections/con.toml", "sections/what?.toml", "sections/a/x.toml", "sections/A/y.toml"]
    {
        files.insert(file.into(), "size = [4, 4]".into());
    }
    let mut project = project_of(&files);
    let said: Vec<String> = project.catalogue().check().into_iter().map(|problem| problem.message).collect();
    assert_eq!(said.len(), 4, "{said:?}");
    for words in ["sections/a and sections/A differ only in case", "`con` for a device", "sections/Hut.toml", "no `?`"]
    {
        assert_mentions(&said.concat(), words);
    }
    assert!(project.sound_catalogue().unwrap().location("meadow").unwrap().generate(Seed(7)).is_ok());
    assert_mentions(
        &refusal(&mut project, Edit::Create(Kind::Section.named("aux"))),
        "Windows takes `aux` for a device",
    );
}

#[test]
fn a_merge_conflict_is_named_wherever_it_lies() {
    let conflict = |line: &str| format!("<<<<<<< HEAD\n{line}\n=======\n{line}\n>>>>>>> other");
    for (file, line) in [(WALLS, "health = 20"), (HUT, "..#."), (WALLS, "use brick"), ("loftworks.toml", "format = 1")]
    {
        let project = sample_with(file, line, &conflict(line));
        let [problem] = project.catalogue().problems() else { panic!("{:?}", project.catalogue().problems()) };
        assert_mentions(&problem.message, "merge conflict");
        assert_eq!(project.text(file).unwrap().lines().nth(problem.line - 1), Some("<<<<<<< HEAD"));
    }
    let folder = TempDir::new().unwrap();
    put(folder.path(), "map.json", format!("{{\n{}\n}}", conflict("\"format\": 1")));
    assert_mentions(&read_map(&folder.path().join("map.json")).unwrap_err().to_string(), "map.json:2: Git left");
}

#[test]
fn a_project_follows_its_folder_to_where_it_was_moved_but_takes_no_other_projects() {
    let home = tempfile::TempDir::new().unwrap();
    let [old, moved, other] = ["old", "moved", "other"].map(|name| home.path().join(name));
    sample_with(WALLS, "health = 20", "health = 21").save_as(&other).unwrap();
    let mut project = sample();
    project.save_as(&old).unwrap();
    apply(&mut project, set(loftworks_assets::Kind::Tile.named("deck"), "health", "7"));
    fs::rename(&old, &moved).unwrap();
    assert_mentions(&project.save_as(&other).unwrap_err().to_string(), "is not empty");
    project.save_as(&moved).unwrap();
    assert_eq!(health(&Project::open(&moved).unwrap(), "deck"), Some(7));
}

#[test]
fn a_misspelt_key_in_the_manifest_is_named_with_the_nearest() {
    let (folder, _) = sample_on_disk();
    put(folder.path(), "loftworks.toml", "format = 1\nfromat = 2\n");
    assert_eq!(said_by_check(folder.path()), ["loftworks.toml:2: unknown field `fromat`; did you mean `format`?"]);
    put(folder.path(), "loftworks.toml", "fromat = 1\n");
    assert_mentions(&Project::open(folder.path()).unwrap_err().to_string(), "did you mean `format`?");
}

#[cfg(unix)]
#[test]
fn the_stamp_of_a_folder_follows_links_and_outlives_the_folder_itself() {
    let (folder, _) = sample_on_disk();
    let outside = TempDir::new().unwrap();
    put(outside.path(), "more.toml", "");
    std::os::unix::fs::symlink(outside.path(), folder.path().join("tiles/linked")).unwrap();
    let before = folder_stamp(folder.path());
    put(outside.path(), "more.toml", "# changed");
    assert_ne!(folder_stamp(folder.path()), before);
    fs::remove_dir_all(folder.path()).unwrap();
    assert_eq!(folder_stamp(folder.path()), None);
}

#[test]
fn an_edit_that_would_add_an_error_can_be_refused_and_one_that_mends_an_error_is_not() {
    let mut project = sample_with(WALLS, "destroyed = \"cracked\"", "destroyed = \"craked\"");
    let brick = Kind::Tile.named("brick");
    let meadow = Kind::Location.named("meadow");
    let breaking = [
        (set(brick.clone(), "sprite", "{ file = '', at = [0, 0] }"), "this needs a sheet"),
        (set(Kind::Unit.named("guard"), "weapons", "['bow']"), "no weapon `bow`"),
        (set(meadow.clone(), "max_size", "[8, 8]"), "smaller than `size`"),
    ];
    for (edit, words) in breaking {
        let before = texts(&project);
        assert_mentions(&project.apply_unless_it_breaks(&edit, None).unwrap_err().to_string(), words);
        assert_eq!(texts(&project), before);
    }
    for edit in [set(brick.clone(), "health", "7"), set(meadow, "weight", "2"), set(brick, "destroyed", "'cracked'")] {
        project.apply_unless_it_breaks(&edit, None).unwrap();
    }
    assert_clean(&project);
}

#[test]
fn among_thousands_of_names_each_missing_one_is_given_the_right_line_and_neighbour() {
    let tile =
        |number: u32| format!("[tile.wall_{number:04}]\nslot = 'north'\nshape = 's'\nopens = 'wal_{number:04}x'\n");
    let text: String = (0..2000).map(tile).collect();
    let project = Project::from_texts([("tiles/many.toml", text.replace("opens = 'wal_0", "# ").as_str())]);
    let missing = project.catalogue().problems().iter().filter(|problem| problem.message.contains("no tile"));
    let problem = missing.clone().find(|problem| problem.message.contains("wal_1234x")).unwrap();
    assert_eq!((missing.count(), problem.line), (1000, 4 * 1234 + 4));
    assert_mentions(&problem.message, "did you mean `wall_");
}
