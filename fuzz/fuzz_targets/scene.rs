#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if !flockwork_fuzz::is_heavy(text)
        && let Ok(world) = flockwork::World::new(text, Some(1))
    {
        flockwork_fuzz::exercise(world);
    }
});
