//! Snapshots and recordings.

use crate::*;
use flockwork::{Assignment, Error, ErrorCode, Functions};
use proptest::prelude::*;
use proptest::sample::select;

/// Makes one of many edits, some of which are refused.
fn edit(world: &mut World, (which, pick, x, y): (u32, usize, f64, f64)) -> Result<(), Error> {
    let ids = world.agents(None).id;
    let some: Vec<u32> = ids.iter().copied().skip(pick % 5).step_by(3).take(6).collect();
    let label = ["yellow", "blue", "magenta", "bugs", "herd"][pick % 5];
    let prefab =
        ["deer", "yellowDeer", "blueBird", "bug", "orangeBird", "blackDeer", "magentaDeer"]
            [pick % 7];
    let tree = ["critter", "flock", "run", "mine"][pick % 4];
    match which {
        0 => world.spawn(prefab, Placement::disc([x, y], 2.0).count(4)).map(drop),
        1 => world.remove(&some[..some.len().min(2)]),
        2 => world.add_obstacle(&json!({ "shape": "polygon", "points": [[x, y], [x + 1.1, y], [x, y + 0.7]] }).to_string()).map(drop),
        3 | 4 => world.move_obstacle(1 + pick as u32 % 3, [x, y]),
        5 | 6 => world.set_player((pick % 4 > 0).then_some([x, y])),
        7 | 8 => world.set(&format!("/prefabs/{prefab}/body/radius"), &(0.01 + x.abs() / 20.0).to_string()),
        9 => world.command(["loadTestData", "groupTestOne", "groupTestTwo", "groupTestThree", "groupTestFour", "groupTestFive", "nuke"][pick % 7]).map(drop),
        10 => world.assign(label, Assignment::Tree(tree), Some("red")).map(drop),
        11 => world.assign(label, Assignment::Unison(tree), None).map(drop),
        12 => world.assign(label, [Assignment::Brain("unstick"), Assignment::Steering("{ noise: 1, rules: [{ type: wander }] }")][pick % 2], None).map(drop),
        13 => world.restore_minds(label).map(drop),
        14 => world.tag(&some, label),
        15 => world.join(label, &some),
        16 => world.leave(&some),
        17 => world.hit(ids.get(pick % 30).copied().unwrap_or(0), 30.0),
        18 => world.set_speed(label, x.abs()).map(drop),
        19 => world.load_asset(&format!("{tree}.behavior"), format!("{{ sequence: [{{ sleep: {{ time: {} }} }}, {{ lookup: {{ tree: stray }} }}] }}", y.abs())).map(drop),
        _ => world.set(["/dt", "/bounds/type", "/spawn/0/count"][pick % 3], ["0.02", "wrap", "7"][pick % 3]),
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_snapshot_and_a_replay_go_on_to_the_hash_of_the_original(
        scene in select(&["deer", "menagerie", "swarm", "three-flocks", "predator", "meadow"][..]),
        seed: u32,
        steps in proptest::collection::vec(((0u32..21, 0usize..420, -4.0..4.0, -4.0..4.0), prop_oneof![Just(0u64), 0u64..25]), 1..40),
        cut: proptest::sample::Index,
    ) {
        let mut world = World::new(scene, Some(seed)).unwrap();
        let mut copy = None;
        for (index, &(change, ticks)) in steps.iter().enumerate() {
            if index == cut.index(steps.len()) {
                copy = Some(World::restore(&world.snapshot(), Functions::new()).unwrap());
            }
            for it in [Some(&mut world), copy.as_mut()].into_iter().flatten() {
                let before = it.hash();
                prop_assert!(edit(it, change).is_ok() || it.hash() == before);
                it.step(ticks);
            }
        }
        let copy = copy.unwrap();
        let mut all = [&world, &copy].map(|it| World::replay(&it.recording(), Functions::new(), None).unwrap()).into_iter().collect::<Vec<_>>();
        prop_assert!(all.iter().all(|it| it.matches_recording() == Some(true)));
        all.extend([copy, World::restore(&world.snapshot(), Functions::new()).unwrap()]);
        world.step(20);
        for mut other in all {
            other.step(20);
            prop_assert_eq!(other.hash(), world.hash());
        }
    }
}

fn busy() -> World {
    let mut world = World::new("deer", Some(5)).unwrap();
    [
        "loadTestData",
        "groupTestOne",
        "groupTestThree",
        "groupTestFive",
        "spawnPrefab bug",
        "spawnPrefab blueBird",
    ]
    .iter()
    .for_each(|line| drop(world.command(line).unwrap()));
    world.step(100);
    world
}

fn refusal(bytes: &[u8]) -> Error {
    World::restore(bytes, Functions::new()).err().expect("it is refused")
}

/// Gives changed bytes the header that the format's description asks for.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len() as u64 - 28;
    let words = bytes[28..]
        .chunks(8)
        .map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    let sum = [length].into_iter().chain(words).fold(0u64, |sum, word| {
        let z = (sum ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    });
    bytes[12..28].copy_from_slice(&[length.to_le_bytes(), sum.to_le_bytes()].concat());
    bytes
}

#[test]
fn a_snapshot_that_is_cut_flipped_or_newer_is_refused_with_the_reason() {
    let bytes = busy().snapshot();
    for index in 1..bytes.len() {
        assert!(refusal(&bytes[..index]).to_string().contains("cut short"));
        let mut flipped = bytes.clone();
        flipped[index] ^= 0x10;
        assert_eq!(
            refusal(&flipped).code(),
            if (8..12).contains(&index) { ErrorCode::Version } else { ErrorCode::Corrupt }
        );
    }
}

#[test]
fn a_well_formed_snapshot_with_impossible_contents_is_refused() {
    let bytes = busy().snapshot();
    assert!(World::restore(&sealed(bytes.clone()), Functions::new()).is_ok());
    // The payload starts with the seed, the tick and the count, here one byte each.
    let claiming = |at: usize, varint: &[u8]| {
        refusal(&sealed([&bytes[..at], varint, &bytes[at + 1..]].concat()))
    };
    assert_eq!(claiming(29, &[255, 255, 255, 255, 255, 255, 255, 1]).code(), ErrorCode::Limit);
    assert_eq!(claiming(30, &[255, 255, 255, 255, 15]).code(), ErrorCode::Limit);
    assert!(claiming(30, &[255, 255, 63]).to_string().contains("more agents than it holds"));
    // The last agent is a bird, and ends with its heading, its speed and an absent life.
    for (back, number) in [(5, f32::NAN), (9, 5.0), (17, 1e9)] {
        let mut changed = bytes.clone();
        changed[bytes.len() - back..][..4].copy_from_slice(&number.to_le_bytes());
        assert!(refusal(&sealed(changed)).to_string().contains("impossible"));
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_snapshot_that_opens_runs(changes in proptest::collection::vec((any::<proptest::sample::Index>(), prop_oneof![0u8..4, any::<u8>()]), 1..3)) {
        static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| busy().snapshot());
        let mut bytes = BYTES.clone();
        changes.into_iter().for_each(|(index, byte)| bytes[28 + index.index(BYTES.len() - 28)] = byte);
        if let Ok(mut world) = World::restore(&sealed(bytes), Functions::new()) {
            world.step(3);
            prop_assert!(world.agents(None).id.iter().all(|&id| world.inspect(id).unwrap().x.is_finite()));
        }
    }
}

#[test]
fn a_replay_that_ends_elsewhere_opens_and_says_so() {
    let recording = busy().recording().replace("groupTestFive", "groupTestSix");
    let mut world = World::replay(&recording, Functions::new(), None).unwrap();
    assert_eq!((world.tick(), world.matches_recording()), (100, Some(false)));
    assert!(world.messages().last().unwrap().contains("ended elsewhere"));
}

#[test]
fn a_recording_carries_the_built_ins_that_it_uses() {
    let mut recording: Value = serde_json::from_str(&busy().recording()).unwrap();
    let builtins = recording["builtins"].as_array_mut().unwrap();
    assert!(!builtins.iter().any(|entry| entry[1] == "orangeBird"));
    builtins.iter_mut().find(|entry| entry[1] == "blueBird").unwrap()[2]["body"]["maxSpeed"] =
        1.into();
    assert_eq!(
        World::replay(&recording.to_string(), Functions::new(), None)
            .unwrap()
            .agents(Some("blue"))
            .speed,
        [1.0]
    );
}

#[test]
fn a_drag_adds_one_edit_a_tick() {
    let mut world = World::new("deer", Some(1)).unwrap();
    for step in 0..100 {
        world.set_player(Some([f64::from(step) / 10.0, 0.0])).unwrap();
        world.move_obstacle(2, [f64::from(step) / 7.0 - 7.0, 0.3]).unwrap();
        world.step((step % 50 == 49).into());
    }
    (1..50).for_each(|step| world.set("/prefabs/cyanDeer/health", &step.to_string()).unwrap());
    assert_eq!(
        serde_json::from_str::<Value>(&world.recording()).unwrap()["edits"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    assert_eq!(
        World::replay(&world.recording(), Functions::new(), None).unwrap().matches_recording(),
        Some(true)
    );
}

#[test]
fn a_missing_function_is_named() {
    let mut world = busy();
    world.define_action("graze", |_, _, _| flockwork::Outcome::Success).unwrap();
    let errors = [
        refusal(&world.snapshot()),
        World::replay(&world.recording(), Functions::new(), None).err().unwrap(),
    ];
    assert!(errors.iter().all(|error| error.to_string().contains("\"graze\"")));
    assert!(
        World::restore(
            &world.snapshot(),
            Functions::new().action("graze", |_, _, _| flockwork::Outcome::Success)
        )
        .is_ok()
    );
}
