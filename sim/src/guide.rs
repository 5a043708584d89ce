//! A guided replay, for tutorials.

use crate::{Battle, Context, Frame, Refusal};

/// A recorded battle played again, in which only the recorded action is accepted at each point.
#[derive(Clone, Debug)]
pub struct Guide {
    battle: Battle,
    /// What is left of the recording, last first.
    script: Vec<Context>,
}

impl Guide {
    /// Starts again from the recording's deployment.
    pub fn new(recording: &Battle) -> Self {
        let mut script: Vec<Context> = recording.history().contexts().cloned().collect();
        script.reverse();
        Self { battle: recording.rewound(0), script }
    }

    /// The battle so far.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// What must be submitted next; none at the end of the recording.
    pub fn expected(&self) -> Option<&Context> {
        self.script.last()
    }

    /// All that are still to be taken, the next first.
    #[doc(hidden)]
    pub fn to_come(&self) -> impl Iterator<Item = &Context> {
        self.script.iter().rev()
    }

    /// Carries a context out if it is the expected one.
    pub fn submit(&mut self, context: Context) -> Result<&[Frame], Refusal> {
        if self.expected() != Some(&context) {
            return Err(Refusal::NotRecorded);
        }
        let frames = self.battle.submit(context)?;
        self.script.pop();
        Ok(frames)
    }
}
