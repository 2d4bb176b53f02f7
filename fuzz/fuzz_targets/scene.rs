#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if !flockwork_fuzz::is_heavy(text) {
        flockwork_fuzz::in_plane_and_space(text).for_each(flockwork_fuzz::exercise);
    }
});
