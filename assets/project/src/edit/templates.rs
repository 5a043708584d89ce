//! What a project can be started with: ready-made tiles, and the standard rules.

use super::patch::Patch;
use crate::words::hex;
use crate::{Error, Kind, Project};

/// The bundled files that make up the standard rules. They name nothing outside themselves.
const STANDARD_RULES: [&str; 6] = [
    "art/units.toml",
    "rules/abilities.toml",
    "rules/damage.toml",
    "rules/missions.toml",
    "rules/units.toml",
    "rules/weapons.toml",
];

/// What a new tile starts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileTemplate {
    /// Ground that nothing harms.
    Floor,
    /// An upper floor or flat roof, which walls carry.
    Deck,
    /// A full-height wall.
    Wall,
    /// A wall that is open at eye height.
    Window,
    /// A door, with its open state.
    Door,
    /// Waist-high cover on an edge.
    LowWall,
    /// Waist-high cover that fills a cell.
    Block,
    /// A post that carries what is above it.
    Pillar,
    /// The low and the high half of a stair.
    Stairs,
    /// A ladder against a wall.
    Ladder,
}

impl TileTemplate {
    /// All of them, each with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Floor, "floor"),
        (Self::Deck, "deck"),
        (Self::Wall, "wall"),
        (Self::Window, "window"),
        (Self::Door, "door"),
        (Self::LowWall, "low_wall"),
        (Self::Block, "block"),
        (Self::Pillar, "pillar"),
        (Self::Stairs, "stairs"),
        (Self::Ladder, "ladder"),
    ];
}

fn bundled(file: &str) -> &'static str {
    let found = loftworks_content::files().into_iter().find(|(name, _)| name == file);
    found.and_then(|(_, bytes)| str::from_utf8(bytes).ok()).unwrap_or_default()
}

impl Patch<'_> {
    pub(super) fn new_tile(&mut self, name: &str, template: TileTemplate, colour: [u8; 3]) -> Result<(), Error> {
        let shade = |percent: u16| hex(colour.map(|channel| (u16::from(channel) * percent / 100).min(255) as u8));
        let coloured = include_str!("templates.toml")
            .replace("MAIN", &shade(100))
            .replace("DARK", &shade(76))
            .replace("LIGHT", &shade(116));
        let templates: toml::Table = coloured.parse().expect("the templates are tested");
        let tiles = templates[TileTemplate::ALL[template as usize].1].as_table().into_iter().flatten();
        for (pattern, entry) in tiles {
            let tile = Kind::Tile.named(pattern.replace("NAME", name));
            self.add(&tile, toml_edit::table())?;
            let mut fields: Vec<_> = entry.as_table().into_iter().flatten().collect();
            fields.sort_by_key(|(key, _)| (*key != "slot", *key != "shape", *key == "art"));
            for (key, value) in fields {
                let value = value.as_str().map_or_else(|| value.clone(), |text| text.replace("NAME", name).into());
                self.set(&tile, &[key], Some(super::values::from_plain(&value)))?;
            }
            self.borrow_shape(entry.get("shape").and_then(toml::Value::as_str).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Adds a standard shape, unless the project has one of that name.
    pub(super) fn borrow_shape(&mut self, name: &str) -> Result<(), Error> {
        if self.exists(&Kind::Shape.named(name)) {
            return Ok(());
        }
        let unknown = || Error::unknown("standard shape", name, []);
        self.set_shape(name, crate::family::standard_shape(name).ok_or_else(unknown)?)
    }

    pub(super) fn add_standard_rules(&mut self) -> Result<(), Error> {
        if self.project.catalogue().has_battle_rows()
            || STANDARD_RULES.iter().any(|file| self.project.text(file).is_some())
        {
            return Err(Error::HasRules);
        }
        let standard = Project::from_texts(STANDARD_RULES.map(|file| (file, bundled(file))));
        let mut rivals =
            standard.catalogue().names(Kind::Model).flat_map(|name| [Kind::Tile.named(name), Kind::Model.named(name)]);
        if let Some(rival) = rivals.find(|rival| self.exists(rival)) {
            return Err(Error::StandardModel(rival));
        }
        for file in STANDARD_RULES {
            *self.document(file)? = bundled(file).parse().expect("the bundled project is tested");
        }
        Ok(())
    }
}
