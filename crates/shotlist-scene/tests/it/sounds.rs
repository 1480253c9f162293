//! Reading sound files. `.ci/checks/sounds.sh` covers the compressed formats, which need an encoder.

use shotlist::{Film, World};
use shotlist_scene::Assets;
use std::path::PathBuf;

fn wav(rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (size, block) = (data.len() as u32, 2 * u32::from(channels));
    let format = words(&[16, 1 | u32::from(channels) << 16, rate, rate * block, block | 16 << 16]);
    [b"RIFF", &words(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &words(&[size]), &data].concat()
}

fn save(bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Take 1.WAV");
    std::fs::write(&file, bytes).unwrap();
    (folder, file)
}

#[test]
fn channels_become_left_and_right() {
    let fold = 0.25 * std::f32::consts::FRAC_1_SQRT_2;
    let cases: [(&[i16], _); 3] = [
        (&[16384], [0.5, 0.5]),
        (&[16384, -8192], [0.5, -0.25]),
        (&[16384, 0, 8192, 9999, 0, 8192], [0.5 + fold, 2.0 * fold]),
    ];
    for (frame, expected) in cases {
        let (_folder, file) = save(&wav(8000, frame.len() as u16, &frame.repeat(4000)));
        assert_eq!(Assets::new().sound_length(&file), Ok(Some(0.5)));
        let (mut sound, mut frames) = (Assets::new().sound(&file).unwrap(), Vec::new());
        while sound.read(&mut frames).unwrap() {}
        assert_eq!((sound.rate(), frames.len(), frames[3999]), (8000, 4000, expected));
    }
}

#[test]
fn channels_fold_down_by_the_speakers_that_the_file_names() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    // 4.0 is the front pair, the centre and one behind. 6.1 adds the low frequencies, and the sides after that one.
    let four = [[1.0, 0.0], [0.0, 1.0], [half; 2], [0.5; 2]];
    let seven = [[1.0, 0.0], [0.0, 1.0], [half; 2], [0.0; 2], [0.5; 2], [half, 0.0], [0.0, half]];
    for (mask, shares) in [(0x107_u32, &four[..]), (0x70F, &seven)] {
        // Each frame sounds one speaker.
        let count = shares.len();
        let samples: Vec<i16> = (0..count * count).map(|at| if at % (count + 1) == 0 { 16384 } else { 0 }).collect();
        let mut bytes = wav(8000, count as u16, &samples);
        let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
        bytes.splice(36..36, [&[22, 0, 16, 0][..], &mask.to_le_bytes(), pcm].concat());
        (bytes[4], bytes[16], bytes[20], bytes[21]) = (bytes[4] + 24, 40, 0xFE, 0xFF);
        let (_folder, file) = save(&bytes);
        let (mut sound, mut frames) = (Assets::new().sound(&file).unwrap(), Vec::new());
        while sound.read(&mut frames).unwrap() {}
        assert_eq!(frames, shares.iter().map(|pair| pair.map(|share| 0.5 * share)).collect::<Vec<_>>());
    }
}

#[test]
fn faults_are_named() {
    let whole = wav(8000, 1, &[100; 8000]);
    let cases: [(&[u8], _); 6] = [
        (&whole[..16_000], "truncated: expected 16044 bytes, found 16000"),
        (&whole[..30], "truncated"),
        (b"", "empty"),
        (&[b'x'; 500], "not WAV, AIFF, FLAC"),
        (&wav(8000, 40_000, &[0; 10]), "40000 channels"),
        (&wav(7, 1, &[0; 10]), "sample rate is 7 Hz"),
    ];
    for (bytes, cause) in cases {
        let (_folder, file) = save(bytes);
        let sound = format!("sounds.s = {{ file = '{}', at = 0 }}", file.display());
        let film = Film::parse(&format!("format = 1\n{sound}\nshots = [{{ name = 'a', length = 1 }}]")).unwrap();
        let error = film.prepare(&Assets::new()).unwrap().warnings()[0].to_string();
        assert!(error.contains("Take 1.WAV: ") && error.contains(cause), "{error}");
    }
}
