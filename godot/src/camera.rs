//! Taking over from the game's camera, and giving it back.
//!
//! The film has a camera of its own, which is made the current one. So the game's is never changed, and can go on moving.

use crate::convert::{self, add_hidden, discard};
use godot::classes::camera_3d::KeepAspect;
use godot::classes::environment::{AmbientSource, BgMode, ToneMapper};
use godot::classes::{Camera3D, Environment, ProceduralSkyMaterial, Sky};
use godot::prelude::*;
use shotlist::{Lens, View};
use shotlist_host::Shown;

/// On a film's camera, this names the game's. A film that starts during another's blend goes back to that one.
const GAMES: &str = "shotlist_game_camera";
/// The far plane of a film with no game's camera to go by, in metres.
const FAR: f32 = 1e5;

pub struct FilmCamera {
    own: Gd<Camera3D>,
    game: Option<Gd<Camera3D>>,
    /// The game's environment, or a plain one.
    usual: Gd<Environment>,
    /// The sky, its share and the stops that the film's own environment was last made from.
    made_for: (Option<shotlist::Sky>, f64, f64),
}

impl FilmCamera {
    /// `parent` is where the film's own camera goes, and `current` is the one to take over from.
    pub fn take(parent: &Gd<Node>, current: Option<Gd<Camera3D>>) -> Self {
        let game =
            current.and_then(
                |camera| if camera.has_meta(GAMES) { camera.get_meta(GAMES).try_to().ok() } else { Some(camera) },
            );
        let mut own = add_hidden(parent, Camera3D::new_alloc());
        own.set_as_top_level(true);
        own.set_far(FAR);
        if let Some(game) = &game {
            own.set_meta(GAMES, &game.to_variant());
            for property in ["cull_mask", "environment", "attributes", "compositor", "far"] {
                own.set(property, &game.get(property));
            }
            // A physical camera's attributes would set the field of view.
            if game.get_attributes().is_some_and(|attributes| attributes.is_class("CameraAttributesPhysical")) {
                own.set("attributes", &Variant::nil());
            }
        }
        let usual = own.get_environment().or_else(|| own.get_world_3d()?.get_environment()).unwrap_or_else(|| {
            let mut plain = Environment::new_gd();
            plain.set_tonemapper(ToneMapper::LINEAR);
            plain
        });
        Self { own, game, usual, made_for: (None, 0.0, 0.0) }
    }

    pub fn display(&self) -> [f64; 2] {
        let size = self.own.get_viewport().map_or(Vector2::ONE, |viewport| viewport.get_visible_rect().size);
        size.to_array().map(|side| f64::from(side).max(1.0))
    }

    /// Where the game has its camera now.
    pub fn game_view(&self, aspect: f64) -> Option<View> {
        let game = self.game.as_ref().filter(|game| game.is_instance_valid() && game.is_inside_tree())?;
        let ([width, height], tangent) = (self.display(), (0.5 * f64::from(game.get_fov())).to_radians().tan());
        let tangent = if game.get_keep_aspect_mode() == KeepAspect::WIDTH { tangent * height / width } else { tangent };
        let mut lens = Lens::new(2.0 * tangent.atan().to_degrees(), aspect);
        lens.near = game.get_near().into();
        Some(View::new(convert::pose(game.get_camera_transform()), lens))
    }

    pub fn show(&mut self, shown: &Shown) {
        let (fov, far) = (shown.fov(self.display()), self.own.get_far());
        self.own.set_transform(convert::transform(shown.view.camera));
        self.own.set_perspective(fov as f32, (shown.view.lens.near as f32).clamp(1e-7 * far, 0.5 * far), far);
        if !self.own.is_current() {
            self.own.make_current();
        }
        let wanted = (shown.sky().copied(), shown.sky().map_or(0.0, |_| shown.share), shown.stops());
        let before = std::mem::replace(&mut self.made_for, wanted);
        if before == wanted {
            return;
        }
        let kept = self.own.get_environment().filter(|kept| *kept != self.usual && before.0 == wanted.0);
        let mut environment = kept.unwrap_or_else(|| with_sky(&self.usual, shown.sky()));
        environment.set_tonemap_exposure(self.usual.get_tonemap_exposure() * shown.stops().exp2() as f32);
        if let Some(sky) = shown.sky() {
            let level = std::array::from_fn(|channel| {
                (sky.zenith[channel] + sky.horizon[channel] + sky.ground[channel]) / 3.0 * sky.ambient
            });
            let own = self.usual.get_ambient_light_color() * self.usual.get_ambient_light_energy();
            environment.set_ambient_light_color(own.lerp(convert::color(level), shown.share));
        }
        self.own.set_environment(&environment);
    }

    pub fn give_back(self) {
        let is_ours = self.own.is_instance_valid() && self.own.is_current();
        if let Some(mut game) = self.game.filter(|game| is_ours && game.is_instance_valid()) {
            game.make_current();
        } else if is_ours {
            self.own.clone().clear_current();
        }
        discard(self.own);
    }
}

/// A copy of an environment, with the film's sky if it has one.
fn with_sky(usual: &Gd<Environment>, sky: Option<&shotlist::Sky>) -> Gd<Environment> {
    let mut environment = usual.duplicate_resource();
    let Some(sky) = sky else { return environment };
    let (mut material, mut dome) = (ProceduralSkyMaterial::new_gd(), Sky::new_gd());
    material.set_sky_top_color(convert::color(sky.zenith));
    material.set_sky_horizon_color(convert::color(sky.horizon));
    material.set_ground_horizon_color(convert::color(sky.horizon));
    material.set_ground_bottom_color(convert::color(sky.ground));
    material.set_sun_angle_max(0.0);
    dome.set_material(&material);
    environment.set_background(BgMode::SKY);
    environment.set_sky(&dome);
    environment.set_ambient_source(AmbientSource::COLOR);
    environment.set_ambient_light_energy(1.0);
    environment
}
