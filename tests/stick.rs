//! The stick's touch logic, without the engine.

use glam::{Vec2, vec2};
use gridwalk::stick::{Mode, Settings, Snap, Stick, StickEvent, action_strengths, keep_inside};
use proptest::prelude::*;

const REST: Vec2 = vec2(200.0, 200.0);

fn settings() -> Settings<'static> {
    Settings {
        mode: Mode::Fixed,
        area: vec2(400.0, 400.0),
        reach: 50.0,
        dead_zone: 0.0,
        snap: Snap::None,
        smooth_time: 0.0,
        response: &|tilt| tilt,
    }
}

fn held_at(offset: Vec2, settings: &Settings) -> Stick {
    let mut stick = Stick::default();
    stick.press(0, REST, REST, settings);
    stick.drag(0, REST + offset, settings);
    stick
}

fn at_degrees(angle: f32) -> Vec2 {
    Vec2::from_angle(angle.to_radians()) * 50.0
}

#[test]
fn the_dead_zone_rescales_and_the_curve_follows_it() {
    let settings = Settings {
        dead_zone: 0.2,
        response: &|tilt| tilt * tilt,
        ..settings()
    };
    assert_eq!(held_at(vec2(9.0, 0.0), &settings).output(), Vec2::ZERO);
    let stick = held_at(vec2(30.0, 0.0), &settings);
    assert!(stick.output().abs_diff_eq(vec2(0.25, 0.0), 1e-5));
    assert!(stick.raw_output().abs_diff_eq(vec2(0.6, 0.0), 1e-5));
}

#[test]
fn a_following_base_is_pulled_only_inside_the_area() {
    let settings = Settings {
        mode: Mode::Following,
        ..settings()
    };
    let mut stick = held_at(vec2(120.0, 0.0), &settings);
    let pulled = Some((vec2(270.0, 200.0), vec2(320.0, 200.0)));
    assert_eq!(stick.base_and_tip(), pulled);
    stick.drag(0, vec2(900.0, 200.0), &settings);
    assert_eq!(stick.base_and_tip(), pulled);
}

#[test]
fn snapping_holds_its_sector_under_a_shaking_thumb() {
    let settings = Settings {
        snap: Snap::Four,
        ..settings()
    };
    let mut stick = held_at(at_degrees(43.0), &settings);
    for angle in [47.0, 43.0, 48.0] {
        assert_eq!(stick.drag(0, REST + at_degrees(angle), &settings), []);
        assert_eq!(stick.output().y, 0.0);
    }
    let events = stick.drag(0, REST + at_degrees(52.0), &settings);
    assert_eq!((events, stick.output().x), (vec![StickEvent::Detent], 0.0));
}

#[test]
fn smoothing_takes_the_same_course_at_any_frame_rate() {
    let settings = Settings {
        smooth_time: 0.1,
        ..settings()
    };
    for frames in [1, 3, 6, 24, 200] {
        let mut stick = held_at(vec2(50.0, 0.0), &settings);
        let mut last = 0.0;
        for _ in 0..frames {
            stick.advance(0.1 / frames as f32, 0.1);
            assert!((last..=1.0).contains(&stick.output().x), "no overshoot");
            last = stick.output().x;
        }
        let exact = 1.0 - 3.0 * (-2.0_f32).exp();
        assert!((last - exact).abs() < 1e-4, "{frames} frames: {last}");
        stick.advance(10.0, 0.1);
        assert_eq!(stick.output(), Vec2::X);
    }
}

#[test]
fn a_lift_is_a_tap_a_flick_or_neither() {
    let settings = Settings {
        dead_zone: 0.2,
        ..settings()
    };
    let centred = StickEvent::Released(Vec2::ZERO);
    let tap = held_at(vec2(1.0, 1.0), &settings).lift(0);
    assert_eq!(tap, [centred, StickEvent::Tapped]);

    let mut stick = held_at(vec2(80.0, 0.0), &settings);
    assert_eq!(stick.lift(1), []);
    let flick = stick.clone().lift(0);
    assert_eq!(
        flick,
        [StickEvent::Released(Vec2::X), StickEvent::Flicked(Vec2::X)]
    );
    assert_eq!(stick.clone().cancel(), [centred]);
    assert_eq!(stick.drag(0, REST, &settings), [StickEvent::FlickCanceled]);
    assert_eq!(stick.lift(0), [centred]);
}

#[test]
fn the_base_is_moved_just_into_the_safe_area() {
    let (min, max) = (vec2(40.0, 0.0), vec2(500.0, 60.0));
    let moved = keep_inside(vec2(60.0, 50.0), 50.0, min, max);
    assert_eq!(moved, vec2(90.0, 30.0));
}

proptest! {
    #[test]
    fn any_touches_give_a_bounded_output_and_paired_events(
        steps in prop::collection::vec((0..5, 0..2, prop::num::f32::ANY, -500.0_f32..500.0), 0..40),
        mode in prop::sample::select(&[Mode::Fixed, Mode::Dynamic, Mode::Following][..]),
        snap in prop::sample::select(&[Snap::None, Snap::Eight, Snap::Vertical][..]),
        reach in prop::sample::select(&[0.0, 1e-20, 50.0, 1e30][..]),
        smooth_time in prop::sample::select(&[0.0, 1e-30, 0.1][..]),
        dead_zone in 0.0_f32..=1.0,
    ) {
        let settings = Settings { mode, snap, reach, smooth_time, dead_zone, ..settings() };
        let mut stick = Stick::default();
        let mut presses = 0;
        for (step, finger, x, y) in steps {
            let events = match step {
                0 => stick.press(finger, vec2(x, y), REST, &settings),
                1 | 2 => stick.drag(finger, vec2(x, y), &settings),
                3 => stick.lift(finger),
                _ => stick.cancel(),
            };
            stick.advance(0.016, smooth_time);
            for event in events {
                presses += i32::from(event == StickEvent::Pressed);
                presses -= i32::from(matches!(event, StickEvent::Released(_)));
            }
            prop_assert_eq!(presses, i32::from(stick.finger().is_some()));
            prop_assert!(stick.output().length() <= 1.0001);
            let [left, right, up, down] = action_strengths(stick.output());
            prop_assert!(vec2(right - left, down - up).abs_diff_eq(stick.output(), 1e-6));
        }
    }
}
