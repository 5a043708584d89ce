//! The Mod workspace: an OpenXcom mod's terrains, missions and vessels, each opened in the project when it is wanted.

mod details;

use egui::{Button, CentralPanel, Panel, RichText, ScrollArea, Ui};
use loftworks_assets::Project;
use loftworks_openxcom::{Contents, Outline, Selection, Terrain, opened_locations};

use super::{SharedMap, Workspace};
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::import_export::openxcom::other_folders;
use crate::imported_mod::ModListing;
use crate::theme;
use crate::widgets::record_counts::RecordCounts;

#[derive(Clone, Copy, Default, PartialEq)]
enum Shelf {
    #[default]
    Terrains,
    Missions,
    Vessels,
}

impl Shelf {
    const ALL: [(Self, &str); 3] =
        [(Self::Terrains, "Terrains"), (Self::Missions, "Missions"), (Self::Vessels, "Craft and UFOs")];

    fn of(self, contents: &Contents) -> &[Terrain] {
        match self {
            Self::Terrains => &contents.terrains,
            Self::Missions => &contents.deployments,
            Self::Vessels => &contents.vessels,
        }
    }

    fn selection(self, name: &str) -> Selection {
        match self {
            Self::Terrains => Selection::terrain(name),
            Self::Missions => Selection::deployment(name),
            Self::Vessels => Selection::vessel(name),
        }
    }

    fn name_in(self, selection: &Selection) -> Option<&String> {
        match self {
            Self::Terrains => selection.terrain.as_ref(),
            Self::Missions => selection.deployment.as_ref(),
            Self::Vessels => selection.vessel.as_ref(),
        }
    }
}

#[derive(Default)]
pub struct ModBrowser {
    shelf: Shelf,
    search: String,
    chosen: Option<Selection>,
    /// That of a selection, which may no longer be the chosen one.
    outline: Option<(Selection, Outline)>,
    seen: SeenRevision,
    /// The project's locations, with what each was opened as.
    opened: Vec<(String, Selection)>,
    counts: RecordCounts,
    /// The location that was opened last, and what did not carry over.
    pub notes: Option<(String, Vec<String>)>,
}

impl ModBrowser {
    fn is_open(&self, name: &str) -> bool {
        self.opened
            .iter()
            .any(|(_, selection)| self.shelf.name_in(selection).is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    fn list(&mut self, ui: &mut Ui, listing: &ModListing) {
        ui.add_space(6.0);
        if theme::choose(ui, &mut self.shelf, &Shelf::ALL) {
            self.chosen = None;
        }
        theme::search_field(ui, &mut self.search, "Search the mod");
        let all = self.shelf.of(&listing.contents);
        let ready = all.iter().filter(|one| one.is_ready()).count();
        theme::note(ui, format!("{ready} of {} have all their files", all.len()));
        let is_on_it = |mission: &str| {
            self.shelf == Shelf::Missions
                && listing.source.terrains_of(mission).iter().any(|terrain| theme::matches(&self.search, terrain))
        };
        let mut found: Vec<&Terrain> =
            all.iter().filter(|one| theme::matches(&self.search, &one.name) || is_on_it(&one.name)).collect();
        theme::note_if(ui, found.is_empty(), "Nothing fits that.");
        found.sort_by_key(|one| !self.is_open(&one.name));
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            found.len(),
            |ui, rows| {
                for entry in &found[rows] {
                    let is_chosen =
                        self.chosen.as_ref().and_then(|chosen| self.shelf.name_in(chosen)) == Some(&entry.name);
                    let (state, colour) = match (self.is_open(&entry.name), entry.is_ready()) {
                        (true, _) => ("open", theme::GOOD),
                        (_, true) => ("", theme::FAINT),
                        _ => ("lacks files", theme::FAINT),
                    };
                    let button = Button::selectable(is_chosen, &entry.name)
                        .right_text(RichText::new(state).small().color(colour))
                        .truncate();
                    if theme::named(ui.add(button.min_size([ui.available_width(), 0.0].into())), &entry.name).clicked()
                    {
                        let same = self
                            .opened
                            .iter()
                            .map(|(_, selection)| selection)
                            .filter(|known| self.shelf == Shelf::Missions || known.deployment.is_none())
                            .find(|known| self.shelf.name_in(known) == Some(&entry.name));
                        self.chosen = Some(same.cloned().unwrap_or_else(|| self.shelf.selection(&entry.name)));
                    }
                }
            },
        );
    }
}

fn folders_button(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    if ui.button("Folders…").on_hover_text("Say where the game and the mod are, or read them again").clicked() {
        cx.open(other_folders(cx.imported_mod.folders()));
    }
}

impl Workspace for ModBrowser {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            self.opened = opened_locations(cx.project);
            self.outline = None;
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let imported = cx.imported_mod;
        if let Some(fault) = imported.fault() {
            return theme::empty_state(ui, "The project's copy of the mod cannot be read", fault, |_| {});
        }
        if imported.folders().is_empty() {
            let advice = "This project does not say where its mod is. Open the mod to browse all of it.";
            return theme::empty_state(ui, "One terrain", advice, |ui| cx.button(ui, Command::ImportOpenxcom));
        }
        let listing = match imported.listing(cx.egui) {
            None => return theme::empty_state(ui, "Reading the mod…", "", |_| {}),
            Some(Err(error)) => {
                return theme::empty_state(ui, "The mod cannot be read", error, |ui| folders_button(ui, cx));
            }
            Some(Ok(listing)) => listing,
        };
        theme::side_panel(Panel::left("mod"), 330.0).show(ui, |ui| self.list(ui, listing));
        theme::toolbar(ui, "mod tools", |ui| {
            cx.button(ui, Command::SaveIntoMod);
            cx.button(ui, Command::RestoreMod);
            folders_button(ui, cx);
            let own = imported.folders().last().map(|folder| folder.display().to_string());
            theme::note(ui, theme::shortened(&own.unwrap_or_default(), 60));
        });
        if self.chosen.is_none() {
            let advice = "Choose a terrain, a mission or a vessel. What you open joins this project, and shares its sets and blocks.";
            return theme::empty_state(ui, "Nothing is chosen", advice, |_| {});
        }
        CentralPanel::no_frame()
            .frame(theme::padded().fill(theme::BACKDROP))
            .show(ui, |ui| theme::scrolling(ui, "details", |ui| self.details(ui, cx, listing)));
    }

    fn status(&self, _: Command, _: &Project) -> Option<Status> {
        None
    }

    fn run(&mut self, _: Command, _: &mut WorkspaceContext<'_>) {}

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        None
    }
}
