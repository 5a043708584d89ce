//! Turns an Aseprite file into named pictures: one for each slice, or else each tag, or else each frame.

use std::io::Cursor;
use std::panic::catch_unwind;

use asefile::AsepriteFile;
use image::{ImageFormat, RgbaImage, imageops};
use loftworks_assets::{Error, Sheet, words};

use super::pictures::{MAX_PICTURES, MAX_PIXELS};
use super::{ArtFile, ImportError, plain_name};

/// Each picture with its name, and how many frames are left out.
type Pictures = (Vec<(String, RgbaImage)>, u32);

fn pictures(bytes: &[u8], stem: &str) -> Result<Pictures, ImportError> {
    let file = AsepriteFile::read(bytes).map_err(|error| ImportError::BadAseprite(error.to_string()))?;
    let frames = file.num_frames();
    if file.width().max(file.height()) > Sheet::MAX_SIDE as usize {
        return Err(ImportError::BadAseprite(format!("the limit is {} pixels a side", Sheet::MAX_SIDE)));
    }
    let slices: Vec<_> = file.slices().iter().filter_map(|slice| Some((slice, slice.keys.first()?))).collect();
    let counts = [slices.len(), file.num_tags() as usize, frames as usize];
    let count = counts.into_iter().find(|&count| count > 0).unwrap_or(0);
    // Each picture is cut from a whole frame.
    let most = MAX_PICTURES.min(MAX_PIXELS as usize / (file.width() * file.height()).max(1));
    if count > most {
        return Err(ImportError::TooManyPictures(most));
    }
    let frame = |index: u32| {
        let picture = file.frame(index.min(frames.saturating_sub(1))).image();
        RgbaImage::from_raw(picture.width(), picture.height(), picture.into_raw()).unwrap_or_default()
    };
    let mut pictures = Vec::new();
    let mut used = std::collections::BTreeSet::new();
    for (slice, key) in slices {
        let [x, y] = [key.origin.0, key.origin.1].map(|at| at.max(0) as u32);
        pictures.push((
            slice.name.clone(),
            imageops::crop_imm(&frame(key.from_frame), x, y, key.size.0, key.size.1).to_image(),
        ));
        used.insert(key.from_frame);
    }
    if pictures.is_empty() {
        for tag in (0..file.num_tags()).map(|index| file.tag(index)) {
            pictures.push((tag.name().to_owned(), frame(tag.from_frame())));
            used.insert(tag.from_frame());
        }
    }
    if pictures.is_empty() {
        let name = |index: u32| if frames == 1 { stem.to_owned() } else { format!("{stem}_{:02}", index + 1) };
        pictures.extend((0..frames).map(|index| (name(index), frame(index))));
        used.extend(0..frames);
    }
    pictures.retain(|(_, picture)| picture.width().min(picture.height()) > 0);
    Ok((pictures, frames.saturating_sub(used.len() as u32)))
}

impl ArtFile {
    /// Its visible layers as PNG files, and a note on any frames that are left out.
    pub(super) fn aseprite_pictures(&self) -> Result<(Vec<Self>, Option<String>), Error> {
        // The reader panics on some damaged files.
        let read = catch_unwind(|| pictures(&self.bytes, &self.name));
        let read = read.unwrap_or_else(|_| Err(ImportError::BadAseprite("it is damaged".into())));
        let (pictures, left_out) = read.map_err(|error| self.error(error))?;
        let mut files: Vec<Self> = Vec::new();
        for (name, picture) in pictures {
            let name = Some(plain_name(&name)).filter(|name| !name.is_empty()).unwrap_or_else(|| self.name.clone());
            let name = words::free_name(&name, |name| files.iter().any(|other| other.name == name));
            let mut png = Cursor::new(Vec::new());
            picture.write_to(&mut png, ImageFormat::Png).map_err(|error| self.error(error))?;
            files.push(Self { name, bytes: png.into_inner().into(), ..self.clone() });
        }
        if left_out == 0 {
            return Ok((files, None));
        }
        Ok((files, Some(format!("later frames of {}'s animations: {left_out}", self.name))))
    }
}
