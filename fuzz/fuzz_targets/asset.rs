#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for world in flockwork_fuzz::in_plane_and_space("{ spawn: [{ prefab: yellowDeer, count: 2 }] }")
    {
        try_files(bytes, world);
    }
});

fn try_files(bytes: &[u8], mut world: flockwork::World) {
    if world.load_asset("t.csv", bytes).is_ok() {
        // It may rightly be refused, for a cell that is out of range.
        _ = world.spawn("yellowDeer", flockwork::Placement::table("t.csv"));
        return flockwork_fuzz::exercise(world);
    }
    if ["t.behavior", "t.group", "t.prefab"]
        .iter()
        .all(|file| world.load_asset(file, bytes).is_ok())
    {
        // Either may rightly be refused, for a missing parent or lookup.
        _ = (world.command("spawnPrefab t"), world.command("assign yellow t"));
        world.set_player(Some([1.0, 1.0])).unwrap();
        flockwork_fuzz::exercise(world);
    }
}
