//! Mod folders laid over one another, in which names ignore case.
//!
//! A ruleset's names are only ever looked up in the list of what the folders hold, and never joined to a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loftworks_assets::{Edit, Project, read_file};
use walkdir::WalkDir;

use crate::Error;
use crate::error::FileError;
use crate::origin::{Edition, ORIGIN};

/// Where a project keeps the files that it was imported from.
pub(crate) const ORIGINALS: &str = "originals/openxcom/";
/// Those of Terror from the Deep, on land and at each depth.
pub(crate) const DEPTH_PALETTES: [&str; 4] =
    ["UFOGRAPH/D0.LBM", "UFOGRAPH/D1.LBM", "UFOGRAPH/D2.LBM", "UFOGRAPH/D3.LBM"];
pub(crate) const PALETTES: &str = "GEODATA/PALETTES.DAT";
/// The first is preferred. The game never reads the last, which is the stand-in of an export made without its files.
pub(crate) const TEMPLATES: [&str; 3] = ["TERRAIN/LOFTEMPS.DAT", "GEODATA/LOFTEMPS.DAT", "loftworks/LOFTEMPS.DAT"];
pub(crate) const METADATA: &str = "metadata.yml";
/// A link may lead to a whole disk.
const MAX_DEPTH: usize = 6;
pub(crate) const MAX_FILE: u64 = 32 << 20;

/// Files by their names within a mod.
pub(crate) type FileTree = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug)]
pub(crate) struct ModFile<'a> {
    /// From its mod's folder, spelled as it is there.
    pub name: String,
    /// For messages, and for reading if it is not `held`.
    pub path: PathBuf,
    held: Option<&'a [u8]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ModFolders<'a> {
    /// Whole, and with links followed.
    pub roots: Vec<PathBuf>,
    files: BTreeMap<String, ModFile<'a>>,
    /// In the order that the game loads them.
    pub rulesets: Vec<ModFile<'a>>,
    pub edition: Edition,
}

impl<'a> ModFolders<'a> {
    /// Later folders overlay earlier ones.
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut all = Self::default();
        for folder in folders.iter().map(AsRef::as_ref) {
            let unreadable = |cause| Error::Folder { folder: folder.to_owned(), cause };
            std::fs::read_dir(folder).map_err(unreadable)?;

            all.roots.push(folder.canonicalize().map_err(unreadable)?);
            let walk = WalkDir::new(folder)
                .follow_links(true)
                .min_depth(1)
                .max_depth(MAX_DEPTH)
                .sort_by_file_name()
                .into_iter();
            let entries = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            let mut files = Vec::new();
            // What cannot be listed is named as missing, if it is needed.
            for entry in entries.flatten() {
                let is_file = entry.file_type().is_file();
                let path = entry.into_path();
                let parts = path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
                let name = parts.collect::<Vec<_>>().join("/");
                if is_file {
                    files.push(ModFile { name, path, held: None });
                }
            }
            all.overlay(files);
        }
        Ok(all)
    }

    /// The files that a project was imported from.
    pub fn carried(project: &'a Project) -> Self {
        let carried = |path: &String| {
            Some(ModFile {
                name: path.strip_prefix(ORIGINALS)?.to_owned(),
                path: path.into(),
                held: project.bytes(path),
            })
        };
        let mut all = Self::default();
        all.overlay(project.files().filter_map(carried).collect());
        if all.find(ORIGIN).is_none() {
            all.edition = Edition::First;
        }
        all
    }

    /// The same files, but those of another where it has them.
    pub fn under(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.files.extend(other.files.clone());
        both
    }

    /// One that a project carries.
    pub fn held(&self, name: &str) -> Option<&'a [u8]> {
        self.find(name)?.held
    }

    /// That of a depth if there is one, or else that of the land.
    pub fn palette(&self, depth: u8) -> Option<&ModFile<'a>> {
        let names = DEPTH_PALETTES.get(usize::from(depth)).into_iter().chain([&DEPTH_PALETTES[0], &PALETTES]);
        names.into_iter().find_map(|name| self.find(name))
    }

    fn overlay(&mut self, files: Vec<ModFile<'a>>) {
        let (mut rulesets, others): (Vec<_>, Vec<_>) = files.into_iter().partition(ModFile::is_ruleset);
        rulesets.sort_by(|one, other| other.name.cmp(&one.name));
        self.rulesets.extend(rulesets);
        self.files.extend(others.into_iter().map(|file| (file.name.to_lowercase(), file)));
    }

    pub fn find(&self, name: &str) -> Option<&ModFile<'a>> {
        self.files.get(&name.to_lowercase())
    }

    pub fn all(&self) -> impl Iterator<Item = &ModFile<'a>> {
        self.files.values().chain(&self.rulesets)
    }

    pub fn templates(&self) -> Option<&ModFile<'a>> {
        TEMPLATES.iter().find_map(|name| self.find(name))
    }

    /// That of the last folder that has any.
    pub fn metadata(&self) -> Option<&ModFile<'a>> {
        self.find(METADATA)
    }

    pub fn read(&self, file: &ModFile<'_>) -> Result<Vec<u8>, Error> {
        if let Some(bytes) = file.held {
            return Ok(bytes.to_vec());
        }
        let target = file.path.canonicalize().map_err(|cause| file.error(cause))?;
        if !self.roots.iter().any(|root| target.starts_with(root)) {
            return Err(file.error(FileError::LinkOutside));
        }
        Ok(read_file(&file.path, MAX_FILE)?)
    }
}

impl ModFile<'_> {
    pub fn is_ruleset(&self) -> bool {
        self.name.to_lowercase().ends_with(".rul")
    }

    pub fn error(&self, cause: impl std::error::Error) -> Error {
        Error::file(self.path.display(), cause)
    }
}

pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// The MCD, PCK and TAB files of a set.
pub(crate) fn set_files(set: &str) -> [String; 3] {
    ["MCD", "PCK", "TAB"].map(|extension| format!("TERRAIN/{set}.{extension}"))
}

/// The MAP and RMP files of a block.
pub(crate) fn block_files(block: &str) -> [String; 2] {
    [format!("MAPS/{block}.MAP"), format!("ROUTES/{block}.RMP")]
}

/// Whether a project carries the files of a terrain that it was imported from.
pub fn is_imported(project: &Project) -> bool {
    project.files().any(|file| file.starts_with(ORIGINALS))
}

/// Whether a folder is laid out as the game's or a mod's is, and is no project.
pub fn is_mod(folder: &Path) -> bool {
    let Ok(entries) = std::fs::read_dir(folder) else { return false };
    let names: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().to_lowercase()).collect();
    let has = |name: &str| names.iter().any(|own| own == name);
    !has("loftworks.toml") && [METADATA, "terrain", "ruleset"].into_iter().any(has)
}

/// Adds a file to a project, in place of any of that name.
pub(crate) fn put_file(project: &Project, file: String, bytes: Vec<u8>) -> Edit {
    let label = format!("write {file}");
    let mut edits = Vec::new();
    if project.bytes(&file).is_some() {
        edits.push(Edit::RemoveFile(file.clone()));
    }
    edits.push(Edit::AddFile { file, bytes: bytes.into() });
    Edit::Many(label, edits)
}
