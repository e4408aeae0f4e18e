//! Skins and clips.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use gltf_json::accessor::Type;
use gltf_json::animation::{self, Property};
use gltf_json::{Animation, skin};
use windback_math::{Affine3A, Mat4, Quat, Vec3};

use super::document::ABSENT;
use super::{Importer, Result, item, known};
use crate::{Channel, Clip, Interpolation, Joint, Keys, Model, Skin};

/// Key times that have been checked, by accessor.
type Times = HashMap<usize, Arc<[f32]>>;

impl Importer<'_> {
    pub(super) fn skins(&self) -> Result<Vec<Skin>> {
        let skins = self.root.skins.iter().enumerate();
        skins.map(|(index, json)| self.skin(json, &format!("skins[{index}]"))).collect()
    }

    fn skin(&self, json: &skin::Skin, at: &str) -> Result<Skin> {
        let by = format!("{at}.inverseBindMatrices");
        let matrices = json.inverse_bind_matrices.map(|it| self.floats(it, &[Type::Mat4], &by));
        let (matrices, count) = (matrices.transpose()?, json.joints.len());
        if let Some(found) = matrices.as_ref().map(|it| it.count()).filter(|&it| it < count) {
            return Err(format!("{by}: it has {found} matrices for {count} joints"));
        }
        let joints = json.joints.iter().enumerate().map(|(place, &node)| {
            item(&self.root.nodes, "nodes", node, format_args!("{at}.joints[{place}]"))?;
            let matrix = matrices.as_ref().map(|it| Mat4::from_cols_array(&it.get(place)));
            let inverse_bind = matrix.map_or(Affine3A::IDENTITY, Affine3A::from_mat4);
            Ok(Joint { node: node.value(), inverse_bind })
        });
        if let Some(root) = json.skeleton {
            item(&self.root.nodes, "nodes", root, format_args!("{at}.skeleton"))?;
        }
        Ok(Skin {
            name: json.name.clone().unwrap_or_default(),
            joints: joints.collect::<Result<_>>()?,
            root: json.skeleton.map(|it| it.value()),
        })
    }

    pub(super) fn clips(&self, model: &Model) -> Result<Vec<Clip>> {
        let mut times = Times::new();
        let clips = self.root.animations.iter().enumerate().map(|(index, json)| {
            let at = format!("animations[{index}]");
            let channels = (0..json.channels.len())
                .filter_map(|number| self.channel(json, number, model, &mut times, &at).transpose())
                .collect::<Result<Vec<_>>>()?;
            let ends = channels.iter().filter_map(|channel| channel.times.last().copied());
            let duration = ends.fold(0.0, f32::max);
            Ok(Clip { name: json.name.clone().unwrap_or_default(), duration, channels })
        });
        clips.collect()
    }

    /// `None` for one that changes nothing that a model has.
    fn channel(
        &self,
        clip: &Animation,
        number: usize,
        model: &Model,
        times: &mut Times,
        clip_at: &str,
    ) -> Result<Option<Channel>> {
        let (json, at) = (&clip.channels[number], format!("{clip_at}.channels[{number}]"));
        if json.target.node.value() == ABSENT {
            return Ok(None);
        }
        let node = item(&model.nodes, "nodes", json.target.node, format_args!("{at}.target.node"))?;
        let property = known(&json.target.path, format_args!("{at}.target.path"))?;
        let sampler = item(&clip.samplers, "samplers", json.sampler, format_args!("{at}.sampler"))?;
        let at = format!("{clip_at}.samplers[{}]", json.sampler);
        let (interpolation, each) =
            match known(&sampler.interpolation, format_args!("{at}.interpolation"))? {
                animation::Interpolation::Step => (Interpolation::Step, 1),
                animation::Interpolation::Linear => (Interpolation::Linear, 1),
                animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
            };
        if let Entry::Vacant(unread) = times.entry(sampler.input.value()) {
            let input = self.floats(sampler.input, &[Type::Scalar], format_args!("{at}.input"))?;
            if input.values.is_empty() || !input.values.is_sorted() {
                return Err(format!("{at}.input: it must have times, and they must rise"));
            }
            unread.insert(input.values[..].into());
        }
        let times = times[&sampler.input.value()].clone();
        let (kind, run) = match property {
            Property::Translation | Property::Scale => (Type::Vec3, 1),
            Property::Rotation => (Type::Vec4, 1),
            Property::MorphTargetWeights if node.weights.is_empty() => return Ok(None),
            Property::MorphTargetWeights => (Type::Scalar, node.weights.len() as u64),
        };
        let output = self.floats(sampler.output, &[kind], format_args!("{at}.output"))?;
        let (found, needed) = (output.count() as u64, times.len() as u64 * each * run);
        if found != needed {
            return Err(format!(
                "{at}.output: it has {found} elements, and its keys need {needed}"
            ));
        }
        self.spend(output.values.len() as u64 * 4, &at)?;
        let keys = match property {
            Property::Translation => Keys::Translation(output.all(Vec3::from_array)),
            Property::Rotation => Keys::Rotation(output.all(Quat::from_array)),
            Property::Scale => Keys::Scale(output.all(Vec3::from_array)),
            Property::MorphTargetWeights => Keys::Weights(output.values.clone()),
        };
        Ok(Some(Channel { node: json.target.node.value(), interpolation, times, keys }))
    }
}
