// Uses the Rust crate as a project outside the checkout would. Cargo clones the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/process.js";
import { golden, read } from "../support.js";

const MANIFEST = `[package]
name = "user"
edition = "2024"

[dependencies]
flockwork = { git = "${pathToFileURL(root).href}" }
`;

const PROGRAM = `fn main() {
    let mut world = flockwork::World::new(include_str!("scene.json"), Some(7)).unwrap();
    world.step(600);
    print!("{}", world.hash());
}
`;

test("the crate works as a git dependency, and offline once it is vendored", (t) => {
  const project = mkdtempSync(join(tmpdir(), "flockwork-crate-"));
  t.after(() => rmSync(project, { recursive: true, force: true }));
  const cargo = (args, env = {}) =>
    execFileSync("cargo", args, { cwd: project, env: { ...process.env, ...env }, stdio: "pipe", encoding: "utf8" });
  for (const folder of ["src", ".cargo"]) mkdirSync(join(project, folder));
  writeFileSync(join(project, "Cargo.toml"), MANIFEST);
  writeFileSync(join(project, "src/main.rs"), PROGRAM);
  writeFileSync(join(project, "src/scene.json"), JSON.stringify(golden.runs[0].scene));

  // `cargo vendor` prints the settings that make Cargo use its copies.
  writeFileSync(join(project, ".cargo/config.toml"), cargo(["vendor"]));
  const ownCrates = readdirSync(join(project, "vendor")).filter((name) => name.startsWith("flockwork"));
  assert.ok(ownCrates.includes("flockwork"));
  for (const crate of ownCrates) {
    assert.equal(readFileSync(join(project, "vendor", crate, "LICENSE"), "utf8"), read("LICENSE"), crate);
  }

  // An empty home leaves Cargo no clone and no cached crate to fall back on.
  const hash = cargo(["run", "--quiet", "--offline", "--locked"], { CARGO_HOME: join(project, "empty-home") });
  assert.equal(hash, golden.runs[0].hash);
});
