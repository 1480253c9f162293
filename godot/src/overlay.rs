//! What lies over the picture: bars, fades, titles, subtitles and options.

use crate::convert::{self, add_hidden, discard};
use crate::film::Opened;
use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::node::AutoTranslateMode;
use godot::classes::object::ConnectFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, CanvasLayer, ColorRect, Control, Font, Label, Theme, ThemeDb, VBoxContainer, box_container,
};
use godot::global::{HorizontalAlignment, VerticalAlignment};
use godot::obj::NewAlloc;
use godot::prelude::*;
use shotlist::{Align, Choice, Title};
use shotlist_host::Shown;

/// The type variations that a theme may style, each with the class that it is a variation of.
const SUBTITLE: [&str; 2] = ["ShotlistSubtitle", "Label"];
const OPTION: [&str; 2] = ["ShotlistOption", "Button"];
const TITLE: [&str; 2] = ["ShotlistTitle", "Label"];
/// The height of a capital in the usual fonts, in ems, and that of a subtitle's as a share of the picture's height.
const CAPITAL: f64 = 0.72;
const SUBTITLE_SIZE: f64 = 0.03;

/// How a player has asked for its overlay to look.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub theme: Option<Gd<Theme>>,
    pub layer: i32,
    pub shows_subtitles: bool,
    pub shows_options: bool,
}

pub struct Overlay {
    pub style: Style,
    layer: Gd<CanvasLayer>,
    root: Gd<Control>,
    fade: Gd<ColorRect>,
    bars: [Gd<ColorRect>; 4],
    column: Gd<VBoxContainer>,
    subtitles: Gd<Label>,
    buttons: Vec<Gd<Button>>,
    titles: Vec<Gd<Label>>,
    /// The size of letters and the theme that the look was made for, and the choice that the buttons were.
    styled: Option<(i32, Option<Gd<Theme>>)>,
    offered: Option<Choice>,
    choose: Callable,
}

/// Adds a control that lets the mouse through.
fn add<T: Inherits<Control> + Inherits<Node> + NewAlloc>(parent: &Gd<impl Inherits<Node>>) -> Gd<T> {
    let control = T::new_alloc();
    control.clone().upcast::<Control>().set_mouse_filter(MouseFilter::IGNORE);
    parent.clone().upcast::<Node>().add_child(&control.clone().upcast::<Node>());
    control
}

fn lay(control: &Gd<impl Inherits<Control>>, [left, top, width, height]: [f64; 4]) {
    let mut control = control.clone().upcast::<Control>();
    control.set_position(Vector2::new(left as real, top as real));
    control.set_size(Vector2::new(width as real, height as real));
}

impl Overlay {
    /// `choose` is called with the id of an option that is pressed.
    pub fn new(parent: &Gd<Node>, style: Style, choose: Callable) -> Self {
        let layer = add_hidden(parent, CanvasLayer::new_alloc());
        let mut root: Gd<Control> = add(&layer);
        // A film has its own translations.
        root.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        let (fade, mut bars) = (add(&root), [(); 4].map(|()| add::<ColorRect>(&root)));
        bars.iter_mut().for_each(|bar| bar.set_color(Color::BLACK));
        let mut column: Gd<VBoxContainer> = add(&root);
        column.set_alignment(box_container::AlignmentMode::END);
        let mut subtitles: Gd<Label> = add(&column);
        subtitles.set_theme_type_variation(SUBTITLE[0]);
        subtitles.set_horizontal_alignment(HorizontalAlignment::CENTER);
        subtitles.set_autowrap_mode(AutowrapMode::WORD_SMART);
        let (buttons, titles, styled, offered) = Default::default();
        Self { style, layer, root, fade, bars, column, subtitles, buttons, titles, styled, offered, choose }
    }

    pub fn show(&mut self, film: &Opened, shown: &Shown, subtitles: &str, choice: Option<&Choice>, display: [f64; 2]) {
        let ([left, top, width, height], [across, down]) = (shown.opening(display), display);
        let (right, bottom) = (left + width, top + height);
        let bars = [
            [0.0, 0.0, across, top],
            [0.0, bottom, across, down - bottom],
            [0.0, 0.0, left, down],
            [right, 0.0, across - right, down],
        ];
        self.bars.iter().zip(bars).for_each(|(bar, place)| lay(bar, place));
        let (color, opacity) = shown.fade();
        self.fade.set_color(convert::color(color).with_alpha(opacity as f32));
        lay(&self.fade, [0.0, 0.0, across, down]);
        self.layer.set_layer(self.style.layer);

        let frame_height = shown.viewport(display).frame[3];
        let wanted = ((SUBTITLE_SIZE * frame_height.min(across) / CAPITAL).round() as i32, self.style.theme.clone());
        if self.styled.as_ref() != Some(&wanted) {
            let own = shown.stage.film();
            let font = own.language().and_then(|language| film.asset(own.subtitle_font(language)?));
            self.root.set_theme(&look(wanted.0, font, wanted.1.as_ref()));
            self.styled = Some(wanted);
        }
        self.subtitles.set_visible(self.style.shows_subtitles && !subtitles.is_empty());
        self.subtitles.set_text(subtitles);
        self.offer(choice.filter(|_| self.style.shows_options), 0.35 * width);
        lay(&self.column, [left + 0.05 * width, top, 0.9 * width, 0.95 * height]);
        self.show_titles(film, shown, display);
    }

    fn offer(&mut self, choice: Option<&Choice>, width: f64) {
        if self.offered.as_ref() == choice {
            return;
        }
        self.offered = choice.cloned();
        self.buttons.drain(..).for_each(discard);
        for option in choice.iter().flat_map(|choice| &choice.options) {
            let mut button = Button::new_alloc();
            button.set_text(&option.text);
            button.set_theme_type_variation(OPTION[0]);
            button.set_h_size_flags(SizeFlags::SHRINK_CENTER);
            button.set_custom_minimum_size(Vector2::new(width as real, 0.0));
            button.connect_flags("pressed", &self.choose.bind(vslice![option.id.as_str()]), ConnectFlags::DEFERRED);
            self.column.add_child(&button);
            self.buttons.push(button);
        }
        self.buttons.iter_mut().take(1).for_each(|first| first.grab_focus());
    }

    fn show_titles(&mut self, film: &Opened, shown: &Shown, display: [f64; 2]) {
        let (viewport, mut used) = (shown.viewport(display), 0);
        for (title, state) in
            shown.stage.film().titles().iter().zip(&shown.frame.titles).filter(|title| title.1.opacity > 0.0)
        {
            let ([x, y], scale) = (viewport.pixel(state.screen), state.scale * viewport.frame[3]);
            let above = title.label.iter().map(|label| (label, title.label_size, title.label_rise));
            for (text, size, rise) in [(&title.text, title.size, 0.0)].into_iter().chain(above) {
                if used == self.titles.len() {
                    self.titles.push(add(&self.root));
                }
                let label = &mut self.titles[used];
                write_title(label, title, text, film);
                label.add_theme_font_size_override(
                    "font_size",
                    (size * scale / CAPITAL).round().clamp(1.0, 1000.0) as i32,
                );
                label.set_modulate(convert::color(title.color).with_alpha((state.opacity * shown.share) as f32));
                let [width, height] = label.get_minimum_size().to_array().map(f64::from);
                let share = [Align::Left, Align::Center]
                    .iter()
                    .position(|&align| align == title.align)
                    .map_or(1.0, |at| 0.5 * at as f64);
                lay(label, [x - share * width, y - rise * scale - 0.5 * height, width, height]);
                used += 1;
            }
        }
        self.titles.drain(used..).for_each(discard);
    }

    pub fn remove(self) {
        discard(self.layer);
    }
}

fn write_title(label: &mut Gd<Label>, title: &Title, text: &str, film: &Opened) {
    label.set_text(text);
    label.set_theme_type_variation(TITLE[0]);
    label.set_vertical_alignment(VerticalAlignment::CENTER);
    label.set_horizontal_alignment(match title.align {
        Align::Left => HorizontalAlignment::LEFT,
        Align::Right => HorizontalAlignment::RIGHT,
        _ => HorizontalAlignment::CENTER,
    });
    match title.font.as_ref().and_then(|font| film.asset::<Font>(font)) {
        Some(font) => label.add_theme_font_override("font", &font),
        None => label.remove_theme_font_override("font"),
    }
}

/// The default look, for whatever neither the project's theme nor the player's styles.
fn look(size: i32, font: Option<Gd<Font>>, own: Option<&Gd<Theme>>) -> Gd<Theme> {
    let mut theme = Theme::new_gd();
    for [variation, class] in [SUBTITLE, OPTION, TITLE] {
        theme.set_type_variation(variation, class);
        font.iter().filter(|_| variation != TITLE[0]).for_each(|font| theme.set_font("font", variation, font));
    }
    theme.set_font_size("font_size", SUBTITLE[0], size);
    theme.set_font_size("font_size", OPTION[0], size * 5 / 6);
    theme.set_constant("outline_size", SUBTITLE[0], size / 4);
    theme.set_color("font_outline_color", SUBTITLE[0], Color::BLACK.with_alpha(0.85));
    ThemeDb::singleton().get_project_theme().iter().chain(own).for_each(|other| theme.merge_with(other));
    theme
}
