//! Titles as written, and at an instant.

use crate::data::{Align, Title, TitleState};
use crate::kit::{Clock, Fields, Intervals, Quantity, Reader, Timed, Track};
use crate::timing::span::{SPAN, read_time_span};
use shotlist_math::{Time, envelope};
use shotlist_text::{Node, form};

form! { TITLE "Title" + SPAN, "Text over the picture, by default for the whole of its span. Sizes are shares of the frame's height." {
    "text": Text => "Plain text, never markup. It may have several lines.",
    "label": Text => "A small line above, flush with the text's left edge.",
    "screen": Track(&Numbers(2)) => "The mark of the middle of its capitals. Default: the centre.",
    "align": Choice(&["left", "center", "right"]) => "Which part of the text sits on the mark. Default `\"center\"`.",
    "size": Number => "The height of its capitals, by the font's own measure. Default 0.075.",
    "label_size": Number => "The height of the label's capitals. Default 0.4 × `size`.",
    "label_rise": Number => "How far above the text the label is, middle to middle. Default 1.408 × `size`.",
    "tracking": Number => "Extra space between letters, in ems.",
    "color": Color => "Its colour. Default white.",
    "font": Text => "A TrueType or OpenType file. Default: the built-in font.",
    "role": Text => "A name for a host to style it by.",
    "fade_in": Duration => "How long it takes to appear.",
    "fade_out": Duration => "How long it takes to go.",
    "head_start": Number => "The share of the fade in that has passed at `at`, for a time measured when it was already showing.",
    "opacity": Track(&Number) => "Multiplies the fades.",
    "scale": Track(&Number) => "Times its size.",
    "throw": Table(&THROW) => "Flings it into place as it appears.",
}}

form! { THROW "Throw", "Position and scale settle together, as `1 − (1 − t)^power`." {
    "from": Numbers(2) => "The mark that it comes from. Default: its own.",
    "scale": Number => "How large it starts. Default 2.25.",
    "length": Duration => "How long it takes. Default 1.125.",
    "power": Number => "Higher lands more softly. Default 1.93.",
}}

struct Throw {
    from: Option<[f64; 2]>,
    scale: f64,
    length: f64,
    power: f64,
}

pub(crate) struct TitlePlan {
    window: [Time; 4],
    head_start: f64,
    mark: Track<2>,
    opacity: Track<1>,
    scale: Track<1>,
    throw: Option<Throw>,
}

/// Finds the titles that may be showing, so that the rest cost nothing.
#[derive(Default)]
pub(crate) struct TitleIndex {
    /// The titles, in order of their starts.
    order: Vec<usize>,
    spans: Intervals,
}

impl TitleIndex {
    pub fn new(titles: &[TitlePlan]) -> Self {
        let mut order: Vec<usize> = (0..titles.len()).collect();
        order.sort_by_key(|&title| titles[title].span()[0]);
        Self { spans: Intervals::new(order.iter().map(|&title| titles[title].span())), order }
    }

    pub fn at(&self, time: Time) -> impl Iterator<Item = usize> {
        self.spans.holding(time).map(|place| self.order[place])
    }
}

impl TitlePlan {
    /// From where its head start begins its fade, up to and including the instant that it is gone.
    fn span(&self) -> [Time; 2] {
        let [first, full, _, gone] = self.window;
        [first - Time::from_seconds(self.head_start * (full - first).seconds()), gone + Time::TICK]
    }

    pub fn eval(&self, cx: &mut impl Timed) -> TitleState {
        let time = cx.clock(Clock::Screen);
        let (mut screen, mut scale) = (self.mark.eval(cx), self.scale.get(cx));
        let since = |moment: Time| (moment - self.window[0]).seconds();
        if let Some(throw) = &self.throw {
            let left = 1.0 - envelope::throw(since(time) / throw.length, throw.power);
            screen =
                throw.from.map_or(screen, |from| [0, 1].map(|axis| screen[axis] + (from[axis] - screen[axis]) * left));
            scale *= 1.0 + (throw.scale - 1.0) * left;
        }
        let opacity = envelope::window(since(time), self.window.map(since), self.head_start) * self.opacity.get(cx);
        TitleState { screen, opacity, scale }
    }
}

pub(crate) fn read_titles(c: &mut Reader, fields: Fields, plans: &mut Vec<TitlePlan>) {
    for entry in c.named(fields, "titles") {
        if !c.outline.title_names.add(&entry.key).1 {
            c.error::<()>(
                entry.place,
                format!("title `{}` is defined twice", entry.key),
                "titles in different shots need different names too",
            );
        }
        plans.extend(c.in_entry("titles", &entry.key, |c| c.on_screen(|c| read_title(c, &entry.node))));
    }
}

fn read_title(c: &mut Reader, node: &Node) -> Option<TitlePlan> {
    let fields = c.open(node, &TITLE)?;
    let (first, gone) = read_time_span(c, fields)?;
    // A title that lasts to the film's end is still there while the film holds its last picture.
    let span_end = c.scope.span[1];
    let gone = gone.unwrap_or(if span_end == c.outline.length() && !fields.has("fade_out") {
        span_end + Time::TICK
    } else {
        span_end
    });
    let [rise, fall] = ["fade_in", "fade_out"].map(|key| c.span_or(fields, key, Time::ZERO));
    let window = [first, first + rise, gone - c.outline.fade_before(gone, fall), gone];
    let height = Quantity::ANY.within(1e-4, 4.0);
    let size = c.scalar_or(fields, "size", height, 0.075);
    let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
    let plan = TitlePlan {
        window,
        head_start: c.scalar_or(fields, "head_start", Quantity::SHARE, 0.0),
        mark: c.track_or(fields, "screen", Quantity::MARK, [0.5; 2]),
        opacity: c.track_or(fields, "opacity", Quantity::SHARE, [1.0]),
        scale: c.track_or(fields, "scale", Quantity::ANY.within(0.0, 100.0), [1.0]),
        throw: c.optional(fields, "throw", read_throw),
    };
    let title = Title {
        name: c.scope.name.clone(),
        label: c.optional(fields, "label", Reader::string),
        role: c.optional(fields, "role", Reader::string),
        font: c.optional(fields, "font", |c, node| c.asset(node, "font")),
        size,
        label_size: c.scalar_or(fields, "label_size", height, 0.4 * size),
        label_rise: c.scalar_or(fields, "label_rise", Quantity::ANY.within(-4.0, 4.0), 1.408 * size),
        tracking: c.scalar_or(fields, "tracking", Quantity::ANY.within(-0.5, 10.0), 0.0),
        align: c.optional(fields, "align", |c, node| c.choice(node, &aligns)).unwrap_or_default(),
        color: c.optional(fields, "color", Reader::color).unwrap_or([1.0; 3]),
        window,
        place: node.place,
        text: c.required(fields, "text", Reader::string)?,
    };
    c.outline.titles.push(title);
    Some(plan)
}

fn read_throw(c: &mut Reader, node: &Node) -> Option<Throw> {
    let fields = c.open(node, &THROW)?;
    Some(Throw {
        from: c.optional(fields, "from", |c, node| c.vector(node, Quantity::MARK)),
        scale: c.scalar_or(fields, "scale", Quantity::ANY.within(0.0, 100.0), 2.25),
        length: c.scalar_or(fields, "length", Quantity::SOME_SECONDS, 1.125),
        power: c.scalar_or(fields, "power", Quantity::ANY.within(0.1, 100.0), 1.93),
    })
}
