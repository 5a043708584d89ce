//! Draws the nodes and links along which OpenXcom's units spawn and patrol, and says what is wrong with them.

use egui::{Color32, Key, Ui};
use loftworks_mapgen::{EntityOwner, EntityPlacement, Selection};
use loftworks_openxcom::{NODE, RouteFinding, Routes, UnitSize};
use loftworks_voxel::{Cell, Side};
use lucide_icons::Icon;

use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::context::WorkspaceContext;
use crate::jobs::BackgroundValue;
use crate::theme;
use crate::viewport::{MapPainter, anchor};

const FINDINGS_SHOWN: usize = 40;

#[derive(Default)]
pub struct RoutesTool {
    size: UnitSize,
    /// The position among the nodes of the one on which the stroke began.
    held: Option<usize>,
    /// For a section, a revision of the project and a size.
    background: BackgroundValue<(String, u64, UnitSize), Vec<RouteFinding>>,
    findings: Vec<RouteFinding>,
}

fn routes(cx: &ToolContext<'_, '_>) -> Routes {
    Routes::of(cx.section.sketch().entities())
}

/// The position of each node among the entities.
fn positions(entities: &[EntityPlacement]) -> Vec<usize> {
    (0..entities.len()).filter(|&position| entities[position].entity.kind == NODE).collect()
}

/// The node whose badge is under the pointer, or else the one in a cell.
fn node_under(cell: Cell, cx: &ToolContext<'_, '_>) -> Option<usize> {
    let by_badge = match cx.state.hover.and_then(|hover| hover.entity) {
        Some(EntityOwner::Own(entity)) => positions(cx.section.sketch().entities()).binary_search(&entity).ok(),
        _ => None,
    };
    by_badge.or_else(|| routes(cx).at(cell).filter(|_| !cx.section.untouchable.has_entity(cell)))
}

/// The side past which a stroke has left the section.
fn side_left_by(stroke: &ToolStroke) -> Option<Side> {
    let beyond = (stroke.end.pointed - stroke.end.cell).with_z(0);
    Side::ALL.into_iter().filter(|side| side.offset().dot(beyond) > 0).max_by_key(|side| side.offset().dot(beyond))
}

fn select(node: Option<usize>, cx: &mut ToolContext<'_, '_>) {
    cx.state.selection = Selection::default();
    cx.state
        .selection
        .entities
        .extend(node.and_then(|node| positions(cx.section.sketch().entities()).get(node).copied()));
}

fn commit(routes: &Routes, verb: &str, cx: &mut ToolContext<'_, '_>) {
    cx.section.set_entities(routes.among(cx.section.sketch().entities()), cx.kit());
    let kind = Routes::plan_kind(cx.workspace.catalogue());
    cx.section.commit(verb, Vec::from_iter(kind), cx.workspace);
}

impl Tool for RoutesTool {
    fn button(&self) -> Option<ToolButton> {
        Some(ToolButton {
            label: "Routes",
            icon: Icon::Waypoints,
            key: Some(Key::Y),
            tooltip: "Draw where OpenXcom's units spawn and patrol",
        })
    }

    fn press(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.held = node_under(stroke.start.cell, cx);
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let mut routes = routes(cx);
        let target = node_under(stroke.end.cell, cx);
        let Some(held) = self.held.take().filter(|&held| held < routes.count()) else {
            if !stroke.is_right_button && target.is_none() && stroke.end.pointed == stroke.end.cell {
                routes.add(stroke.end.cell, cx.section.map());
                commit(&routes, "add a node", cx);
            }
            return select(None, cx);
        };
        select(Some(held), cx);
        if stroke.is_right_button {
            let doomed = std::mem::take(&mut cx.state.selection);
            cx.section.remove(&doomed, cx.kit());
            return cx.commit("remove a node");
        }
        let is_on_badge = cx.state.hover.is_some_and(|hover| hover.entity.is_some());
        let (has_room, verb) = match (target, side_left_by(stroke).filter(|_| !is_on_badge)) {
            (_, Some(side)) => (routes.toggle_exit(held, side), "change an exit"),
            (Some(target), _) if target == held => return,
            (Some(target), _) => (routes.toggle_link(held, target), "change a link"),
            (None, _) => {
                routes.move_to(held, stroke.end.cell);
                (true, "move a node")
            }
        };
        if has_room {
            commit(&routes, verb, cx)
        } else {
            cx.tell("A node has at most five links, with its exits")
        }
        select(Some(held), cx);
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        let map = cx.section.map();
        let entities = cx.section.sketch().entities();
        match self.held.filter(|_| stroke.is_pressed).and_then(|held| positions(entities).get(held).copied()) {
            Some(held) => {
                painter.path(&[anchor(map, entities[held].entity.at), stroke.end.pointed.point_at(1)], Color32::WHITE)
            }
            None => painter.plot(
                stroke.end.cell,
                if self.size == UnitSize::Large { [2, 2] } else { [1, 1] },
                Color32::WHITE,
                "",
            ),
        }
    }

    fn paint_over(&self, painter: &MapPainter, cx: &ToolContext<'_, '_>) {
        let map = cx.section.map();
        for (cell, side) in routes(cx).exits() {
            let mut outside = cell;
            while map.size().contains(outside) {
                outside = outside.beside(side);
            }
            painter.dashes(&[anchor(map, cell), outside.point_at(1)], theme::GOOD);
        }
        for finding in &self.findings {
            match *finding {
                RouteFinding::UnwalkableLink(from, to) => {
                    painter.path(&[anchor(map, from), anchor(map, to)], theme::BAD)
                }
                _ => painter.mark_cell(map, finding.cell(), theme::BAD),
            }
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, _: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Routes");
        theme::note(
            ui,
            "Click to add a node, or to see one's rank and priority. Drag a node onto another to link or unlink them, onto the ground to move it, and off a side for an exit. The right button removes one.",
        );
        theme::row(ui, "For units", "The size that suggestions and checks are for", |ui| {
            theme::choose(ui, &mut self.size, &[(UnitSize::Small, "Small"), (UnitSize::Large, "Large")])
        });
    }

    fn section_options(&mut self, ui: &mut Ui, cx: &mut ToolContext<'_, '_>) {
        let mut routes = routes(cx);
        let size = self.size;
        ui.horizontal(|ui| {
            if ui.button("Suggest nodes").on_hover_text("Add linked nodes wherever such a unit has none near").clicked()
            {
                routes.suggest_nodes(cx.section.map(), size);
                routes.suggest_links(cx.section.map(), size);
                commit(&routes, "suggest nodes", cx);
            }
            if ui
                .button("Suggest links")
                .on_hover_text("Join the nodes that such a unit can walk between, and add exits")
                .clicked()
            {
                routes.suggest_links(cx.section.map(), size);
                commit(&routes, "suggest links", cx);
            }
        });
        let key = (cx.section.name().to_owned(), cx.workspace.revision, size);
        let start = || {
            let routes = routes.clone();
            let map = cx.section.map().clone();
            move || routes.findings(&map, size)
        };
        let known =
            self.background.get(key, cx.workspace.jobs, start).filter(|((name, ..), _)| name == cx.section.name());
        self.findings = known.map(|(_, findings)| findings.clone()).unwrap_or_default();
        theme::heading(ui, &theme::counted(routes.count(), "node"));
        theme::note_if(
            ui,
            routes.count() == 0,
            "With none, a new block is given the suggested ones when it is exported.",
        );
        theme::note_if(
            ui,
            known.is_some() && routes.count() > 0 && self.findings.is_empty(),
            "Every link can be walked, and every spawn gets out.",
        );
        theme::scrolling(ui, "findings", |ui| {
            for finding in self.findings.iter().take(FINDINGS_SHOWN) {
                let text = egui::RichText::new(theme::sentence(finding)).small().color(theme::BAD);
                if ui.add(egui::Button::new(text).frame_when_inactive(false)).clicked() {
                    cx.state.level = finding.cell().z;
                    select(routes.at(finding.cell()), cx);
                }
            }
        });
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }
}
