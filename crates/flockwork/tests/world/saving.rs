//! Snapshots and recordings.

use crate::*;
use flockwork::{Assignment, Error, ErrorCode, Outcome};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::sync::LazyLock;

/// The dice for one edit, which may well be refused, and the ticks that follow it.
#[derive(Clone, Copy, Debug)]
struct RandomEdit {
    operation: u32,
    /// Picks the edit's names and agents.
    choice: usize,
    x: f64,
    y: f64,
    ticks_after: u64,
}

prop_compose! {
    fn any_edit()(
        operation in 0u32..21,
        // Every list that this picks from has a length that divides 420.
        choice in 0usize..420,
        x in -4.0..4.0,
        y in -4.0..4.0,
        ticks_after in prop_oneof![Just(0u64), 0u64..25],
    ) -> RandomEdit {
        RandomEdit { operation, choice, x, y, ticks_after }
    }
}

impl RandomEdit {
    fn pick<T: Copy>(&self, options: &[T]) -> T {
        options[self.choice % options.len()]
    }

    fn apply(&self, world: &mut World) -> Result<(), Error> {
        let Self { operation, choice, x, y, .. } = *self;
        let all_ids = world.agents(None).id;
        let ids: Vec<u32> = all_ids.iter().copied().skip(choice % 5).step_by(3).take(6).collect();
        let label = self.pick(&["yellow", "blue", "magenta", "bugs", "herd"]);
        let prefab = self.pick(&[
            "deer",
            "yellowDeer",
            "blueBird",
            "bug",
            "orangeBird",
            "blackDeer",
            "magentaDeer",
        ]);
        let tree = self.pick(&["critter", "flock", "run", "mine"]);
        // The edits that a drag makes come up twice as often, since the recording merges them.
        match operation {
            0 => world.spawn(prefab, Placement::disc([x, y], 2.0).count(4)).map(drop),
            1 => world.remove(&ids[..ids.len().min(2)]),
            2 => {
                let points = [[x, y], [x + 1.1, y], [x, y + 0.7]];
                let triangle = json!({ "shape": "polygon", "points": points });
                world.add_obstacle(&triangle.to_string()).map(drop)
            }
            3 | 4 => world.move_obstacle(self.pick(&[1, 2, 3]), [x, y]),
            5 | 6 => world.set_player((choice % 4 > 0).then_some([x, y])),
            7 | 8 => {
                let radius = 0.01 + x.abs() / 20.0;
                world.set(&format!("/prefabs/{prefab}/body/radius"), &radius.to_string())
            }
            9 => {
                let line = self.pick(&[
                    "loadTestData",
                    "groupTestOne",
                    "groupTestTwo",
                    "groupTestThree",
                    "groupTestFour",
                    "groupTestFive",
                    "nuke",
                ]);
                world.command(line).map(drop)
            }
            10 => world.assign(label, Assignment::Tree(tree), Some("red")).map(drop),
            11 => world.assign(label, Assignment::Unison(tree), None).map(drop),
            12 => {
                let wander = Assignment::Steering("{ noise: 1, rules: [{ type: wander }] }");
                let mind = self.pick(&[Assignment::Brain("unstick"), wander]);
                world.assign(label, mind, None).map(drop)
            }
            13 => world.restore_minds(label).map(drop),
            14 => world.tag(&ids, label),
            15 => world.join(label, &ids),
            16 => world.leave(&ids),
            17 => world.hit(all_ids.get(choice % 30).copied().unwrap_or(0), 30.0),
            18 => world.set_speed(label, x.abs()).map(drop),
            19 => {
                let sleep = json!({ "sleep": { "time": y.abs() } });
                let text = json!({ "sequence": [sleep, { "lookup": { "tree": "stray" } }] });
                world.load_asset(&format!("{tree}.behavior"), text.to_string()).map(drop)
            }
            _ => {
                let (pointer, value) = self.pick(&[
                    ("/dt", "0.02"),
                    ("/bounds/type", "wrap"),
                    ("/spawn/0/count", "7"),
                ]);
                world.set(pointer, value)
            }
        }
    }
}

fn play(world: &mut World, edits: &[RandomEdit]) {
    for edit in edits {
        let before = world.hash();
        if edit.apply(world).is_err() {
            assert_eq!(world.hash(), before, "a refused edit changes nothing");
        }
        world.step(edit.ticks_after);
    }
}

fn replayed(recording: &str) -> World {
    World::replay(recording, Functions::new(), None).unwrap()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_snapshot_and_a_replay_go_on_to_the_hash_of_the_original(
        scene in select(&["deer", "menagerie", "swarm", "three-flocks", "predator", "meadow"][..]),
        seed: u32,
        edits in proptest::collection::vec(any_edit(), 1..40),
        cut: Index,
    ) {
        let (earlier, later) = edits.split_at(cut.index(edits.len()));
        let mut world = World::new(scene, Some(seed)).unwrap();
        play(&mut world, earlier);
        let mut copy = restored(&world);
        play(&mut world, later);
        play(&mut copy, later);

        let replay = replayed(&world.recording());
        let replay_of_copy = replayed(&copy.recording());
        prop_assert_eq!(replay.matches_recording(), Some(true));
        prop_assert_eq!(replay_of_copy.matches_recording(), Some(true));

        let others = [replay, replay_of_copy, copy, restored(&world)];
        world.step(20);
        for mut other in others {
            other.step(20);
            prop_assert_eq!(other.hash(), world.hash());
        }
    }
}

/// A world in mid-run, with a hive in unison and every kind of body and mind.
fn busy_world() -> World {
    let mut world = World::new("deer", Some(5)).unwrap();
    run_commands(&mut world, &["loadTestData", "groupTestOne", "groupTestThree", "groupTestFive"]);
    run_commands(&mut world, &["spawnPrefab bug", "spawnPrefab blueBird"]);
    world.step(100);
    world
}

fn refusal(snapshot: &[u8]) -> Error {
    World::restore(snapshot, Functions::new()).err().expect("it is refused")
}

// Where the parts of a snapshot start, from `docs/formats.md`.
const VERSION_AT: usize = 8;
const LENGTH_AT: usize = 12;
const PAYLOAD_AT: usize = 28;

/// One step of SplitMix64.
fn split_mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// Gives a changed snapshot the length and the checksum that `docs/formats.md` asks for.
fn sealed(mut snapshot: Vec<u8>) -> Vec<u8> {
    let payload = &snapshot[PAYLOAD_AT..];
    let length = payload.len() as u64;
    let mut checksum = split_mix(length);
    for chunk in payload.chunks(8) {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        checksum = split_mix(checksum ^ u64::from_le_bytes(word));
    }
    let fields = [length.to_le_bytes(), checksum.to_le_bytes()].concat();
    snapshot[LENGTH_AT..PAYLOAD_AT].copy_from_slice(&fields);
    snapshot
}

#[test]
fn a_snapshot_that_is_cut_flipped_or_newer_is_refused_with_the_reason() {
    let bytes = busy_world().snapshot();
    for index in 1..bytes.len() {
        assert!(refusal(&bytes[..index]).to_string().contains("cut short"));
        let mut flipped = bytes.clone();
        flipped[index] ^= 0x10;
        let is_in_version = (VERSION_AT..LENGTH_AT).contains(&index);
        let expected = if is_in_version { ErrorCode::Version } else { ErrorCode::Corrupt };
        assert_eq!(refusal(&flipped).code(), expected);
    }
}

#[test]
fn a_well_formed_snapshot_with_impossible_contents_is_refused() {
    let bytes = busy_world().snapshot();
    assert!(World::restore(&sealed(bytes.clone()), Functions::new()).is_ok());
    // The payload starts with the seed, the tick and the count, here one byte each.
    const TICK_AT: usize = PAYLOAD_AT + 1;
    const COUNT_AT: usize = PAYLOAD_AT + 2;
    let claiming = |at: usize, varint: &[u8]| {
        refusal(&sealed([&bytes[..at], varint, &bytes[at + 1..]].concat()))
    };
    assert_eq!(claiming(TICK_AT, &[255, 255, 255, 255, 255, 255, 255, 1]).code(), ErrorCode::Limit);
    assert_eq!(claiming(COUNT_AT, &[255, 255, 255, 255, 15]).code(), ErrorCode::Limit);
    assert!(claiming(COUNT_AT, &[255, 255, 63]).to_string().contains("more agents than it holds"));
    // The last agent is a bird. It ends with five `f32`s (its position, its direction and its speed)
    // and one byte which says that it has no further state. Then come the additions of version 2,
    // here a flag, three empty lists, the first id, and the ends of four spawns of five deer.
    let additions = [0, 0, 0, 0, 1, 4, 6, 11, 16, 21];
    let agents_end = bytes.len() - additions.len();
    assert_eq!(bytes[agents_end..], additions);
    let with_spawns_out_of_order = [&bytes[..bytes.len() - 1], &[2]].concat();
    assert!(refusal(&sealed(with_spawns_out_of_order)).to_string().contains("out of order"));
    for (from_end, number) in [(5, f32::NAN), (9, 5.0), (17, 1e9)] {
        let mut changed = bytes.clone();
        changed[agents_end - from_end..][..4].copy_from_slice(&number.to_le_bytes());
        assert!(refusal(&sealed(changed)).to_string().contains("impossible"));
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_snapshot_that_opens_runs(
        // Small bytes come up more often, since they pass for tags and lengths.
        changes in proptest::collection::vec((any::<Index>(), prop_oneof![0u8..4, any::<u8>()]), 1..3),
    ) {
        static SNAPSHOT: LazyLock<Vec<u8>> = LazyLock::new(|| busy_world().snapshot());
        let mut bytes = SNAPSHOT.clone();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes[PAYLOAD_AT..]) = byte;
        }
        if let Ok(mut world) = World::restore(&sealed(bytes), Functions::new()) {
            world.step(3);
            for id in world.agents(None).id {
                prop_assert!(world.inspect(id).unwrap().x.is_finite());
            }
        }
    }
}

#[test]
fn a_replay_that_ends_elsewhere_opens_and_says_so() {
    let recording = busy_world().recording().replace("groupTestFive", "groupTestSix");
    let mut world = replayed(&recording);
    assert_eq!(world.tick(), 100);
    assert_eq!(world.matches_recording(), Some(false));
    assert!(world.messages().last().unwrap().contains("ended elsewhere"));
}

#[test]
fn a_recording_carries_the_built_ins_that_it_uses() {
    // Each built-in is a list of its kind, its name and its document.
    const NAME: usize = 1;
    const DOCUMENT: usize = 2;
    let mut recording: Value = serde_json::from_str(&busy_world().recording()).unwrap();
    let builtins = recording["builtins"].as_array_mut().unwrap();
    assert!(!builtins.iter().any(|entry| entry[NAME] == "orangeBird"));
    let blue_bird = builtins.iter_mut().find(|entry| entry[NAME] == "blueBird").unwrap();
    blue_bird[DOCUMENT]["body"]["maxSpeed"] = 1.into();
    assert_eq!(replayed(&recording.to_string()).agents(Some("blue")).speed, [1.0]);
}

#[test]
fn a_drag_adds_one_edit_a_tick() {
    let mut world = World::new("deer", Some(1)).unwrap();
    for step in 0..100 {
        world.set_player(Some([f64::from(step) / 10.0, 0.0])).unwrap();
        world.move_obstacle(2, [f64::from(step) / 7.0 - 7.0, 0.3]).unwrap();
        if step % 50 == 49 {
            world.step(1);
        }
    }
    for health in 1..50 {
        world.set("/prefabs/cyanDeer/health", &health.to_string()).unwrap();
    }
    // Two ticks each keep one move of the player and one of the obstacle, and the last the health.
    let recording: Value = serde_json::from_str(&world.recording()).unwrap();
    assert_eq!(recording["edits"].as_array().unwrap().len(), 5);
    assert_eq!(replayed(&world.recording()).matches_recording(), Some(true));
}

#[test]
fn a_missing_function_is_named() {
    let mut world = busy_world();
    world.define_action("graze", |_, _, _| Outcome::Success).unwrap();
    let errors = [
        refusal(&world.snapshot()),
        World::replay(&world.recording(), Functions::new(), None).err().unwrap(),
    ];
    assert!(errors.iter().all(|error| error.to_string().contains("\"graze\"")));
    let functions = Functions::new().action("graze", |_, _, _| Outcome::Success);
    assert!(World::restore(&world.snapshot(), functions).is_ok());
}
