//! The readable form of an object's header and links, and of the flythrough, which is little more.

use super::fields::{self, Fields};
use super::text::{self, Text};
use crate::error::Result;
use crate::evil::events::EVENT_NAMES;
use crate::evil::{AssetId, Flythrough, Header, Link};

pub(super) fn write_header(text: &mut Text, header: &Header) {
    text.set("id", text.id(header.id));
    text.set("base_type", header.base_type);
    text.explain("base_flags", format_args!("0x{:02X}", header.flags), "0x01 is enabled");
}

/// The links are tables, so they must come last.
pub(super) fn write_links(text: &mut Text, links: &[Link]) {
    let event =
        |number| text::named(EVENT_NAMES.iter().find(|(known, _)| *known == number).map(|named| named.1), number);
    // Some events keep an id where others keep a number.
    let parameter = |word| match f32::from_bits(word) {
        number if word == 0 || (1e-6..1e7).contains(&number.abs()) => text::float(number),
        _ => text::bits(word),
    };
    for link in links {
        text.line("\n[[links]]");
        text.set("on", event(link.trigger));
        text.set("send", event(link.send));
        text.set("target", text.id(link.target));
        text.set("parameters", text::list(link.parameters.map(parameter)));
        text.set("argument", text.id(link.argument));
        text.explain("sender", text.id(link.sender), "\"\" is anyone");
    }
}

pub(super) fn read_header(fields: &mut Fields, header: &mut Header) -> Result<()> {
    fields.update("id", &mut header.id, fields::id)?;
    fields.update("base_type", &mut header.base_type, fields::integer)?;
    fields.update("base_flags", &mut header.flags, fields::integer)?;
    header.links = fields.each("links", read_link)?;
    Ok(())
}

fn read_link(fields: &mut Fields) -> Result<Link> {
    let names = EVENT_NAMES.map(|(_, name)| name);
    let event = fields::named(&names, |index| EVENT_NAMES[index].0);
    let mut link = Link::new(fields.require("on", &event)?, fields.require("send", &event)?, AssetId::NONE);
    link.target = fields.require("target", fields::id)?;
    link.parameters = fields.get("parameters", fields::floats)?.unwrap_or_default().map(f32::to_bits);
    fields.update("argument", &mut link.argument, fields::id)?;
    fields.update("sender", &mut link.sender, fields::id)?;
    Ok(link)
}

pub(super) fn write_flythrough(text: &mut Text, flythrough: &Flythrough) {
    write_header(text, &flythrough.header);
    text.set("fly", text.id(flythrough.fly));
    text.set("version", flythrough.version);
    if flythrough.spare != 0 {
        text.set("spare", flythrough.spare);
    }
    text.bytes("trailing", &flythrough.trailing, &[]);
    write_links(text, &flythrough.header.links);
}

pub(super) fn read_flythrough(fields: &mut Fields) -> Result<Flythrough> {
    let mut flythrough = Flythrough::new(AssetId::NONE, fields.require("fly", fields::id)?);
    read_header(fields, &mut flythrough.header)?;
    fields.update("version", &mut flythrough.version, fields::integer)?;
    fields.update("spare", &mut flythrough.spare, fields::integer)?;
    fields.update("trailing", &mut flythrough.trailing, fields::list(fields::integer))?;
    Ok(flythrough)
}
