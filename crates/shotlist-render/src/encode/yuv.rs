//! sRGB bytes to limited-range BT.709 Y′CbCr, with one chroma sample to four pixels.
//!
//! Unless a stream says otherwise, H.264 places each chroma sample on the left column of its four pixels, half way
//! between their rows. OpenH264 cannot say otherwise, so that is where it is taken.

/// Weights of red, green and blue, times 2¹⁶. Each chroma row adds up to 0, so grey stays grey.
const LUMA: [i32; 3] = [11_966, 40_254, 4_064];
const BLUE: [i32; 3] = [-6_596, -22_188, 28_784];
const RED: [i32; 3] = [28_784, -26_145, -2_639];

pub(super) struct Yuv {
    source: [usize; 2],
    /// The source's size, rounded up to even numbers.
    pub size: [usize; 2],
    /// The three planes, one after another.
    pub bytes: Vec<u8>,
}

impl Yuv {
    pub fn new(size: [u32; 2]) -> Self {
        let source = size.map(|side| side as usize);
        let size = source.map(|side| side.next_multiple_of(2));
        Self { source, size, bytes: vec![0; size[0] * size[1] * 3 / 2] }
    }

    pub fn planes(&self) -> (&[u8], &[u8], &[u8]) {
        let (luma, chroma) = self.bytes.split_at(self.size[0] * self.size[1]);
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        (luma, blue, red)
    }

    pub fn convert(&mut self, rgb: &[u8]) {
        let ([source_width, source_height], [width, height]) = (self.source, self.size);
        let (luma, chroma) = self.bytes.split_at_mut(width * height);
        let (blue, red) = chroma.split_at_mut(width * height / 4);
        let chroma_rows = blue.chunks_exact_mut(width / 2).zip(red.chunks_exact_mut(width / 2));
        for (pair, (luma, (blue, red))) in luma.chunks_exact_mut(2 * width).zip(chroma_rows).enumerate() {
            let row = |y: usize| &rgb.as_chunks::<3>().0[y.min(source_height - 1) * source_width..][..source_width];
            let [upper, lower] = [2 * pair, 2 * pair + 1].map(row);
            let (above, below) = luma.split_at_mut(width);
            for (luma, row) in [(above, upper), (below, lower)] {
                for (luma, pixel) in luma.iter_mut().zip(row) {
                    *luma = ((dot(LUMA, pixel.map(i32::from)) + (16 << 16) + (1 << 15)) >> 16) as u8;
                }
                // An odd width gains a copy of its last column.
                luma[width - 1] = luma[source_width - 1];
            }
            let column = |x: usize| [0, 1, 2].map(|i| i32::from(upper[x][i]) + i32::from(lower[x][i]));
            let mut left = column(0);
            for (index, (blue, red)) in blue.iter_mut().zip(red).enumerate() {
                // Weights of 1, 2 and 1 over three columns of two rows add up to 8, and are centred on the middle one.
                let (middle, right) = (column(2 * index), column((2 * index + 1).min(source_width - 1)));
                let sum = [0, 1, 2].map(|i| left[i] + 2 * middle[i] + right[i]);
                [*blue, *red] = [BLUE, RED].map(|weights| ((dot(weights, sum) + (128 << 19) + (1 << 18)) >> 19) as u8);
                left = right;
            }
        }
    }
}

#[inline(always)]
fn dot(weights: [i32; 3], [r, g, b]: [i32; 3]) -> i32 {
    weights[0] * r + weights[1] * g + weights[2] * b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chroma_is_that_of_the_left_column() {
        // Blue rises by 16 a column, so half a column's error would be 3.5 steps of Cb.
        let ramp: Vec<u8> = (0..16).flat_map(|x| [0, 0, 16 * x]).collect();
        let mut yuv = Yuv::new([16, 2]);
        yuv.convert(&ramp.repeat(2));
        for (index, &found) in yuv.planes().1.iter().enumerate().skip(1) {
            let expected = 128.0 + 112.0 * (32 * index) as f64 / 255.0;
            assert!((f64::from(found) - expected).abs() <= 0.51, "sample {index} is {found}, not {expected}");
        }
    }

    #[test]
    fn colour_bars_have_their_standard_values() {
        let bars = [
            ([0, 0, 0], [16, 128, 128]),
            ([255, 255, 255], [235, 128, 128]),
            ([255, 0, 0], [63, 102, 240]),
            ([0, 255, 0], [173, 42, 26]),
            ([0, 0, 255], [32, 240, 118]),
        ];
        for (rgb, [y, u, v]) in bars {
            let mut yuv = Yuv::new([3, 1]);
            yuv.convert(&rgb.repeat(3));
            assert_eq!(yuv.planes(), (&[y; 8][..], &[u; 2][..], &[v; 2][..]));
        }
    }
}
