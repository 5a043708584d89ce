//! The proof that a battle's frames follow from its contexts.

use std::sync::Arc;

use crate::version::RulesVersion;
use crate::{Battle, Frame};

/// The first frame that is not what its context gives.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("frame {frame} does not follow from its context: {cause}")]
#[non_exhaustive]
pub struct Difference {
    /// The frame's number.
    pub frame: usize,
    /// What is wrong with it.
    pub cause: String,
}

impl Battle {
    /// Fights the battle again from its contexts alone, under its own version of the rules, and compares every frame.
    pub fn verify(&self) -> Result<(), Difference> {
        let stored = self.history().frames();
        let mut again = Self::opened(Arc::clone(&self.history().blank));
        for (index, frame) in stored.iter().enumerate() {
            if again.state().frames() == index
                && let Err(refusal) = again.submit(frame.context.clone())
            {
                return Err(Difference { frame: index, cause: format!("the rules refuse it, because {refusal}") });
            }
            if let Some(cause) = mismatch(self.state().version, &again.history().frames()[index], frame) {
                let cause = if index == 0 { "the map, the rules or the starting places were changed" } else { cause };
                return Err(Difference { frame: index, cause: cause.into() });
            }
        }
        if again.state().frames() != stored.len() {
            return Err(Difference { frame: stored.len(), cause: "it is missing".into() });
        }
        Ok(())
    }
}

/// How a stored frame differs from the rebuilt one, in what its version records.
fn mismatch(version: RulesVersion, rebuilt: &Frame, stored: &Frame) -> Option<&'static str> {
    let Frame { context, reaction, outcomes, objects, parts } = rebuilt;
    if !version.records_alike("context", context, &stored.context)
        || !version.records_alike("reaction", reaction, &stored.reaction)
    {
        Some("it has another cause")
    } else if !version.records_alike("outcomes", outcomes, &stored.outcomes) {
        Some("its rolls, hits or damage differ")
    } else if !version.records_alike("objects", objects, &stored.objects) {
        Some("its units or items differ")
    } else if !version.records_alike("parts", parts, &stored.parts) {
        Some("its changes to the map differ")
    } else {
        None
    }
}
