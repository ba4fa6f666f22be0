use glam::Vec3;

/// Red, green, blue and alpha, in sRGB.
pub type Colour = [u8; 4];

/// Coloured triangles, to be drawn in order and from both sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vec3>,
    /// One for each corner.
    pub colours: Vec<Colour>,
    /// Three corners for each triangle.
    pub indices: Vec<i32>,
}

impl Mesh {
    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Adds a convex polygon.
    pub fn add(&mut self, corners: impl IntoIterator<Item = Vec3>, colour: Colour) {
        let first = self.vertices.len() as i32;
        self.vertices.extend(corners);
        self.colours.resize(self.vertices.len(), colour);
        for last in first + 2..self.vertices.len() as i32 {
            self.indices.extend([first, last - 1, last]);
        }
    }
}
