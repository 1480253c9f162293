//! A finished image.

/// Eight-bit sRGB pixels. Start from `Picture::default()` and reuse it: rendering gives it its size.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    size: [u32; 2],
    rgb: Vec<u8>,
}

impl Picture {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green and blue bytes, in rows from the top with no padding.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// One pixel, counted from the top left. Panics outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        assert!(x < self.size[0] && y < self.size[1], "pixel {x}, {y} is outside the picture");
        self.rgb.as_chunks().0[y as usize * self.size[0] as usize + x as usize]
    }

    /// Makes it black, at this size.
    pub(crate) fn reset(&mut self, size: [u32; 2]) {
        self.size = size;
        self.rgb.clear();
        self.rgb.resize(3 * size[0] as usize * size[1] as usize, 0);
    }

    pub(crate) fn rgb_mut(&mut self) -> &mut [u8] {
        &mut self.rgb
    }

    /// Lays a colour (0..255, sRGB) over one pixel.
    pub(crate) fn blend(&mut self, [x, y]: [usize; 2], color: glam::Vec3, opacity: f32) {
        let pixel = &mut self.rgb.as_chunks_mut::<3>().0[y * self.size[0] as usize + x];
        *pixel = glam::Vec3::from(pixel.map(f32::from)).lerp(color, opacity).to_array().map(|part| (part + 0.5) as u8);
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size[0], self.size[1])
    }
}
