//! Acceleration, braking and turning, exact at any tick length.

use glam::Vec2;

/// The fastest speed for this tick from which braking reaches `end_speed` within `distance`.
pub fn braking_speed(distance: f32, end_speed: f32, acceleration: f32, delta: f32) -> f32 {
    let half_step = acceleration * delta / 2.0;
    let room = 2.0 * acceleration * distance + end_speed * end_speed;
    // sqrt(half_step² + room) - half_step, in a form that survives a huge acceleration.
    let speed = room / ((half_step * half_step + room).sqrt() + half_step);
    speed.max(end_speed)
}

/// The fastest speed at which a turn between two unit directions swings at most `swing` wide.
pub fn corner_speed(before: Vec2, after: Vec2, swing: f32, acceleration: f32) -> f32 {
    (2.0 * acceleration * swing).sqrt() / sharpness(before, after)
}

/// The sine of the turn between two unit directions, held at one past a right angle. Never zero.
pub fn sharpness(before: Vec2, after: Vec2) -> f32 {
    match before.dot(after) > 0.0 {
        true => before.perp_dot(after).abs().max(1e-3),
        false => 1.0,
    }
}

/// Brings `velocity` towards `wish`. Speeding up and swinging round are limited separately, so a
/// body never circles its target, and at most `max_drift` of sideways speed is kept.
pub fn accelerate(velocity: Vec2, wish: Vec2, max_change: f32, max_drift: f32) -> Vec2 {
    let (direction, speed) = wish.normalize_and_length();
    if speed == 0.0 {
        return velocity.move_towards(Vec2::ZERO, max_change);
    }
    let forward = approach(velocity.dot(direction), speed, max_change);
    let drift = approach(velocity.dot(direction.perp()), 0.0, max_change);
    let next = direction * forward + direction.perp() * drift.clamp(-max_drift, max_drift);
    next.clamp_length_max(speed.max(velocity.length()))
}

/// As [`accelerate`], but points exactly along `wish` at once: a player's stick is never late.
pub fn obey(velocity: Vec2, wish: Vec2, max_change: f32) -> Vec2 {
    let (direction, speed) = wish.normalize_and_length();
    if speed == 0.0 {
        return velocity.move_towards(Vec2::ZERO, max_change);
    }
    direction * approach(velocity.dot(direction).max(0.0), speed, max_change)
}

/// The angle by which `front` turns towards `direction` in this tick: at `turn_speed` at most, and
/// easing out at the end.
pub fn turn(front: Vec2, direction: Vec2, turn_speed: f32, delta: f32) -> f32 {
    let (sine, cosine) = (front.perp_dot(direction), front.dot(direction));
    if sine.abs() <= 1e-3 * cosine {
        return 0.0;
    }
    let limit = turn_speed * delta;
    let eased = sine.atan2(cosine) * (1.0 - (-2.0 * limit).exp());
    eased.clamp(-limit, limit)
}

fn approach(value: f32, target: f32, max_change: f32) -> f32 {
    target.clamp(value - max_change, value + max_change)
}
