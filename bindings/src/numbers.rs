//! The caller's numbers, held to their ranges.

use anyhow::{Result, bail, ensure};

/// The choice that a number stands for.
pub(crate) fn numbered<T: Copy>(what: &str, choices: &[T], number: i32) -> Result<T> {
    match usize::try_from(number).ok().and_then(|index| choices.get(index)) {
        Some(choice) => Ok(*choice),
        None => bail!("{what} is from 0 to {}, not {number}", choices.len() - 1),
    }
}

pub(crate) fn within(what: &str, number: i32, most: i32) -> Result<u32> {
    ensure!((0..=most).contains(&number), "{what} is from 0 to {most}, not {number}");
    Ok(number as u32)
}
