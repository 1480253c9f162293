//! The H.264 level, by which a stream tells a player how fast a decoder it needs.
//!
//! OpenH264 works the level out as if no video ran at over 60 frames a second, and knows none above 5.2.

/// From table A-1 of ITU-T H.264: `level_idc`, the most macroblocks a second, and the most macroblocks in a frame.
/// Levels that differ from the one before only in bit rate are left out.
const LEVELS: [(u8, u32, u32); 17] = [
    (10, 1_485, 99),
    (11, 3_000, 396),
    (12, 6_000, 396),
    (13, 11_880, 396),
    (21, 19_800, 792),
    (22, 20_250, 1_620),
    (30, 40_500, 1_620),
    (31, 108_000, 3_600),
    (32, 216_000, 5_120),
    (40, 245_760, 8_192),
    (42, 522_240, 8_704),
    (50, 589_824, 22_080),
    (51, 983_040, 36_864),
    (52, 2_073_600, 36_864),
    (60, 4_177_920, 139_264),
    (61, 8_355_840, 139_264),
    (62, 16_711_680, 139_264),
];

/// With `level_idc` 11, this flag in a sequence parameter set means level 1b.
const CONSTRAINT_SET_3: u8 = 0x10;

/// Raises the level in a sequence parameter set to the lowest that allows this size and rate, or else to the highest.
/// A stream that keeps to one level keeps to every higher one, so nothing else in it has to change.
pub(super) fn raise(parameter_set: &mut [u8], size: [usize; 2], fps: f64) {
    let blocks = (size[0].div_ceil(16) * size[1].div_ceil(16)) as f64;
    let allows = |&&(_, per_second, per_frame): &&(u8, u32, u32)| {
        blocks * fps <= f64::from(per_second) && blocks <= f64::from(per_frame)
    };
    let needed = LEVELS.iter().find(allows).unwrap_or(&LEVELS[LEVELS.len() - 1]).0;
    if let [_header, _profile, flags, level, ..] = parameter_set
        && *level < needed
    {
        (*flags, *level) = (*flags & !CONSTRAINT_SET_3, needed);
    }
}
