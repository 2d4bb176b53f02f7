//! One set of golden hashes and saved files, which Node checks too.

use crate::*;
use flockwork_wasm::RawReplay;

fn golden() -> Value {
    serde_json::from_str(include_str!("../../../../tests/fixtures/golden.json")).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn every_golden_run_reaches_its_hash() {
    for run in golden()["runs"].as_array().unwrap() {
        let mut test = Test::new(&run["scene"].to_string(), 7);
        for line in run["commands"].as_array().unwrap() {
            test.run(line.as_str().unwrap());
        }
        test.step(run["ticks"].as_u64().unwrap() as u32);
        assert_eq!(test.0.hash(), run["hash"], "{}", run["name"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_files_of_version_1_open_and_carry_on() {
    let snapshot = include_bytes!("../../../../tests/fixtures/v1/snapshot.flock");
    let mut replay = RawReplay::new(
        include_str!("../../../../tests/fixtures/v1/recording.json").into(),
        Functions::default(),
        None,
        None,
        0,
    )
    .unwrap();
    while !replay.advance().unwrap() {}
    let replayed = Test(replay.finish());
    assert_eq!(replayed.0.matches_recording(), Some(true));
    // So a snapshot made on any platform is the one that every other platform opens here.
    // Version 2 has a header of its own, and adds to the end of what version 1 holds.
    const HEADER_BYTES: usize = 28;
    assert!(replayed.0.snapshot()[HEADER_BYTES..].starts_with(&snapshot[HEADER_BYTES..]));
    for mut test in [replayed, Test(RawWorld::restore(snapshot, Functions::default()).unwrap())] {
        test.step(300);
        assert_eq!(test.0.hash(), golden()["v1"]["after300"]);
    }
    let mut scene = Test::new(include_str!("../../../../tests/fixtures/v1/scene.json"), 7);
    scene.step(300);
    assert_eq!(scene.0.hash(), golden()["v1"]["scene300"]);
}
