//! Writes the tiles, prefabs and families that some planned sprites become.

use std::collections::BTreeMap;

use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Bulk, Cut, Edit, Error, Project, Sprite, standard_shape, words};
use loftworks_mapgen::Section;
use loftworks_voxel::{Orient, Shape, Side, Slot};
use toml_edit::{Array, InlineTable};

use super::edges::Edge;
use super::large_sprite::LargeSprite;
use super::sheet::pair;
use super::sprites::Frame;
use super::tiles::{NewArt, NewTiles};
use super::{Import, ImportError, PlannedSprite, SpriteImport, SpriteUse};

/// The `sprite` of a tile, but for where it is on its sheet.
pub(super) fn sheet_entry(file: &str, cut: Cut) -> InlineTable {
    let mut entry = InlineTable::from_iter([("file", file)]);
    if cut.cell_width != Sprite::SIZE.x {
        entry.insert("cell_width", i64::from(cut.cell_width).into());
    }
    if let Some(key) = cut.key {
        entry.insert("key", words::hex(key).into());
    }
    entry
}

fn sprite_entry(frames: &[Frame], files: &[String]) -> InlineTable {
    let add_cut = |entry: &mut InlineTable, cut: Cut| {
        entry.insert("size", pair(cut.size));
        if cut.anchor != Cut::new(cut.size, cut.cell_width).anchor {
            entry.insert("anchor", pair(cut.anchor));
        }
    };
    let front = &frames[0];
    let mut entry = sheet_entry(&files[front.picture], front.cut);
    entry.insert("at", pair(front.at));
    let usual = Cut::new(Sprite::SIZE, Sprite::SIZE.x);
    if (front.cut.size, front.cut.anchor, front.cut.cell_width) != (usual.size, usual.anchor, usual.cell_width) {
        add_cut(&mut entry, front.cut);
    }
    let mut facings = Array::new();
    for frame in &frames[1..] {
        let mut facing = InlineTable::from_iter([("turn", i64::from(frame.turn))]);
        if files[frame.picture] != files[front.picture] {
            facing.insert("file", files[frame.picture].as_str().into());
        }
        facing.insert("at", pair(frame.at));
        if frame.cut != front.cut {
            add_cut(&mut facing, frame.cut);
        }
        facings.push(facing);
    }
    if !facings.is_empty() {
        entry.insert("facings", facings.into());
    }
    entry
}

impl PlannedSprite {
    fn slot_and_shape(&self) -> (Slot, Shape) {
        let side = || self.side();
        let standard =
            |name: &str| Orient::between(Side::North, side()).shape(standard_shape(name).unwrap_or_default());
        match self.used_as {
            SpriteUse::Ground | SpriteUse::GroundEdge | SpriteUse::UpperFloor => (Slot::Floor, Shape::layer(0)),
            SpriteUse::Wall => (side().slot(), self.cutout().traced(side().slot())),
            SpriteUse::Window => (side().slot(), standard("window")),
            SpriteUse::Doorway => (side().slot(), standard("doorway")),
            SpriteUse::Object | SpriteUse::Nothing => (Slot::Object, self.cutout().traced(Slot::Object)),
        }
    }
}

struct TileWriter<'a> {
    import: &'a SpriteImport,
    /// The project's name for each picture.
    files: Vec<String>,
    tiles: NewTiles<'a>,
    prefabs: Vec<Section>,
    /// The tile of each sprite that has one of its own, by its position.
    made: BTreeMap<usize, String>,
    /// Those that can be given a destruction chain.
    breakable: Vec<String>,
}

impl TileWriter<'_> {
    fn add(&mut self, index: usize) {
        let sprite = &self.import.sprites[index];
        let (slot, shape) = sprite.slot_and_shape();
        let art = NewArt::Sprite(sprite_entry(&sprite.frames, &self.files));
        let large = match slot {
            Slot::Object => LargeSprite::new(&self.import.pictures, &self.files, &sprite.frames),
            _ => None,
        };
        let wanted = self.import.name_of(sprite);
        // A picture's own name is better given to the prefab, which is what the library offers.
        let is_named = self.import.options.size.is_none();
        let stem = if large.is_some() && is_named { format!("{wanted}_sprite") } else { wanted.clone() };
        let name = self.tiles.add(&stem, slot, &Bulk::of_shape(shape), art);
        match sprite.used_as {
            SpriteUse::Window | SpriteUse::Doorway => self.tiles.set(&name, "opening", true),
            SpriteUse::UpperFloor => self.tiles.set(&name, "health", 60),
            _ => {}
        }
        if let Some(large) = large {
            self.tiles.set(&name, "fragment", true);
            let is_alone = self.import.sprites.len() + self.import.blank == 1;
            let stem = if is_named {
                wanted
            } else if is_alone {
                self.import.name.clone()
            } else {
                format!("{name}_whole")
            };
            let name = self.tiles.prefab_name(&stem, &self.prefabs);
            self.prefabs.push(large.into_prefab(&name, &mut self.tiles));
        } else if !matches!(sprite.used_as, SpriteUse::Ground | SpriteUse::GroundEdge) {
            self.breakable.push(name.clone());
        }
        self.made.insert(index, name);
    }

    /// `doorClosed` opens into `doorOpen`.
    fn hang_doors(&mut self) -> Option<String> {
        let mut first = None;
        let is_wall = |index: usize| self.import.sprites[index].slot_and_shape().0.side().is_some();
        for (_, closed) in
            self.made.iter().filter(|(index, name)| name.to_lowercase().contains("closed") && is_wall(**index))
        {
            let wanted = closed.to_lowercase().replace("closed", "open");
            if let Some((_, open)) =
                self.made.iter().find(|(index, name)| name.to_lowercase() == wanted && is_wall(**index))
            {
                self.tiles.set(closed, "opens", open.as_str());
                first.get_or_insert(closed.clone());
            }
        }
        first
    }

    /// Gathers a wall, a window, a door and a floor, so that buildings can be drawn with them.
    fn add_wall_family(&mut self, door: Option<String>) {
        if self.made.len() < 2 {
            return;
        }
        let best = |used_as: SpriteUse, word: &str| {
            let made = self.made.iter().filter(|(index, _)| self.import.sprites[**index].used_as == used_as);
            let plainness = |&(&index, name): &(&usize, &String)| {
                (
                    std::cmp::Reverse(self.import.sprites[index].slot_and_shape().1.count()),
                    !name.to_lowercase().contains(word),
                    name.len(),
                )
            };
            made.min_by_key(plainness).map(|(_, name)| name.clone())
        };
        let Some(wall) = best(SpriteUse::Wall, "wall") else { return };
        let others = [
            ("window", best(SpriteUse::Window, "window")),
            ("doorway", best(SpriteUse::Doorway, "door")),
            ("door", door),
            ("floor", best(SpriteUse::UpperFloor, "floor").or(best(SpriteUse::Ground, "floor"))),
        ];
        let others = others.into_iter().filter_map(|(role, tile)| Some((role, tile?)));
        self.tiles.add_family(&self.import.name, None, [("wall", wall)].into_iter().chain(others).collect());
    }

    /// Each ground gets a family, so that it can be painted. Its edges of one role are the facings of one tile.
    fn add_grounds(&mut self, edges: &[Edge]) {
        let mut by_ground: BTreeMap<[usize; 2], BTreeMap<&str, Vec<Edge>>> = BTreeMap::new();
        for &edge in edges {
            by_ground.entry([edge.ground, edge.beside]).or_default().entry(edge.role()).or_default().push(edge);
        }
        for (pair, roles) in by_ground {
            let [Some(ground), Some(beside)] = pair.map(|index| self.made.get(&index).cloned()) else { continue };
            let mut names = vec![("ground", ground.clone())];
            for (role, edges) in roles {
                names.push((role, self.add_edge_tiles(&format!("{ground}_{role}"), &edges)));
            }
            self.tiles.add_family(&ground, Some(&beside), names);
        }
        for (_, sprites) in self.import.grounds() {
            let names: Vec<&String> = sprites.iter().filter_map(|index| self.made.get(index)).collect();
            let has_edges = edges.iter().any(|edge| edge.ground == sprites[0]);
            let is_one_ground = has_edges || edges.iter().any(|edge| edge.beside == sprites[0]);
            if names.len() > 1 && is_one_ground {
                self.tiles.set(names[0], "variants", Array::from_iter(names[1..].iter().copied()));
            }
            // One with edges has its family already, and variants share the first one's.
            let families = if has_edges {
                0
            } else if is_one_ground {
                1
            } else {
                names.len()
            };
            for &name in names.iter().take(families) {
                self.tiles.add_family(name, None, vec![("ground", name.clone())]);
            }
        }
    }

    /// Further sprites that face the same way make variants. Returns the first tile.
    fn add_edge_tiles(&mut self, stem: &str, edges: &[Edge]) -> String {
        let by_turn = [0, 1, 2, 3].map(|turn| edges.iter().filter(|edge| edge.turn() == turn).collect::<Vec<_>>());
        let mut names = Vec::new();
        for variant in 0..by_turn.iter().map(Vec::len).max().unwrap_or(0) {
            let frame = |edges: &Vec<&Edge>| {
                let edge = edges.get(variant).or(edges.first())?;
                Some(Frame { turn: edge.turn(), ..self.import.sprites[edge.sprite].frames[0].clone() })
            };
            let mut frames: Vec<Frame> = by_turn.iter().filter_map(frame).collect();
            // The first frame is written as the unturned sprite, so a turned one is also needed as a facing.
            if frames[0].turn != 0 {
                frames.insert(0, frames[0].clone());
            }
            let art = NewArt::Sprite(sprite_entry(&frames, &self.files));
            names.push(self.tiles.add(stem, Slot::Floor, &Bulk::of_shape(Shape::layer(0)), art));
        }
        for variant in &names[1..] {
            self.tiles.set(variant, "fragment", true);
        }
        if names.len() > 1 {
            self.tiles.set(&names[0], "variants", Array::from_iter(&names[1..]));
        }
        names.swap_remove(0)
    }
}

impl SpriteImport {
    /// The project's name for each picture, and the edits that put them there.
    fn copy_pictures(&self, project: &Project) -> Result<(Vec<String>, Vec<Edit>), Error> {
        let mut files = Vec::new();
        let mut edits = Vec::new();
        for (index, picture) in self.pictures.iter().enumerate() {
            let mut art = picture.art.clone();
            art.replace = self.replace;
            art.check_name(&self.name)?;
            let mut wanted = format!("art/{}.png", self.name);
            if self.pictures.len() > 1 {
                art.check_name(&art.name)?;
                wanted = format!("art/{}/{}.png", self.name, art.name);
            }
            let is_wanted = |sprite: &PlannedSprite| {
                sprite.used_as != SpriteUse::Nothing && sprite.frames.iter().any(|frame| frame.picture == index)
            };
            let (file, copying) = art.copy_to(project, wanted)?;
            if self.sprites.iter().any(is_wanted) {
                edits.extend(copying);
            }
            files.push(file);
        }
        Ok((files, edits))
    }

    /// Plans a tile for each sprite that is wanted, and that no tile shows yet.
    pub fn import(&self, project: &Project) -> Result<Import, Error> {
        if self.sprites.is_empty() {
            return Err(self.pictures[0].art.error(ImportError::AllBlank));
        }
        let (files, mut edits) = self.copy_pictures(project)?;
        let shown: Vec<_> = files.iter().map(|file| project.catalogue().sprites_on(file)).collect();
        let is_known = |index: &usize| {
            let front = &self.sprites[*index].frames[0];
            shown[front.picture].contains(&[front.at, front.cut.size])
        };
        let wanted = (0..self.sprites.len()).filter(|&index| self.sprites[index].used_as != SpriteUse::Nothing);
        let (known, new): (Vec<usize>, Vec<usize>) = wanted.partition(is_known);
        let mut edges = self.edges();
        edges.retain(|edge| [edge.sprite, edge.ground, edge.beside].iter().all(|index| new.contains(index)));
        let tiles = NewTiles::new(project, &self.name);
        let mut writer =
            TileWriter { import: self, files, tiles, prefabs: vec![], made: BTreeMap::new(), breakable: vec![] };
        let steps = TaskSteps::of("Fitting the shapes", new.len());
        for index in new {
            steps.take();
            if edges.iter().all(|edge| edge.sprite != index) {
                writer.add(index);
            }
        }
        writer.add_grounds(&edges);
        let door = writer.hang_doors();
        writer.add_wall_family(door);

        let mut skipped = self.skipped(known.len());
        let unclear = writer.made.keys().filter(|&&index| self.sprites[index].used_as == SpriteUse::GroundEdge).count();
        if unclear > 0 {
            skipped.push(format!("edges that show no two of the grounds, and so are plain floors: {unclear}"));
        }
        let TileWriter { files, tiles, prefabs, breakable, .. } = writer;
        let names = tiles.names();
        edits.extend(tiles.into_edits());
        let prefab_names = prefabs.iter().map(|prefab| prefab.name.clone()).collect();
        edits.extend(prefabs.into_iter().map(|prefab| Edit::AddSection(prefab.into())));
        if let Some(height) = self.options.level_height {
            edits.push(Edit::LevelHeight { height, cell_width: self.cell_width() });
        }
        if self.adds_damage {
            edits.push(Edit::CompleteChains(breakable));
        }
        let file = if files.len() == 1 { files[0].clone() } else { format!("art/{}", self.name) };
        let edit = Edit::Many(format!("Import {}", self.name), edits);
        Ok(Import { edit, file, tiles: names, prefabs: prefab_names, sections: Vec::new(), skipped })
    }

    fn skipped(&self, known: usize) -> Vec<String> {
        let sheet = &self.pictures[0].sheet;
        let slicing = self.slicing(sheet);
        let grid = slicing.grid(sheet.size()).unwrap_or_default();
        let spare = (sheet.size() - slicing.corner(grid) - slicing.margin).max(glam::IVec2::ZERO).as_usizevec2();
        let counts = [
            (self.blank, "blank sprites"),
            (known, "sprites that tiles already show"),
            (spare.x, "pixel columns at the right, too few for a sprite"),
            (spare.y, "pixel rows at the bottom, too few for a sprite"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}"));
        counts.chain(self.notes.iter().cloned()).collect()
    }
}
