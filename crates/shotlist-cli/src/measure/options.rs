//! Options that `track`, `compare` and `fit` share.

use crate::parse::{Area, Color, area, aspect, between, color, metres, named, rate, size};
use shotlist::{Pose, Rate};
use shotlist_match::{Detector, Method, Pair, Row, Spot, Survey, Track, View};

/// The options that say what to look for in a source.
#[derive(clap::Args)]
#[command(next_help_heading = "Finding the subject")]
pub struct MeasureOptions {
    /// In a film, take this actor's outline from its geometry, without rendering
    #[arg(long, value_name = "NAME")]
    pub actor: Option<String>,
    /// With --actor, render as well, to measure the light
    #[arg(long, requires = "actor")]
    light: bool,
    /// The size at which to render a film [default: 640 on the longer side]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Resample a video to this rate, or state the rate of a folder
    #[arg(long, value_parser = rate)]
    pub fps: Option<Rate>,
    #[command(flatten)]
    detecting: DetectorOptions,
}

#[derive(clap::Args, Default, PartialEq)]
struct DetectorOptions {
    /// A pixel is lit above this luminance, of 255 [default: 40]
    #[arg(long, value_name = "N", value_parser = between(0.0, 255.0))]
    threshold: Option<f64>,
    /// The subject is what is not lit
    #[arg(long, conflicts_with = "color")]
    dark: bool,
    /// The subject is what has this colour, at any brightness
    #[arg(long, value_name = "#RRGGBB", value_parser = color)]
    color: Option<Color>,
    /// The smallest patch that counts, in pixels of a 1920x1080 picture [default: 400]
    #[arg(long, value_name = "N", value_parser = between(0.0, 2_073_600.0))]
    floor: Option<f64>,
    /// The part of the footage inside any black bars, in shares of the picture
    #[arg(long, value_name = "L,T,R,B", value_parser = area)]
    crop: Option<Area>,
    /// A box in which nothing is detected
    #[arg(long, value_name = "L,T,R,B", value_parser = area)]
    ignore: Vec<Area>,
    /// Patches of this colour are titles
    #[arg(long, value_name = "#RRGGBB", value_parser = color)]
    title_color: Option<Color>,
    /// Patches in this box are titles
    #[arg(long, value_name = "L,T,R,B", value_parser = area)]
    title_box: Option<Area>,
    /// Follow the largest patch of a colour
    #[arg(long, value_name = "NAME=#RRGGBB", value_parser = named(color))]
    landmark: Vec<(String, Color)>,
    /// Follow the two largest, as NAME_a and NAME_b from left to right
    #[arg(long, value_name = "NAME=#RRGGBB", value_parser = named(color))]
    twins: Vec<(String, Color)>,
}

impl MeasureOptions {
    /// Whether any option was given that says what to look for in pictures.
    pub fn has_detector_options(&self) -> bool {
        self.detecting != DetectorOptions::default()
    }

    /// How to measure: as the other side of a comparison was, except where the options say otherwise.
    pub fn method(&self, like: Option<&Track>) -> Method {
        let mut method = like.and_then(|like| like.method.clone()).unwrap_or_default();
        let mut detector = method.detector.clone().unwrap_or_default();
        self.detecting.apply(&mut detector);
        method.actor = self.actor.clone().or(method.actor);
        let keeps_light = self.actor.is_none() && method.detector.is_some();
        method.detector =
            (method.actor.is_none() || self.light || keeps_light || self.has_detector_options()).then_some(detector);
        method
    }
}

impl DetectorOptions {
    fn apply(&self, detector: &mut Detector) {
        detector.threshold = self.threshold.unwrap_or(detector.threshold);
        detector.floor = self.floor.unwrap_or(detector.floor);
        detector.dark |= self.dark;
        detector.color = self.color.or(detector.color);
        // The crop is not inherited, since black bars on one side do not imply any on the other.
        detector.crop = self.crop;
        detector.ignore.retain(|area| !self.ignore.contains(area));
        detector.ignore.extend(&self.ignore);
        detector.title_color = self.title_color.or(detector.title_color);
        detector.title_box = self.title_box.or(detector.title_box);
        for (spots, twin) in [(&self.landmark, false), (&self.twins, true)] {
            detector.spots.retain(|spot| spots.iter().all(|(name, _)| *name != spot.name || twin != spot.twin));
            detector.spots.extend(spots.iter().map(|(name, color)| Spot::new(name, *color, twin)));
        }
    }
}

/// The options that turn sizes in the frame into ranges.
#[derive(clap::Args)]
#[command(next_help_heading = "Finding the range")]
pub struct RangeOptions {
    /// The subject's width as the camera sees it
    #[arg(long, value_name = "METRES", value_parser = metres)]
    length: Option<f64>,
    /// The reference's vertical field of view [default: the film's, or the track's, or 45]
    #[arg(long, value_name = "DEGREES", value_parser = between(0.01, 179.99))]
    pub fov: Option<f64>,
    /// The reference's aspect [default: the film's, or the track's, or 16:9]
    #[arg(long, value_parser = aspect)]
    pub aspect: Option<f64>,
    /// Allow for things being drawn wider near the edge of the frame
    #[arg(long)]
    pub projected: bool,
    /// Two rigid landmarks that give the range: A,B, or NAME for NAME_a and NAME_b
    #[arg(long, value_name = "LANDMARKS")]
    pair: Option<String>,
    /// The distance between them [default: calibrated against the box]
    #[arg(long, value_name = "METRES", requires = "pair", value_parser = metres)]
    pair_span: Option<f64>,
    /// Believe them only when this share of the frame apart, left to right
    #[arg(long, value_name = "SHARE", requires = "pair", value_parser = between(0.0, 1.0))]
    pair_gap: Option<f64>,
    /// Believe them only inside this box
    #[arg(long, value_name = "L,T,R,B", requires = "pair", value_parser = area)]
    pair_box: Option<Area>,
}

impl RangeOptions {
    /// How to find ranges, or `None` if no option gives the subject's size.
    pub fn survey(&self) -> Option<Survey> {
        let mut survey = Survey::default();
        (survey.length, survey.projected) = (self.length, self.projected);
        survey.pair = self.pair.as_ref().map(|names| {
            let mut pair = match names.split_once(',') {
                Some((a, b)) => Pair::new(a.trim(), b.trim()),
                None => Pair::new(&format!("{names}_a"), &format!("{names}_b")),
            };
            (pair.span, pair.gap, pair.region) = (self.pair_span, self.pair_gap.unwrap_or(0.0), self.pair_box);
            pair
        });
        (survey.length.is_some() || survey.pair.is_some()).then_some(survey)
    }

    /// A camera at the origin, with the lens of each of a track's rows.
    pub fn view(&self, track: &Track) -> impl Fn(&Row) -> View + use<> {
        let (fov, aspect) = (self.fov, self.aspect.or(track.aspect).unwrap_or(16.0 / 9.0));
        move |row| View::new(Pose::IDENTITY, fov.or(row.fov).unwrap_or(45.0), aspect)
    }
}
