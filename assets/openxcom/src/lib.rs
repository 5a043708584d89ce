//! OpenXcom mods into and out of Loftworks.
