//! The readable form of a CAM.

use glam::Vec3;

use super::fields::{self, Fields};
use super::object::{read_header, write_header, write_links};
use super::text::{self, Text, float, floats};
use crate::error::Result;
use crate::evil::rig::RIG_NAMES;
use crate::evil::transition::TRANSITION_NAMES;
use crate::evil::{AssetId, Cam, Transition};

/// The one setting that is an id, not a number.
const PATH_SETTING: &str = "path";

pub(super) fn write(text: &mut Text, cam: &Cam) {
    write_header(text, &cam.header);
    text.line("");
    text.set("position", floats(&cam.position));
    text.set("forward", floats(&cam.forward));
    text.set("up", floats(&cam.up));
    text.explain("left", floats(&cam.left), "leave it out to have it worked out");
    text.explain("fov", float(cam.fov), "degrees across a 4:3 picture");
    text.line("");
    let curves = format!("Scooby only: {}", TRANSITION_NAMES.join(", "));
    text.explain("transition", text::named(cam.transition.name(), cam.transition.number()), &curves);
    text.explain("transition_time", float(cam.transition_time), "seconds");
    text.set("fade_up", float(cam.fade_up));
    text.set("fade_down", float(cam.fade_down));
    text.line("");
    let rigs = RIG_NAMES.map(|(name, _)| name);
    let rig = text::named(rigs.get(usize::from(cam.camera_type)).copied(), cam.camera_type);
    text.explain("rig", rig, &format!("Scooby only: {}", rigs.join(", ")));
    let names = cam.setting_names();
    for (&name, &word) in names.iter().zip(&cam.settings) {
        text.set(name, if name == PATH_SETTING { text.id(AssetId::new(word)) } else { float(f32::from_bits(word)) });
    }
    let spare = &cam.settings[names.len()..];
    if spare.iter().any(|&word| word != 0) {
        text.set("spare", text::list(spare.iter().map(|&word| text::bits(word))));
    }
    text.explain("view_offset", floats(&cam.view_offset), "right, up, forward");
    text.set("offset_frames", format_args!("{:?}", cam.offset_frames));
    text.explain("markers", text::list(cam.markers.map(|id| text.id(id))), "the two ends of a rail");
    let meanings = "0x01, 0x02, 0x04 lock X, Y, Z; 0x40 smooths the target; 0x80 collides";
    text.explain("flags", format_args!("0x{:02X}", cam.flags), meanings);
    text.set("valid_flags", format_args!("0x{:08X}", cam.valid_flags));
    text.bytes("padding", &cam.padding, &[0; 3]);
    text.bytes("trailing", &cam.trailing, &[]);
    write_links(text, &cam.header.links);
}

pub(super) fn read(fields: &mut Fields) -> Result<Cam> {
    let mut cam = Cam::new(AssetId::NONE);
    read_header(fields, &mut cam.header)?;
    cam.position = fields.require("position", fields::floats)?;
    fields.update("fov", &mut cam.fov, fields::float)?;
    read_axes(fields, &mut cam)?;
    let transition = fields.get("transition", fields::named(&TRANSITION_NAMES, |index| index as i32))?;
    cam.transition = transition.map_or(Transition::NONE, Transition::new);
    fields.update("transition_time", &mut cam.transition_time, fields::float)?;
    fields.update("fade_up", &mut cam.fade_up, fields::float)?;
    fields.update("fade_down", &mut cam.fade_down, fields::float)?;
    read_rig(fields, &mut cam)?;
    fields.update("view_offset", &mut cam.view_offset, fields::floats)?;
    fields.update("offset_frames", &mut cam.offset_frames, fields::array(fields::integer))?;
    fields.update("markers", &mut cam.markers, fields::array(fields::id))?;
    fields.update("flags", &mut cam.flags, fields::integer)?;
    cam.valid_flags = fields.get("valid_flags", fields::integer)?.unwrap_or(cam.usual_valid_flags());
    fields.update("padding", &mut cam.padding, fields::array(fields::integer))?;
    fields.update("trailing", &mut cam.trailing, fields::list(fields::integer))?;
    Ok(cam)
}

/// All three axes are stored as written. Without `left`, the other two are only hints, and are squared up.
fn read_axes(fields: &mut Fields, cam: &mut Cam) -> Result<()> {
    fields.update("forward", &mut cam.forward, fields::floats)?;
    fields.update("up", &mut cam.up, fields::floats)?;
    match fields.get("left", fields::floats)? {
        Some(left) => cam.left = left,
        None if Vec3::from(cam.up).cross(cam.forward.into()).try_normalize().is_some() => cam.set_view(cam.view()),
        None => return Err(fields.error("forward", "is zero or parallel to `up`, so `left` cannot be worked out")),
    }
    Ok(())
}

fn read_rig(fields: &mut Fields, cam: &mut Cam) -> Result<()> {
    fields.update("rig", &mut cam.camera_type, fields::named(&RIG_NAMES.map(|(name, _)| name), |index| index as u8))?;
    let names = cam.setting_names();
    for (&name, word) in names.iter().zip(&mut cam.settings) {
        *word = match name {
            PATH_SETTING => fields.get(name, fields::id)?.unwrap_or_default().number(),
            _ => fields.get(name, fields::float)?.unwrap_or_default().to_bits(),
        };
    }
    if let Some(spare) = fields.get("spare", fields::list(fields::float))? {
        let words = &mut cam.settings[names.len()..];
        if spare.len() != words.len() {
            return Err(
                fields.error("spare", format!("should be a list of {} for this rig, or be left out", words.len()))
            );
        }
        words.iter_mut().zip(spare).for_each(|(word, value)| *word = value.to_bits());
    }
    Ok(())
}
