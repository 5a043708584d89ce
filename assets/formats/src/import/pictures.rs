//! Reads the pictures of some files and folders, and joins those that show one thing from several sides.

use std::path::{Path, PathBuf};

use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Error, Sheet, words};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{ArtFile, ImportError};

pub(super) const MAX_PICTURES: usize = 4096;
/// All the pictures of one import are held in memory at once.
pub(super) const MAX_PIXELS: i64 = 1 << 28;
/// What a name ends with, for each quarter turn clockwise.
const FACINGS: [[&str; 4]; 3] = [["n", "e", "s", "w"], ["ne", "se", "sw", "nw"], ["north", "east", "south", "west"]];

pub(super) struct Picture {
    pub art: ArtFile,
    pub sheet: Sheet,
}

/// The pictures of one thing.
pub(super) struct Facings {
    pub name: String,
    /// Quarter turns from the first, each with a position among the pictures.
    pub pictures: Vec<(u8, usize)>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

fn is_aseprite(path: &Path) -> bool {
    has_extension(path, &["ase", "aseprite"])
}

/// A folder's own pictures or, if it has none, those of the folders in it.
fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    for depth in 1..=3 {
        let entries = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name().into_iter();
        let shown =
            entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let files = shown.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
        let mut found: Vec<PathBuf> =
            files.filter(|file| has_extension(file, &["png"]) || is_aseprite(file)).take(MAX_PICTURES + 1).collect();
        // A PNG beside its Aseprite file is an export of it.
        found.retain(|file| !is_aseprite(file) || !file.with_extension("png").is_file());
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(Error::Refused(format!("{}: {}", folder.display(), ImportError::NoPictures)))
}

/// Also gives notes on what is left out.
pub(super) fn read(paths: &[PathBuf]) -> Result<(Vec<Picture>, Vec<String>), Error> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(if path.is_dir() { pictures_in(path)? } else { vec![path.clone()] });
    }
    let mut arts: Vec<ArtFile> = Vec::new();
    let mut notes = Vec::new();
    let mut pixels = 0;
    for file in &files {
        let art = ArtFile::read(file)?;
        let mut own = vec![art];
        if is_aseprite(file) {
            let (pictures, note) = own[0].aseprite_pictures()?;
            own = pictures;
            notes.extend(note);
        }
        for mut art in own {
            let size = png::Decoder::new(std::io::Cursor::new(&art.bytes)).read_header_info().map(|info| info.size());
            pixels += size.map_or(0, |(width, height)| {
                i64::from(width.min(Sheet::MAX_SIDE)) * i64::from(height.min(Sheet::MAX_SIDE))
            });
            if arts.len() == MAX_PICTURES || pixels > MAX_PIXELS {
                return Err(art.error(ImportError::TooManyPictures(arts.len())));
            }
            art.name =
                words::free_name(&art.name, |name| arts.iter().any(|other| other.name.eq_ignore_ascii_case(name)));
            arts.push(art);
        }
    }
    let steps = TaskSteps::of("Reading the pictures", arts.len());
    let decoded: Vec<Result<Picture, Error>> =
        arts.into_par_iter().inspect(|_| steps.take()).map(|art| Ok(Picture { sheet: art.sheet()?, art })).collect();
    let pictures = decoded.into_iter().collect::<Result<Vec<_>, _>>()?;
    if pictures.is_empty() { Err(ImportError::NoPictures.into()) } else { Ok((pictures, notes)) }
}

/// A name without its facing, which way of spelling that it has, and its quarter turns.
fn split_facing(name: &str) -> Option<(&str, usize, u8)> {
    let (stem, ending) = name.rsplit_once(['_', '-']).filter(|(stem, _)| !stem.is_empty())?;
    let turn_in = |endings: &[&str; 4]| endings.iter().position(|one| ending.eq_ignore_ascii_case(one));
    FACINGS.iter().enumerate().find_map(|(spelling, endings)| Some((stem, spelling, turn_in(endings)? as u8)))
}

/// In the order of the pictures. One whose name has a facing and no fellow keeps that name.
pub(super) fn joined(pictures: &[Picture]) -> Vec<Facings> {
    let mut things: Vec<(Option<(&str, usize)>, Facings)> = Vec::new();
    for (index, picture) in pictures.iter().enumerate() {
        let split = split_facing(&picture.art.name);
        let key = split.map(|(stem, spelling, _)| (stem, spelling));
        let turn = split.map_or(0, |(.., turn)| turn);
        match things.iter_mut().rfind(|(other, _)| key.is_some() && *other == key) {
            Some((_, thing)) => {
                thing.name = key.map(|(stem, _)| stem.to_owned()).unwrap_or_default();
                thing.pictures.push((turn, index));
            }
            None => things.push((key, Facings { name: picture.art.name.clone(), pictures: vec![(turn, index)] })),
        }
    }
    let mut joined: Vec<Facings> = things.into_iter().map(|(_, thing)| thing).collect();
    for thing in &mut joined {
        thing.pictures.sort_unstable();
        thing.pictures.dedup_by_key(|(turn, _)| *turn);
        let first = thing.pictures[0].0;
        for (turn, _) in &mut thing.pictures {
            *turn -= first;
        }
    }
    joined
}
