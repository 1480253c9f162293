//! Missions, their scripts, their compression and their archives.
#![no_main]

use shotlist_fuzz::{seeds, survive};

libfuzzer_sys::fuzz_target!(init: seeds::sow("starlancer", [survive::mission(), survive::mission_archive(), survive::compressed()]), |bytes: &[u8]| {
    survive::as_mission(bytes);
    survive::as_mission_archive(bytes);
    survive::as_compressed(bytes);
});
