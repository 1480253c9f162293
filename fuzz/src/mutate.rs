//! Changes to text that leave its syntax whole, so that they reach what lies behind the parser.

use shotlist_math::noise;
use std::ops::Range;

const NUMBERS: [&str; 20] = [
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "0.5",
    "1e-9",
    "1e-300",
    "90",
    "180",
    "179.99",
    "255",
    "65536",
    "86400",
    "1e12",
    "1e24",
    "-1e24",
    "1e308",
    "4294967295",
    "9223372036854775807",
];

/// Runs of the characters that numbers and names are made of.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let in_word = |pair: (usize, &u8)| {
        pair.1.is_ascii_alphanumeric()
            || b"_-".contains(pair.1)
            || *pair.1 == b'.' && text.get(pair.0 + 1).is_some_and(u8::is_ascii_digit)
    };
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.iter().enumerate().filter(|&pair| in_word(pair)) {
        match words.last_mut().filter(|word| word.end == at) {
            Some(word) => word.end += 1,
            None => words.push(at..at + 1),
        }
    }
    words
}

/// Half the time, replaces a number by an awkward one or a name by another of the text's. Otherwise libFuzzer mutates it.
pub fn mutate_text(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let choose = |draw: u64, count: usize| (noise::hash(seed.into(), draw) % count.max(1) as u64) as usize;
    let mut text = data[..size].to_vec();
    let is_number = |word: &Range<usize>| text[word.start].is_ascii_digit() || text[word.start] == b'-';
    let (numbers, names): (Vec<_>, Vec<_>) = words(&text).into_iter().partition(is_number);
    let (old, new) = match choose(0, 6) {
        0 | 1 if !numbers.is_empty() => (&numbers[choose(1, numbers.len())], NUMBERS[choose(2, NUMBERS.len())].into()),
        2 if !names.is_empty() => {
            (&names[choose(1, names.len())], text[names[choose(2, names.len())].clone()].to_vec())
        }
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    };
    text.splice(old.clone(), new);
    text.truncate(most);
    data[..text.len()].copy_from_slice(&text);
    text.len()
}
