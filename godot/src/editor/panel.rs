//! The bottom panel that scrubs the selected player's film, and shows it through the film's camera.

use crate::player::ShotlistPlayer;
use godot::classes::control::SizeFlags;
use godot::classes::texture_rect::{ExpandMode, StretchMode};
use godot::classes::{Button, HBoxContainer, HSlider, Label, Texture2D, TextureRect, VBoxContainer};
use godot::prelude::*;

pub struct ScrubPanel {
    pub root: Gd<VBoxContainer>,
    picture: Gd<TextureRect>,
    play: Gd<Button>,
    time: Gd<HSlider>,
    place: Gd<Label>,
    player: Option<Gd<ShotlistPlayer>>,
    /// The time that the player is showing.
    shown: Option<f64>,
}

impl ScrubPanel {
    pub fn new() -> Self {
        let (mut root, mut picture, mut row) =
            (VBoxContainer::new_alloc(), TextureRect::new_alloc(), HBoxContainer::new_alloc());
        let (mut play, mut time, mut place) = (Button::new_alloc(), HSlider::new_alloc(), Label::new_alloc());
        root.set_name("Shotlist");
        picture.set_expand_mode(ExpandMode::IGNORE_SIZE);
        picture.set_stretch_mode(StretchMode::KEEP_ASPECT_CENTERED);
        picture.set_custom_minimum_size(Vector2::new(0.0, 220.0));
        picture.set_v_size_flags(SizeFlags::EXPAND_FILL);
        play.set_text("Play");
        play.set_toggle_mode(true);
        time.set_name("ShotlistTime");
        time.set_step(0.0);
        time.set_h_size_flags(SizeFlags::EXPAND_FILL);
        time.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        place.set_custom_minimum_size(Vector2::new(260.0, 0.0));
        place.set_clip_text(true);
        row.add_child(&play);
        row.add_child(&time);
        row.add_child(&place);
        root.add_child(&picture);
        root.add_child(&row);
        Self { root, picture, play, time, place, player: None, shown: None }
    }

    pub fn edit(&mut self, player: Option<Gd<ShotlistPlayer>>) {
        self.put_back();
        self.player = player;
    }

    pub fn put_back(&mut self) {
        if let Some(player) = self.player.as_mut().filter(|player| player.is_instance_valid() && self.shown.is_some()) {
            player.bind_mut().end_preview();
        }
        self.shown = None;
        self.picture.set_texture(Gd::<Texture2D>::null_arg());
        self.place.set_text("Select a ShotlistPlayer.");
    }

    /// With `is_due`, it shows the film again even if the time is the same, since its properties may not be.
    pub fn update(&mut self, delta: f64, is_due: bool) {
        let is_wanted = |player: &Gd<ShotlistPlayer>| player.is_instance_valid() && player.is_inside_tree();
        let Some(mut player) = self.player.clone().filter(is_wanted).filter(|_| self.root.is_visible_in_tree()) else {
            return if self.shown.is_some() {
                self.put_back()
            };
        };
        let time =
            (self.time.get_value() + if self.play.is_pressed() { delta } else { 0.0 }) % (self.time.get_max() + 1e-6);
        self.time.set_value(time);
        if self.shown.replace(time) == Some(time) && !is_due {
            return;
        }
        let shown = player.bind_mut().preview(time);
        match shown {
            Ok((texture, length, shot)) => {
                self.picture.set_texture(&texture);
                self.time.set_max(length);
                self.place.set_text(&format!("{time:.2} s  {shot}"));
            }
            Err(cause) => self.place.set_text(&cause),
        }
    }
}
