//! Memory for JavaScript, which has none inside the module but what it asks for.

use std::alloc::{Layout, alloc, dealloc};

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 8).ok()
}

#[unsafe(export_name = "allocate")]
extern "C" fn allocate(size: usize) -> *mut u8 {
    // SAFETY: the size is above 0.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

#[unsafe(export_name = "release")]
unsafe extern "C" fn release(start: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller gives back what `allocate` gave, with its size.
        unsafe { dealloc(start, layout) }
    }
}
