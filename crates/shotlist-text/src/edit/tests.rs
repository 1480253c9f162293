use super::ParsedFile;
use crate::node::Step;

fn parsed(text: &str) -> ParsedFile {
    ParsedFile::parse(text.to_owned()).unwrap()
}

fn path(text: &str) -> Vec<Step> {
    text.split('.').map(|step| step.parse::<usize>().map_or(step.into(), Step::from)).collect()
}

/// Checks a change with both kinds of line end.
fn changes(before: &str, after: &str, change: impl Fn(&ParsedFile) -> Result<ParsedFile, String>) {
    for newline in ["\n", "\r\n"].into_iter().filter(|newline| *newline == "\n" || before.contains('\n')) {
        let [before, after] = [before, after].map(|text| text.replace('\n', newline));
        assert_eq!(change(&parsed(&before)).unwrap().text(), after);
    }
}

#[test]
fn setting_a_value_keeps_everything_round_it() {
    changes("a  =  1   # why\nb = 2\n", "a  =  5   # why\nb = 2\n", |s| s.set(&path("a"), "5"));
    changes("a = {b=[1,  2]}\n", "a = {b=[1,  7]}\n", |s| s.set(&path("a.b.1"), "7"));
}

#[test]
fn a_new_key_joins_its_closest_relatives_in_their_style() {
    for (before, at, after) in [
        ("a = { b = 1 } # c\n", "a.n", "a = { b = 1, n = 9 } # c\n"),
        ("a = {}\n", "a.n.m", "a = { n.m = 9 }\n"),
        ("a.b = 1 # c\nz = 2\n", "a.n", "a.b = 1 # c\na.n = 9\nz = 2\n"),
        ("[[s]]\n  x = 1\n[s.t]\ny = 2\n", "s.0.n.m", "[[s]]\n  x = 1\n  n.m = 9\n[s.t]\ny = 2\n"),
        ("[[s]] # c\n[s.t.u]\ny = 2\n", "s.0.t.n", "[[s]] # c\nt.n = 9\n[s.t.u]\ny = 2\n"),
        ("[a]\nb = [\n 1,\n]", "a.two words", "[a]\nb = [\n 1,\n]\n\"two words\" = 9"),
    ] {
        changes(before, after, |s| s.set(&path(at), "9"));
    }
}

#[test]
fn a_dotted_table_can_be_replaced_by_a_value() {
    changes("p.a = 1\nq = 2\np.b = 3\n", "q = 2\np = [0]\n", |s| s.set(&path("p"), "[0]"));
}

#[test]
fn removing_takes_one_comma_or_one_line() {
    for (before, at, after) in [
        ("a = [1, 2, 3]\n", "a.0", "a = [2, 3]\n"),
        ("a = [1, 2, 3]\n", "a.2", "a = [1, 2]\n"),
        ("a = [\n  1, # one\n  2, # two\n  3,\n]\n", "a.1", "a = [\n  1, # one\n  3,\n]\n"),
        ("a = [\n  1, 2,\n]\n", "a.0", "a = [\n  2,\n]\n"),
        ("a = { b = 1, c.d = 2, e = 3 }\n", "a.c", "a = { b = 1, e = 3 }\n"),
        ("a = { b = 1, c = 2 }\n", "a.b", "a = { c = 2 }\n"),
        ("a = 1\nb = 2", "b", "a = 1"),
        ("a = 1\n\n# first\n[[s]]\n[s.t]\nx = 1\n\n# second\n[[s]]\n", "s.0", "a = 1\n\n# second\n[[s]]\n"),
    ] {
        changes(before, after, |s| s.remove(&path(at)));
    }
}

#[test]
fn a_new_item_is_laid_out_like_its_neighbours() {
    for (before, index, after) in [
        ("a = [{ k = 1 }]\n", 1, "a = [{ k = 1 }, { k = 9 }]\n"),
        ("a = [{k = 1}]\n", 0, "a = [{k = 9}, {k = 1}]\n"),
        ("a = [\n\t{ k = 1 }, # one\n]\n", 1, "a = [\n\t{ k = 1 }, # one\n\t{ k = 9 },\n]\n"),
        ("a = [\n  { k = 1 } # one\n]\n", 1, "a = [\n  { k = 1 }, # one\n  { k = 9 }\n]\n"),
        ("[[a]]\nk = 1\n\n[b]\n", 1, "[[a]]\nk = 1\n\n[[a]]\nk = 9\n\n[b]\n"),
    ] {
        changes(before, after, |s| s.insert_table(&path("a"), index, &[("k", "9".into())]));
    }
}

#[test]
fn a_section_moves_with_its_comment_and_its_own_sections() {
    let [a, b, c] = ["# A\n[[s]]\nn = 1\n[[s.e]]\nx = 1 # x", "[[s]]\nn = 2", "# C\n[[s]]\nn = 3"];
    changes(&format!("{a}\n\n[k]\n\n{b}\n\n{c}"), &format!("{b}\n\n[k]\n\n{c}\n\n{a}"), |s| {
        s.move_item(&path("s"), 0, 2)
    });
}

#[test]
fn a_section_with_another_inside_it_is_not_moved() {
    let error = parsed("[[s]]\n[k]\n[s.t]\n[[s]]\n").move_item(&path("s"), 0, 1).unwrap_err();
    assert!(error.contains("in the middle"), "{error}");
}

#[test]
fn a_line_of_a_long_text_is_not_taken_for_a_comment() {
    changes("[[s]]\nt = '''\n# x'''\n[[s]]\n", "[[s]]\n[[s]]\nt = '''\n# x'''\n", |s| s.move_item(&path("s"), 1, 0));
}

#[test]
fn a_replaced_table_stays_where_it_was_and_keeps_its_comments() {
    for (before, after) in [
        ("# above\na.p = [ # in\n1] # after\nz = '# text'\n", "# above\n# in\n# after\na.p.k = [\n9]\nz = '# text'\n"),
        ("a.p.x = 1\nz = 2\na.p.y = 2 # y\n", "# y\na.p.k = [\n9]\nz = 2\n"),
        ("[a]\nz = 1\n[a.p] # head\nx = 1\n", "[a]\nz = 1\n# head\np.k = [\n9]\n"),
        ("a = { z = 1, p = [ # in\n1] }\n", "a = { z = 1, p.k = [\n# in\n9] }\n"),
    ] {
        changes(before, after, |s| s.replace_table(&path("a.p"), &[("k", "[\n9]".into())]));
    }
}
