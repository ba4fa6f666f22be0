//! The physics servers' shape data as core shapes.

use glam::{Vec2, Vec3};
use godot::classes::{
    Mesh, PhysicsServer2D, PhysicsServer3D, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;
use gridwalk::bake::{Hull, Shape};

fn point_3d(point: &Vector3) -> Vec3 {
    point.to_array().into()
}

fn point_2d(point: &Vector2) -> Vec2 {
    point.to_array().into()
}

fn field<T: FromGodot>(data: &Variant, key: &str) -> Option<T> {
    data.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
}

pub fn read_mesh(mesh: &Mesh) -> Shape {
    read_faces(&mesh.get_faces())
}

pub fn read_faces(faces: &PackedVector3Array) -> Shape {
    Shape::Mesh {
        corners: faces.as_slice().iter().map(point_3d).collect(),
        two_sided: false,
    }
}

/// `None` for rays and custom shapes, which have no volume to bake.
pub fn read_3d(server: &PhysicsServer3D, shape: Rid) -> Option<Shape> {
    use physics_server_3d::ShapeType as Kind;
    let points = |points: PackedVector3Array| points.as_slice().iter().map(point_3d).collect();
    let kind = server.shape_get_type(shape);
    let data = server.shape_get_data(shape);
    Some(match kind {
        Kind::BOX => Shape::Box {
            half_size: point_3d(&data.try_to().ok()?),
        },
        Kind::SPHERE => Shape::Capsule {
            radius: data.try_to().ok()?,
            half_shaft: 0.0,
        },
        Kind::CAPSULE => {
            let radius: f32 = field(&data, "radius")?;
            let half_shaft = (field::<f32>(&data, "height")? / 2.0 - radius).max(0.0);
            Shape::Capsule { radius, half_shaft }
        }
        Kind::CYLINDER => Shape::Cylinder {
            radius: field(&data, "radius")?,
            half_height: field::<f32>(&data, "height")? / 2.0,
        },
        Kind::CONVEX_POLYGON => Shape::Convex(Hull::new(points(data.try_to().ok()?))),
        Kind::CONCAVE_POLYGON => Shape::Mesh {
            corners: points(field(&data, "faces")?),
            two_sided: field(&data, "backface_collision").unwrap_or(false),
        },
        Kind::HEIGHTMAP => Shape::HeightMap {
            width: field::<u32>(&data, "width")? as usize,
            heights: field::<PackedFloat32Array>(&data, "heights")?.to_vec(),
        },
        Kind::WORLD_BOUNDARY => {
            let plane: Plane = data.try_to().ok()?;
            Shape::HalfSpace {
                normal: point_3d(&plane.normal),
                distance: plane.d,
            }
        }
        _ => return None,
    })
}

pub fn read_2d(server: &PhysicsServer2D, shape: Rid) -> Option<Shape> {
    use physics_server_2d::ShapeType as Kind;
    let points = |points: PackedVector2Array| points.as_slice().iter().map(point_2d).collect();
    let kind = server.shape_get_type(shape);
    let data = server.shape_get_data(shape);
    Some(match kind {
        Kind::RECTANGLE => Shape::rectangle(point_2d(&data.try_to().ok()?)),
        Kind::CIRCLE => Shape::Stadium {
            radius: data.try_to().ok()?,
            half_shaft: 0.0,
        },
        Kind::CAPSULE => {
            // The server takes (radius, height) and gives them back the other way around.
            let both = point_2d(&data.try_to().ok()?);
            let radius = both.min_element();
            let half_shaft = (both.max_element() / 2.0 - radius).max(0.0);
            Shape::Stadium { radius, half_shaft }
        }
        Kind::SEGMENT => {
            let ends: Rect2 = data.try_to().ok()?;
            Shape::Segments(vec![point_2d(&ends.position), point_2d(&ends.size)])
        }
        Kind::CONVEX_POLYGON => Shape::Polygon(points(data.try_to().ok()?)),
        Kind::CONCAVE_POLYGON => Shape::Segments(points(data.try_to().ok()?)),
        Kind::WORLD_BOUNDARY => {
            let line: VarArray = data.try_to().ok()?;
            let normal: Vector2 = line.get(0)?.try_to().ok()?;
            Shape::HalfSpace {
                normal: Vec3::new(normal.x, 0.0, normal.y),
                distance: line.get(1)?.try_to().ok()?,
            }
        }
        _ => return None,
    })
}
