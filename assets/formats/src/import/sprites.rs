//! The sprites of some pictures, as they are guessed and then corrected, before they become tiles.

use std::path::PathBuf;
use std::sync::Arc;

use glam::IVec2;
use loftworks_assets::{Cut, Cutout, Error, LevelHeight, Project, Sheet, Sprite};
use loftworks_voxel::{Side, Slot};
use rayon::prelude::*;

use super::pictures::{self, Facings, Picture};
use super::sheet::MAX_SPRITES;
use super::{ArtFile, ImportError, Slicing, guess, plain_name};

/// How many pictures a guess looks at.
const SAMPLES: usize = 24;
/// In pixels.
const WIDEST_CELL: i32 = 512;
const SIDES: [Slot; 4] = [Slot::West, Slot::North, Slot::East, Slot::South];

/// How pictures are cut, in their own pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are those of `Slicing`")]
pub struct SpriteOptions {
    /// None if each picture is one sprite.
    pub size: Option<IVec2>,
    pub margin: i32,
    pub spacing: i32,
    pub anchor: Option<IVec2>,
    pub cell_width: Option<i32>,
    pub slot: Option<Slot>,
    pub facings: u8,
    /// The colour that stands for nothing.
    pub key: Option<[u8; 3]>,
    /// What the project's level height is to become.
    pub level_height: Option<i32>,
}

/// What a sprite becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteUse {
    /// A floor that nothing harms.
    Ground,
    /// Where one ground meets another.
    GroundEdge,
    /// A floor that walls carry, and that can be shot through.
    UpperFloor,
    /// On the side that its outline suggests.
    Wall,
    /// A wall that is open at eye height.
    Window,
    /// A wall that can be walked through.
    Doorway,
    /// Anything else.
    Object,
    /// No tile.
    Nothing,
}

impl SpriteUse {
    /// The ways in which such a sprite can lie: a wall's sides, or where an edge has the other ground.
    pub fn ways(self) -> &'static [&'static str] {
        #[rustfmt::skip]
        const OF_EDGES: [&str; 12] = [
            "nook NW", "nook NE", "nook SE", "nook SW", "edge N", "edge E", "edge S", "edge W",
            "corner NW", "corner NE", "corner SE", "corner SW",
        ];
        match self {
            Self::GroundEdge => &OF_EDGES,
            Self::Wall | Self::Window | Self::Doorway => &["north", "east", "south", "west"],
            Self::Ground | Self::UpperFloor | Self::Object | Self::Nothing => &[],
        }
    }
}

/// One sprite on one picture.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub turn: u8,
    pub picture: usize,
    pub at: IVec2,
    pub cut: Cut,
    pub cutout: Arc<Cutout>,
}

/// A tile that is still to be made.
#[derive(Clone, Debug)]
pub struct PlannedSprite {
    /// What it becomes.
    pub used_as: SpriteUse,
    /// Which of its use's [`SpriteUse::ways`] it is drawn in, if that is not left to a guess.
    pub way: Option<usize>,
    /// The end of its name, or all of it if there are several pictures.
    pub(super) label: String,
    /// The one that its outline suggests, or that was asked for.
    pub(super) slot: Slot,
    /// The unturned one is first.
    pub(super) frames: Vec<Frame>,
}

impl PlannedSprite {
    /// The position of its picture, its top left pixel there, and how it is cut.
    pub fn front(&self) -> (usize, IVec2, Cut) {
        (self.frames[0].picture, self.frames[0].at, self.frames[0].cut)
    }

    /// Its unturned sprite.
    pub fn cutout(&self) -> &Cutout {
        &self.frames[0].cutout
    }

    /// The side that it stands on, if it is a wall.
    pub(super) fn side(&self) -> Side {
        let chosen = self.way.and_then(|way| Side::ALL.get(way).copied());
        chosen.or(self.slot.side()).or_else(|| self.cutout().likeliest(&SIDES).side()).unwrap_or(Side::North)
    }

    /// How many sides it is drawn from.
    pub fn facings(&self) -> usize {
        self.frames.len()
    }
}

/// Pictures that are on their way into a project.
#[derive(Clone)]
pub struct SpriteImport {
    /// The tag of its tiles, and the name of their file or folder in `art`.
    pub name: String,
    /// Whether its pictures take the places of others of their names.
    pub replace: bool,
    /// Whether each wall and object gets a whole destruction chain.
    pub adds_damage: bool,
    /// What the pictures hold. [`SpriteImport::cut`] makes it anew.
    pub sprites: Vec<PlannedSprite>,
    pub(super) pictures: Arc<[Picture]>,
    pub(super) options: SpriteOptions,
    /// What the files hold that is no picture.
    pub(super) notes: Vec<String>,
    pub(super) blank: usize,
    project_level: LevelHeight,
}

/// A name that says what a sprite is counts for more than its outline.
fn likely_slot(name: &str, sprite: &Cutout) -> Slot {
    let name = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if has(&["stair", "step", "slope", "block"]) {
        Slot::Object
    } else if name.starts_with("floor") {
        Slot::Floor
    } else if name.starts_with("door") {
        sprite.likeliest(&SIDES)
    } else {
        sprite.likely_slot()
    }
}

fn likely_use(name: &str, slot: Slot) -> SpriteUse {
    let name = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match slot {
        Slot::Floor if has(&["roof", "ceiling", "deck"]) => SpriteUse::UpperFloor,
        Slot::Floor => SpriteUse::Ground,
        Slot::Object => SpriteUse::Object,
        _ if has(&["window"]) => SpriteUse::Window,
        _ if has(&["door", "arch", "gate"]) && !has(&["closed"]) => SpriteUse::Doorway,
        _ => SpriteUse::Wall,
    }
}

impl SpriteImport {
    fn new(project: &Project, name: String, pictures: Vec<Picture>, notes: Vec<String>) -> Self {
        let options = SpriteOptions { facings: 1, ..SpriteOptions::default() };
        let project_level = project.catalogue().level_height();
        let pictures = pictures.into();
        Self {
            name,
            replace: false,
            adds_damage: false,
            sprites: vec![],
            pictures,
            options,
            notes,
            blank: 0,
            project_level,
        }
    }

    /// Reads PNG and Aseprite files, and folders of them. Nothing is cut yet.
    pub fn read(project: &Project, paths: &[PathBuf]) -> Result<Self, Error> {
        let (pictures, notes) = pictures::read(paths)?;
        let first = std::path::absolute(&paths[0]).unwrap_or_default();
        let named = if paths.len() == 1 { first.as_path() } else { first.parent().unwrap_or(&first) };
        let mut name = plain_name(&named.file_stem().unwrap_or_default().to_string_lossy());
        if let [only] = &pictures::joined(&pictures)[..] {
            name.clone_from(&only.name);
        }
        Ok(Self::new(project, if name.is_empty() { "sprites".into() } else { name }, pictures, notes))
    }

    pub(super) fn of_sheet(project: &Project, art: &ArtFile, slicing: Slicing) -> Result<Self, Error> {
        let picture = Picture { art: art.clone(), sheet: art.sheet()? };
        let mut import =
            Self { replace: art.replace, ..Self::new(project, art.name.clone(), vec![picture], Vec::new()) };
        let Slicing { size, margin, spacing, anchor, cell_width, slot, facings } = slicing;
        import.cut(SpriteOptions {
            size: Some(size),
            margin,
            spacing,
            anchor,
            cell_width,
            slot,
            facings,
            ..import.options
        })?;
        Ok(import)
    }

    /// The pictures, each with its name.
    pub fn sheets(&self) -> impl ExactSizeIterator<Item = (&str, &Sheet)> {
        self.pictures.iter().map(|picture| (picture.art.name.as_str(), &picture.sheet))
    }

    /// Those that it was last cut with.
    pub fn options(&self) -> SpriteOptions {
        self.options
    }

    /// For each sprite, which of its use's [`SpriteUse::ways`] it lies in. An edge has none if that cannot be guessed.
    pub fn ways(&self) -> Vec<Option<usize>> {
        let is_wall = |sprite: &PlannedSprite| sprite.used_as.ways().len() == Side::ALL.len();
        let side_of = |sprite: &PlannedSprite| if is_wall(sprite) { Some(sprite.side() as usize) } else { None };
        let mut ways: Vec<_> = self.sprites.iter().map(side_of).collect();
        for edge in self.edges() {
            ways[edge.sprite] = Some(edge.way);
        }
        ways
    }

    /// What one of its sprites is to be called, unless that is taken.
    pub fn name_of(&self, sprite: &PlannedSprite) -> String {
        match sprite.label.strip_prefix('_') {
            Some(place) => format!("{}_{place}", self.name),
            None if sprite.label.is_empty() => self.name.clone(),
            None => sprite.label.clone(),
        }
    }

    fn samples(&self) -> impl Iterator<Item = &Picture> {
        self.pictures.iter().step_by(self.pictures.len().div_ceil(SAMPLES))
    }

    /// The colour that most of its pictures seem to have for nothing.
    pub fn likely_key(&self) -> Option<[u8; 3]> {
        guess::commonest(self.samples().map(|picture| guess::colour_key(&picture.sheet))).flatten()
    }

    /// Cuts the pictures with some options, and with guesses for a size, cell width and anchor that they lack.
    pub fn cut_by_guess(&mut self, mut options: SpriteOptions) -> Result<(), Error> {
        if options.size.is_some() {
            return self.cut(options);
        }
        let SpriteOptions { key, margin, spacing, .. } = options;
        let size_on = |picture: &Picture| {
            let usual = Some(Sprite::SIZE).filter(|&usual| picture.sheet.size() == usual && self.pictures.len() == 1);
            usual.or_else(|| guess::sprite_size(&picture.sheet, key, margin, spacing)).map(<[i32; 2]>::from)
        };
        let samples: Vec<&Picture> = self.samples().collect();
        let sizes: Vec<Option<[i32; 2]>> = samples.into_par_iter().map(size_on).collect();
        options.size = guess::commonest(sizes.into_iter()).flatten().map(IVec2::from);
        if options.size.is_none() {
            let width = guess::greatest_common(self.pictures.iter().map(|picture| picture.sheet.size().x));
            options.cell_width = options.cell_width.or(width.map(|width| width.max(8)));
            if options.cell_width > Some(WIDEST_CELL)
                && let Some(wide) = self.pictures.iter().find(|picture| picture.sheet.size().x > WIDEST_CELL)
            {
                return Err(wide.art.error(ImportError::NoGrid(wide.sheet.size())));
            }
        }
        self.cut(options)?;
        // Many packs leave a clear strip under every sprite.
        let depths = self.sprites.iter().filter_map(|sprite| guess::depth_below_anchor(sprite.cutout()));
        let cuts = || self.sprites.iter().map(|sprite| sprite.frames[0].cut);
        if let (Some(depth), Some(cut)) = (guess::commonest(depths), cuts().next())
            && options.anchor.is_none()
            && cut.size != Sprite::SIZE
            && depth < cut.cell_width / 4 - cut.cell_width / 32
            && cuts().all(|other| other == cut)
        {
            options.anchor = Some(cut.anchor + IVec2::Y * (depth - cut.cell_width / 4));
            return self.cut(options);
        }
        Ok(())
    }

    /// How many pixels wide its sprites draw a cell.
    pub fn cell_width(&self) -> i32 {
        let options = self.options;
        options.cell_width.or(options.size.map(|size| size.x)).unwrap_or(self.pictures[0].sheet.size().x)
    }

    /// The height of most of its walls and blocks, in pixels, if that is not the project's level height.
    pub fn likely_level_height(&self) -> Option<i32> {
        let upright = self.sprites.iter().filter(|sprite| sprite.slot != Slot::Floor);
        let height = guess::greatest_common(upright.filter_map(|sprite| guess::upright_height(sprite.cutout())))?;
        let present = self.project_level.at_width(self.cell_width());
        Some(height).filter(|height| (height - present).abs() > self.cell_width() / 24)
    }

    /// Cuts the pictures anew. If that fails, it stays as it was.
    pub fn cut(&mut self, options: SpriteOptions) -> Result<(), Error> {
        let mut cut = Self { options, sprites: Vec::new(), blank: 0, ..self.clone() };
        let things = pictures::joined(&self.pictures);
        let mut planned = Vec::new();
        for thing in &things {
            let label = if things.len() == 1 { "" } else { &thing.name };
            for (place, frames) in cut.frames_of(thing)? {
                planned.push((format!("{label}{place}"), frames));
            }
            if planned.len() > MAX_SPRITES as usize {
                return Err(ImportError::TooManySprites { count: planned.len() as i32, limit: MAX_SPRITES }.into());
            }
        }
        let count = planned.len();
        let plan = |(label, mut frames): (String, Vec<Frame>)| {
            let front = frames.first().filter(|front| !front.cutout.is_blank())?;
            let slot = options.slot.unwrap_or_else(|| likely_slot(&label, &front.cutout));
            frames.retain(|frame| !frame.cutout.is_blank());
            Some(PlannedSprite { used_as: likely_use(&label, slot), way: None, label, slot, frames })
        };
        cut.sprites = planned.into_par_iter().filter_map(plan).collect();
        cut.blank = count - cut.sprites.len();
        if self.pictures.len() > 1 {
            cut.follow_the_walls_round();
        }
        *self = cut;
        Ok(())
    }

    /// A pack's names may go round either way, and its walls show which.
    fn follow_the_walls_round(&mut self) {
        let way = |sprite: &PlannedSprite| {
            let next = sprite.frames.iter().find(|frame| frame.turn == 1)?;
            let side = sprite.slot.side()?;
            let next = next.cutout.likely_slot().side()?;
            [1, 3].into_iter().find(|&quarters| side.turned(quarters) == next)
        };
        if guess::commonest(self.sprites.iter().filter_map(way)) == Some(3) {
            for frame in self.sprites.iter_mut().flat_map(|sprite| &mut sprite.frames) {
                frame.turn = (4 - frame.turn) % 4;
            }
        }
    }

    pub(super) fn slicing(&self, sheet: &Sheet) -> Slicing {
        let SpriteOptions { size, margin, spacing, anchor, cell_width, slot, facings, .. } = self.options;
        match size {
            Some(size) => Slicing { size, margin, spacing, anchor, cell_width, slot, facings },
            None => Slicing { size: sheet.size(), anchor, cell_width, slot, ..Slicing::default() },
        }
    }

    /// Each sprite of a thing's pictures, with its row and column as the end of a name.
    fn frames_of(&self, thing: &Facings) -> Result<Vec<(String, Vec<Frame>)>, Error> {
        let frame = |turn: u8, picture: usize, position: IVec2| {
            let Picture { art, sheet } = &self.pictures[picture];
            let slicing = self.slicing(sheet);
            let mut cut = slicing.cut();
            cut.key = self.options.key;
            cut.level = match self.options.level_height {
                Some(height) => LevelHeight::new(height, cut.cell_width)?,
                None => self.project_level,
            };
            let at = slicing.corner(position);
            let cutout = sheet.cut(at, cut).map_err(|error| art.error(error))?;
            Ok::<_, Error>(Frame { turn, picture, at, cut, cutout: Arc::new(cutout) })
        };
        let Picture { art, sheet } = &self.pictures[thing.pictures[0].1];
        let slicing = self.slicing(sheet);
        let grid = slicing.grid(sheet.size()).map_err(|error| art.error(error))?;
        let in_a_row = if thing.pictures.len() == 1 { slicing.facings } else { 1 };
        let mut sprites = Vec::new();
        for row in 0..grid.y {
            for column in (0..grid.x).step_by(in_a_row.into()) {
                let mut frames = Vec::new();
                for &(turn, picture) in &thing.pictures {
                    for next in (0..in_a_row).filter(|&next| column + i32::from(next) < grid.x) {
                        frames.push(frame(turn + next, picture, IVec2::new(column + i32::from(next), row))?);
                    }
                }
                let is_whole = self.options.size.is_none() || (grid == IVec2::ONE && self.pictures.len() > 1);
                let place = if is_whole { String::new() } else { format!("_{:02}_{:02}", row + 1, column + 1) };
                sprites.push((place, frames));
            }
        }
        Ok(sprites)
    }
}
