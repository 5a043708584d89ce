//! Every way in which the battle gives way to another, and the question that comes first if it would be lost.

use std::sync::Arc;

use loftworks_assets::{Catalogue, Error};
use loftworks_mapgen::Request;
use loftworks_sim::{Battle, Guide, Setup};
use loftworks_voxel::{Map, Seed};

use super::Play;
use super::session::{BattleSession, PlayMode};
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::output_files::OutputFile;
use crate::viewport::FirstView;
use crate::viewport::Viewport;

/// What takes the place of the battle as it stands.
pub enum BattleReplacement {
    /// With no mission, it has the last one's.
    NewMap {
        map: Arc<Map>,
        mission: Option<String>,
    },
    Restart,
    OtherMission(String),
    NextMission,
    /// One that was read from a file.
    Opened(Box<Battle>),
    /// A recording, with the art to draw it in if that is not the project's.
    Lesson(Box<Battle>, Option<Arc<Catalogue>>),
    /// The battle itself after so many frames.
    Rewound(usize),
}

impl Play {
    /// Whether the user has given orders in the battle, and no file has it as it stands.
    pub fn has_unsaved_battle(&self) -> bool {
        self.session().is_some_and(BattleSession::is_unsaved)
    }

    /// Notes that a battle has been written to a file or read from one. Any battle but the one in play is ignored.
    pub fn note_battle_saved(&mut self, saved: &Battle) {
        if let Some(Ok(session)) = &mut self.session {
            session.note_saved(saved);
        }
    }

    /// Replaces the battle, or if it is unsaved leaves that to [`Command::DropBattle`], which the question runs.
    pub(super) fn request(&mut self, replacement: BattleReplacement, cx: &WorkspaceContext<'_>) {
        if self.has_unsaved_battle() {
            self.waiting_replacement = Some(replacement);
            self.must_ask = true;
            cx.egui.request_repaint();
        } else {
            self.replace(replacement, cx);
        }
    }

    pub(super) fn ask_if_due(&mut self, cx: &mut WorkspaceContext<'_>) {
        if std::mem::take(&mut self.must_ask)
            && let Some(battle) = self.battle()
        {
            cx.open(unsaved_battle_dialog(Arc::new(battle.clone())));
        }
    }

    pub(super) fn replace(&mut self, replacement: BattleReplacement, cx: &WorkspaceContext<'_>) {
        self.waiting_replacement = None;
        // A mission that is still being generated would replace this one unasked.
        self.next_mission = None;
        match replacement {
            BattleReplacement::NewMap { map, mission } => {
                self.map = Some(map);
                self.mission = mission.or(self.mission.take());
                self.restart(cx);
            }
            BattleReplacement::Restart => self.restart(cx),
            BattleReplacement::OtherMission(mission) => {
                self.mission = Some(mission);
                self.restart(cx);
            }
            BattleReplacement::NextMission => self.start_next_mission(cx),
            BattleReplacement::Opened(battle) => {
                self.map = Some(Arc::new(battle.history().state_at(0).map().clone()));
                self.begin(Battle::clone(&battle), cx);
                self.note_battle_saved(&battle);
                if let Some(Ok(session)) = &mut self.session {
                    session.playback.is_paused = true;
                }
            }
            BattleReplacement::Lesson(recording, art) => {
                let guide = Guide::new(&recording);
                let map = guide.battle().state().map();
                self.map = Some(Arc::new(map.clone()));
                // Only the short lesson has art of its own, and it is for the attackers.
                if self.mode == PlayMode::Watch || art.is_some() {
                    self.mode = PlayMode::Attack;
                }
                self.begin(guide.battle().clone(), cx);
                if let Some(art) = &art {
                    self.viewport.update_art(map, art);
                }
                if let Some(Ok(session)) = &mut self.session {
                    session.lesson = Some(guide);
                    session.art = art;
                }
            }
            BattleReplacement::Rewound(frames) => {
                if let Some(Ok(session)) = &mut self.session {
                    session.play_on_from(frames, &mut self.viewport);
                }
            }
        }
    }

    fn next_setup(&mut self, cx: &WorkspaceContext<'_>) -> Setup {
        self.battles_begun += 1;
        let mut setup = Setup::new(Seed(self.battles_begun));
        setup.mission = self.mission.clone().filter(|mission| cx.catalogue().rulebook().missions.contains_key(mission));
        setup
    }

    fn restart(&mut self, cx: &WorkspaceContext<'_>) {
        let Some(map) = self.map.clone() else { return };
        let catalogue = cx.catalogue();
        let setup = self.next_setup(cx);
        match catalogue.refresh(&map).and_then(|map| catalogue.battle(map, &setup)) {
            Ok(battle) => self.begin(battle, cx),
            Err(error) => self.session = Some(Err(error)),
        }
    }

    pub(super) fn begin(&mut self, battle: Battle, cx: &WorkspaceContext<'_>) {
        self.rules = Some(cx.catalogue().rulebook().clone());
        self.is_outdated = false;
        self.is_fresh = true;
        self.viewport = Viewport::default();
        self.viewport.show_map(battle.state().map(), cx.catalogue(), FirstView::Close);
        self.viewport.fit(2.0);
        self.session = Some(Ok(BattleSession::new(battle, self.mode)));
    }

    fn start_next_mission(&mut self, cx: &WorkspaceContext<'_>) {
        let Some(last) = self.battle().cloned() else { return };
        let Some(origin) = last.state().map().origin.clone() else { return };
        let catalogue = Arc::clone(cx.catalogue());
        let draws_location = self.draws_location;
        let setup = self.next_setup(cx);
        self.next_mission = Some(cx.jobs.start(Some("Generating"), 0, move |progress| {
            let mut request = Request::new(Seed(origin.seed.0.wrapping_add(1)));
            request.cancel = progress.cancel.clone();
            let location = if draws_location { catalogue.draw_location(request.seed)? } else { &origin.location };
            let generator = catalogue.mission_location(location, setup.mission.as_deref())?;
            let generated = generator.run(&request).map_err(Error::NoMap)?;
            catalogue.next_mission(&last, generated.map, &setup)
        }));
    }
}

fn unsaved_battle_dialog(battle: Arc<Battle>) -> Dialog {
    Dialog::new("Drop the battle?", "This would throw away a battle that is not saved as it stands.")
        .answer("Save it…", move |_| vec![EditorAction::Ask(Box::new(save_and_drop_dialog(Arc::clone(&battle))))])
        .answer("Drop it", |_| vec![EditorAction::Run(Command::DropBattle)])
        .way_out(Some("Keep it"))
}

/// If the file cannot be written, the dialog stays and so does the battle.
fn save_and_drop_dialog(battle: Arc<Battle>) -> Dialog {
    Dialog::for_command(Command::SaveBattle).field(Wanted::FileToWrite, "battle.json").answer(
        "Write file",
        move |path| {
            let write = EditorAction::Write(path.into(), OutputFile::Battle(Arc::clone(&battle)));
            vec![write, EditorAction::Run(Command::DropBattle)]
        },
    )
}
