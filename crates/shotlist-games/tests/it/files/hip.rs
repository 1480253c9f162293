//! EvilEngine assets and archives.

use super::{floats, hex};

/// DOOR_CAM, big-endian: static at (10, 4, -2.5) facing +X, 60 degrees, 1.5 s of Interp1, with one link.
pub fn door_cam() -> Vec<u8> {
    hex("C42942C2 0701001D 41200000 40800000 C0200000 3F800000 00000000 00000000
         00000000 3F800000 00000000 00000000 00000000 BF800000 00000000 00000000
         00000000 001E002D 42700000 3FC00000 00000001 00000000 00000000 00000000
         00000000 00000000 00000000 00000000 00000000 00000000 000101C0 00000000
         00000000 02000000 01510018 C42D75EC 3F000000 00000000 00000000 00000000
         00000000 00000000")
}

/// HALL_CAM, little-endian: follows on the rail from RAIL_A to RAIL_B, 85 degrees, 2 s of Interp1Rev.
pub fn hall_cam() -> Vec<u8> {
    hex("D1941C64 07001D00 00000000 00000000 00000000 00000000 00000000 0000803F
         00000000 0000803F 00000000 0000803F 00000000 00000000 00000040 0000803F
         00000000 1E002D00 0000AA42 00000040 06000000 40000000 00000000 00000000
         0000B442 000080C0 00004040 0000803E 0000803F 00000040 8F010100 24AE370F
         25AE370F 00000000")
}

/// A CAM in the other byte order.
pub fn swapped(cam: &[u8]) -> Vec<u8> {
    let swap = |(index, word): (usize, &[u8])| match index * 4 {
        0x04 => [word[0], word[1], word[3], word[2]],
        0x84 => [word[0], word[1], word[2], word[3]],
        at if at == 0x44 || (at >= 0x88 && (at - 0x88) % 32 == 0) => [word[1], word[0], word[3], word[2]],
        _ => [word[3], word[2], word[1], word[0]],
    };
    cam.chunks(4).enumerate().flat_map(swap).collect()
}

/// A FLY with a 17 mm lens through (position, yaw in degrees) keys.
pub fn fly(keys: impl IntoIterator<Item = ([f32; 3], f32)>) -> Vec<u8> {
    let key = |((position, yaw), frame): (([f32; 3], f32), i32)| {
        let (sin, cos) = yaw.to_radians().sin_cos();
        let vectors = [[-cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, -cos], position, [0.98, 0.735, 17.0]];
        [frame.to_le_bytes().to_vec(), floats(vectors.as_flattened())].concat()
    };
    keys.into_iter().zip(1..).flat_map(key).collect()
}

pub fn name_hash(name: &str) -> u32 {
    name.to_uppercase().bytes().fold(0_u32, |hash, letter| {
        hash.wrapping_mul(131).wrapping_add(if letter == b'_' { 0x5F } else { letter.into() })
    })
}

fn crc(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| if crc >> 31 == 1 { crc << 1 ^ 0x04C1_1DB7 } else { crc << 1 };
    bytes.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << 24, shift))
}

#[derive(Clone)]
pub struct Asset {
    pub name: String,
    pub kind: &'static str,
    pub data: Vec<u8>,
}

pub fn asset(name: &str, kind: &'static str, data: Vec<u8>) -> Asset {
    Asset { name: name.to_owned(), kind, data }
}

#[derive(Clone)]
pub struct Hip {
    /// `None` makes a little-endian Scooby archive, which names no platform.
    pub platform: Option<&'static str>,
    pub layers: Vec<Vec<Asset>>,
}

impl Hip {
    /// Two cameras, their rail, a flight, and two assets of other types, in three layers.
    pub fn level(platform: Option<&'static str>) -> Self {
        let is_big = platform == Some("GC");
        let (door, hall) = if is_big { (door_cam(), swapped(&hall_cam())) } else { (swapped(&door_cam()), hall_cam()) };
        let number = |number: f32| if is_big { number.to_be_bytes() } else { number.to_le_bytes() };
        let marker = |name, z| asset(name, "MRKR", [5.0, 4.0, z].into_iter().flat_map(number).collect());
        let flight = fly((0..31_u8).map(|key| ([f32::from(key) / 10.0, 2.0, 0.0], f32::from(key))));
        let objects = vec![
            marker("RAIL_A", -10.0),
            asset("DOOR_CAM", "CAM ", door),
            asset("HALL_CAM", "CAM ", hall),
            asset("INTRO_FLY", "FLY ", flight),
            marker("RAIL_B", 10.0),
        ];
        Self {
            platform,
            layers: vec![
                vec![asset("STONE", "RWTX", vec![1; 50])],
                objects,
                vec![asset("DOOR_SFX", "SND ", vec![2; 21])],
            ],
        }
    }

    pub fn with(mut self, name: &str, data: &[u8]) -> Self {
        self.layers.iter_mut().flatten().find(|asset| asset.name == name).unwrap().data = data.to_vec();
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        // The second pass knows where the data starts.
        let head_size = self.build(0).0.len();
        let (head, data) = self.build(head_size + 28);
        let stream = [block("DHDR", &words(&[u32::MAX])), block("DPAK", &data)].concat();
        [head, block("STRM", &stream), block("HIPB", b"an editor's own notes")].concat()
    }

    fn build(&self, start: usize) -> (Vec<u8>, Vec<u8>) {
        let layer_alignment = if self.platform == Some("GC") { 32 } else { 2048 };
        let fill = |data: &mut Vec<u8>, to: usize| data.resize((start + data.len()).next_multiple_of(to) - start, 0x33);
        let mut data = vec![0; 4];
        fill(&mut data, layer_alignment);
        let lead = data.len() as u32 - 4;
        data[..4].copy_from_slice(&lead.to_be_bytes());
        let (mut headers, mut layers, mut largest_layer) = (Vec::new(), Vec::new(), 0);
        for layer in &self.layers {
            let layer_start = data.len();
            for (place, asset) in layer.iter().enumerate() {
                let offset = data.len();
                data.extend(&asset.data);
                fill(&mut data, if place + 1 == layer.len() { 1 } else { 16 });
                headers.push(header(asset, start + offset, data.len() - offset - asset.data.len()));
            }
            largest_layer = largest_layer.max(data.len() - layer_start);
            fill(&mut data, layer_alignment);
            let ids: Vec<u32> = layer.iter().map(|asset| name_hash(&asset.name)).collect();
            let kind = layer.first().is_some_and(|asset| asset.kind == "RWTX").into();
            layers.push(block(
                "LHDR",
                &[words(&[kind, ids.len() as u32]), words(&ids), block("LDBG", &[0xFF; 4])].concat(),
            ));
        }
        headers.sort_by_key(|header| header[8..12].to_vec());
        let largest = self.layers.iter().flatten().map(|asset| asset.data.len()).max().unwrap_or(0);
        let pack = [
            block("PVER", &words(&[2, if self.platform.is_some() { 0xA_000F } else { 0x4_0006 }, 1])),
            block("PFLG", &words(&[0x2E])),
            block("PCNT", &words(&[headers.len(), layers.len(), largest, largest_layer, 0].map(|total| total as u32))),
            block("PCRT", &[words(&[0]), string("Thu Jan 01 00:00:00 1970")].concat()),
            block("PMOD", &words(&[0])),
            self.platform
                .map_or(Vec::new(), |id| block("PLAT", &[id, "Console", "NTSC", "US", "Test"].map(string).concat())),
        ];
        let dictionary = [
            block("ATOC", &[block("AINF", &[0; 4]), headers.concat(), block("NEW1", b"odd")].concat()),
            block("LTOC", &[block("LINF", &[0; 4]), layers.concat()].concat()),
        ];
        ([block("HIPA", &[]), block("PACK", &pack.concat()), block("DICT", &dictionary.concat())].concat(), data)
    }
}

fn header(asset: &Asset, offset: usize, pad: usize) -> Vec<u8> {
    let name = &asset.name[..asset.name.len().min(31)];
    let debug = block("ADBG", &[words(&[0]), string(name), string(""), words(&[crc(&asset.data)])].concat());
    let kind = u32::from_be_bytes(asset.kind.as_bytes().try_into().unwrap());
    let flags = if asset.kind == "FLY " { 1 } else { 2 };
    let fields = words(&[name_hash(&asset.name), kind, offset as u32, asset.data.len() as u32, pad as u32, flags]);
    block("AHDR", &[fields, debug].concat())
}

fn block(tag: &str, body: &[u8]) -> Vec<u8> {
    [tag.as_bytes(), &words(&[body.len() as u32]), body].concat()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
    bytes
}

/// Where `needle` first occurs.
pub fn find(bytes: &[u8], needle: &[u8]) -> usize {
    bytes.windows(needle.len()).position(|window| window == needle).unwrap()
}
