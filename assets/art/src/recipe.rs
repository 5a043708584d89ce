//! Reads a recipe's text: one step to a line.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::IVec3;
use loftworks_voxel::{Orient, Side};

use super::paint::{Colour, Finish, Lay};
use super::recipe_help::STEPS;
use super::solid::{Roof, Solid, SolidForm};

/// Coordinates may lie outside the cell, so that one model can be cut into several tiles.
const COORDINATES: RangeInclusive<i32> = -256..=256;

/// Steps that draw a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub(super) steps: Vec<Step>,
}

/// Why a line of a recipe cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The line, from 0.
    pub row: usize,
    /// What is wrong.
    pub message: String,
    /// If a word is unknown, that word and the ones that would do.
    pub unknown: Option<(String, Vec<&'static str>)>,
}

impl<T: Into<String>> From<T> for SyntaxError {
    fn from(message: T) -> Self {
        Self { row: 0, message: message.into(), unknown: None }
    }
}

impl SyntaxError {
    fn unknown(message: String, word: &str, known: &[&'static str]) -> Self {
        Self { row: 0, message, unknown: Some((word.to_owned(), known.to_vec())) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    /// Its line within the recipe.
    pub row: usize,
    pub kind: StepKind,
    pub repeat: i32,
    /// How far each repeat moves.
    pub stride: IVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum StepKind {
    /// `paint` is a paint's name or a colour; `cut` and `keep` have none.
    Draw { drawing: DrawStep, paint: Option<String> },
    Use {
        name: String,
        orient: Orient,
        shift: IVec3,
        swaps: BTreeMap<String, String>,
        /// Whether it fills only the columns in which nothing is drawn yet.
        is_under: bool,
    },
    /// One cell's worth of an object in a MagicaVoxel file, or of its whole scene.
    Vox {
        file: String,
        object: Option<String>,
        cell: IVec3,
        /// How far the object is moved before it is cut into cells.
        shift: IVec3,
    },
    /// Turns all that has been drawn so far.
    Turn(Orient),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DrawStep {
    pub mode: Mode,
    pub solid: Solid,
    /// How far, in voxels, lumps and hollows move the surface.
    pub rough: f32,
    /// The same, by as much at every height.
    pub ragged: f32,
    /// The share of voxels that it touches.
    pub fill: f32,
    pub seed: u32,
    pub finish: Finish,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Add,
    /// Recolours what is there.
    Tint,
    /// Removes what is inside.
    Cut,
    /// Removes what is outside.
    Keep,
}

impl Recipe {
    /// Reads a recipe's text.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let mut steps = Vec::new();
        for (row, line) in text.lines().enumerate() {
            if let Some(words) = Words::new(line) {
                steps.push(words.step(row).map_err(|error| SyntaxError { row, ..error })?);
            }
        }
        Ok(Self { steps })
    }

    /// Its steps above a line.
    pub fn above(&self, row: usize) -> Self {
        Self { steps: self.steps.iter().filter(|step| step.row < row).cloned().collect() }
    }
}

/// The words before a line's comment, which starts at a `#` that is not a colour's.
pub(super) fn words_of(line: &str) -> impl Iterator<Item = &str> {
    let is_comment =
        |word: &str| word.starts_with('#') && !word.chars().nth(1).is_some_and(|next| next.is_ascii_hexdigit());
    line.split_whitespace().take_while(move |word| !is_comment(word) && !line.trim_start().starts_with('#'))
}

/// Anywhere else, such a word is the name of a tile or a paint.
pub(super) fn is_flag(word: &str, after: &[&str]) -> bool {
    matches!((word, after), ("mirror" | "under", ["use", _]) | ("mirror", ["turn", ..]))
}

/// A line's plain words in order, and its `key=value` options.
struct Words<'a> {
    plain: std::vec::IntoIter<&'a str>,
    options: BTreeMap<&'a str, &'a str>,
    /// The options that this kind of step has looked for.
    known: Vec<&'static str>,
}

impl<'a> Words<'a> {
    /// None for a blank line.
    fn new(line: &'a str) -> Option<Self> {
        let words = words_of(line);
        let mut plain = Vec::new();
        let mut options = BTreeMap::new();
        for word in words {
            if let Some((key, value)) = word.split_once('=') {
                options.insert(key, value);
            } else if is_flag(word, &plain) {
                options.insert(word, "");
            } else {
                plain.push(word);
            }
        }
        if plain.is_empty() && options.is_empty() {
            return None;
        }
        Some(Self { plain: plain.into_iter(), options, known: Vec::new() })
    }

    fn step(mut self, row: usize) -> Result<Step, SyntaxError> {
        let kind = match self.next("a command")? {
            "use" => self.use_model()?,
            "vox" => {
                let first = self.next("a file, such as art/barrel.vox")?;
                let file = self.plain.by_ref().fold(first.to_owned(), |start, word| format!("{start} {word}"));
                let object = self.option("object").map(str::to_owned);
                StepKind::Vox { file, object, cell: self.triple("cell")?, shift: self.triple("move")? }
            }
            "turn" => {
                let quarters = self.next("0 to 3 quarter turns")?.parse().ok().filter(|quarters| *quarters < 4);
                StepKind::Turn(Orient::new(
                    quarters.ok_or("`turn` takes 0 to 3 quarter turns")?,
                    self.option("mirror").is_some(),
                ))
            }
            "tint" => self.draw(Mode::Tint, None)?,
            "cut" => self.draw(Mode::Cut, None)?,
            "keep" => self.draw(Mode::Keep, None)?,
            form => self.draw(Mode::Add, Some(form))?,
        };
        let repeat = self.number("repeat", 1..=64)?.unwrap_or(1);
        let stride = self.triple("step")?;
        if let Some(extra) = self.plain.next() {
            return Err(format!("`{extra}` is one word too many; options are written key=value").into());
        }
        if let Some(key) = self.options.keys().next() {
            return Err(SyntaxError::unknown(format!("this step has no option `{key}`"), key, &self.known));
        }
        Ok(Step { row, kind, repeat, stride })
    }

    fn use_model(&mut self) -> Result<StepKind, String> {
        let name = self.next("a model's or tile's name")?.to_owned();
        let orient = Orient::new(self.number("turn", 0..=3)?.unwrap_or(0) as u8, self.option("mirror").is_some());
        let mut swaps = BTreeMap::new();
        if let Some(list) = self.option("swap") {
            for pair in list.split(',') {
                let (old, new) =
                    pair.split_once(':').ok_or_else(|| format!("`{pair}` is not a swap: write old:new"))?;
                swaps.insert(old.to_owned(), paint_name(new)?);
            }
        }
        Ok(StepKind::Use { name, orient, shift: self.triple("move")?, swaps, is_under: self.option("under").is_some() })
    }

    fn draw(&mut self, mode: Mode, form: Option<&'a str>) -> Result<StepKind, SyntaxError> {
        let form = match form {
            Some(form) => form,
            None => self.next("a solid, such as `box`")?,
        };
        let solid = if form == "line" { self.line()? } else { self.boxed(form)? };
        let paint = match mode {
            Mode::Add | Mode::Tint => Some(paint_name(self.next("a paint or a colour")?)?),
            Mode::Cut | Mode::Keep => None,
        };
        let rough = self.number("rough", 0..=16)?.unwrap_or(0) as f32;
        let ragged = self.number("ragged", 0..=16)?.unwrap_or(0) as f32;
        let fill = self.number("fill", 0..=100)?.unwrap_or(100) as f32 / 100.0;
        let seed = self.number("seed", 0..=i32::MAX)?.unwrap_or(0) as u32;
        let grain = self.number("grain", 0..=100)?.map(|grain| grain as u8);
        let light = self.number("light", 0..=200)?.unwrap_or(100) as u8;
        let lay = match self.option("lay") {
            Some("flat") => Some(Lay::Flat),
            Some("upright") => Some(Lay::Upright),
            Some(other) => return Err(format!("`{other}` is not flat or upright").into()),
            None if matches!(solid.form, SolidForm::Roof(_)) => Some(Lay::Flat),
            None => None,
        };
        let finish = Finish { grain, light, lay };
        Ok(StepKind::Draw { drawing: DrawStep { mode, solid, rough, ragged, fill, seed, finish }, paint })
    }

    fn line(&mut self) -> Result<Solid, String> {
        let from = triple(self.next("a start, x,y,z")?)?;
        let to = triple(self.next("an end, x,y,z")?)?;
        let thick = self.number("thick", 1..=32)?.unwrap_or(1) as f32;
        Ok(Solid {
            form: SolidForm::Line { from: from.as_vec3() + 0.5, to: to.as_vec3() + 0.5, thick },
            low: from.min(to),
            high: from.max(to) + 1,
        })
    }

    fn boxed(&mut self, name: &str) -> Result<Solid, SyntaxError> {
        let form = match name {
            "box" => SolidForm::Box,
            "ball" => SolidForm::Ball,
            "cylinder" | "cone" => {
                let axis =
                    self.option("axis").map_or(Some(2), |axis| ["x", "y", "z"].iter().position(|name| *name == axis));
                let top = self.number("top", 0..=400)?.unwrap_or(if name == "cone" { 0 } else { 100 });
                SolidForm::Cylinder { axis: axis.ok_or("`axis` is x, y or z")?, taper: top as f32 / 100.0 }
            }
            "slope" => {
                let up = self.option("up").unwrap_or("north");
                let sides = up.split(['+', '|']).map(side).collect::<Result<_, _>>()?;
                SolidForm::Slope {
                    up: sides,
                    valley: up.contains('|'),
                    thick: self.number("thick", 1..=32)?.map(|thick| thick as f32),
                }
            }
            "roof" => {
                let mut down = Vec::new();
                for way in self.option("down").unwrap_or("south").split(',') {
                    let (one, other) = way.split_once('_').unwrap_or((way, way));
                    down.push([side(one)?, side(other)?]);
                }
                let thick = self.number("thick", 1..=32)?.map(|thick| thick as f32);
                SolidForm::Roof(Roof { down, thick, ridges: self.number("ridges", 1..=16)?.map(|width| width as f32) })
            }
            "tufts" => SolidForm::Tufts { density: self.number("density", 0..=100)?.unwrap_or(20) as f32 / 100.0 },
            _ => {
                return Err(SyntaxError::unknown(
                    format!("`{name}` is not a command"),
                    name,
                    &STEPS.map(|step| step.word),
                ));
            }
        };
        let x = range(self.next("an x range, such as 0..16")?)?;
        let y = range(self.next("a y range, such as 0..16")?)?;
        let z = range(self.next("a z range, such as 0..24")?)?;
        Ok(Solid { form, low: IVec3::new(x.0, y.0, z.0), high: IVec3::new(x.1, y.1, z.1) })
    }

    fn next(&mut self, what: &str) -> Result<&'a str, String> {
        self.plain.next().ok_or_else(|| format!("this step needs {what}"))
    }

    fn option(&mut self, key: &'static str) -> Option<&'a str> {
        self.known.push(key);
        self.options.remove(key)
    }

    fn number(&mut self, key: &'static str, allowed: RangeInclusive<i32>) -> Result<Option<i32>, String> {
        self.option(key).map(|word| number(word, allowed)).transpose()
    }

    fn triple(&mut self, key: &'static str) -> Result<IVec3, String> {
        self.option(key).map_or(Ok(IVec3::ZERO), triple)
    }
}

fn side(name: &str) -> Result<Side, String> {
    let found = Side::ALL.into_iter().find(|side| side.to_string() == name);
    found.ok_or_else(|| format!("`{name}` is not north, east, south or west"))
}

fn paint_name(word: &str) -> Result<String, String> {
    if word.starts_with('#') {
        Colour::try_from(word.to_owned())?;
    }
    Ok(word.to_owned())
}

fn number(word: &str, allowed: RangeInclusive<i32>) -> Result<i32, String> {
    let value = word.parse().ok().filter(|value| allowed.contains(value));
    let wanted = || format!("a whole number from {} to {}", allowed.start(), allowed.end());
    match value {
        Some(value) => Ok(value),
        None if word.is_empty() => Err(format!("{} is missing", wanted())),
        None => Err(format!("`{word}` is not {}", wanted())),
    }
}

fn triple(word: &str) -> Result<IVec3, String> {
    let numbers = word.split(',').map(|part| number(part, COORDINATES)).collect::<Result<Vec<_>, _>>()?;
    <[i32; 3]>::try_from(numbers).map(IVec3::from).map_err(|_| format!("`{word}` is not three numbers, x,y,z"))
}

/// `a..b` runs from a up to but not including b; `a` is one voxel.
pub fn range(word: &str) -> Result<(i32, i32), String> {
    let (low, high) = match word.split_once("..") {
        Some((low, high)) => (number(low, COORDINATES)?, number(high, COORDINATES)?),
        None => number(word, COORDINATES).map(|only| (only, only + 1))?,
    };
    if low < high { Ok((low, high)) } else { Err(format!("`{word}` is empty: the second number must be the larger")) }
}
