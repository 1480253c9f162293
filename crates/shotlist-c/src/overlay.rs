//! Reading what lies over the scene: effects, titles, subtitles and the visor.

use crate::call::{fill, index_or_none, item};
use crate::handle::with_frame;
use crate::{ShotlistHandle, ShotlistStatus};
use shotlist::{Align, VisorShape};
use std::ffi::c_char;

#[repr(C)]
pub struct ShotlistEffect {
    pub size: u32,
    /// The actor that it is tied to, or -1.
    pub actor: i32,
    /// Its drive: 0 unless it is staged.
    pub value: f64,
    pub has_screen: bool,
    pub has_color: bool,
    pub screen: [f64; 2],
    pub color: [f64; 3],
}

/// An effect, by its index in SHOTLIST_LIST_EFFECTS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_effect(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistEffect,
) -> ShotlistStatus {
    let describe = |size| {
        let effect = with_frame(frame, |_, _, frame| item(&frame.effects, index).copied())?;
        Ok(ShotlistEffect {
            size,
            actor: index_or_none(effect.actor),
            value: effect.value,
            has_screen: effect.screen.is_some(),
            has_color: effect.color.is_some(),
            screen: effect.screen.unwrap_or_default(),
            color: effect.color.unwrap_or_default(),
        })
    };
    unsafe { fill(out, describe) }
}

/// Text over the picture. It is plain text, never markup. Heights are of capitals, as shares of the frame's height.
#[repr(C)]
pub struct ShotlistTitle {
    pub size: u32,
    /// Which part of it is on the mark: -1 its left end, 0 its middle, 1 its right end.
    pub align: i32,
    pub text: *const c_char,
    /// A small line above the text. This, `role` and `font` are empty if the film gives none.
    pub label: *const c_char,
    /// A name to style it by.
    pub role: *const c_char,
    pub font: *const c_char,
    pub screen: [f64; 2],
    /// 0 while it is hidden.
    pub opacity: f64,
    pub height: f64,
    pub label_height: f64,
    /// From the middle of the first line up to the middle of the label.
    pub label_rise: f64,
    /// Extra space between letters, in ems.
    pub tracking: f64,
    pub color: [f64; 3],
}

/// A title, by its index in SHOTLIST_LIST_TITLES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_title(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistTitle,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let (state, title) = (item(&frame.titles, index)?, item(stage.film().titles(), index)?);
            Ok(ShotlistTitle {
                size,
                align: i32::from(title.align == Align::Right) - i32::from(title.align == Align::Left),
                text: object.intern(&title.text),
                label: object.intern(title.label.as_deref().unwrap_or_default()),
                role: object.intern(title.role.as_deref().unwrap_or_default()),
                font: object.intern(&title.font.as_ref().map(|font| font.to_string_lossy()).unwrap_or_default()),
                screen: state.screen,
                opacity: state.opacity,
                height: title.size * state.scale,
                label_height: title.label_size * state.scale,
                label_rise: title.label_rise * state.scale,
                tracking: title.tracking,
                color: title.color,
            })
        })
    };
    unsafe { fill(out, describe) }
}

#[repr(C)]
pub struct ShotlistSubtitle {
    pub size: u32,
    /// An index into SHOTLIST_LIST_LANGUAGES.
    pub language: u32,
    /// Plain text, never markup.
    pub text: *const c_char,
    /// Empty if the film names none.
    pub speaker: *const c_char,
}

/// One of the `subtitle_count` subtitles that are showing, in every language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_subtitle(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistSubtitle,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let line = &stage.film().subtitles()[*item(&frame.subtitles, index)?];
            let (text, speaker) =
                (object.intern(&line.text), object.intern(line.speaker.as_deref().unwrap_or_default()));
            Ok(ShotlistSubtitle { size, language: line.language as u32, text, speaker })
        })
    };
    unsafe { fill(out, describe) }
}

/// A flat mark on the visor. Sizes are shares of the frame's height.
#[repr(C)]
pub struct ShotlistVisorMark {
    pub size: u32,
    /// Whether it is a circle's outline, rather than a filled rectangle.
    pub ring: bool,
    pub screen: [f64; 2],
    /// A rectangle's length, or a ring's radius.
    pub extent: f64,
    pub thickness: f64,
    /// The direction of a rectangle's length, anticlockwise from the right.
    pub angle: f64,
    pub color: [f64; 3],
    pub opacity: f64,
}

/// One of the `visor_mark_count` marks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_visor_mark(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistVisorMark,
) -> ShotlistStatus {
    let describe = |size| {
        let mark = with_frame(frame, |_, _, frame| item(&frame.visor, index).copied())?;
        let (ring, extent, thickness, angle) = match mark.shape {
            VisorShape::Tick { length, thickness, angle } => (false, length, thickness, angle),
            VisorShape::Ring { radius, thickness } => (true, radius, thickness, 0.0),
            _ => return Err(ShotlistStatus::Internal.because("a kind of mark is missing from the C library")),
        };
        Ok(ShotlistVisorMark {
            size,
            ring,
            screen: mark.screen,
            extent,
            thickness,
            angle,
            color: mark.color,
            opacity: mark.opacity,
        })
    };
    unsafe { fill(out, describe) }
}
