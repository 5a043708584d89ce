//! The world's rules, on small scenes and on seeded random maps.

mod damage;
mod dice;
mod groups;
mod map;
mod rays;
mod scenes;
mod sight;
mod spread;
mod support;
mod walking;
