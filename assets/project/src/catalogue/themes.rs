//! Follows a theme's swaps, and makes the art of the tiles that it repaints.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use loftworks_art::Paint;
use loftworks_mapgen::{Blend, REPAINT_MARK, Theme};

use super::Catalogue;
use super::resolver::Resolver;
use crate::document::{Body, Definition, NameTable, ThemeRow};
use crate::problem::KeyPath;
use crate::{Art, Kind};

/// The art of repainted and blended tiles, each made when it is first asked for.
#[derive(Debug, Default)]
pub(super) struct RepaintedArt {
    made: Arc<elsa::sync::FrozenMap<String, Box<Option<Arc<Art>>>>>,
    /// The latest of each in any catalogue of the project, so that baked sprites outlive an edit.
    latest: Arc<Mutex<HashMap<String, Arc<Art>>>>,
}

impl RepaintedArt {
    /// What was made stays good while only sections, prefabs and locations change.
    pub fn for_next_catalogue<'a>(&self, mut changed: impl Iterator<Item = &'a Arc<Definition>>) -> Self {
        let is_good = changed.all(|definition| definition.table().kind().is_some_and(Kind::is_file));
        Self { made: if is_good { Arc::clone(&self.made) } else { Arc::default() }, latest: Arc::clone(&self.latest) }
    }
}

/// A colour is the same in either case.
pub(super) fn paint_key(word: &str) -> String {
    if word.starts_with('#') { word.to_ascii_lowercase() } else { word.to_owned() }
}

/// The swaps that can be made, with tiles under their present names.
pub(super) fn resolve(resolver: &mut Resolver<'_>, definition: &Definition, row: &ThemeRow) -> Theme {
    let mut theme = Theme::default();
    for (old, new) in &row.families {
        let at = || definition.path().key("families").key(old);
        let [old, new] = [old, new].map(|name| resolver.follow(Kind::Family, name, at));
        if let (Some(old), Some(new)) = (old, new) {
            swap_families(resolver, [old, new], &mut theme);
        }
    }
    for (old, new) in &row.swap {
        let at = || definition.path().key("swap").key(old);
        let (Some(old), Some(new)) = (resolver.follow_tile(old, at), resolver.follow_tile(new, at)) else { continue };
        if old.slot == new.slot {
            theme.tiles.insert(old.name.clone(), new.name.clone());
        } else {
            let message = format!(
                "`{}` cannot take the place of `{}`: the one's slot is {}, and the other's {}",
                new.name, old.name, new.slot, old.slot
            );
            resolver.report(at().error(message).with_value("Drop the swap", None));
        }
    }
    for (old, new) in &row.paints {
        let at = definition.path().key("paints").key(old);
        let has_old = is_paint(resolver, old, &at);
        if is_paint(resolver, new, &at) && has_old {
            theme.paints.insert(paint_key(old), paint_key(new));
        }
    }
    theme
}

/// Swaps each member for the one in the same role, and likewise the members of two styles' floors and roofs.
fn swap_families<'a>(resolver: &mut Resolver<'a>, styles: [&'a Definition; 2], theme: &mut Theme) {
    let [old, new] = styles.map(|style| {
        let entry = style.family().map(|family| &family.entry);
        let others = [entry.and_then(|entry| entry.flooring.as_ref()), entry.and_then(|entry| entry.roofing.as_ref())];
        let [flooring, roofing] = others.map(|name| resolver.get(Kind::Family, name?));
        [flooring.unwrap_or(style), roofing.unwrap_or(style), style]
    });
    for (old, new) in old.into_iter().zip(new).filter_map(|(old, new)| old.family().zip(new.family())) {
        for (role, name) in &old.tiles {
            if let Some(old) = resolver.tile(name)
                && let Some(new) = new.tiles.get(role).and_then(|name| resolver.tile(name))
                && old.slot == new.slot
                && old.name != new.name
            {
                theme.tiles.insert(old.name.clone(), new.name.clone());
            }
        }
    }
}

pub(super) fn is_paint(resolver: &mut Resolver<'_>, word: &str, at: &KeyPath) -> bool {
    if !word.starts_with('#') {
        return resolver.follow(Kind::Paint, word, || at.clone()).is_some();
    }
    let is_colour = Paint::of_colour(word).is_some();
    if !is_colour {
        resolver.report(at.error(format!("`{word}` is not a colour: write it as #rrggbb")));
    }
    is_colour
}

/// The present names of some themes. One that is missing keeps its name, and changes nothing.
pub(super) fn present_names(resolver: &mut Resolver<'_>, themes: &[String], at: impl Fn() -> KeyPath) -> Vec<String> {
    let mut names = Vec::new();
    for (index, theme) in themes.iter().enumerate() {
        let found = resolver.follow(Kind::Theme, theme, || at().index(index));
        names.push(found.map_or(theme, |found| &found.name).clone());
    }
    names
}

impl Catalogue {
    /// What a tile of a map is called now, even if it is repainted or blended. None if the project has lost it.
    pub(super) fn present_tile_name(&self, name: &str) -> Option<String> {
        if let Some(tile) = self.index.get(Kind::Tile, name) {
            return Some(tile.name.clone());
        }
        if let Some(mut blend) = Blend::parse(name) {
            for tile in blend.tiles_mut() {
                *tile = self.present_tile_name(tile)?;
            }
            return Some(blend.to_string());
        }
        let mut words = name.split(REPAINT_MARK);
        let mut present = self.index.get(Kind::Tile, words.next()?)?.name.clone();
        for theme in words {
            present.push(REPAINT_MARK);
            present += self.index.get(Kind::Theme, theme).map_or(theme, |theme| &theme.name);
        }
        Some(present)
    }

    /// The mean colour of a paint, or a colour as a recipe writes it.
    #[doc(hidden)]
    pub fn paint_colour(&self, word: &str) -> Option<[u8; 3]> {
        let Some(Body::Paint(paint)) = self.index.exact(Kind::Paint, word).map(|paint| &paint.body) else {
            return crate::words::colour(word);
        };
        let texture = paint.texture().and_then(|file| self.index.exact(NameTable::Sheets, file));
        match texture.map(|sheet| &sheet.body) {
            Some(Body::Sheet(sheet)) => Some(paint.with_texture(sheet).mean_colour()),
            _ => Some(paint.mean_colour()),
        }
    }

    /// The art of a name such as `car@blue` or `sand~1~rock`.
    pub(super) fn repainted_art(&self, name: &str) -> Option<&Arc<Art>> {
        if let Some(known) = self.repainted.made.get(name) {
            return known.as_ref();
        }
        let art = self.repaint(name).map(|art| {
            let mut latest = self.repainted.latest.lock().expect("no holder panics");
            let art = art.or_equal(latest.get(name));
            latest.insert(name.to_owned(), Arc::clone(&art));
            art
        });
        self.repainted.made.insert(name.to_owned(), Box::new(art)).as_ref()
    }

    fn repaint(&self, name: &str) -> Option<Art> {
        if let Some(Blend { ground, others }) = Blend::parse(name) {
            let others = others.iter().filter_map(|(ways, tile)| Some((*ways, Arc::clone(self.art(tile)?))));
            return Some(Art::blended(Arc::clone(self.art(&ground)?), others.collect()));
        }
        let mut words = name.split(REPAINT_MARK);
        let definition = self.index.get(Kind::Tile, words.next()?)?;
        let mut resolver = Resolver::new(&self.index);
        resolver.repaints =
            words.filter_map(|theme| self.kit.themes.get(&self.index.get(Kind::Theme, theme)?.name)).collect();
        super::art::of_tile(&mut resolver, definition, definition.tile()?)
    }
}
