//! Entities as Tiled's objects, whose classes are their kinds: points, rectangles and polylines.

use std::collections::BTreeMap;
use std::io;

use glam::IVec2;
use loftworks_voxel::{Entity, EntityForm, EntityId, PlacedSection};

use super::TmxWriter;

/// What an object has no attribute for. The colon keeps these names apart from those of fields.
pub(super) const FACING: &str = "loftworks:facing";
const LEVELS: &str = "loftworks:levels";
const PATH_LEVELS: &str = "loftworks:path_levels";
const ORIENT: &str = "loftworks:orient";

impl TmxWriter<'_> {
    /// 0 is no object.
    pub(super) fn object_id(&self, id: EntityId) -> usize {
        self.map.entities().binary_search_by_key(&id, |entity| entity.id).map_or(0, |position| position + 1)
    }

    /// With the sections and prefabs that have properties.
    pub(super) fn entities(&mut self, level: i32) -> io::Result<()> {
        let mut entities = self.map.entities().iter().filter(|entity| entity.at.z == level).peekable();
        let mut placed = self.map.placed_sections().iter().filter(|placed| placed.at.z == level).peekable();
        if entities.peek().is_none() && placed.peek().is_none() {
            return Ok(());
        }
        self.open_object_layer(&format!("Level {level} entities"), level, false)?;
        for section in placed {
            self.placed_section(section)?;
        }
        for entity in entities {
            self.entity(entity)?;
        }
        self.xml.close()
    }

    fn entity(&mut self, entity: &Entity) -> io::Result<()> {
        let kind = self.map.data_types().kinds.get(&entity.kind);
        let column = entity.at.vector().truncate();
        let name = entity.name.as_deref().unwrap_or_default();
        let id = self.object_id(entity.id);
        match entity.size {
            Some(size) => self.open_rectangle(id, name, &entity.kind, column, size)?,
            None => {
                let at = column * self.side() + self.side() / 2;
                let attributes: [(&str, &dyn ToString); _] =
                    [("id", &id), ("name", &name), ("type", &entity.kind), ("x", &at.x), ("y", &at.y)];
                self.xml.open("object", &attributes)?;
                self.xml.open("properties", &[])?;
            }
        }
        self.property(FACING, "string", entity.facing.name())?;
        if entity.path.iter().any(|cell| cell.z != entity.at.z) {
            let levels: Vec<String> = entity.points().map(|cell| cell.z.to_string()).collect();
            self.property(PATH_LEVELS, "string", levels.join(" "))?;
        }
        self.values(&entity.values, kind.map_or(&BTreeMap::new(), |kind| &kind.fields), &[])?;
        self.xml.close()?;
        if !entity.path.is_empty() || kind.is_some_and(|kind| kind.form == EntityForm::Path) {
            let offsets = entity.points().map(|cell| (cell.vector().truncate() - column) * self.side());
            let points: Vec<String> = offsets.map(|offset| format!("{},{}", offset.x, offset.y)).collect();
            self.xml.empty("polyline", &[("points", &points.join(" "))])?;
        } else if entity.size.is_none() {
            self.xml.empty("point", &[])?;
        }
        self.xml.close()
    }

    fn placed_section(&mut self, placed: &PlacedSection) -> io::Result<()> {
        self.objects += 1;
        let class = if placed.prefab { "loftworks:prefab" } else { "loftworks:section" };
        self.open_rectangle(self.objects, &placed.name, class, placed.at.vector().truncate(), placed.size)?;
        self.property(ORIENT, "int", placed.orient.number())?;
        self.own_properties(&placed.properties, &[])?;
        self.xml.close()?;
        self.xml.close()
    }

    /// Leaves the object and its properties open.
    fn open_rectangle(&mut self, id: usize, name: &str, class: &str, column: IVec2, size: [i32; 3]) -> io::Result<()> {
        let [width, depth, levels] = size;
        self.xml.open(
            "object",
            &[
                ("id", &id),
                ("name", &name),
                ("type", &class),
                ("x", &(column.x * self.side())),
                ("y", &(column.y * self.side())),
                ("width", &(width * self.side())),
                ("height", &(depth * self.side())),
            ],
        )?;
        self.xml.open("properties", &[])?;
        self.property(LEVELS, "int", levels)
    }
}
