//! A steering mind's `noise`.

use crate::base::math::direction;
use crate::base::random::Purpose;
use crate::minds::steering::plan::SteeringPlan;
use crate::space::environment::Environment;
use glam::Vec3;
use std::f32::consts::PI;

/// The random turn that is added to an agent's new heading on this tick, in radians.
#[inline(always)]
pub fn noise_angle(plan: &SteeringPlan, environment: &Environment, id: u32) -> f32 {
    let width = plan.settings.noise.get();
    if width == 0.0 {
        return 0.0;
    }
    environment.random_stream(id, Purpose::Noise).between(-0.5, 0.5) * width
}

/// The same for a bird in space: the cap of directions that its new one is drawn from.
#[derive(Clone, Copy)]
pub struct NoiseCap {
    /// How far its rim lies behind its tip, on the unit sphere. That is 2 for the whole sphere.
    depth: f32,
}

impl NoiseCap {
    pub fn of(plan: &SteeringPlan) -> Self {
        let half_angle = (plan.settings.noise.get() / 2.0).min(PI);
        // This is 1 − cos(half_angle), in a form that stays exact for small angles.
        let half_sine = direction(half_angle / 2.0).y;
        Self { depth: 2.0 * half_sine * half_sine }
    }

    /// A bird's turn on this tick, as `Vectors::turned` takes it.
    #[inline(always)]
    pub fn turn(self, environment: &Environment, id: u32) -> Vec3 {
        if self.depth == 0.0 {
            return Vec3::ZERO;
        }
        // By Archimedes' theorem, an even depth gives an even point of the cap.
        let mut stream = environment.random_stream(id, Purpose::Noise);
        let depth = stream.unit() * self.depth;
        let aside = stream.direction() * (depth * (2.0 - depth)).sqrt();
        Vec3::new(1.0 - depth, aside.x, aside.y)
    }
}
