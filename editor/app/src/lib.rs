//! The Loftworks window.
