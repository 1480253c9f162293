use shotlist_games::starlancer::{self, Mission, Script};
use shotlist_games::{Error, Exported};

use crate::files::dte::code::*;
use crate::files::dte::{CURVES, Dte, SHIPS, section};
use crate::files::{floats, put};
use crate::{assert_near, codes, edited, sample, stage};

fn mission() -> Mission {
    let mut dte = Dte::with_ships(10);
    dte.curve([1, 2, 4, 5], [[0.1, 0.0, 0.0], [0.0, 0.0, 1000.0], [1.0 / 3.0, 0.0, 20.0], [0.0, 7.0, -20.0]]);
    dte.curve([2, 3, 6, 7], [[0.0, 0.0, 1000.0], [500.0, 0.0, 2000.0], [0.0; 3], [0.0; 3]]);
    Mission::read(&dte.mark(8, 0, 0.3).part("main", &[&along(0, 4), START]).with_room(12)).unwrap()
}

fn film() -> String {
    starlancer::import(&mission(), &Script::scan(&mission()), "test").unwrap().film
}

fn export(film: &str) -> Result<Exported<Mission>, Error> {
    starlancer::export(&stage(film), &mission())
}

#[test]
fn an_unedited_film_changes_nothing() {
    let exported = export(&film()).unwrap();
    assert!(exported.made.as_bytes() == mission().as_bytes() && exported.warnings.is_empty());
}

#[test]
fn an_edit_changes_only_its_own_bytes() {
    let film = edited(&film(), "arriving = [0, 70, -200]", "arriving = [\"0.1km\", 70, -200]");
    let exported = export(&edited(&film, "at = 0.3", "at = 0.5")).unwrap();
    let mut expected = mission().as_bytes().to_vec();
    let (curves, ships) = (section(&expected, CURVES), section(&expected, SHIPS));
    put(&mut expected, curves + 0x34, &floats(&[-10.0]));
    [0x08, 0x1C].iter().for_each(|field| put(&mut expected, ships + 5 * 0x4C + field, &floats(&[10.0, -7.0, 1020.0])));
    put(&mut expected, ships + 8 * 0x4C + 0x44, &floats(&[0.5]));
    assert!(exported.made.as_bytes() == expected && exported.warnings.is_empty());
}

#[test]
fn moving_one_side_of_a_join_is_warned_of() {
    let exported = export(&edited(&film(), "point = [0, 0, -1000]", "point = [0, 90, -1000]")).unwrap();
    assert_eq!((exported.made.curves()[0].to, codes(&exported.warnings)), ([0.0, -90.0, 1000.0], vec!["jump"]));
}

#[test]
fn added_knots_and_paths_join_the_chain_with_the_films_shape() {
    let film = r#"
        format = 1
        [paths.curve-0]
        knots = [{ point = [0, 0, 0], handle = "post" }, { point = [90, 40, -500] }, { point = [0, 0, -1000], tangent = [5, 0, -9] }]
        markers = [{ name = "Point 8", segment = 2, at = 0.25 }]
        [paths.curve-2]
        points = [[500, 0, -2000], [900, 0, -2000]]
        [paths.sketch]
        points = [[0, 0, 0], [1, 1, 1]]
        [actors.post]
        position = [30, 0, -60]
        [[shots]]
        name = "look"
        length = 2
        camera.position = { path = "curve-0", timing = "segments" }
    "#;
    let exported = export(film).unwrap();
    let mission = Mission::read(exported.made.as_bytes()).unwrap();
    assert_eq!(mission.path(0).unwrap().curves(), [0, 3, 1, 2]);
    assert_eq!(
        (mission.markers(3), codes(&exported.warnings)),
        (&[(0.25, 8)][..], vec!["left-out", "new-curve", "new-curve"])
    );
    for (seconds, curve) in [(0.3, 0), (0.8, 0), (1.3, 3), (1.8, 3)] {
        let [x, y, z] = sample(&stage(film), seconds).camera.position.map(|coordinate| coordinate as f32);
        assert_near(mission.curves()[curve].eval(seconds.fract() as f32), [x, -y, -z], 1e-3);
    }
    for curve in [0, 2, 3].map(|curve| mission.curves()[curve]) {
        let position = |ship: Option<usize>| mission.ships()[ship.unwrap()].position;
        assert_eq!(curve.handles.map(position), curve.handle_positions());
    }
}

#[test]
fn a_film_that_does_not_fit_is_refused() {
    assert!(export("format = 1\n[[shots]]\nname = 'a'\nlength = 1").unwrap_err().to_string().contains("curve-0"));
    let error = export(&edited(&film(), "point = [0.1, 0, 0]", "point = [1e20, 0, 0]")).unwrap_err();
    assert!(error.to_string().starts_with("curve-0: a mission holds numbers within"), "{error}");
}
