//! Look-ups with no branch, so that they can be done in every lane.
#![allow(unsafe_code, reason = "a bounds check would stop the loop from being vectorised")]

use std::num::Wrapping;

/// A slice that gives its first value for an index outside it.
pub(super) struct Capped<'a, T> {
    values: &'a [T],
    /// The indices are those below this.
    count: usize,
}

impl<'a, T> Capped<'a, T> {
    /// Each look-up reads `width` values.
    #[inline(always)]
    fn new(values: &'a [T], width: usize) -> Self {
        assert!((width..1 << 30).contains(&values.len()), "a map has a cell, and a limit to its size");
        Self { values, count: values.len() + 1 - width }
    }

    /// It counts back from the end, since a signed offset lets one instruction fetch twice the lanes of an unsigned one.
    #[inline(always)]
    fn address(&self, index: Wrapping<i32>) -> *const T {
        let first = (self.count as u32).wrapping_neg();
        let from_end = (index.0 as u32).wrapping_add(first).max(first) as i32;
        self.values.as_ptr().wrapping_add(self.count).wrapping_offset(from_end as isize)
    }
}

impl<'a> Capped<'a, u32> {
    #[inline(always)]
    pub fn columns(values: &'a [u32]) -> Self {
        Self::new(values, 2)
    }

    /// A value and the next, by one fetch.
    #[inline(always)]
    pub fn pair(&self, index: Wrapping<i32>) -> [u32; 2] {
        // SAFETY: `columns` gave a width of two, so the address is that of a value before the last.
        unsafe { self.address(index).cast::<[u32; 2]>().read() }
    }
}

impl<'a> Capped<'a, u64> {
    #[inline(always)]
    pub fn cells(values: &'a [u64]) -> Self {
        Self::new(values, 1)
    }

    #[inline(always)]
    pub fn get(&self, index: Wrapping<i32>) -> u64 {
        // SAFETY: the address is that of one of the values.
        unsafe { *self.address(index) }
    }
}
