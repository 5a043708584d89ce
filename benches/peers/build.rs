//! Takes the first release's AI out of the Git history, for the `battle` benchmark to play against.

use std::path::PathBuf;
use std::process::Command;

const RELEASE: &str = "4e97e28";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(first_release)");
    let source = |file: &str| {
        let output = Command::new("git").args(["show", &format!("{RELEASE}:sim/src/ai/{file}.rs")]).output().ok()?;
        let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("//!")).collect();
        Some(format!(
            "use crate::first_ai::private_then::*;\n{}",
            lines.join("\n").replace("use crate::", "use crate::first_ai::private_then::")
        ))
    };
    let Some(mut whole) = source("mod") else { return };
    for module in ["attack", "goal", "odds", "position", "random"] {
        let Some(text) = source(module) else { return };
        whole = whole.replace(&format!("mod {module};"), &format!("mod {module} {{\n{text}\n}}"));
    }
    // A unit's number is private. It only shared guards out among objectives, which the benchmark's mission lacks.
    let whole = whole
        .replace("self.unit.id.0 as usize", "self.outlook.squad().take_while(|unit| unit.id != self.unit.id).count()");
    let path = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it")).join("first_ai.rs");
    std::fs::write(path, whole).expect("the output folder can be written");
    println!("cargo::rustc-cfg=first_release");
}
