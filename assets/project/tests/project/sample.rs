//! A small project with one of everything, and ways to look at it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use loftworks_assets::{Edit, Problem, Project, Subject, Value};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Place, Slot};
use tempfile::TempDir;

pub const WALLS: &str = "tiles/walls.toml";
pub const GROUND: &str = "tiles/ground.toml";
pub const HUT: &str = "sections/hut.toml";
pub const POST: &str = "sections/post.toml";
pub const GAME: &str = "rules/game.toml";
pub const MEADOW: &str = "locations/meadow.toml";

pub type Texts = BTreeMap<String, String>;

pub fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

/// Every file under a folder, hidden ones too.
pub fn texts_in(folder: &Path) -> Texts {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap())).collect()
}

pub fn texts(project: &Project) -> Texts {
    project.files().map(|file| (file.clone(), project.text(file).unwrap().to_owned())).collect()
}

pub fn project_of(texts: &Texts) -> Project {
    Project::from_texts(texts.iter().map(|(file, text)| (file.as_str(), text.as_str())))
}

pub fn sample() -> Project {
    project_of(&texts_in(&frozen("project-1")))
}

/// The sample with prefabs and themes, and a section and a location that use them.
pub fn sample_with_prefabs() -> Project {
    let mut texts = texts_in(&frozen("project-1"));
    texts.extend(texts_in(&frozen("project-1-prefabs")));
    project_of(&texts)
}

/// The sample with prefabs, and with a game's own data too.
pub fn sample_with_entities() -> Project {
    let mut texts = texts(&sample_with_prefabs());
    texts.extend(texts_in(&frozen("project-1-entities")));
    project_of(&texts)
}

/// That with the first `old` in one file typed as `new`.
#[track_caller]
pub fn entities_with(file: &str, old: &str, new: &str) -> Project {
    retyped(&sample_with_entities(), file, old, new)
}

/// The sample with prefabs, with some files added or replaced.
pub fn prefabs_with(files: &[(&str, &str)]) -> Project {
    let mut texts = texts(&sample_with_prefabs());
    for &(file, text) in files {
        texts.insert(file.into(), text.into());
    }
    project_of(&texts)
}

/// The sample with the first `old` in one file typed as `new`.
#[track_caller]
pub fn sample_with(file: &str, old: &str, new: &str) -> Project {
    retyped(&sample(), file, old, new)
}

#[track_caller]
fn retyped(project: &Project, file: &str, old: &str, new: &str) -> Project {
    let mut texts = texts(project);
    assert!(texts[file].contains(old), "{file} has no `{old}`");
    texts.insert(file.into(), texts[file].replacen(old, new, 1));
    project_of(&texts)
}

pub fn sample_on_disk() -> (TempDir, Project) {
    let folder = TempDir::new().unwrap();
    for (file, text) in texts(&sample()) {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let project = Project::open(folder.path()).unwrap();
    (folder, project)
}

/// Changes a file as another program would.
pub fn retype(folder: &TempDir, file: &str, old: &str, new: &str) {
    let path = folder.path().join(file);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{file} has no `{old}`");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

#[track_caller]
pub fn apply(project: &mut Project, edit: Edit) {
    if let Err(error) = project.apply(&edit, None) {
        panic!("{edit:?} was refused: {error}");
    }
}

/// Why an edit is refused, which must leave no trace.
#[track_caller]
pub fn refusal(project: &mut Project, edit: Edit) -> String {
    let state = |project: &Project| {
        (texts(project), project.undo_label().map(str::to_owned), std::sync::Arc::as_ptr(project.catalogue()))
    };
    let before = state(project);
    let error = project.apply(&edit, None).expect_err("the edit is refused");
    assert!(state(project) == before, "{edit:?} was refused, and changed the project");
    error.to_string()
}

/// A value as it is typed.
pub fn value(text: &str) -> Value {
    format!("value = {text}").parse::<toml::Table>().unwrap()["value"].clone()
}

/// Sets what a dotted path leads to; an empty text removes it.
pub fn set(subject: Subject, path: &str, text: &str) -> Edit {
    let path = path.split('.').map(str::to_owned).collect();
    let value = if text.is_empty() { None } else { Some(value(text)) };
    Edit::Set { subject, path, value }
}

pub fn rename(subject: Subject, name: &str) -> Edit {
    Edit::Rename { subject, name: name.into() }
}

pub fn health(project: &Project, tile: &str) -> Option<u32> {
    project.catalogue().tile(tile).unwrap().health
}

pub fn section(project: &Project, name: &str) -> Section {
    (*project.catalogue().kit().sections[name]).clone()
}

pub fn place(x: i32, y: i32, z: i32, slot: Slot) -> Place {
    Cell::new(x, y, z).at(slot)
}

/// What a section holds, whatever the order of its legend.
pub fn contents(section: &Section) -> BTreeMap<Place, Choice> {
    section.parts.iter().map(|&(place, choice)| (place, section.choices[choice].clone())).collect()
}

/// The lines that only one of two texts has, marked `-` and `+`.
pub fn difference(old: &str, new: &str) -> Vec<String> {
    let only = |mark: char, one: &str, other: &str| {
        let mut others: Vec<&str> = other.lines().collect();
        let is_unmatched =
            |line: &&str| others.iter().position(|other| other == line).map(|at| others.remove(at)).is_none();
        one.lines().filter(is_unmatched).filter(|line| !line.is_empty()).map(|line| format!("{mark}{line}")).collect()
    };
    [only('-', old, new), only('+', new, old)].map(|lines: Vec<String>| lines).concat()
}

/// Makes an edit, and returns the lines that it changed in all files.
#[track_caller]
pub fn changes(project: &mut Project, edit: Edit) -> Vec<String> {
    let whole = |project: &Project| texts(project).into_values().collect::<String>();
    let before = whole(project);
    apply(project, edit);
    difference(&before, &whole(project))
}

#[track_caller]
pub fn assert_clean(project: &Project) {
    let problems: Vec<String> = project.catalogue().check().iter().map(Problem::to_string).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is missing from:\n{text}");
}
