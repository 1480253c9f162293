//! Reading the names that artists give to bones, clips and morphs.

/// The words of a name, in lower case and without numbers. `mixamorig:LeftUpLeg` has four.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut words, mut word, letters) = (Vec::new(), String::new(), Vec::from_iter(name.chars()));
    for (at, &letter) in letters.iter().enumerate() {
        // A capital starts a word after a small letter, or before one, as the T of `LThigh` does.
        let has_small =
            |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|letter| letter.is_lowercase());
        let starts_word = letter.is_uppercase() && (has_small(at.checked_sub(1)) || has_small(Some(at + 1)));
        if (starts_word || !letter.is_alphabetic()) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        word.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
    }
    words.extend((!word.is_empty()).then_some(word));
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_split_at_marks_numbers_and_capitals() {
        for (name, words) in [
            ("mixamorig:LeftUpLeg", "mixamorig left up leg"),
            ("DEF-upper_arm.L.001", "def upper arm l"),
            ("Bip01 LThigh", "bip l thigh"),
            ("HEAD", "head"),
        ] {
            assert_eq!(super::words(name).join(" "), words);
        }
    }
}
