//! A set's records and sprites, as they were imported and as they are now.

use loftworks_voxel::Slot;

use crate::Error;
use crate::folders::{ModFolders, set_files};
use crate::formats::{FixedSize, FormatError, GamePalette, PackedSprites, Pixels, Record, Templates};
use crate::names;
use crate::needs::BLANKS;
use crate::rules::McdPatch;
use crate::source::SourceReader;

/// A map holds this many tiles.
const MAX_RECORDS: usize = loftworks_voxel::Tileset::MAX_TILES;

#[derive(Clone, Debug)]
pub(crate) struct RecordSet {
    /// As the ruleset spells it.
    pub name: String,
    /// As the mod had them, with its patches applied. Its blocks number these.
    pub imported: Vec<Record>,
    /// The same with the edits that were made here, and any more.
    pub records: Vec<Record>,
    pub sprites: PackedSprites,
    pub has_new_sprites: bool,
    pub patch: McdPatch,
    pub palette: GamePalette,
    /// The names of its MCD, PCK and TAB; none if it is a stand-in.
    pub files: Option<[String; 3]>,
}

/// Where a project keeps a set's MCD, PCK and TAB once they are edited, among its originals.
pub(crate) fn edited_files(set: &str) -> [String; 3] {
    ["MCD", "PCK", "TAB"].map(|extension| format!("edited/set-{}.{extension}", names::set(set)))
}

fn read_records(bytes: &[u8]) -> Result<Vec<Record>, FormatError> {
    match bytes.len() / Record::BYTES {
        1..MAX_RECORDS => Ok(Record::read_all(bytes)),
        count => Err(FormatError::RecordCount { count, limit: MAX_RECORDS }),
    }
}

impl SourceReader<'_> {
    pub fn set(&mut self, name: &str) -> Result<RecordSet, Error> {
        let palette = self.palette(self.origin.depths.get(&names::set(name)).copied().unwrap_or(0))?;
        let is_absent = set_files(name).iter().any(|file| self.folders.find(file).is_none());
        let mut set = if is_absent && name.eq_ignore_ascii_case(BLANKS) {
            RecordSet::blanks(palette)
        } else {
            self.unpatched_set(name, palette)?
        };
        set.patch = McdPatch::find(self.rules, name)?;
        set.patch.apply(name, &mut set.records, self.notes)?;
        set.imported = set.records.clone();
        set.take_edits(self.folders)?;
        Ok(set)
    }

    fn unpatched_set(&mut self, name: &str, palette: GamePalette) -> Result<RecordSet, Error> {
        let [wanted_mcd, pck, tab] = set_files(name);
        let (mcd, records) = self.read(&wanted_mcd, read_records)?;
        if !self.files[&mcd].len().is_multiple_of(Record::BYTES) {
            self.notes.add("files", "an incomplete last record is ignored in", &wanted_mcd);
        }
        let (tab, offsets) = self.read(&tab, |bytes| Ok(bytes.to_vec()))?;
        let (pck, sprites) = self.read(&pck, |bytes| Ok(PackedSprites::read(bytes, &offsets)))?;
        if sprites.is_cut_short() {
            self.notes.add("files", "the last sprite is cut short in", &pck);
        }
        Ok(RecordSet { files: Some([mcd, pck, tab]), ..RecordSet::new(name, records, sprites, palette) })
    }
}

impl RecordSet {
    fn new(name: &str, records: Vec<Record>, sprites: PackedSprites, palette: GamePalette) -> Self {
        Self {
            name: name.to_owned(),
            imported: Vec::new(),
            records,
            sprites,
            has_new_sprites: false,
            patch: McdPatch::default(),
            palette,
            files: None,
        }
    }

    /// Stands in for the game's first set.
    fn blanks(palette: GamePalette) -> Self {
        let is_ground = |x: usize, y: usize| (2 * x).abs_diff(31) + 2 * (2 * y).abs_diff(63) <= 34;
        let soot = |at: usize| [13, 14, 14, 174, 173][(at * at / 7 + at / 32) % 5];
        let scorched: Pixels = std::array::from_fn(|at| if is_ground(at % 32, at / 32) { soot(at) } else { 0 });
        let mut sprites = PackedSprites::default();
        let nothing = [sprites.add(&PackedSprites::BLANK).unwrap_or(0); 8];
        let scorched = [sprites.add(&scorched).unwrap_or(0); 8];
        let floor = Record { costs: [4; 3], ..Record::new(Slot::Floor) };
        let mut earth = Record { frames: scorched, ..floor.clone() };
        earth.layers[0] = Templates::FULL;
        let records = vec![Record { frames: nothing, no_floor: 1, ..floor }, earth];
        Self::new(BLANKS, records, sprites, palette)
    }

    fn take_edits(&mut self, folders: &ModFolders<'_>) -> Result<(), Error> {
        let [mcd, pck, tab] = edited_files(&self.name);
        if let Some(bytes) = folders.held(&mcd) {
            let records = read_records(bytes).map_err(|cause| Error::file(&mcd, cause))?;
            // No edit removes a record, so a file that is cut short keeps the rest as they came.
            self.records.splice(..records.len().min(self.records.len()), records);
        }
        if let Some((pck, tab)) = folders.held(&pck).zip(folders.held(&tab)) {
            self.sprites = PackedSprites::read(pck, tab);
            self.has_new_sprites = true;
        }
        Ok(())
    }

    /// The set before any edit of its records.
    pub fn as_imported(&self) -> Self {
        Self { records: self.imported.clone(), ..self.clone() }
    }

    /// For a west wall the set's north wall that is most like its mirror image, and the other way round.
    pub fn other_wall(&self, index: usize) -> Option<usize> {
        let wall = &self.records[index];
        let slot = match wall.slot() {
            Slot::West => Slot::North,
            Slot::North => Slot::West,
            _ => return None,
        };
        let kind =
            |record: &Record| (record.sliding_door, record.hinged_door, record.lift, record.costs[0] == Record::NEVER);
        let pixels = self.sprites.pixels(wall.frames[0]);
        let drawn = pixels.iter().filter(|&&colour| colour != 0).count();
        let others =
            self.records.iter().enumerate().filter(|(_, other)| other.slot() == slot && kind(other) == kind(wall));
        let scored = others.map(|(position, other)| {
            let looks = unlikeness(&pixels, &self.sprites.pixels(other.frames[0]));
            // A pair is usually side by side, and equally strong.
            let nearness = drawn * (position.abs_diff(index).min(6) + 4 * usize::from(other.armour != wall.armour)) / 8;
            (looks + nearness, looks, position)
        });
        scored.min().filter(|&(_, looks, _)| drawn > 0 && looks <= MOST_UNLIKE * drawn).map(|(.., position)| position)
    }
}

/// On average, for each pixel of a wall.
const MOST_UNLIKE: usize = 7;

/// How far one sprite is from the mirror image of another. Walls that face the other way are lit differently, so
/// shades count only by how they vary.
fn unlikeness(one: &Pixels, other: &Pixels) -> usize {
    const OUTLINE: usize = 16;
    const HUE: usize = 8;
    let pairs = || one.chunks(32).zip(other.chunks(32)).flat_map(|(one, other)| one.iter().zip(other.iter().rev()));
    let shade = |(one, other): (&u8, &u8)| i32::from(one % 16) - i32::from(other % 16);
    let shades: Vec<i32> = pairs().filter(|&(&one, &other)| one != 0 && other != 0).map(shade).collect();
    let light = shades.iter().sum::<i32>() / shades.len().max(1) as i32;
    let difference = |(&one, &other): (&u8, &u8)| match (one, other) {
        (0, 0) => 0,
        (0, _) | (_, 0) => OUTLINE,
        _ if one / 16 != other / 16 => HUE,
        _ => (shade((&one, &other)) - light).unsigned_abs() as usize,
    };
    pairs().map(difference).sum()
}
