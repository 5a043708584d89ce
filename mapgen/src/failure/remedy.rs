//! What a designer can do about a failure.

use std::fmt;

use loftworks_voxel::{Cell, Side};
use serde::Serialize;

/// One step towards a map. A failure may need all of its remedies together. Rows count from 0.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "remedy", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// Set `rotate = true` in a row of the location's table.
    AllowRotate { row: usize, section: String },
    /// Set `mirror = true` in a row of the location's table.
    AllowMirror { row: usize, section: String },
    /// Change a section, at a cell counted from its own corner.
    OpenSection { section: String, cell: Cell },
    /// Add a one-module section with these north, east, south and west labels.
    AddSection { edges: [Option<String>; 4] },
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllowRotate { row, section } => {
                write!(f, "let `{section}` turn: set `rotate = true` in row {} of the table", row + 1)
            }
            Self::AllowMirror { row, section } => {
                write!(f, "let `{section}` be mirrored: set `mirror = true` in row {} of the table", row + 1)
            }
            Self::OpenSection { section, cell } => write!(f, "open the section `{section}` at cell {cell}"),
            Self::AddSection { edges } => {
                let labelled: Vec<String> = Side::ALL
                    .into_iter()
                    .zip(edges)
                    .filter_map(|(side, label)| Some(format!("{side} = \"{}\"", label.as_ref()?)))
                    .collect();
                if labelled.is_empty() {
                    f.write_str("another one-module section, with any edges, would fit there")
                } else {
                    write!(f, "a one-module section with edges = {{ {} }} would fit there", labelled.join(", "))
                }
            }
        }
    }
}

impl Remedy {
    /// The first section that some remedies ask to have opened.
    pub(super) fn blamed_section(remedies: &[Self]) -> Option<&str> {
        remedies.iter().find_map(|remedy| match remedy {
            Self::OpenSection { section, .. } => Some(section.as_str()),
            _ => None,
        })
    }
}
