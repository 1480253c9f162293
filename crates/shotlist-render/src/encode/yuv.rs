//! sRGB bytes to limited-range BT.709 Y′CbCr, with one chroma sample to four pixels.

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
            let [(upper, upper_odd), (lower, lower_odd)] = [2 * pair, 2 * pair + 1].map(|y| row(y).as_chunks::<2>());
            let (above, below) = luma.as_chunks_mut::<2>().0.split_at_mut(width / 2);
            let outputs = above.iter_mut().zip(&mut *below).zip(blue.iter_mut().zip(&mut *red));
            for (((above, below), (blue, red)), (upper, lower)) in outputs.zip(upper.iter().zip(lower)) {
                (*above, *below, *blue, *red) = square(upper, lower);
            }
            if let ([upper], [lower]) = (upper_odd, lower_odd) {
                let last = width / 2 - 1;
                (above[last], below[last], blue[last], red[last]) = square(&[*upper; 2], &[*lower; 2]);
            }
        }
    }
}

/// Two pixels above two: their upper and lower luma, and their shared blue and red.
#[inline(always)]
fn square(upper: &[[u8; 3]; 2], lower: &[[u8; 3]; 2]) -> ([u8; 2], [u8; 2], u8, u8) {
    let dot = |weights: [i32; 3], [r, g, b]: [i32; 3]| weights[0] * r + weights[1] * g + weights[2] * b;
    let [a, b, c, d] = [upper[0], upper[1], lower[0], lower[1]].map(|pixel| pixel.map(i32::from));
    let luma = |pixel| ((dot(LUMA, pixel) + (16 << 16) + (1 << 15)) >> 16) as u8;
    let sum = [0, 1, 2].map(|channel| a[channel] + b[channel] + c[channel] + d[channel]);
    let chroma = |weights| ((dot(weights, sum) + (128 << 18) + (1 << 17)) >> 18) as u8;
    ([luma(a), luma(b)], [luma(c), luma(d)], chroma(BLUE), chroma(RED))
}

#[cfg(test)]
mod tests {
    use super::*;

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
