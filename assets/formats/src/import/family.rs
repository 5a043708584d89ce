//! Makes a family of a seamless picture.

use loftworks_assets::{Edit, Error, NewFamily, Project, Surface};

use super::{ArtFile, Import};

impl Import {
    /// Plans a family, with this picture as its paint if one is given.
    #[doc(hidden)]
    pub fn family(project: &Project, family: &NewFamily, texture: Option<&ArtFile>) -> Result<Self, Error> {
        let mut family = family.clone();
        let mut edits = Vec::new();
        let mut file = String::new();
        if let Some(texture) = texture {
            texture.sheet()?;
            let name = loftworks_assets::words::free_name(&texture.name, |name| {
                project.bytes(&format!("art/{name}.png")).is_some_and(|other| *other != *texture.bytes)
            });
            (file, edits) = ArtFile { name, ..texture.clone() }.copy_into(project, "png")?;
            family.surface = Surface::Texture(file.clone());
        }
        edits.push(family.edit(project));
        let edit = Edit::Many(format!("add family {}", family.name), edits);
        let mut trial = project.detached();
        trial.apply_unless_it_breaks(&edit, None)?;
        let tiles = trial.catalogue().members(&family.name).into_iter().map(|(_, tile)| tile.clone()).collect();
        Ok(Self { edit, file, tiles, prefabs: Vec::new(), sections: Vec::new(), skipped: Vec::new() })
    }
}
