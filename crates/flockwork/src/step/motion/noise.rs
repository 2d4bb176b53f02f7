//! A steering mind's `noise`.

use crate::base::random::Purpose;
use crate::minds::steering::plan::SteeringPlan;
use crate::space::environment::Environment;

/// The random turn that is added to an agent's new heading on this tick, in radians.
#[inline(always)]
pub fn noise_angle(plan: &SteeringPlan, environment: &Environment, id: u32) -> f32 {
    let width = plan.settings.noise.get();
    if width == 0.0 {
        return 0.0;
    }
    environment.random_stream(id, Purpose::Noise).between(-0.5, 0.5) * width
}
