use crate::{FILM, assert_same_camera, sample, stage};
use shotlist::{Rate, Time};
use shotlist_exchange::{Export, Import, chan};

fn numbers(bytes: &[u8]) -> Vec<Vec<f64>> {
    let line = |line: &str| line.split('\t').map(|word| word.parse().unwrap()).collect();
    std::str::from_utf8(bytes).unwrap().lines().map(line).collect()
}

#[test]
fn the_default_order_is_a_film_s_own_pitch_yaw_and_roll() {
    let film = "format = 1\nactors.a.position = [7, 8, 9]\n[[shots]]\nname = 'a'\nlength = 1\n[[shots]]\nname = 'b'\nlength = '2f'\n\
        lens.fov = 30\ncamera = { position = [1, 2, 3], aim = { yaw = 40, pitch = -20, roll = 5 } }";
    let mut export = Export::default();
    export.shot = Some(1);
    assert_eq!(
        chan::export(&stage(film), &export).unwrap().bytes,
        b"24\t1\t2\t3\t-20\t40\t5\t30\n25\t1\t2\t3\t-20\t40\t5\t30\n"
    );
    (export.actor, export.first_frame) = (Some(0), Some(1001));
    assert_eq!(numbers(&chan::export(&stage(film), &export).unwrap().bytes)[1], [1002.0, 7.0, 8.0, 9.0, 0.0, 0.0, 0.0]);
}

#[test]
fn the_first_axis_named_is_turned_about_first() {
    // From −Z, a quarter turn about X looks up, and one about Y looks along −X. The second turn leaves either alone.
    for (order, forward) in [("xyz", [0.0, 1.0, 0.0]), ("YXZ", [-1.0, 0.0, 0.0])] {
        let mut import = Import::default();
        import.order = order.parse().unwrap();
        let film = chan::import("t", b"1 0 0 0 90 90 0 45", &import).unwrap().film;
        let found = sample(&stage(&film), Time::ZERO).camera.forward();
        assert!(glam::DVec3::from(found).distance(forward.into()) < 1e-6, "{order}: {found:?}");
    }
}

#[test]
fn every_order_comes_back_with_its_cut_and_never_flips() {
    let original = stage(FILM);
    for order in ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"] {
        let (mut export, mut import) = (Export::default(), Import::default());
        (export.order, import.order, import.rate) =
            (order.parse().unwrap(), order.parse().unwrap(), Rate::from_fps(29.97));
        let bytes = chan::export(&original, &export).unwrap().bytes;
        assert_same_camera(&stage(&chan::import("t", &bytes, &import).unwrap().film), &original);
    }
    let lines = numbers(&chan::export(&original, &Export::default()).unwrap().bytes);
    assert_eq!(lines[30][4..7], [0.0, 10.0, 360.0]);
    assert!(lines[31..].iter().all(|line| (line[5] - 30.0).abs() < 1e-6) && lines[60][4] < -119.0, "over the pole");
}

#[test]
fn files_read_as_people_save_them() {
    let read = |text: &[u8]| chan::import("t", text, &Import::default()).unwrap().film;
    let plain = read(b"1 0.5 0 0 0 -10 0 45\n2 1.5 0 0 0 -10 0 45\n");
    for text in [
        "\u{feff}# from Nuke\r\n1\t0.5\t0\t0\t0\t-10\t0\t45\r\n\r\n2.0  1.5 0 0 0 -1e1 0 45 # end",
        "frame;tx;ty;tz;rx;ry;rz;fov\n1;0,5;0;0;0;-10;0;45\n2;1,5;0;0;0;-10;0;45\n",
        "1,0.5,0,0,0,-10,0,45\r2, 1.5, 0, 0, 0, \u{2212}10, 0, 45",
    ] {
        assert_eq!(read(text.as_bytes()), plain);
        assert_eq!(read(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()), plain);
    }
    assert!(chan::import("t", b"1 0 0 0 0 0 0", &Import::default()).unwrap().warnings[0].contains("45°"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (second, expected) in [
        ("2 0 0 0 0", "line 2: 5 columns; expected 8 as above"),
        ("2 0 nan 0 0 0 0 45", "line 2: ty is `nan`; expected a number"),
        ("1 0 0 0 0 0 0 45", "line 2: frame 1 follows frame 1"),
        ("2 0 0 0 0 0 0 200", "line 2: the field of view is 200"),
        ("1e15 0 0 0 0 0 0 45", "line 2: frame 1000000000000000 is too far from the first"),
        ("9000000 0 0 0 0 0 0 45", "its camera does not make a film: "),
    ] {
        let error =
            chan::import("t", format!("1 0 0 0 0 0 0 45\n{second}").as_bytes(), &Import::default()).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
    assert_eq!(chan::import("t", b"", &Import::default()).unwrap_err().to_string(), "it has no frames");
}

#[test]
fn a_move_with_more_keys_than_a_film_holds_is_refused_for_that() {
    // Every column swings to and fro, so no key can be left out.
    let lines: String = (0..400_000).map(|frame| format!("{frame} {0} 0 0 {0} {0} {0} 4{0}\n", frame % 2)).collect();
    let error = chan::import("t", lines.as_bytes(), &Import::default()).unwrap_err().to_string();
    assert!(error.starts_with("its camera needs more keys than fit in a film") && error.contains("split"), "{error}");
}
