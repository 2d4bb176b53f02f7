//! The search of a k-d tree for the nearest agents.

use super::view_cone::ViewCone;
use super::{KdTree, ROOT};
use crate::base::dimensions::Dimensions;
use crate::neighbors::grid::Found;
use crate::neighbors::shortlist::Shortlist;

impl KdTree {
    /// Offers `shortlist` everyone who could get on it.
    pub fn search<D: Dimensions>(&self, shortlist: &mut Shortlist) {
        if self.nodes.is_empty() {
            return;
        }
        let view_threshold = shortlist.query.view_threshold;
        let cone =
            view_threshold.and_then(|threshold| ViewCone::<D>::new(shortlist.direction, threshold));
        self.search_below(ROOT, shortlist, cone.as_ref());
    }

    /// The nearer child goes first, since what it holds usually rules the other one out.
    fn search_below<D: Dimensions>(
        &self,
        mut index: usize,
        shortlist: &mut Shortlist,
        cone: Option<&ViewCone<D>>,
    ) {
        loop {
            let node = &self.nodes[index];
            if shortlist.query.except == Some(node.flock) {
                return;
            }
            if let Some(cone) = cone
                && cone.misses(node.offsets_from(shortlist.position), shortlist.population.bounds)
            {
                return;
            }
            let Some([first, second]) = node.children(index) else {
                for entry in &self.entries[node.entries()] {
                    shortlist.offer::<D>(entry.slot, entry.position);
                }
                return;
            };
            let first_key = self.lowest_key::<D>(first, shortlist);
            let second_key = self.lowest_key::<D>(second, shortlist);
            let (nearer, further) =
                if first_key < second_key { (first, second) } else { (second, first) };
            if shortlist.has_room_for(first_key.min(second_key)) {
                self.search_below(nearer, shortlist, cone);
            }
            if !shortlist.has_room_for(first_key.max(second_key)) {
                return;
            }
            index = further;
        }
    }

    /// No agent of a node has a lower sort key than this.
    #[inline(always)]
    fn lowest_key<D: Dimensions>(&self, index: usize, shortlist: &Shortlist) -> u64 {
        let node = &self.nodes[index];
        let distance_squared =
            node.distance_squared::<D>(shortlist.position, shortlist.population.bounds);
        Found::key_of(distance_squared, node.lowest_id)
    }
}
