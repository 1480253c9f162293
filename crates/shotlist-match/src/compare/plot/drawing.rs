//! Rectangles, lines and labels, written as SVG or painted as PNG.

use image::RgbImage;
use shotlist_scene::Font;
use std::io::Cursor;
use zeno::{Command, Join, Mask, Stroke};

/// The size of labels, in pixels to the em.
const EM: f64 = 12.0;

/// 8-bit sRGB.
pub(super) type Color = [u8; 3];

/// The part of a label's baseline that is put on its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

enum Mark {
    /// Left, top, right and bottom.
    Rectangle([f64; 4]),
    Line(Vec<[f64; 2]>, f64),
    Text([f64; 2], Anchor, String),
}

/// Marks on white, in pixels from the top left.
pub(super) struct Drawing {
    size: [f64; 2],
    marks: Vec<(Mark, Color)>,
}

impl Drawing {
    pub fn new(size: [f64; 2]) -> Self {
        Self { size, marks: vec![(Mark::Rectangle([0.0, 0.0, size[0], size[1]]), [255; 3])] }
    }

    pub fn rectangle(&mut self, edges: [f64; 4], color: Color) {
        self.marks.push((Mark::Rectangle(edges), color));
    }

    pub fn line(&mut self, points: Vec<[f64; 2]>, width: f64, color: Color) {
        self.marks.push((Mark::Line(points, width), color));
    }

    pub fn text(&mut self, point: [f64; 2], anchor: Anchor, color: Color, text: &str) {
        let printable = text.chars().filter(|c| !c.is_control() && !['\u{fffe}', '\u{ffff}'].contains(c));
        self.marks.push((Mark::Text(point, anchor, printable.take(200).collect()), color));
    }

    pub fn to_svg(&self) -> String {
        let element = |(mark, [red, green, blue]): &(Mark, Color)| {
            let color = format!("#{red:02x}{green:02x}{blue:02x}");
            match mark {
                Mark::Rectangle([left, top, right, bottom]) => {
                    format!("<path d='M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z' fill='{color}'/>\n")
                }
                Mark::Line(points, width) => {
                    let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ");
                    format!("<polyline points='{points}' fill='none' stroke='{color}' stroke-width='{width}'/>\n")
                }
                Mark::Text([x, y], anchor, text) => {
                    let anchor = ["start", "middle", "end"][*anchor as usize];
                    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}' fill='{color}'>{text}</text>\n")
                }
            }
        };
        let ([width, height], body) = (self.size, self.marks.iter().map(element).collect::<String>());
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='Inter, sans-serif' \
             font-size='{EM}' stroke-linejoin='round'>\n{body}</svg>\n"
        )
    }

    pub fn to_png(&self) -> Vec<u8> {
        let (size, font) = (self.size.map(|side| side as u32), Font::built_in());
        let mut picture = RgbImage::new(size[0], size[1]);
        for (mark, color) in &self.marks {
            match mark {
                Mark::Rectangle(edges) => {
                    let [left, top, right, bottom] = edges.map(|edge| edge.round() as i32);
                    let width = (right - left).max(1) as u32;
                    paint(
                        &mut picture,
                        [left, top],
                        width,
                        &vec![255; width as usize * (bottom - top).max(0) as usize],
                        *color,
                    );
                }
                Mark::Line(points, width) => {
                    let mut points = points.iter().map(|&[x, y]| [x as f32, y as f32].into());
                    let path: Vec<Command> =
                        points.next().map(Command::MoveTo).into_iter().chain(points.map(Command::LineTo)).collect();
                    let (coverage, place) =
                        Mask::new(&path).style(Stroke::new(*width as f32).join(Join::Round)).render();
                    paint(&mut picture, [place.left, place.top], place.width, &coverage, *color);
                }
                Mark::Text([x, y], anchor, text) => {
                    let (block, scale) = (font.line(text), EM * font.cap_ratio());
                    let left = x - 0.5 * f64::from(*anchor as u8) * block.bounds()[2] * scale;
                    let mask = block.fill([left, y.round()], scale, size);
                    paint(&mut picture, [mask.left as i32, mask.top as i32], mask.width, &mask.coverage, *color);
                }
            }
        }
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, image::ImageFormat::Png).expect("the picture has a size, and goes to memory");
        file.into_inner()
    }
}

fn paint(picture: &mut RgbImage, [left, top]: [i32; 2], width: u32, coverage: &[u8], color: Color) {
    for (index, &cover) in (0..).zip(coverage).filter(|(_, cover)| **cover > 0) {
        let [x, y] = [(index % width).wrapping_add_signed(left), (index / width).wrapping_add_signed(top)];
        if let Some(pixel) = picture.get_pixel_mut_checked(x, y) {
            let mix = |under: u8, over: u8| {
                (u32::from(under) * u32::from(255 - cover) + u32::from(over) * u32::from(cover)) / 255
            };
            pixel.0 = std::array::from_fn(|channel| mix(pixel[channel], color[channel]) as u8);
        }
    }
}
