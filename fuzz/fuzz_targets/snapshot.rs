#![no_main]

// The input is a payload. Without a right header, hardly any would get past the checksum.
libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    for version in 1..=flockwork::boundary::NEWEST_SNAPSHOT_VERSION {
        let bytes = flockwork::boundary::seal_snapshot(payload, version);
        if let Ok(world) = flockwork::World::restore(&bytes, flockwork::Functions::new()) {
            flockwork_fuzz::exercise(world);
        }
    }
});
