//! Workflows, driven by clicks and keys.
