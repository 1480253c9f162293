//! `[[shots.expect]]`.

use crate::{assert_clean, assert_codes, assert_near, check, only};
use shotlist::Severity;

/// The ship is 60 m long and closes from 4 km to 40 m, so it is at 400 m half way. The shot starts at 1 s.
fn film(expectation: &str) -> String {
    format!(
        r#"
        actors.ship.shape.box = [2, 1, 60]
        actors.ghost = {{ position = [0, 0, 10], shape.sphere = 1, visible = false }}
        actors.display = {{ position = [0, -0.1, -0.5], counter = {{ signal = "rounds", height = 0.02, recess = 0.01 }} }}
        actors.askew = {{ position = [0, 0.1, -0.5], aim.yaw = 60, counter = {{ signal = "rounds", recess = 0.01 }} }}
        cues.fire.at = [2, 4]
        signals.rounds = {{ count = "fire", from = 12, step = -1 }}
        [[shots]]
        name = "before"
        length = 1
        actors.ship.visible = false
        [[shots]]
        name = "pass"
        length = 4
        lens.fov.keys = [{{ at = 3, value = 45 }}, {{ at = 4, value = 44 }}]
        actors.ship.position.screen = [{{ at = 0, x = 0.2, y = 0.3, range = 4000 }}, {{ at = 4, x = 0.6, y = 0.5, range = 40 }}]
        effects.haze.keys = [{{ at = 0, value = 0 }}, {{ at = 4, value = 1 }}]
        titles.name = {{ text = "HOME", screen = [0.5, 0.8], at = 1, length = 2, fade_in = 1 }}
        expect = [{{ {expectation} }}]"#
    )
}

#[test]
fn each_claim_holds_when_true_and_fails_when_false() {
    // 60 / (2 × tan 22.5° × 16/9 × 400) = 0.1018, and a 2 cm digit at half a metre is 52 pixels of 1080.
    for twins in [
        r#"actor = "ship", at = 2, screen = [«0.42¦0.4», 0.4]"#,
        r#"actor = "ship", at = 2, width = «0.1022¦0.1018», within = 0.0001"#,
        r#"actor = "ship", at = 2, range = «406¦403»"#,
        r#"actor = "ship", at = "pass.end", range = «44¦40», within = 0"#,
        r#"actor = "ghost", visible = «true¦false»"#,
        r#"actor = "ship", in_frame = «false¦true»"#,
        r#"actor = "ghost", in_frame = «true¦false»"#,
        r#"actor = "«ghost¦ship»", at = 0, screen = [0.2, 0.3]"#,
        r#"actor = "display", until = 3, readable = «53¦52»"#,
        r#"actor = "«askew¦display»", readable = 10"#,
        r#"actor = "«ship¦display»", readable = 10"#,
        r#"title = "name", at = 1.5, opacity = «0.6¦0.5»"#,
        r#"title = "name", screen = [0.5, «0.7¦0.8»]"#,
        r#"signal = "rounds", at = "fire", value = «12¦11»"#,
        r#"signal = "rounds", at = "fire", until = "fire.2«  + 1f¦»", value = 11"#,
        r#"effect = "haze", at = 1, value = «0.3¦0.25»"#,
        r#"locked = true«¦, until = 3»"#,
        r#"locked = false«, until = 3¦»"#,
        r#"locked = true, at = «3.5¦1»"#,
    ] {
        let finding = only("expect", &film(&crate::twins::pick(twins, 0)));
        assert_eq!((finding.diagnostic.severity, finding.shot), (Severity::Error, 1), "{twins}");
        assert!(!finding.diagnostic.message.contains("examined nothing"), "{twins}");
        assert_clean(&film(&crate::twins::pick(twins, 1)));
    }
}

#[test]
fn a_stretch_reports_its_worst_frame_once() {
    let finding = only("expect", &film(r#"effect = "haze", value = 0"#));
    assert_eq!(finding.frame, 119);
    assert_near(finding.value, 1.0, 0.003);
}

#[test]
fn an_instant_between_samples_is_examined_exactly() {
    assert_clean(&film(r#"effect = "haze", at = 1.001, value = 0.25025, within = 0"#));
    only("expect", &film(r#"effect = "haze", at = 1.001, until = 1.002, value = 0.25, within = 0.0001"#));
}

#[test]
fn an_actor_of_parts_is_measured_whole_between_samples() {
    // Two 2 m balls, 10 m apart: 12 / (2 × tan 45° × 16/9 × 100) = 0.03375. They are gone by the second instant.
    let film = |claim: &str| {
        format!(
            "lens.fov = 90
            actors.pair = {{ position = [0, 0, -100] }}
            actors.arm = {{ parent = 'pair', position = [5, 0, 0] }}
            actors.near = {{ parent = 'pair', position = [-5, 0, 0], shape.sphere = 1 }}
            actors.far = {{ parent = 'arm', shape.sphere = 1 }}
            actors.other = {{ position = [30, 0, -100], shape.sphere = 1 }}
            [[shots]]
            name = 'one'
            length = 1
            actors.pair.visible.keys = [{{ at = 0, value = true }}, {{ at = 0.502, value = false }}]
            expect = [{{ actor = 'pair', at = 0.501, width = 0.03375, within = 1e-9 }}, {{ actor = 'pair', at = 0.503, {claim} }}]"
        )
    };
    assert_clean(&film("in_frame = false"));
    only("expect", &film("in_frame = true"));
}

#[test]
fn each_claim_of_an_expectation_is_a_finding() {
    assert_codes(&check(&film(r#"actor = "ship", at = 2, range = 1, visible = false"#)), &["expect"; 2]);
}

#[test]
fn an_expectation_that_examines_nothing_fails() {
    for void in [
        r#"actor = "ship""#,
        r#"actor = "ship", at = 5, visible = true"#,
        r#"actor = "ship", at = "before.start", visible = true"#,
        r#"actor = "ship", at = 2, until = 2, visible = true"#,
        r#"actor = "ship", until = 9, visible = true"#,
        r#"title = "name", at = 0.5, screen = [0.5, 0.8]"#,
    ] {
        assert!(only("expect", &film(void)).diagnostic.message.contains("examined nothing"), "{void}");
    }
}
