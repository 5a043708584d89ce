//! Reads a recipe's text: one step to a line.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::IVec3;
use loftworks_voxel::{Orient, Side};

use super::paint::Colour;
use super::solid::{Form, Solid};
use crate::problem::{Fault, Spot, suggest};

/// Coordinates may lie outside the cell, so that one model can be cut into several tiles.
const COORDINATES: RangeInclusive<i32> = -256..=256;
const COMMANDS: [&str; 13] =
    ["box", "ball", "cylinder", "cone", "slope", "line", "tufts", "use", "vox", "tint", "cut", "keep", "turn"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(super) steps: Vec<Step>,
    pub(super) spot: Spot,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    /// Its line within the recipe.
    pub row: usize,
    pub action: Action,
    pub repeat: i32,
    /// How far each repeat moves.
    pub stride: IVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    /// `paint` is a paint's name or a colour; `cut` and `keep` have none.
    Draw {
        stroke: Stroke,
        paint: Option<String>,
    },
    Use {
        name: String,
        orient: Orient,
        shift: IVec3,
        swaps: BTreeMap<String, String>,
    },
    /// One cell's worth of an object in a MagicaVoxel file, or of its whole scene.
    Vox {
        file: String,
        object: Option<String>,
        cell: IVec3,
    },
    /// Turns all that has been drawn so far.
    Turn(Orient),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stroke {
    pub mode: Mode,
    pub solid: Solid,
    /// How far, in voxels, lumps and hollows move the surface.
    pub rough: f32,
    /// The share of voxels that it touches.
    pub fill: f32,
    pub seed: u32,
    /// In place of its paint's.
    pub grain: Option<u8>,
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
    pub fn parse(text: &str, spot: &Spot) -> Result<Self, Fault> {
        let lines = text.lines().enumerate().filter_map(|(row, line)| Some((row, Words::new(line)?)));
        let steps = lines.map(|(row, words)| words.step(row).map_err(|message| spot.row(row).error(message)));
        Ok(Self { steps: steps.collect::<Result<_, _>>()?, spot: spot.clone() })
    }
}

fn used_model(line: &str) -> Option<&str> {
    let mut words = Words::new(line)?.plain;
    words.next().filter(|command| *command == "use").and(words.next())
}

/// The models and tiles that a recipe's text names.
pub(crate) fn used_models(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(used_model)
}

/// A recipe's text with some of those names replaced.
pub(crate) fn with_models_renamed(text: &str, old: &[&str], new: &str) -> String {
    let rename = |line: &str| match used_model(line).filter(|name| old.contains(name)) {
        Some(name) => {
            let start = name.as_ptr().addr() - line.as_ptr().addr();
            format!("{}{new}{}", &line[..start], &line[start + name.len()..])
        }
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(rename).collect()
}

/// A line's plain words in order, and its `key=value` options.
struct Words<'a> {
    plain: std::vec::IntoIter<&'a str>,
    options: BTreeMap<&'a str, &'a str>,
    /// The options that this kind of step has looked for.
    known: Vec<&'static str>,
}

impl<'a> Words<'a> {
    /// None for a blank line. A comment starts at a `#` that is not a colour's.
    fn new(line: &'a str) -> Option<Self> {
        let is_comment =
            |word: &str| word.starts_with('#') && !word.chars().nth(1).is_some_and(|next| next.is_ascii_hexdigit());
        let words = line.split_whitespace().take_while(|word| !is_comment(word) && !line.trim_start().starts_with('#'));
        let (mut plain, mut options) = (Vec::new(), BTreeMap::new());
        for word in words {
            // Anywhere else, `mirror` is the name of a tile or a paint.
            let flag = (word == "mirror" && matches!(plain[..], ["use", _] | ["turn", ..])).then_some((word, ""));
            match word.split_once('=').or(flag) {
                Some((key, value)) => drop(options.insert(key, value)),
                None => plain.push(word),
            }
        }
        (plain.len() + options.len() > 0).then(|| Self { plain: plain.into_iter(), options, known: Vec::new() })
    }

    fn step(mut self, row: usize) -> Result<Step, String> {
        let action = match self.next("a command")? {
            "use" => self.use_model()?,
            "vox" => {
                let first = self.next("a file, such as art/barrel.vox")?;
                let file = self.plain.by_ref().fold(first.to_owned(), |start, word| format!("{start} {word}"));
                Action::Vox { file, object: self.option("object").map(str::to_owned), cell: self.triple("cell")? }
            }
            "turn" => {
                let quarters = self.next("0 to 3 quarter turns")?.parse().ok().filter(|quarters| *quarters < 4);
                Action::Turn(Orient::new(
                    quarters.ok_or("`turn` takes 0 to 3 quarter turns")?,
                    self.option("mirror").is_some(),
                ))
            }
            "tint" => self.draw(Mode::Tint, None)?,
            "cut" => self.draw(Mode::Cut, None)?,
            "keep" => self.draw(Mode::Keep, None)?,
            form => self.draw(Mode::Add, Some(form))?,
        };
        let (repeat, stride) = (self.number("repeat", 1..=64)?.unwrap_or(1), self.triple("step")?);
        match (self.plain.next(), self.options.keys().next()) {
            (Some(extra), _) => Err(format!("`{extra}` is one word too many; options are written key=value")),
            (_, Some(key)) => Err(format!("this step has no option `{key}`; {}", suggest(key, self.known))),
            _ => Ok(Step { row, action, repeat, stride }),
        }
    }

    fn use_model(&mut self) -> Result<Action, String> {
        let name = self.next("a model's or tile's name")?.to_owned();
        let orient = Orient::new(self.number("turn", 0..=3)?.unwrap_or(0) as u8, self.option("mirror").is_some());
        let swap = |pair: &str| match pair.split_once(':') {
            Some((old, new)) => Ok((old.to_owned(), paint_name(new)?)),
            None => Err(format!("`{pair}` is not a swap: write old:new")),
        };
        let swaps =
            self.option("swap").into_iter().flat_map(|list| list.split(',')).map(swap).collect::<Result<_, _>>()?;
        Ok(Action::Use { name, orient, shift: self.triple("move")?, swaps })
    }

    fn draw(&mut self, mode: Mode, form: Option<&'a str>) -> Result<Action, String> {
        let form = form.map_or_else(|| self.next("a solid, such as `box`"), Ok)?;
        let solid = if form == "line" { self.line()? } else { self.boxed(form)? };
        let paint = matches!(mode, Mode::Add | Mode::Tint)
            .then(|| paint_name(self.next("a paint or a colour")?))
            .transpose()?;
        let rough = self.number("rough", 0..=16)?.unwrap_or(0) as f32;
        let fill = self.number("fill", 0..=100)?.unwrap_or(100) as f32 / 100.0;
        let seed = self.number("seed", 0..=i32::MAX)?.unwrap_or(0) as u32;
        let grain = self.number("grain", 0..=100)?.map(|grain| grain as u8);
        Ok(Action::Draw { stroke: Stroke { mode, solid, rough, fill, seed, grain }, paint })
    }

    fn line(&mut self) -> Result<Solid, String> {
        let (from, to) = (triple(self.next("a start, x,y,z")?)?, triple(self.next("an end, x,y,z")?)?);
        let thick = self.number("thick", 1..=32)?.unwrap_or(1) as f32;
        Ok(Solid {
            form: Form::Line { from: from.as_vec3() + 0.5, to: to.as_vec3() + 0.5, thick },
            low: from.min(to),
            high: from.max(to) + 1,
        })
    }

    fn boxed(&mut self, name: &str) -> Result<Solid, String> {
        let form = match name {
            "box" => Form::Box,
            "ball" => Form::Ball,
            "cylinder" | "cone" => {
                let axis =
                    self.option("axis").map_or(Some(2), |axis| ["x", "y", "z"].iter().position(|name| *name == axis));
                let top = self.number("top", 0..=400)?.unwrap_or(if name == "cone" { 0 } else { 100 });
                Form::Cylinder { axis: axis.ok_or("`axis` is x, y or z")?, taper: top as f32 / 100.0 }
            }
            "slope" => {
                let up = self.option("up").unwrap_or("north");
                let side = |name: &str| {
                    Side::ALL
                        .into_iter()
                        .find(|side| side.to_string() == name)
                        .ok_or(format!("`{name}` is not north, east, south or west"))
                };
                let sides = up.split(['+', '|']).map(side).collect::<Result<_, _>>()?;
                Form::Slope {
                    up: sides,
                    valley: up.contains('|'),
                    thick: self.number("thick", 1..=32)?.map(|thick| thick as f32),
                }
            }
            "tufts" => Form::Tufts { density: self.number("density", 0..=100)?.unwrap_or(20) as f32 / 100.0 },
            _ => return Err(format!("`{name}` is not a command; {}", suggest(name, COMMANDS))),
        };
        let [x, y, z] = ["an x range, such as 0..16", "a y range, such as 0..16", "a z range, such as 0..24"]
            .map(|what| range(self.next(what)?));
        let [x, y, z] = [x?, y?, z?];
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

fn paint_name(word: &str) -> Result<String, String> {
    if word.starts_with('#') {
        Colour::try_from(word.to_owned())?;
    }
    Ok(word.to_owned())
}

fn number(word: &str, allowed: RangeInclusive<i32>) -> Result<i32, String> {
    let value = word.parse().ok().filter(|value| allowed.contains(value));
    value.ok_or_else(|| format!("`{word}` is not a whole number from {} to {}", allowed.start(), allowed.end()))
}

fn triple(word: &str) -> Result<IVec3, String> {
    let numbers = word.split(',').map(|part| number(part, COORDINATES)).collect::<Result<Vec<_>, _>>()?;
    <[i32; 3]>::try_from(numbers).map(IVec3::from).map_err(|_| format!("`{word}` is not three numbers, x,y,z"))
}

/// `a..b` runs from a up to but not including b; `a` is one voxel.
pub(crate) fn range(word: &str) -> Result<(i32, i32), String> {
    let (low, high) = match word.split_once("..") {
        Some((low, high)) => (number(low, COORDINATES)?, number(high, COORDINATES)?),
        None => number(word, COORDINATES).map(|only| (only, only + 1))?,
    };
    if low < high { Ok((low, high)) } else { Err(format!("`{word}` is empty: the second number must be the larger")) }
}
