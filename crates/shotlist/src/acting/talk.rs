//! What a body does as it speaks and listens: its lips, its face, its head and its hands.

use crate::data::Anatomy;
use glam::DVec3;
use shotlist_math::noise;
use shotlist_pose::{Bone, Limb, Mouth, Posing, Side, about, smooth, yaw};
use std::f64::consts::TAU;
use std::sync::Arc;

/// The degrees by which a jaw bone drops for the widest vowel.
const JAW: f64 = 14.0;
const NOD_SECONDS: f64 = 0.9;

/// One line, as its speaker performs it. Times are seconds.
pub(super) struct Utterance {
    pub span: [f64; 2],
    pub mouth: Arc<Mouth>,
    /// The morph targets of its expression.
    pub expression: Vec<usize>,
    /// When its hands beat time, and how freely each does.
    pub beating: ([f64; 2], [f64; 2]),
    pub seed: u64,
    /// When a game gave it, and when it moved on. They are infinite for a line of the script.
    pub window: [f64; 2],
}

#[derive(Default)]
pub(crate) struct Talk {
    /// Both are in order.
    pub(super) utterances: Vec<Utterance>,
    pub(super) nods: Vec<f64>,
}

/// It rises from the start of a span, and has fallen again by its end.
fn presence(time: f64, [start, end]: [f64; 2], fade: f64) -> f64 {
    smooth((time - start) / fade) * smooth((end - time) / fade)
}

impl Talk {
    /// The lines that may show at a time: one that is coming or being said, and the one before.
    fn near(&self, time: f64) -> &[Utterance] {
        let begun = self.utterances.partition_point(|said| said.window[0].max(said.span[0] - 0.4) <= time);
        &self.utterances[begun.saturating_sub(2)..begun]
    }

    pub fn shape_face(&self, time: f64, anatomy: &Anatomy, morphs: &mut [f64]) {
        for said in self.near(time) {
            anatomy.lips.show(&said.sound_at(time).0, morphs);
            let worn = 0.85 * said.allowance(time) * presence(time, [said.span[0] - 0.3, said.span[1] + 0.9], 0.4);
            said.expression.iter().for_each(|&morph| morphs[morph] = morphs[morph].max(worn));
        }
    }

    /// `arms` is how far the arms are free of everything else that moves them.
    pub fn move_body(&self, time: f64, anatomy: &Anatomy, arms: f64, body: &mut Posing) {
        let pitch = |degrees| about(DVec3::X, degrees);
        for said in self.near(time).iter().filter(|said| time < said.span[1] + 0.7) {
            let ((shape, stress), here) = (
                said.sound_at(time),
                said.allowance(time) * presence(time, [said.span[0] - 0.3, said.span[1] + 0.4], 0.4),
            );
            let wave =
                |salt: u64, hertz: f64| libm::sin(TAU * (hertz * time + noise::signed(noise::hash(said.seed, salt))));
            let has_jaw = anatomy.humanoid.own_node(Bone::Jaw).is_some();
            if let Some(head) = body.rotation(Bone::Head).filter(|_| has_jaw && anatomy.lips.is_empty()) {
                body.turn(Bone::Jaw, head * pitch(-JAW * Mouth::opening(&shape)) * head.inverse());
            }
            // With no mouth, it is the head that must show who is speaking.
            let emphasis = if has_jaw || !anatomy.lips.is_empty() { 5.0 } else { 11.0 };
            body.turn(
                Bone::Head,
                yaw(2.0 * here * wave(0, 0.37))
                    * about(DVec3::Z, 2.5 * here * wave(1, 0.23))
                    * pitch(here * emphasis * (0.35 - stress)),
            );
            for (side, freedom) in Side::BOTH.into_iter().zip(said.beating.1) {
                let weight = arms * freedom * said.allowance(time) * presence(time, said.beating.0, 0.55);
                if weight > 0.0 {
                    let beat = 0.7 * wave(2 + side as u64, 0.8) + 1.2 * (stress - 0.4);
                    body.turn(Bone::UpperArm(side), pitch(weight * (14.0 + 4.0 * beat)));
                    body.turn(
                        Bone::Forearm(side),
                        yaw(-side.sign() * weight * (14.0 + 10.0 * wave(4, 0.4)))
                            * pitch(weight * (46.0 + 11.0 * beat)),
                    );
                    body.attach_end(Limb::Arm(side));
                }
            }
        }
        if let Some(share) = self.nods[..self.nods.partition_point(|&nod| nod <= time)]
            .last()
            .map(|nod| (time - nod) / NOD_SECONDS)
            .filter(|&share| share < 1.0)
        {
            body.turn(Bone::Head, pitch(-4.5 * (1.0 - libm::cos(2.0 * TAU * share)) * (1.0 - 0.6 * share)));
        }
    }
}

impl Utterance {
    /// It eases a live line in from when it was given, and out from when it was stopped.
    fn allowance(&self, time: f64) -> f64 {
        presence(time, [self.window[0], self.window[1] + 0.4], 0.4)
    }
    /// A line that is shorter than its recording closes the mouth as it ends.
    fn sound_at(&self, time: f64) -> (shotlist_pose::Visemes, f64) {
        let ((shape, stress), left) =
            (self.mouth.at(time - self.span[0]), smooth((self.span[1].min(self.window[1] + 0.06) - time) / 0.06));
        (
            shape.map(|weight| weight * left),
            stress * smooth((time - self.span[0] + 0.05) / 0.15) * smooth((self.span[1] - time) / 0.15),
        )
    }
}
