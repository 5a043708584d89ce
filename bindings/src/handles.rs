//! The objects that a caller holds by number. A stale or made-up number finds nothing, so it cannot corrupt memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use anyhow::{Context, Result, anyhow, bail};
use loftworks_assets::Catalogue;
use loftworks_voxel::Map;

use crate::battles::Fight;
use crate::call::call;
use crate::reading::PartRow;

pub(crate) enum Object {
    Project(Arc<Catalogue>),
    Map(Box<Map>),
    Battle(Box<Fight>),
    /// Text or pixels, and the parts that a call changed.
    Answer {
        bytes: Vec<u8>,
        parts: Vec<PartRow>,
    },
}

impl Object {
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Answer { bytes: bytes.into(), parts: Vec::new() }
    }

    pub fn is_not(&self, wanted: &str) -> anyhow::Error {
        let found = match self {
            Self::Project(_) => "a project",
            Self::Map(_) => "a map",
            Self::Battle(_) => "a battle",
            Self::Answer { .. } => "an answer",
        };
        anyhow!("the handle is {found}, and this needs {wanted}")
    }

    pub fn map(&self) -> Result<&Map> {
        match self {
            Self::Map(map) => Ok(map),
            Self::Battle(fight) => Ok(fight.battle.state().map()),
            _ => Err(self.is_not("a map or a battle")),
        }
    }
}

struct Table {
    objects: BTreeMap<i32, Arc<RwLock<Object>>>,
    last: i32,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new(Table { objects: BTreeMap::new(), last: 0 });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A number comes round again only after two thousand million others.
pub(crate) fn hold(object: Object) -> Result<i32> {
    let mut table = table();
    loop {
        table.last = table.last % i32::MAX + 1;
        let handle = table.last;
        if let std::collections::btree_map::Entry::Vacant(entry) = table.objects.entry(handle) {
            entry.insert(Arc::new(RwLock::new(object)));
            return Ok(handle);
        }
    }
}

fn unknown(handle: i32) -> String {
    format!("there is no handle {handle}: it was never made, or it was freed")
}

const HALF_CHANGED: &str = "an earlier fault left this object half changed";

fn find(handle: i32) -> Result<Arc<RwLock<Object>>> {
    table().objects.get(&handle).cloned().with_context(|| unknown(handle))
}

pub(crate) fn read<T>(handle: i32, work: impl FnOnce(&Object) -> Result<T>) -> Result<T> {
    work(&*find(handle)?.read().ok().context(HALF_CHANGED)?)
}

pub(crate) fn change<T>(handle: i32, work: impl FnOnce(&mut Object) -> Result<T>) -> Result<T> {
    work(&mut *find(handle)?.write().ok().context(HALF_CHANGED)?)
}

pub(crate) fn catalogue(handle: i32) -> Result<Arc<Catalogue>> {
    read(handle, |object| match object {
        Object::Project(catalogue) => Ok(catalogue.clone()),
        _ => Err(object.is_not("a project")),
    })
}

/// A whole call that reads a map, or a battle's map.
pub(crate) fn call_on_map(handle: i32, work: impl FnOnce(&Map) -> Result<i32>) -> i32 {
    call(|| read(handle, |object| work(object.map()?)))
}

/// Frees a project, a map, a battle or an answer. What was made from it lives on. Returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn lw_free(handle: i32) -> i32 {
    call(|| {
        let Some(_object) = table().objects.remove(&handle) else { bail!(unknown(handle)) };
        Ok(0)
    })
}

/// How many handles are not yet freed, to find leaks with.
#[unsafe(no_mangle)]
pub extern "C" fn lw_live_handles() -> i32 {
    table().objects.len() as i32
}
