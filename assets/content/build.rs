//! Rebuilds the crate when the world changes, which `include_dir!` cannot ask for itself.

fn main() {
    println!("cargo::rerun-if-changed=.");
}
