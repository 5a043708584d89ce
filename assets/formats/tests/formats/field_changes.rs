//! Changes one field of an entry at a time, with values made from the schema, so that a new field is tried by itself.

use loftworks_assets::{Edit, Field, Input, Presence, Project, Subject, Table, Value};

/// What an export gave.
#[derive(PartialEq)]
pub struct ExportResult {
    pub bytes: Vec<Vec<u8>>,
    pub report: String,
}

/// The fields of an entry that an export neither writes nor reports, leaving out the `exempt` ones. The required keys
/// of a table are tried one by one too. `export` gives none if it refuses the project.
pub fn silently_lost(
    project: &Project,
    subject: &Subject,
    exempt: &[&str],
    export: impl Fn(&Project) -> Option<ExportResult>,
) -> Vec<String> {
    let mut lost = Vec::new();
    for field in subject.kind.fields().iter().filter(|field| !exempt.contains(&field.key)) {
        let Some(changed) = noticed_change(project, subject, &[field.key], field.input, &export) else {
            lost.push(field.key.to_owned());
            continue;
        };
        let Input::Table(inner_fields) = field.input else { continue };
        if export(&changed).is_none() {
            continue;
        }
        for inner in inner_fields.iter().filter(|inner| inner.presence == Presence::Required) {
            if noticed_change(&changed, subject, &[field.key, inner.key], inner.input, &export).is_none() {
                lost.push(format!("{}.{}", field.key, inner.key));
            }
        }
    }
    lost
}

/// The project with the first change of one field that the export writes or reports, or else that it refuses.
fn noticed_change(
    project: &Project,
    subject: &Subject,
    path: &[&str],
    input: Input,
    export: impl Fn(&Project) -> Option<ExportResult>,
) -> Option<Project> {
    let before = export(project).expect("the unchanged project is exported");
    let present = path.iter().try_fold(project.value(subject).unwrap(), |value, key| value.get(key));
    let names = [format!("`{}`", path[0]), format!("`{}`", path.join("."))];
    let mut refused = None;
    let mut is_ever_exported = false;
    let maker = ValueMaker { project, subject };
    for value in maker.values(input, present).into_iter().filter(|value| Some(value) != present) {
        let mut changed = project.detached();
        let path = path.iter().map(|&key| key.to_owned()).collect();
        let edit = Edit::Set { subject: subject.clone(), path, value: Some(value) };
        if changed.apply(&edit, None).is_err() || changed.sound_catalogue().is_err() {
            continue;
        }
        let Some(after) = export(&changed) else {
            refused = Some(changed);
            continue;
        };
        // A change may also undo a loss that was reported before it.
        let is_reported = names.iter().any(|name| before.report.contains(name) || after.report.contains(name));
        if after.bytes != before.bytes || is_reported {
            return Some(changed);
        }
        is_ever_exported = true;
    }
    assert!(is_ever_exported || refused.is_some(), "no value fits {path:?} of {subject}: add to the sample project");
    if is_ever_exported { None } else { refused }
}

struct ValueMaker<'a> {
    project: &'a Project,
    subject: &'a Subject,
}

impl ValueMaker<'_> {
    /// Some values that an input could hold: variations on the present one, if it has any.
    fn values(&self, input: Input, present: Option<&Value>) -> Vec<Value> {
        match input {
            Input::Flag => vec![true.into(), false.into()],
            Input::Number(least, most, usual) => {
                let present = present.and_then(Value::as_integer).unwrap_or(usual);
                [present + 1, present * 2, present / 2, usual].map(|number| number.clamp(least, most).into()).into()
            }
            Input::Text => vec!["other".into()],
            Input::Colour => vec!["#102030".into()],
            Input::Recipe => vec!["box 2..9 3..7 0..11 #2080f0".into()],
            Input::Choice(_) | Input::Name(_) | Input::Word(_) => {
                self.project.choices(input, self.subject).into_iter().map(Value::from).collect()
            }
            Input::List(item) => self.lists(*item, present.and_then(Value::as_array)),
            Input::Tuple(item, length) => self.tuples(*item, length, present.and_then(Value::as_array)),
            Input::Pair(first, second) => {
                let seconds = self.values(*second, None);
                let pairs = |first: Value| seconds.iter().map(move |second| vec![first.clone(), second.clone()].into());
                self.values(*first, None).into_iter().flat_map(pairs).collect()
            }
            Input::Table(fields) => self.tables(fields, present.and_then(Value::as_table)),
            Input::Keyed(key, item) => self.keyed(*key, *item, present.and_then(Value::as_table)),
            Input::Value => vec![7.into()],
            Input::Variant(words, _) => words.iter().map(|&word| word.into()).collect(),
            Input::Either(_, plain) => self.values(*plain, present),
            _ => panic!("no values are made for {input:?}"),
        }
    }

    /// With one item more, or one fewer.
    fn lists(&self, item: Input, present: Option<&Vec<Value>>) -> Vec<Value> {
        let present = present.map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<Value> =
            self.values(item, None).into_iter().map(|item| [present, &[item]].concat().into()).collect();
        if let Some((_, shorter)) = present.split_last() {
            lists.push(shorter.to_vec().into());
        }
        lists
    }

    /// With every item changed, or only the first.
    fn tuples(&self, item: Input, length: usize, present: Option<&Vec<Value>>) -> Vec<Value> {
        let items = self.values(item, present.map(|tuple| &tuple[0]));
        let mut tuples: Vec<Value> = Vec::new();
        for first in &items {
            tuples.push(vec![first.clone(); length].into());
            let mut tuple = present.cloned().unwrap_or_else(|| vec![items[items.len() - 1].clone(); length]);
            tuple[0] = first.clone();
            tuples.push(tuple.into());
        }
        tuples
    }

    /// With one field changed. A required field that is missing starts from its first value, and then from its last.
    fn tables(&self, fields: &[Field], present: Option<&Table>) -> Vec<Value> {
        let mut with_first = present.cloned().unwrap_or_default();
        let mut with_last = with_first.clone();
        for field in fields.iter().filter(|field| field.presence == Presence::Required) {
            let values = self.values(field.input, None);
            with_first.entry(field.key).or_insert(values[0].clone());
            with_last.entry(field.key).or_insert(values[values.len() - 1].clone());
        }
        let mut tables = Vec::new();
        for whole in [with_first, with_last] {
            for field in fields {
                tables.extend(self.with_key_changed(&whole, field.key, field.input));
            }
        }
        tables
    }

    /// With the first entry changed, or else with one added.
    fn keyed(&self, key: Input, item: Input, present: Option<&Table>) -> Vec<Value> {
        let table = present.cloned().unwrap_or_default();
        let choices = self.project.choices(key, self.subject);
        self.with_key_changed(&table, table.keys().chain(&choices).next().map_or("other", String::as_str), item)
    }

    fn with_key_changed(&self, table: &Table, key: &str, input: Input) -> Vec<Value> {
        let mut tables = Vec::new();
        for value in self.values(input, table.get(key)) {
            let mut changed = table.clone();
            changed.insert(key.to_owned(), value);
            tables.push(changed.into());
        }
        tables
    }
}

/// A small project with two of everything that a field can name. The wall `kerb` is the tile to change.
pub fn sample_project() -> Project {
    let grid = |shape: loftworks_voxel::Shape| shape.to_grid();
    let flat = loftworks_voxel::Shape::layer(0);
    let kerb = flat.voxels().filter(|voxel| voxel.y == 0).collect();
    let shapes =
        format!("[shape.flat]\nvoxels = '''\n{}'''\n[shape.kerb]\nvoxels = '''\n{}'''", grid(flat), grid(kerb));
    let tiles = "
        [tile]
        kerb = { slot = 'north', shape = 'kerb', health = 20, art = 'box 0..16 0..4 0..6 #c0c0c0' }
        gap = { slot = 'north', shape = 'kerb', art = 'box 0..4 0..4 0..2 #804020' }
        grass = { slot = 'floor', shape = 'flat', art = 'box 0..16 0..16 0..1 #408040' }
        tar = { slot = 'floor', shape = 'flat', art = 'box 0..16 0..16 0..1 #303030' }";
    let rules = "
        damage_type = { bullet = { id = 1 }, explosive = { id = 2 } }
        material.wood = { id = 1, takes = { bullet = 50 } }
        property.noise = { id = 1, type = 'int' }
        entity = { lamp = { id = 1 }, post = { id = 2 } }
        theme.paved = { id = 1, swap = { grass = 'tar' } }";
    let yard = format!(
        "size = [10, 10]\nground = 'grass'\nlegend = {{ k = 'kerb' }}\n[[level]]\nnorth = '''\nk.........\n{}'''",
        "..........\n".repeat(9)
    );
    let road = "size = [10, 10]\nground = 'tar'\nedges = { north = 'road', south = 'road' }";
    let park = "module = 10\nsize = [50, 50]\nfield.damp = { scale = 30 }\nfield.dry = { scale = 20 }
        table = [{ section = 'lawn' }, { section = 'yard' }, { section = 'road' }]";
    let families = "
        family.clay = { paint = '#b06040', makes = ['walls', 'floors', 'roofs'] }
        family.sand = { paint = '#d0c080', makes = ['ground'] }";
    let red = noisy_sheet(0);
    let green = noisy_sheet(1);
    let files: [(&str, &[u8]); _] = [
        ("loftworks.toml", b"format = 1"),
        ("shapes/all.toml", shapes.as_bytes()),
        ("tiles/all.toml", tiles.as_bytes()),
        ("rules/all.toml", rules.as_bytes()),
        ("sections/lawn.toml", b"size = [10, 10]\nground = 'sand'"),
        ("sections/bed.toml", b"size = [2, 2]\nground = 'tar'"),
        ("prefabs/patch.toml", b"size = [1, 1]\nground = 'tar'"),
        ("sections/yard.toml", yard.as_bytes()),
        ("sections/road.toml", road.as_bytes()),
        ("tiles/families.toml", families.as_bytes()),
        ("locations/park.toml", park.as_bytes()),
        ("art/red.png", &red),
        ("art/green.png", &green),
    ];
    Project::from_files(files).unwrap()
}

/// A sheet on which every sprite is different, mostly in one channel.
fn noisy_sheet(channel: usize) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let mut pixel = [0, 0, 0, u8::MAX];
        pixel[channel] = (x * x * 7 + y * 41) as u8;
        image::Rgba(pixel)
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(64, 64, pixel).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
