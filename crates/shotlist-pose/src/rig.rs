//! All that is measured of a model besides its clips: its nodes, its morph targets, and the room that its meshes take.

use crate::skeleton::Skeleton;
use crate::words::words;
use glam::{DAffine3, DVec3};
use std::ops::Range;

/// A least and a greatest corner.
pub type Corners = [DVec3; 2];

/// A model with no triangles or pictures.
#[derive(Debug, Default)]
pub struct Rig {
    /// Its nodes.
    pub skeleton: Skeleton,
    /// Its morph targets, by node and then in their mesh's order.
    pub morphs: Vec<Morph>,
    /// One for each node that draws anything.
    pub pieces: Vec<Piece>,
    /// Whether its format says that it faces −Z, and not +Z as in glTF.
    pub faces_back: bool,
    /// Each node's name as it is written, which another node may have too.
    pub written_names: Vec<String>,
    /// The nodes that its file says are standard bones, by the names that VRM gives those.
    pub declared_bones: Vec<(String, usize)>,
    /// The morph targets of each expression that its file names, such as `blink`, `aa` or `happy`.
    pub declared_morphs: Vec<(String, usize)>,
}

/// One morph target of one node. Several nodes may have a target of the same name.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Morph {
    pub name: String,
    pub node: usize,
    pub rest: f64,
}

/// The room that one node's mesh takes.
#[derive(Debug)]
pub struct Piece {
    /// The node.
    pub node: usize,
    /// Its box at rest, in the model's axes.
    pub bounds: Corners,
    /// For each node that moves any of its vertices, the box of those vertices in that node's axes. A skinned vertex is
    /// a weighted mean of where its joints would put it, so in any pose it is in a box that holds all of these.
    pub hulls: Vec<(usize, Corners)>,
    /// The same, of only the vertices that each node has most of the say in. A head's hull runs far down the neck.
    pub cores: Vec<(usize, Corners)>,
}

impl Rig {
    /// Where a node's morph targets are in [`morphs`](Self::morphs).
    pub fn morphs_of(&self, node: usize) -> Range<usize> {
        self.morphs.partition_point(|morph| morph.node < node)..self.morphs.partition_point(|morph| morph.node <= node)
    }

    /// The morph targets of an expression, by the first of some names that any have. The names are in lower case with no
    /// separators, and a target may have a prefix before its own.
    pub fn expression(&self, names: &[&str]) -> Vec<usize> {
        let named = |name: &&str| {
            let declared: Vec<usize> =
                self.declared_morphs.iter().filter(|own| words(&own.0).concat() == *name).map(|own| own.1).collect();
            let ends_so = |words: Vec<String>| (0..words.len()).any(|first| words[first..].concat() == *name);
            if declared.is_empty() {
                (0..self.morphs.len()).filter(|&morph| ends_so(words(&self.morphs[morph].name))).collect()
            } else {
                declared
            }
        };
        names.iter().map(named).find(|morphs| !morphs.is_empty()).unwrap_or_default()
    }

    /// The morph targets that close the eyes.
    pub fn blinks(&self) -> Vec<usize> {
        // A face may have one for both eyes and one for each, and must not close twice over.
        let both = self.expression(&["blink", "eyeblink", "eyesclosed", "eyeclose"]);
        if both.is_empty() {
            [["blinkleft", "blinkl"], ["blinkright", "blinkr"]]
                .iter()
                .flat_map(|names| self.expression(names))
                .collect()
        } else {
            both
        }
    }

    /// For each node, whether one of the patterns matches its own name. See [`Skeleton::spread`].
    pub fn matching(&self, patterns: &[String]) -> Vec<bool> {
        self.skeleton.names.iter().map(|name| patterns.iter().any(|pattern| matches_pattern(pattern, name))).collect()
    }

    /// The box at rest of all that is not hidden.
    pub fn bounds(&self, hidden: &[bool]) -> Option<Corners> {
        self.shown(hidden).map(|piece| piece.bounds).reduce(union)
    }

    /// A box that holds all that is not hidden, given each node's place in the model. Its cost is that of the nodes.
    pub fn posed_bounds(&self, placed: &[DAffine3], hidden: &[bool]) -> Option<Corners> {
        let of_piece = |piece: &Piece| match piece.hulls[..] {
            [(node, _)]
                if node == piece.node
                    && placed[node] == self.skeleton.rest_placed[node]
                    && self.morphs_of(node).is_empty() =>
            {
                Some(piece.bounds)
            }
            _ => piece.hulls.iter().map(|(node, corners)| transformed(&placed[*node], *corners)).reduce(union),
        };
        self.shown(hidden).filter_map(of_piece).reduce(union)
    }

    /// `hidden` may be empty, if nothing is.
    fn shown(&self, hidden: &[bool]) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| hidden.get(piece.node) != Some(&true))
    }
}

fn union(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The box around a box that has been transformed.
pub fn transformed(matrix: &DAffine3, [low, high]: Corners) -> Corners {
    let (middle, half) = (matrix.transform_point3(low.midpoint(high)), matrix.matrix3.abs() * (0.5 * (high - low)));
    [middle - half, middle + half]
}

/// Whether a name fits a pattern in which `*` stands for any letters, or none.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    between.is_some_and(|name| middle.split('*').try_fold(name, |name, part| Some(name.split_once(part)?.1)).is_some())
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn a_star_stands_for_anything_or_nothing() {
        let cases = [
            ("*Sword*", "2H_Sword", true),
            ("*Shield", "Shield_Boss", false),
            ("a*a", "a", false),
            ("a*b*c", "abbc", true),
            ("a*c*b", "abc", false),
            ("Hat", "Hat.001", false),
            ("*", "", true),
        ];
        for (pattern, name, expected) in cases {
            assert_eq!(matches_pattern(pattern, name), expected, "{pattern} on {name}");
        }
    }
}
