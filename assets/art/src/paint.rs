//! Paints: patterns of colour that fill whatever a recipe draws.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3};
use serde::Deserialize;

use super::Sheet;
use super::noise::{cloud, speck};
use super::texture::Texture;

/// Written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Colour(Vec3);

impl TryFrom<String> for Colour {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let value = digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| format!("`{text}` is not a colour: write it as #rrggbb"))?;
        let [_, red, green, blue] = value.to_be_bytes().map(f32::from);
        Ok(Self(Vec3::new(red, green, blue)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Pattern {
    /// Each voxel takes one of the colours.
    #[default]
    Speckle,
    /// Soft patches that run through the colours.
    Mottle,
    /// Bricks, planks, slabs or shingles, each of one of the colours.
    Blocks,
    /// The colours in turn.
    Stripes,
    /// The colours from bottom to top of what is drawn.
    Fade,
}

/// Which way a pattern runs, then which way it stacks. `h` follows any upright face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axes {
    #[default]
    Hz,
    Zh,
    Xy,
    Yx,
    Xz,
    Zx,
    Yz,
    Zy,
}

/// The surface that a pattern is turned to suit, whichever its paint was made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lay {
    Flat,
    Upright,
}

impl Axes {
    fn laid(self, lay: Option<Lay>) -> Self {
        match (lay, self) {
            (Some(Lay::Flat), Self::Hz | Self::Xz | Self::Zy) => Self::Xy,
            (Some(Lay::Flat), Self::Zh | Self::Zx | Self::Yz) => Self::Yx,
            (Some(Lay::Upright), Self::Xy) => Self::Hz,
            (Some(Lay::Upright), Self::Yx) => Self::Zh,
            _ => self,
        }
    }

    /// After how many voxels the next cell or level begins, along the pattern and across it.
    fn periods(self) -> IVec2 {
        match self {
            Self::Zh | Self::Zx | Self::Zy => IVec2::new(24, 16),
            Self::Hz | Self::Xz | Self::Yz => IVec2::new(16, 24),
            Self::Xy | Self::Yx => IVec2::splat(16),
        }
    }
}

/// What one step asks of its paint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finish {
    /// In place of the paint's.
    pub grain: Option<u8>,
    /// A percentage.
    pub light: u8,
    pub lay: Option<Lay>,
}

/// Colours in a pattern.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    #[serde(default)]
    pattern: Pattern,
    #[serde(default, alias = "colors")]
    colours: Vec<Colour>,
    /// The file of a picture that takes the place of the pattern.
    texture: Option<String>,
    #[serde(skip)]
    texels: Option<Arc<Texture>>,
    joint: Option<Colour>,
    #[serde(default)]
    size: Vec<u8>,
    #[serde(default)]
    axes: Axes,
    stagger: Option<u8>,
    /// The percentage by which a block darkens across its course.
    #[serde(default)]
    shade: i8,
    /// The percentage by which voxels differ at random.
    #[serde(default = "slight")]
    grain: u8,
    #[serde(default)]
    pub(crate) glow: bool,
}

const fn slight() -> u8 {
    3
}

impl Paint {
    /// None if the word is not a colour, as a recipe writes one.
    pub fn of_colour(word: &str) -> Option<Self> {
        Colour::try_from(word.to_owned()).ok().map(Self::plain)
    }

    /// The mean of its colours.
    pub fn mean_colour(&self) -> [u8; 3] {
        if let Some(texels) = &self.texels {
            return texels.mean_colour().to_array().map(|channel| channel as u8);
        }
        let sum: Vec3 = self.colours.iter().map(|colour| colour.0).sum();
        (sum / self.colours.len().max(1) as f32).to_array().map(|channel| channel as u8)
    }

    /// The file of its picture, if it has one.
    pub fn texture(&self) -> Option<&str> {
        self.texture.as_deref()
    }

    /// The same with that picture read.
    pub fn with_texture(&self, sheet: &Sheet) -> Self {
        Self { texels: Some(Arc::clone(sheet.texture())), ..self.clone() }
    }

    pub(crate) fn plain(colour: Colour) -> Self {
        Self {
            pattern: Pattern::Speckle,
            colours: vec![colour],
            texture: None,
            texels: None,
            joint: None,
            size: Vec::new(),
            axes: Axes::Hz,
            stagger: None,
            shade: 0,
            grain: slight(),
            glow: false,
        }
    }

    /// Stands in for a paint that is missing.
    pub(crate) fn placeholder() -> Self {
        Self::plain(Colour(Vec3::new(255.0, 0.0, 220.0)))
    }

    /// The same paint, unless it cannot be drawn with.
    pub fn checked(self) -> Result<Self, &'static str> {
        if self.colours.is_empty() && self.texture.is_none() {
            return Err("a paint needs at least one colour, or a texture");
        }
        if self.size.contains(&0) || self.size.len() > 3 {
            return Err("`size` is one to three numbers, each at least 1");
        }
        Ok(self)
    }

    /// `height` runs from 0 at the bottom of what is being drawn to 1 at its top.
    pub(crate) fn colour(&self, voxel: IVec3, height: f32, seed: u32, finish: Finish) -> [u8; 3] {
        let grain = f32::from(finish.grain.unwrap_or(self.grain));
        let grain = 1.0 + grain * (speck(voxel, seed ^ 0x55) - 0.5) / 50.0;
        let colour = self.pattern_at(voxel, height, seed, self.axes.laid(finish.lay));
        (colour * grain * (f32::from(finish.light) / 100.0)).to_array().map(|channel| channel as u8)
    }

    fn pattern_at(&self, voxel: IVec3, height: f32, seed: u32, axes: Axes) -> Vec3 {
        let given = |axis: usize| self.size.get(axis).or(self.size.last()).map(|&size| i32::from(size));
        let size = |axis: usize| given(axis).unwrap_or(4);
        let (along, across) = Self::coordinates(voxel, axes);
        if let Some(texels) = &self.texels {
            let period = given(0).zip(given(1)).map_or(axes.periods(), IVec2::from);
            // A picture's rows run down, and z runs up.
            let row = if axes.periods().y > 16 { -1 - across } else { across };
            return texels.colour(IVec2::new(along, row), period);
        }
        match self.pattern {
            Pattern::Speckle => self.one_of(speck(voxel, seed)),
            Pattern::Mottle => {
                self.blend((cloud(voxel, IVec3::new(size(0), size(1), size(2)), seed) - 0.5) * 1.7 + 0.5)
            }
            Pattern::Stripes => {
                self.colours[along.div_euclid(size(0)).rem_euclid(self.colours.len() as i32) as usize].0
            }
            Pattern::Fade => self.blend(height),
            Pattern::Blocks => self.block(along, across, [size(0), size(1)], seed, axes.periods().x),
        }
    }

    fn coordinates(IVec3 { x, y, z }: IVec3, axes: Axes) -> (i32, i32) {
        match axes {
            Axes::Hz => (x + y, z),
            Axes::Zh => (z, x + y),
            Axes::Xy => (x, y),
            Axes::Yx => (y, x),
            Axes::Xz => (x, z),
            Axes::Zx => (z, x),
            Axes::Yz => (y, z),
            Axes::Zy => (z, y),
        }
    }

    fn block(&self, along: i32, across: i32, [length, width]: [i32; 2], seed: u32, period: i32) -> Vec3 {
        let course = across.div_euclid(width);
        let in_course = across.rem_euclid(width);
        let along = along + course * self.stagger.map_or(length / 2, i32::from);
        // A block that a cell's edge cuts must be one colour on both sides, and one as long as a cell has no ends.
        let at_end = length <= period && along.rem_euclid(length) == 0;
        let block = IVec3::new(along.rem_euclid(period).div_euclid(length), course, 0);
        match self.joint {
            Some(Colour(joint)) if in_course == 0 || at_end => joint,
            _ => {
                self.one_of(speck(block, seed))
                    * (1.0 - f32::from(self.shade) / 100.0 * (1.0 - (in_course + 1) as f32 / width as f32))
            }
        }
    }

    fn one_of(&self, roll: f32) -> Vec3 {
        self.colours[(roll * self.colours.len() as f32) as usize % self.colours.len()].0
    }

    fn blend(&self, share: f32) -> Vec3 {
        let position = share.clamp(0.0, 1.0) * (self.colours.len() - 1) as f32;
        self.colours[position as usize].0.lerp(self.colours[position.ceil() as usize].0, position.fract())
    }
}
