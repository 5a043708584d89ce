//! Goes through a file's chunks before the reader does, which drops ids and old chunks and passes over damaged ones.

use std::collections::HashMap;

use super::damaged;
use crate::ArtError;

const HEADER: usize = 12;
/// `VOX ` and the version.
const PREAMBLE: usize = 8;

/// What a material does to its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Material {
    Plain,
    Glows,
    /// Glass, metal or cloud.
    Undrawn,
}

#[derive(Default)]
pub(super) struct Chunks {
    /// The file again, with only what the reader takes.
    pub readable: Vec<u8>,
    pub models: usize,
    /// The position of each node and layer, by its id.
    pub nodes: HashMap<u32, usize>,
    pub layers: HashMap<u32, usize>,
    /// Whether its models are the frames of one animation.
    pub is_packed: bool,
    /// By colour index, in files from before 0.99.
    pub old_materials: HashMap<u32, Material>,
}

struct Chunk<'a> {
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

impl<'a> Chunk<'a> {
    /// The first chunk of some bytes, and the rest of them.
    fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (content, rest) = bytes.get(HEADER..)?.split_at_checked(number(bytes, 4)? as usize)?;
        let (children, rest) = rest.split_at_checked(number(bytes, 8)? as usize)?;
        Some((Self { id: &bytes[..4], content, children }, rest))
    }
}

/// Names in a system's own code page are not UTF-8, and the reader would refuse their chunks.
fn with_plain_names(content: &[u8]) -> Option<Vec<u8>> {
    let mut plain = content.to_vec();
    let mut start = 8;
    for _ in 0..2 * u64::from(number(content, 4)?) {
        let length = number(content, start)? as usize;
        let text = plain.get_mut(start + 4..)?.get_mut(..length)?;
        if str::from_utf8(text).is_err() {
            for byte in text.iter_mut().filter(|byte| !byte.is_ascii()) {
                *byte = b'_';
            }
        }
        start += 4 + length;
    }
    Some(plain)
}

/// Colour index 0 means that there is no voxel.
fn without_empty_voxels(content: &[u8]) -> Option<Vec<u8>> {
    let voxels = content.get(4..)?.as_chunks::<4>().0.get(..number(content, 0)? as usize)?;
    let filled: Vec<[u8; 4]> = voxels.iter().filter(|voxel| voxel[3] != 0).copied().collect();
    Some([&(filled.len() as u32).to_le_bytes(), filled.as_flattened()].concat())
}

impl Chunks {
    pub fn read(bytes: &[u8]) -> Result<Self, ArtError> {
        if !bytes.starts_with(b"VOX ") {
            return Err(damaged("it does not start with `VOX `"));
        }
        let main = bytes.get(PREAMBLE..).and_then(Chunk::split);
        let (main, _) = main.ok_or_else(|| damaged("it is cut short"))?;
        let mut chunks = Self::default();
        let mut rest = main.children;
        while !rest.is_empty() {
            let start = rest.as_ptr().addr() - bytes.as_ptr().addr();
            let broken = || damaged(format!("the chunk at byte {start} is damaged"));
            let (chunk, later) = Chunk::split(rest).ok_or_else(broken)?;
            if chunk.id == b"TDCZ" {
                return Err(damaged("it is compressed for Teardown, which MagicaVoxel cannot read either"));
            }
            chunks.add(&chunk).ok_or_else(broken)?;
            rest = later;
        }
        let length = (chunks.readable.len() as u32).to_le_bytes();
        chunks.readable = [&bytes[..PREAMBLE], b"MAIN\0\0\0\0", &length, &chunks.readable].concat();
        Ok(chunks)
    }

    /// None if it is damaged.
    fn add(&mut self, &Chunk { id, content, .. }: &Chunk<'_>) -> Option<()> {
        let readable = match id {
            b"SIZE" => content.get(..12)?.to_vec(),
            b"RGBA" => content.get(..1024)?.to_vec(),
            b"XYZI" => {
                self.models += 1;
                without_empty_voxels(content)?
            }
            b"nTRN" | b"nGRP" | b"nSHP" | b"LAYR" => {
                let positions = if id == b"LAYR" { &mut self.layers } else { &mut self.nodes };
                positions.insert(number(content, 0)?, positions.len());
                with_plain_names(content)?
            }
            b"MATL" => with_plain_names(content)?,
            b"PACK" => {
                self.is_packed = true;
                return Some(());
            }
            b"MATT" => {
                let material = match number(content, 4)? {
                    0 => Material::Plain,
                    3 => Material::Glows,
                    _ => Material::Undrawn,
                };
                self.old_materials.insert(number(content, 0)?, material);
                return Some(());
            }
            _ => return Some(()),
        };
        self.readable.extend([id, &(readable.len() as u32).to_le_bytes(), &[0; 4], &readable].concat());
        Some(())
    }
}
