//! Applies what workspaces, bars and dialogs have asked for.

use std::sync::Arc;

use loftworks_assets::{Error, read_battle, read_map};

use super::Editor;
use crate::desk::Action;
use crate::dialog::Dialog;
use crate::exchange::art;
use crate::shell::Message;
use crate::theme;
use crate::workspaces::{Exhibit, Space};

impl Editor {
    pub(super) fn work_off_queue(&mut self) {
        while !self.office.queue.is_empty() {
            self.office.context.request_repaint();
            let actions = std::mem::take(&mut self.office.queue);
            if let Err(error) = actions.into_iter().try_for_each(|action| self.apply(action)) {
                self.complain(error);
            }
        }
    }

    /// A dialog whose answer is refused stays open, and says why.
    pub(super) fn answer(&mut self, actions: Vec<Action>) {
        let asked = self.dialog.take();
        // While a chore runs, the only answer is to stop it.
        self.chore = None;
        self.office.context.request_repaint();
        match (actions.into_iter().try_for_each(|action| self.apply(action)), &mut self.chore) {
            (Err(error), _) => self.refuse(asked, error),
            (Ok(()), Some(chore)) => chore.asked = asked,
            (Ok(()), None) => {}
        }
    }

    pub(super) fn refuse(&mut self, asked: Option<Dialog>, error: Error) {
        let Some(mut dialog) = asked else { return self.complain(error) };
        dialog.error = Some(theme::sentence(error));
        self.dialog = Some(dialog);
    }

    pub(super) fn tell(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::sentence(text), is_bad: false });
    }

    pub(super) fn complain(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::sentence(text), is_bad: true });
    }

    /// Follows every change to the project.
    pub(super) fn changed(&mut self) {
        self.office.edition += 1;
        self.safety.keep(&self.office.project);
    }

    fn apply(&mut self, action: Action) -> Result<(), Error> {
        match action {
            Action::Run(command) => self.run(command)?,
            Action::Edit(edit, gesture) => {
                self.office.project.apply(&edit, gesture)?;
                self.message = None;
                self.changed();
            }
            Action::Reveal(subject, cell) => {
                self.preferences.space = self.spaces.reveal(&subject, cell, &mut self.office.desk());
            }
            Action::TestFire(stage) => {
                let map = Arc::new(self.office.project.catalogue().stage_map(&stage)?);
                self.test_fire(Exhibit { map, stage: Some(stage) });
            }
            Action::ShowInMap(section) => {
                self.spaces.generate.seek_section(&section, &self.office.desk())?;
                self.preferences.space = Space::Generate;
            }
            Action::Ask(dialog) => self.dialog = Some(*dialog),
            Action::Tell(text) => self.tell(text),
            Action::Complain(text) => self.complain(text),
            Action::Refuse(reason) => return Err(Error::Refused(reason)),
            Action::OpenArt(path) => self.dialog = Some(art::options(&path, &self.office.context)?),
            Action::ImportArt(art, cutting) => self.import_art(art, cutting),
            Action::ExportMap(format, map, path) => self.export_map(format, map, path),
            Action::ExportMod { location, game, folder } => self.export_mod(location, game, folder),
            Action::Request(errand) => self.request(errand)?,
            Action::Go(errand) => self.go(errand)?,
            Action::Save(folder, then) => self.save(folder, then)?,
            Action::Write(path, export) => self.write(&path, &export)?,
            Action::OpenMap(path) => self.test_fire(Exhibit { map: Arc::new(read_map(&path)?), stage: None }),
            Action::OpenBattle(path) => {
                self.spaces.play.open(read_battle(&path)?, &self.office.desk());
                self.preferences.space = Space::Play;
            }
            Action::SettleClashes { keep_edits } => {
                self.office.project.settle_clashes(keep_edits);
                self.changed();
                self.tell("Undo gives the other version");
            }
            Action::Recover(is_wanted) => self.recover(is_wanted),
        }
        Ok(())
    }

    pub(super) fn test_fire(&mut self, exhibit: Exhibit) {
        self.spaces.range.load(exhibit, &self.office.desk());
        self.preferences.space = Space::Range;
    }
}
