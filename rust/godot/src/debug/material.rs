//! The materials that sheets are drawn with.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::classes::RenderingServer;
use godot::prelude::*;

/// Rules a line between cells, until they are too small on the screen.
const RULED: &str = "
varying vec2 cell;

vec4 ruled(vec4 colour, vec2 at) {
    vec2 pixel = max(fwidth(at), vec2(0.00001));
    vec2 gap = abs(fract(at + 0.5) - 0.5) / pixel;
    float line = (1.0 - min(min(gap.x, gap.y), 1.0)) * smoothstep(3.0, 10.0, 1.0 / max(pixel.x, pixel.y));
    return mix(colour, vec4(colour.rgb * 0.55, 0.8), line * RULING);
}";

const CANVAS_SHADER: &str = "
void vertex() { cell = VERTEX; }
void fragment() { COLOR = ruled(COLOR, cell); }";

/// Moves each vertex up and towards the eye, so that the floor does not show through.
const SPATIAL_SHADER: &str = "
void vertex() {
    cell = VERTEX.xz;
    VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX + vec3(0.0, 0.02, 0.0), 1.0)).xyz;
    VERTEX = PROJECTION_MATRIX[3][3] == 0.0 ? VERTEX * 0.997 : VERTEX + vec3(0.0, 0.0, 0.05);
}

void fragment() {
    vec4 colour = ruled(COLOR, cell);
    ALBEDO = OUTPUT_IS_SRGB ? colour.rgb : pow(colour.rgb, vec3(2.2));
    ALPHA = colour.a * STRENGTH;
}";

/// From the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Cells,
    Marks,
    /// Also seen, faintly, through walls.
    Lines,
}

/// The material of a layer, which lives as long as a sheet uses it.
pub struct DebugMaterial {
    shader: Rid,
    pub material: Rid,
    _next_pass: Option<Box<DebugMaterial>>,
}

thread_local!(static MATERIALS: RefCell<HashMap<(bool, Layer), Weak<DebugMaterial>>> = RefCell::default());

impl DebugMaterial {
    pub fn shared(is_2d: bool, layer: Layer) -> Rc<Self> {
        MATERIALS.with_borrow_mut(|materials| {
            let known = materials.entry((is_2d, layer)).or_default();
            let material = known
                .upgrade()
                .unwrap_or_else(|| Rc::new(Self::new(is_2d, layer)));
            *known = Rc::downgrade(&material);
            material
        })
    }

    fn new(is_2d: bool, layer: Layer) -> Self {
        let shared = format!(
            "const float RULING = {}.0;{RULED}",
            u8::from(layer == Layer::Cells)
        );
        let spatial = |modes: &str, strength: f32| {
            format!(
                "shader_type spatial; render_mode unshaded, cull_disabled, depth_draw_never, fog_disabled, \
                 skip_vertex_transform{modes}; const float STRENGTH = {strength:?}; {shared}{SPATIAL_SHADER}"
            )
        };
        if is_2d {
            let code =
                format!("shader_type canvas_item; render_mode unshaded; {shared}{CANVAS_SHADER}");
            return Self::pass(&code, 0, None);
        }
        // Under everything else that is see-through, the editor's own gizmos included.
        let priority = RenderingServer::MATERIAL_RENDER_PRIORITY_MIN + 2 * layer as i32;
        // The faint pass goes first, or it would dull the full one.
        let through_walls = (layer == Layer::Lines)
            .then(|| Self::pass(&spatial(", depth_test_disabled", 0.25), priority - 1, None));
        Self::pass(&spatial("", 1.0), priority, through_walls)
    }

    fn pass(code: &str, priority: i32, next: Option<Self>) -> Self {
        let mut server = RenderingServer::singleton();
        let (shader, material) = (server.shader_create(), server.material_create());
        server.shader_set_code(shader, code);
        server.material_set_shader(material, shader);
        server.material_set_render_priority(material, priority);
        if let Some(next) = &next {
            server.material_set_next_pass(material, next.material);
        }
        Self {
            shader,
            material,
            _next_pass: next.map(Box::new),
        }
    }
}

impl Drop for DebugMaterial {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.material);
        RenderingServer::singleton().free_rid(self.shader);
    }
}
