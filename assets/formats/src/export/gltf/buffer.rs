//! The binary half of a `.glb`, and the views and accessors that lead into it.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub(super) struct GltfBuffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl GltfBuffer {
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, words: impl Iterator<Item = [u8; 4]>, target: u32, mut accessor: Value) -> usize {
        let view = self.view(words.flatten());
        self.views[view]["target"] = target.into();
        accessor["bufferView"] = view.into();
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn triples(&mut self, all: &[Vec3]) -> usize {
        let min = all.iter().copied().reduce(Vec3::min).unwrap_or_default().to_array();
        let max = all.iter().copied().reduce(Vec3::max).unwrap_or_default().to_array();
        let accessor = json!({ "componentType": FLOAT, "type": "VEC3", "count": all.len(), "min": min, "max": max });
        self.accessor(all.iter().flat_map(Vec3::to_array).map(f32::to_le_bytes), VERTICES, accessor)
    }

    pub fn pairs(&mut self, all: &[Vec2]) -> usize {
        let accessor = json!({ "componentType": FLOAT, "type": "VEC2", "count": all.len() });
        self.accessor(all.iter().flat_map(Vec2::to_array).map(f32::to_le_bytes), VERTICES, accessor)
    }

    /// Two triangles for each four vertices.
    pub fn rectangles(&mut self, count: usize) -> usize {
        let indices = (0..count as u32).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner));
        let accessor = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": count * 6 });
        self.accessor(indices.map(u32::to_le_bytes), INDICES, accessor)
    }
}
