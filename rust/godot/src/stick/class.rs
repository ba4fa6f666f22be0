//! The members of both stick classes. A Rust class cannot inherit from another, hence the macro.

macro_rules! joystick_class {
    ($(#[doc = $doc:tt])* $Class:ident) => {
        $crate::stick::class::joystick_class! {
            $(#[doc = $doc])* $Class,
            set_joystick_mode(mode: i64) => joystick_mode if is_joystick_mode,
            set_joystick_size(size: f32) => joystick_size if is_size,
            set_tip_size(size: f32) => tip_size if is_size,
            set_initial_offset_ratio(ratio: Vector2) => initial_offset_ratio if is_finite_point,
            set_deadzone_ratio(ratio: f32) => deadzone_ratio if is_share,
            set_clampzone_ratio(ratio: f32) => clampzone_ratio if is_size,
            set_snap_mode(mode: i64) => snap_mode if is_snap_mode,
            set_smooth_time(seconds: f32) => smooth_time if is_duration,
            set_visibility_mode(mode: i64) => visibility_mode if is_visibility_mode,
            set_touchscreen_only(enabled: bool) => touchscreen_only if is_anything,
            set_use_safe_area(enabled: bool) => use_safe_area if is_anything,
            set_safe_area_override(area: Rect2) => safe_area_override if is_finite_rect,
            set_joystick_texture(texture: Texture) => joystick_texture if is_anything,
            set_tip_texture(texture: Texture) => tip_texture if is_anything,
            set_haptics_duration(seconds: f32) => haptics_duration if is_duration,
        }
    };
    (
        $(#[doc = $doc:tt])* $Class:ident,
        $($setter:ident($value:ident: $type:ident) => $field:ident if $valid:ident,)*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Control)]
        pub struct $Class {
            base: Base<Control>,
            state: StickState,

            /// Whether the base stays put, jumps to the touch, or also follows the finger.
            #[export(enum = (Fixed, Dynamic, Following))]
            #[var(set)]
            joystick_mode: i64,
            /// The diameter of the base.
            #[export(range = (10.0, 500.0, 1.0, or_greater, suffix = "px"))]
            #[var(set)]
            #[init(val = 100.0)]
            joystick_size: f32,
            /// The diameter of the tip.
            #[export(range = (0.0, 250.0, 1.0, or_greater, suffix = "px"))]
            #[var(set)]
            #[init(val = 50.0)]
            tip_size: f32,
            /// Where the base rests: (0, 0) is the control's top left corner, (1, 1) its bottom right.
            #[export]
            #[var(set)]
            #[init(val = Vector2::splat(0.5))]
            initial_offset_ratio: Vector2,

            /// The share of the tip's travel that gives no output. An action's own dead zone
            /// comes on top of it in `Input.get_vector`.
            #[export_group(name = "Response")]
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(set)]
            deadzone_ratio: f32,
            /// How far the tip travels for full tilt, as a multiple of the base's radius.
            #[export(range = (0.0, 2.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            clampzone_ratio: f32,
            /// Maps the tilt past the dead zone to the length of `output`, both from 0 to 1.
            #[export]
            response_curve: Option<Gd<Curve>>,
            /// Limits `output` to four or eight directions, or to one axis.
            #[export(enum = (None, FourWay, EightWay, Horizontal, Vertical))]
            #[var(set)]
            snap_mode: i64,
            /// How long `output` lags behind the finger, at any frame rate. 0 switches smoothing
            /// off. A release is never smoothed.
            #[export(range = (0.0, 0.5, 0.005, or_greater, suffix = "s"))]
            #[var(set)]
            smooth_time: f32,

            /// The input action pressed by a tilt to the left. Leave it empty for none.
            #[export_group(name = "Actions", prefix = "action_")]
            #[export]
            #[init(val = "ui_left".into())]
            action_left: StringName,
            /// The input action pressed by a tilt to the right. Leave it empty for none.
            #[export]
            #[init(val = "ui_right".into())]
            action_right: StringName,
            /// The input action pressed by a tilt up. Leave it empty for none.
            #[export]
            #[init(val = "ui_up".into())]
            action_up: StringName,
            /// The input action pressed by a tilt down. Leave it empty for none.
            #[export]
            #[init(val = "ui_down".into())]
            action_down: StringName,

            /// Whether the stick is drawn while nobody holds it. The editor always draws it.
            #[export_group(name = "Display")]
            #[export(enum = (Always, WhenTouched))]
            #[var(set)]
            visibility_mode: i64,
            /// Hides the stick and ignores input on devices with no touch screen.
            #[export]
            #[var(set)]
            touchscreen_only: bool,
            /// Moves the resting base clear of a phone's notch and rounded corners.
            #[export]
            #[var(set)]
            #[init(val = true)]
            use_safe_area: bool,
            /// Replaces the device's safe area, to try a notch on a desktop. In window pixels;
            /// an empty rectangle asks the device.
            #[var(set)]
            safe_area_override: Rect2,
            /// Drawn as the base, in place of the theme's styles.
            #[export]
            #[var(set)]
            joystick_texture: Option<Gd<Texture2D>>,
            /// Drawn as the tip, in place of the theme's styles.
            #[export]
            #[var(set)]
            tip_texture: Option<Gd<Texture2D>>,

            /// Vibrates the device on a press, at the rim, and on snapping to another direction.
            /// On Android the export needs the Vibrate permission.
            #[export_group(name = "Haptics", prefix = "haptics_")]
            #[export]
            haptics_enabled: bool,
            /// The length of one vibration.
            #[export(range = (0.001, 0.1, 0.001, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = 0.015)]
            haptics_duration: f32,

            /// The direction and tilt, no longer than 1, with +y down the screen. Read-only.
            #[var(get, no_set)]
            output: PhantomVar<Vector2>,
            /// `output` before the dead zone, curve, snapping and smoothing. Read-only.
            #[var(get, no_set)]
            raw_output: PhantomVar<Vector2>,
            /// The finger that holds the stick: -1 for none, -2 for the mouse. Read-only.
            #[var(get, no_set)]
            touch_index: PhantomVar<i32>,
        }

        #[godot_api]
        impl $Class {
            /// Emitted when a finger or the mouse takes hold of the stick.
            #[signal]
            fn pressed();
            /// Emitted once for each `pressed`, with the last direction and tilt. That is zero
            /// if the touch was interrupted.
            #[signal]
            fn released(input_vector: Vector2);
            /// Emitted after `released` if the finger never moved.
            #[signal]
            fn tapped();
            /// Emitted after `released` if the finger moved and left outside the dead zone.
            #[signal]
            fn flicked(input_vector: Vector2);
            /// Emitted when the tip comes back into the dead zone.
            #[signal]
            fn flick_canceled();
            /// Emitted with each vibration while `haptics_enabled` is on, to add a sound to it.
            #[signal]
            fn vibrated();

            /// Whether a finger or the mouse holds the stick.
            #[func]
            fn is_pressed(&self) -> bool {
                self.state.stick.finger().is_some()
            }

            /// Lets go of the stick and its actions. The finger must land again to count.
            #[func(gd_self)]
            fn cancel_touch(this: Gd<Self>) {
                if may_touch("cancel_touch", this.upcast_ref()) {
                    shared::cancel(this);
                }
            }

            /// The centre of the base, in the control's own coordinates.
            #[func]
            fn get_joystick_position(&self) -> Vector2 {
                shared::base_and_tip(&self.state.stick, &self.properties(), &self.base())[0]
            }

            /// The centre of the tip, in the control's own coordinates.
            #[func]
            fn get_tip_position(&self) -> Vector2 {
                shared::base_and_tip(&self.state.stick, &self.properties(), &self.base())[1]
            }

            /// Returns `output`.
            #[func]
            fn get_output(&self) -> Vector2 {
                shared::to_godot(self.state.stick.output())
            }

            /// Returns `raw_output`.
            #[func]
            fn get_raw_output(&self) -> Vector2 {
                shared::to_godot(self.state.stick.raw_output())
            }

            /// Returns `touch_index`.
            #[func]
            fn get_touch_index(&self) -> i32 {
                self.state.stick.finger().unwrap_or(-1)
            }

            $(
                /// Sets the property of this name. A value out of range is an error and changes nothing.
                #[func]
                fn $setter(&mut self, $value: $type) {
                    if may_touch(stringify!($setter), &self.base())
                        && options::$valid(stringify!($field), &$value)
                    {
                        self.$field = $value;
                        self.base_mut().queue_redraw();
                    }
                }
            )*
        }

        #[godot_api]
        impl IControl for $Class {
            fn on_notification(&mut self, what: ControlNotification) {
                if shared::heeds(what) {
                    let this = self.to_gd();
                    let _unbound = self.base_mut();
                    shared::notified(this, what);
                }
            }

            fn has_point(&self, point: Vector2) -> bool {
                self.properties().catches(&self.base(), point)
            }

            fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
                draw::style_properties(&self.base())
            }
        }

        impl Joystick for $Class {
            fn state(&mut self) -> &mut StickState {
                &mut self.state
            }

            fn properties(&self) -> Properties {
                let pulse = (self.haptics_duration * 1000.0).round() as i32;
                Properties {
                    mode: options::MODES[self.joystick_mode as usize],
                    snap: options::SNAPS[self.snap_mode as usize],
                    base_radius: self.joystick_size / 2.0,
                    tip_radius: self.tip_size / 2.0,
                    dead_zone: self.deadzone_ratio,
                    clamp_zone: self.clampzone_ratio,
                    rest_ratio: self.initial_offset_ratio,
                    smooth_time: self.smooth_time,
                    response_curve: self.response_curve.clone(),
                    actions: [
                        self.action_left.clone(),
                        self.action_right.clone(),
                        self.action_up.clone(),
                        self.action_down.clone(),
                    ],
                    only_when_touched: self.visibility_mode == options::VISIBILITY_WHEN_TOUCHED,
                    touchscreen_only: self.touchscreen_only,
                    use_safe_area: self.use_safe_area,
                    safe_area_override: self.safe_area_override,
                    haptic_pulse: self.haptics_enabled.then_some(pulse),
                    base_texture: self.joystick_texture.clone(),
                    tip_texture: self.tip_texture.clone(),
                }
            }
        }
    };
}

pub(super) use joystick_class;
