//! A contact sheet: the maps of many seeds side by side.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use egui::{Align2, Button, CentralPanel, FontId, Image, Rect, TextureHandle, Ui, Vec2};
use glam::IVec2;
use loftworks_assets::Catalogue;
use loftworks_mapgen::Request;
use loftworks_render::{Camera, Looks, Picture, Scene};
use loftworks_voxel::Seed;

use super::request::MapRequest;
use crate::context::{SeenRevision, WorkspaceContext};
use crate::jobs::{self, Job};
use crate::{textures, theme};

/// A map's picture, or why there is none.
type MapPicture = Result<Picture, String>;

const COLUMNS: u64 = 3;
const ROWS: u64 = 3;
const PICTURE: IVec2 = IVec2::new(720, 420);

#[derive(Default)]
pub struct ContactSheet {
    /// What is shown, with the sheet's first seed.
    asked: Option<MapRequest>,
    seen: SeenRevision,
    job: Option<(Job<()>, Receiver<MapPicture>)>,
    cards: Vec<Result<TextureHandle, String>>,
    first: u64,
}

fn picture(catalogue: &Catalogue, asked: &MapRequest, request: &Request) -> Result<Picture, String> {
    let generator = asked.generator(catalogue).map_err(|_| "The location has a problem")?;
    let map = generator.run(request).map_err(|failure| theme::message(failure.headline()))?.map;
    let looks = Looks::new(map.tiles(), catalogue);
    Ok(Scene::new(&map, &looks, Camera::default()).picture().map_err(theme::sentence)?.shrunk_to(PICTURE))
}

impl ContactSheet {
    /// Returns the seed that was clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, asked: &MapRequest) -> Option<Seed> {
        self.update(cx, asked);
        let page = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                if ui.add_enabled(self.first > 0, Button::new("Earlier seeds")).clicked() {
                    self.first -= COLUMNS * ROWS;
                }
                if ui.button("Later seeds").clicked() {
                    self.first += COLUMNS * ROWS;
                }
                theme::note(ui, "Click a map to open it.");
            });
            let area = ui.available_rect_before_wrap();
            let size = area.size() / Vec2::new(COLUMNS as f32, ROWS as f32);
            let card_rect = |index: u64| {
                Rect::from_min_size(
                    area.min + size * Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32),
                    size,
                )
                .shrink(3.0)
            };
            let mut clicked = None;
            for index in 0..COLUMNS * ROWS {
                if self.card(ui, card_rect(index), index) {
                    clicked = Some(Seed(self.first + index));
                }
            }
            clicked
        };
        CentralPanel::no_frame().frame(theme::padded().fill(theme::BACKDROP)).show(ui, page).inner
    }

    fn card(&self, ui: &mut Ui, rect: Rect, index: u64) -> bool {
        let label = format!("Seed {}", self.first + index);
        let card = match self.cards.get(index as usize) {
            Some(Ok(texture)) => Button::new(Image::new(texture).fit_to_exact_size(rect.size() - Vec2::splat(20.0))),
            Some(Err(reason)) => Button::new(egui::RichText::new(reason).color(theme::BAD)).wrap(),
            None => Button::new(""),
        };
        let is_clicked = theme::named(ui.put(rect, card.fill(theme::CARD)), &label).clicked();
        ui.painter().text(
            rect.min + Vec2::splat(8.0),
            Align2::LEFT_TOP,
            label,
            FontId::proportional(13.0),
            theme::FAINT,
        );
        is_clicked
    }

    fn update(&mut self, cx: &WorkspaceContext<'_>, asked: &MapRequest) {
        let mut asked = asked.clone();
        asked.reroll(Seed(self.first));
        if self.seen.catch_up(cx) || self.asked.as_ref() != Some(&asked) {
            self.asked = Some(asked.clone());
            let catalogue = Arc::clone(cx.catalogue());
            let context = cx.egui.clone();
            let (sender, pictures) = mpsc::channel();
            let job = cx.jobs.start(Some("Drawing seeds"), COLUMNS * ROWS, move |progress| {
                let mut request = asked.request(progress);
                while request.seed.0 < asked.seed.0 + COLUMNS * ROWS && !progress.cancel.is_cancelled() {
                    let _ = sender.send(jobs::on_own_threads(|| picture(&catalogue, &asked, &request)));
                    request.seed.0 += 1;
                    progress.tick();
                    context.request_repaint();
                }
            });
            self.job = Some((job, pictures));
            self.cards.clear();
        }
        let arrived = self.job.iter().flat_map(|(_, pictures)| pictures.try_iter());
        self.cards.extend(arrived.map(|picture| picture.map(|picture| textures::texture(cx.egui, &picture))));
    }
}
