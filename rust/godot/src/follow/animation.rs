//! Drives an `AnimationTree` from a follower's gait and blend vector.

use std::cell::Ref;

use glam::{Vec2, Vec3Swizzles};
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationTree};
use godot::prelude::*;
use gridwalk::follow::Gait;

use super::body::Pose;
use super::options::Options;
use crate::space::{from_3d, is_in_world};

/// The parameters of one tree that a follower sets.
pub struct Animator {
    tree: InstanceId,
    root: Option<InstanceId>,
    blends: Vec<Blend>,
    /// For each gait, by its number.
    cues: [Vec<Cue>; 3],
    /// For taking off and for landing. A tree that has none shows the gait in the air too.
    jump_cues: [Vec<Cue>; 2],
    shown: Option<(Gait, bool, Vector2)>,
    facing: Vector2,
}

enum Blend {
    Speed(StringName),
    Motion(StringName),
    /// An idle pose keeps the last direction.
    Facing(StringName),
}

#[derive(Clone)]
enum Cue {
    Set(StringName, Variant),
    Travel(StringName, StringName),
}

impl Animator {
    /// `options` is let go of before the tree is asked, since that may run its script.
    pub fn new(tree: &Gd<AnimationTree>, options: Ref<Options>) -> Self {
        let names = [
            &options.animation_idle_state,
            &options.animation_walk_state,
            &options.animation_run_state,
        ];
        let names = names.map(|name| name.to_string().to_lowercase());
        let mut animator = Self {
            tree: tree.instance_id(),
            root: root_of(tree),
            blends: Vec::new(),
            cues: Default::default(),
            jump_cues: Default::default(),
            shown: None,
            facing: Vector2::ZERO,
        };
        let only_blend = options.animation_blend_parameter.to_string();
        let jump = options.animation_jump_state.to_string().to_lowercase();
        drop(options);
        let mut conditions: [Option<StringName>; 3] = Default::default();
        for property in tree.get_property_list().iter_shared() {
            let text = |key: &str| {
                property
                    .get(key)
                    .map(|value| value.to_string())
                    .unwrap_or_default()
            };
            let path = text("name");
            let Some((owner, leaf)) = path
                .rsplit_once('/')
                .filter(|_| path.starts_with("parameters/"))
            else {
                continue;
            };
            let parameter = StringName::from(&path);
            if path == only_blend || (only_blend.is_empty() && leaf == "blend_position") {
                let is_idle = owner.to_lowercase().split('/').any(|part| part == names[0]);
                animator.blends.push(match tree.get(&parameter).get_type() {
                    VariantType::VECTOR2 if is_idle => Blend::Facing(parameter),
                    VariantType::VECTOR2 => Blend::Motion(parameter),
                    _ => Blend::Speed(parameter),
                });
            } else if leaf == "playback" {
                let states = states_of(tree, owner);
                let (playback, groups) = playback_for(tree, owner);
                animator.add_cues(&names, &jump, &states, |state| {
                    Cue::Travel(playback.clone(), (&format!("{groups}{state}")).into())
                });
            } else if leaf == "transition_request" {
                let inputs: Vec<_> = text("hint_string").split(',').map(String::from).collect();
                animator.add_cues(&names, &jump, &inputs, |input| {
                    Cue::Set(parameter.clone(), input.to_variant())
                });
            } else if let Some(gait) = names.iter().position(|name| *name == leaf.to_lowercase())
                && owner.ends_with("/conditions")
            {
                conditions[gait] = Some(parameter);
            } else if leaf.to_lowercase() == jump && owner.ends_with("/conditions") {
                for (cues, is_raised) in animator.jump_cues.iter_mut().zip([true, false]) {
                    cues.push(Cue::Set(parameter.clone(), is_raised.to_variant()));
                }
            }
        }
        animator.add_conditions(&conditions);
        animator
    }

    /// False once the tree has another root, and so other parameters.
    pub fn fits(&self, tree: &Gd<AnimationTree>) -> bool {
        self.tree == tree.instance_id() && self.root == root_of(tree)
    }

    pub fn show(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        gait: Gait,
        is_jumping: bool,
        blend: Vector2,
    ) {
        let before = self.shown.replace((gait, is_jumping, blend));
        if before == self.shown {
            return;
        }
        if gait != Gait::Idle {
            self.facing = blend.try_normalized().unwrap_or(self.facing);
        }
        for target in &self.blends {
            match target {
                Blend::Speed(name) => tree.set(name, &blend.length().to_variant()),
                Blend::Motion(name) => tree.set(name, &blend.to_variant()),
                Blend::Facing(name) if gait != Gait::Idle => {
                    tree.set(name, &self.facing.to_variant())
                }
                Blend::Facing(_) => {}
            }
        }
        let [take_off, landing] = &self.jump_cues;
        let shows_jump = is_jumping && !take_off.is_empty();
        let showed_jump =
            before.is_some_and(|(_, was_jumping, _)| was_jumping) && !take_off.is_empty();
        let gait_cues = &self.cues[gait as usize][..];
        let cues = match (showed_jump, shows_jump) {
            (false, true) => [&take_off[..], &[]],
            (true, false) => [&landing[..], gait_cues],
            (false, false) if before.is_none_or(|(shown, ..)| shown != gait) => [gait_cues, &[]],
            _ => return,
        };
        for cue in cues.into_iter().flatten() {
            match cue {
                Cue::Set(name, value) => tree.set(name, value),
                Cue::Travel(name, state) => {
                    if let Ok(mut playback) = tree
                        .get(name)
                        .try_to::<Gd<AnimationNodeStateMachinePlayback>>()
                    {
                        playback.travel(state);
                    }
                }
            }
        }
    }

    fn add_cues(
        &mut self,
        names: &[String; 3],
        jump: &str,
        offered: &[String],
        cue: impl Fn(&str) -> Cue,
    ) {
        let jump = offered.iter().find(|it| it.to_lowercase() == jump);
        self.jump_cues[0].extend(jump.map(|state| cue(state)));
        let found = names
            .each_ref()
            .map(|name| offered.iter().find(|it| it.to_lowercase() == *name));
        for (cues, state) in self.cues.iter_mut().zip(with_stand_ins(found)) {
            cues.extend(state.map(|state| cue(state)));
        }
    }

    fn add_conditions(&mut self, conditions: &[Option<StringName>; 3]) {
        // A raised gait would lead straight out of the jump.
        if !self.jump_cues[0].is_empty() {
            let lower = |name: &StringName| Cue::Set(name.clone(), false.to_variant());
            self.jump_cues[0].extend(conditions.iter().flatten().map(lower));
        }
        let raised = with_stand_ins(conditions.each_ref().map(Option::as_ref));
        for (cues, raised) in self.cues.iter_mut().zip(raised) {
            let set =
                |name: &StringName| Cue::Set(name.clone(), (Some(name) == raised).to_variant());
            cues.extend(conditions.iter().flatten().map(set));
        }
    }
}

/// A tree with only one of walking and running uses it for both.
fn with_stand_ins<T: Copy>([idle, walk, run]: [Option<T>; 3]) -> [Option<T>; 3] {
    [idle, walk.or(run), run.or(walk)]
}

fn root_of(tree: &Gd<AnimationTree>) -> Option<InstanceId> {
    tree.get_tree_root().map(|root| root.instance_id())
}

/// The level velocity that the tree's root motion gives a body at `pose`, if it has any.
pub fn root_velocity(tree: &Gd<AnimationTree>, pose: Pose, physics_delta: f32) -> Option<Vec2> {
    let seconds = match tree.get_callback_mode_process() {
        AnimationCallbackModeProcess::IDLE => tree.get_process_delta_time() as f32,
        _ => physics_delta,
    };
    let track = tree.get_root_motion_track();
    if track.is_empty() || !tree.is_active() {
        return None;
    }
    // The motion is in the space of the node that its track names, which a model may turn or scale.
    let path = NodePath::from(&track.get_concatenated_names().to_string());
    let node = tree
        .get_node_or_null(&tree.get_root_node())
        .and_then(|root| root.get_node_or_null(&path));
    let node = node.and_then(|node| node.try_cast::<Node3D>().ok());
    let moves_bone = track.get_subname_count() > 0;
    let space = if moves_bone {
        node
    } else {
        node.and_then(|node| node.get_parent_node_3d())
    };
    let basis = match (space, pose) {
        (Some(space), _) => space.get_global_basis(),
        (_, Pose::D3(pose)) => pose.basis,
        _ => Basis::IDENTITY,
    };
    let velocity = from_3d(basis * tree.get_root_motion_position()) / seconds;
    Some(if is_in_world(velocity) {
        velocity.xz()
    } else {
        Vec2::ZERO
    })
}

/// The machine whose parameters lie under `owner`.
fn machine_at(tree: &Gd<AnimationTree>, owner: &str) -> Option<Gd<AnimationNodeStateMachine>> {
    let root = tree.get_tree_root().map(Gd::upcast::<Object>);
    let machine = owner.split('/').skip(1).fold(root, |node, name| {
        let mut node = node.filter(|node| node.has_method("get_node"))?;
        node.call("get_node", &[name.to_variant()]).try_to().ok()
    });
    machine?.try_cast().ok()
}

/// The playback that travels for the machine under `owner`, and the groups that lead from it to
/// that machine. A grouped machine's own playback refuses to.
fn playback_for(tree: &Gd<AnimationTree>, mut owner: &str) -> (StringName, String) {
    let mut groups = String::new();
    while machine_at(tree, owner)
        .is_some_and(|machine| machine.get_state_machine_type() == StateMachineType::GROUPED)
        && let Some((parent, group)) = owner.rsplit_once('/')
    {
        (owner, groups) = (parent, format!("{group}/{groups}"));
    }
    ((&format!("{owner}/playback")).into(), groups)
}

fn states_of(tree: &Gd<AnimationTree>, owner: &str) -> Vec<String> {
    let Some(machine) = machine_at(tree, owner) else {
        return Vec::new();
    };
    // Godot 4.4 has no call that lists them.
    let properties = machine.get_property_list();
    let names = properties.iter_shared().filter_map(|property| {
        let path = property.get("name")?.to_string();
        Some(
            path.strip_prefix("states/")?
                .strip_suffix("/node")?
                .to_owned(),
        )
    });
    names.collect()
}
