"""Builds the download for this system in target/downloads: the program, the bindings, the manual and the licences."""

import json
import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

root = Path(__file__).resolve().parent.parent
system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
if system == "windows":
    # Otherwise it would need Visual C++'s runtime installed.
    os.environ["RUSTFLAGS"] = "-Ctarget-feature=+crt-static"


def output(*command, folder=root):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def notices(packages):
    """The licences of the crates that the program links, with those of their fonts."""
    tree = output("cargo", "tree", "--locked", "--package", "loftworks", "--edges", "normal", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    texts = {}
    for package in packages:
        if package["source"] and (package["name"], "v" + package["version"]) in linked:
            folder = Path(package["manifest_path"]).parent
            files = [*folder.glob("LICEN[CS]E*"), *folder.glob("COPYING*"), *folder.glob("fonts/*.txt")]
            title = f"{package['name']} {package['version']} ({package['license']})"
            found = [file.read_text("utf-8", "replace") for file in sorted(files) if file.is_file()]
            for text in found or [f"The text is at {package['repository']}"]:
                texts.setdefault(text, []).append(title)
    return "".join("\n".join(titles) + f"\n\n{text}\n\n{'-' * 80}\n\n" for text, titles in texts.items())


output("cargo", "build", "--release", "--locked", "--package", "loftworks", "--package", "loftworks-bindings")
host = output("rustc", "--print", "host-tuple").strip()
metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", host))
target = Path(metadata["target_directory"])
version = next(package["version"] for package in metadata["packages"] if package["name"] == "loftworks")
name = f"loftworks-{version}-{system}-{host.split('-')[0]}"

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch, name)
    for part in ["docs", "bindings/c", "bindings/csharp"]:
        shutil.copytree(root / part, folder / part)
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "assets/content/LICENSE-CC0"]:
        shutil.copy(root / file, folder)
    for library in (target / "release").glob("*loftworks_c.*"):
        if library.suffix in [".so", ".dylib", ".dll", ".lib"]:
            shutil.copy(library, folder / "bindings/c")
    program = shutil.copy(target / "release" / ("loftworks.exe" if system == "windows" else "loftworks"), folder)
    (folder / "THIRD-PARTY.txt").write_text(notices(metadata["packages"]), "utf-8")

    # It must work away from the source.
    output(program, "generate", "farm", "--seed", "7", "--out", "farm.json", "--png", "farm.png", folder=scratch)
    print(shutil.make_archive(str(target / "downloads" / name), "zip" if system == "windows" else "gztar", scratch, name))
