//! A project as one compact file, for a game to load: JSON of its files, gzipped.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Contents, Project};
use crate::document::ORIGINALS;
use crate::{Error, Kind};

const FORMAT: u32 = 1;
/// Unpacked.
const MAX_BYTES: u64 = 1 << 29;

#[derive(Serialize, Deserialize)]
struct Pack<F> {
    format: u32,
    files: F,
}

impl Project {
    /// All of it but its saved shots and the originals that it was imported from.
    pub fn to_pack(&self) -> Result<Vec<u8>, Error> {
        let is_needed = |file: &String| !file.starts_with(ORIGINALS) && !file.starts_with(Kind::Shot.folder());
        let files: BTreeMap<_, _> = self
            .sources
            .iter()
            .filter(|(file, _)| is_needed(file))
            .map(|(file, source)| (file, &source.contents))
            .collect();
        let text = serde_json::to_vec(&Pack { format: FORMAT, files }).map_err(bad_pack)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(too_large());
        }
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        std::io::Write::write_all(&mut packer, &text).and_then(|()| packer.finish()).map_err(bad_pack)
    }

    /// Reads what [`Project::to_pack`] or `export project` wrote.
    pub fn from_pack(bytes: &[u8]) -> Result<Self, Error> {
        let mut text = Vec::new();
        GzDecoder::new(bytes).take(MAX_BYTES + 1).read_to_end(&mut text).map_err(bad_pack)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(too_large());
        }
        let Pack::<Option<serde::de::IgnoredAny>> { format, .. } = serde_json::from_slice(&text).map_err(bad_pack)?;
        if format > FORMAT {
            return Err(bad_pack(format!("it is in format {format}, which a later version wrote")));
        }
        let pack: Pack<BTreeMap<String, Contents>> = serde_json::from_slice(&text).map_err(bad_pack)?;
        Self::from_files(pack.files.iter().map(|(file, contents)| (file, contents.bytes())))
    }
}

fn bad_pack(cause: impl ToString) -> Error {
    Error::BadPack(cause.to_string())
}

fn too_large() -> Error {
    bad_pack(format!("it holds over {} MB", MAX_BYTES >> 20))
}
