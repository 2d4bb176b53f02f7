#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for world in flockwork_fuzz::in_plane_and_space("deer") {
        try_lines(text, world);
    }
});

fn try_lines(text: &str, mut world: flockwork::World) {
    let is_light = |line: &&str| {
        !line.split_whitespace().any(|word| flockwork_fuzz::is_heavy(&format!("count {word}")))
    };
    for line in text.lines().filter(is_light).take(12) {
        let before = world.hash();
        assert!(world.command(line).is_ok() || world.hash() == before);
        world.step(1);
    }
    flockwork_fuzz::exercise(world);
}
