//! The projector of a world in three dimensions, as `www/api/projector.js` drives it.

use super::world::RawWorld;
use crate::sprites::space::lens::Lens;
use crate::sprites::space::looks::Look;
use crate::sprites::space::projection::Agents;
use crate::sprites::space::projector::{Moment, Projector};
use crate::sprites::space::solids::{Shape, Solid};
use wasm_bindgen::prelude::*;

/// What was seen of a world in the last frame, and all that it takes to see the next.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawProjector {
    projector: Projector,
}

#[wasm_bindgen]
impl RawProjector {
    /// Makes one that has no looks and no solids.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next mask, from the opacity of each pixel and how many radii it reaches.
    #[wasm_bindgen(js_name = addMask)]
    pub fn add_mask(&mut self, alphas: &[u8], reach: f32) {
        self.projector.add_mask(alphas, reach);
    }

    /// Sets the look at an index, and drops those after it. `colors` are RGBA bytes.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&mut self, index: usize, radius: f32, form: f32, mask: usize, colors: &[u8]) {
        let colors = colors.as_chunks().0.to_vec();
        self.projector.looks.truncate(index);
        self.projector.looks.push(Look { radius, form, mask, colors });
    }

    /// Drops all solids.
    #[wasm_bindgen(js_name = clearSolids)]
    pub fn clear_solids(&mut self) {
        self.projector.solids.clear();
    }

    /// Adds the next solid. The first four numbers are its extent on the canvas. A sphere then has
    /// its centre and its radius, and a prism its bottom, its top and the corners of its outline.
    /// Those are measured from the eye.
    #[wasm_bindgen(js_name = addSolid)]
    pub fn add_solid(&mut self, is_sphere: bool, numbers: &[f32]) {
        let Some((&extent, rest)) = numbers.split_first_chunk() else { return };
        let shape = match *rest {
            [x, y, z, radius] if is_sphere => Shape::Sphere { center: [x, y, z], radius },
            [bottom, top, ref corners @ ..] => {
                Shape::Prism { bottom, top, outline: corners.as_chunks().0.to_vec() }
            }
            _ => return,
        };
        self.projector.solids.push(Solid { extent, shape });
    }

    /// Projects the world's agents, and stamps them if more than `max_painted` are in view. A look
    /// that is coloured by a value needs the world to have just worked its agents' levels out.
    pub fn draw(&mut self, world: &RawWorld, lens: &[f32], lag: f32, max_painted: usize) {
        let view = world.world.view();
        let agents = Agents {
            id: view.id,
            position: [view.x, view.y, view.z],
            direction: [view.dir_x, view.dir_y, view.dir_z],
            speed: view.speed,
            look: view.look,
        };
        let moment = Moment { time: world.world.time(), lag, max_painted };
        let levels = world.agent_levels.take();
        self.projector.draw(&agents, &levels, Lens::from_numbers(lens), moment);
        world.agent_levels.set(levels);
    }

    /// Where the last frame is in linear memory: the number of agents, the addresses of their ids
    /// and of their batches, the number and the address of the painted ones, the address of the
    /// stamps' pixels, and the four edges of those that are not clear.
    pub fn frame(&self) -> JsValue {
        let projector = &self.projector;
        let (pixels, [left, top, right, bottom]) = projector.stamps();
        let numbers = [
            projector.ids().len(),
            projector.ids().as_ptr() as usize,
            projector.seen().as_ptr() as usize,
            projector.painted().len(),
            projector.painted().as_ptr() as usize,
            pixels.as_ptr() as usize,
            left,
            top,
            right,
            bottom,
        ];
        super::answer::to_js(&numbers.as_slice())
    }

    /// Whether a solid stood between the eye and a point in the last frame.
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden(&self, x: f32, y: f32, z: f32) -> bool {
        self.projector.is_hidden([x, y, z])
    }
}
