//! Finds the pairs of agents that touch now, and did not a tick ago.
//!
//! It is a k-d tree that is searched against itself. Two nodes are passed over if none of their
//! bodies can touch now, or if all of them touched before. The first makes the cost of a spread-out
//! world nearly linear, whatever its radii and its bounds. The second does the same for a pile, whose
//! pairs grow with the square of its size.

use super::bodies::TrackedBody;
use super::pair::Pair;
use super::touch::{Ball, Extent, FourBalls, Ruler};
use std::ops::Range;

/// A node with at most this many bodies has no children. Each must have a bit in a `u32`.
const BODIES_PER_LEAF: usize = 16;
/// The search ends when it has found this many pairs, which is far more than the log has room for.
/// That bounds the time and the memory of a tick on which a pile forms.
const MOST_NEW_PAIRS: usize = 1_000_000;

#[derive(Clone, Copy)]
struct Entry {
    ball: Ball,
    /// Its index in the list of bodies.
    body: u32,
}

/// Four bodies of a leaf. The spare lanes of a leaf's last packet touch nothing.
struct Packet {
    now: FourBalls,
    before: FourBalls,
}

impl Packet {
    #[inline(always)]
    fn new(bodies: &[TrackedBody]) -> Self {
        let lane = |index: usize| bodies.get(index).unwrap_or(&TrackedBody::ABSENT);
        let [a, b, c, d] = [lane(0), lane(1), lane(2), lane(3)];
        Self {
            now: FourBalls::new([a.now, b.now, c.now, d.now]),
            before: FourBalls::new([a.before, b.before, c.before, d.before]),
        }
    }
}

struct Node {
    now: Extent,
    before: Extent,
    entries: Range<usize>,
    /// The index of a leaf's first packet.
    first_packet: usize,
    /// The indexes of its two halves, unless it is a leaf.
    children: Option<[u32; 2]>,
}

/// Working memory.
#[derive(Default)]
pub struct PairTree {
    entries: Vec<Entry>,
    /// The bodies in the order of `entries`, so that the search reads them close together.
    sorted: Vec<TrackedBody>,
    packets: Vec<Packet>,
    nodes: Vec<Node>,
}

impl PairTree {
    /// Fills `found`, in no particular order.
    pub fn find_new_pairs(&mut self, bodies: &[TrackedBody], ruler: Ruler, found: &mut Vec<Pair>) {
        found.clear();
        if bodies.is_empty() {
            return;
        }
        self.entries.clear();
        self.entries.extend((0..).zip(bodies).map(|(body, each)| Entry { ball: each.now, body }));
        self.sorted.clear();
        self.packets.clear();
        self.nodes.clear();
        let root = self.add_node(0..bodies.len(), bodies);
        Search { tree: self, ruler, found }.within(&self.nodes[root as usize]);
    }

    /// Adds the node of some entries after all that are below it, and returns its index.
    fn add_node(&mut self, range: Range<usize>, bodies: &[TrackedBody]) -> u32 {
        let entries = &mut self.entries[range.clone()];
        let mut now = Extent::EMPTY;
        for entry in &*entries {
            now = now.union(Extent::of(entry.ball));
        }
        let mut before = Extent::EMPTY;
        let first_packet = self.packets.len();
        let mut children = None;
        if entries.len() <= BODIES_PER_LEAF {
            self.sorted.extend(entries.iter().map(|entry| bodies[entry.body as usize]));
            let members = &self.sorted[range.clone()];
            for body in members {
                before = before.union(Extent::of(body.before));
            }
            self.packets.extend(members.chunks(4).map(Packet::new));
        } else {
            let middle = range.start + split(entries, &now);
            let lower = self.add_node(range.start..middle, bodies);
            let upper = self.add_node(middle..range.end, bodies);
            before = self.nodes[lower as usize].before.union(self.nodes[upper as usize].before);
            children = Some([lower, upper]);
        }
        self.nodes.push(Node { now, before, entries: range, first_packet, children });
        self.nodes.len() as u32 - 1
    }
}

/// Puts first the entries that are below the middle of their longest axis, and returns how many they
/// are. Entries that are all on one point are simply halved.
#[inline(never)]
fn split(entries: &mut [Entry], extent: &Extent) -> usize {
    let axis = extent.longest_axis();
    let middle = extent.middle(axis);
    let mut lower_count = 0;
    // Every entry is swapped, since a branch here could not be predicted.
    for index in 0..entries.len() {
        let entry = entries[index];
        let is_lower = entries[index].ball.coordinate(axis) < middle;
        entries[index] = entries[lower_count];
        entries[lower_count] = entry;
        lower_count += usize::from(is_lower);
    }
    if (1..entries.len()).contains(&lower_count) { lower_count } else { entries.len() / 2 }
}

struct Search<'a> {
    tree: &'a PairTree,
    ruler: Ruler,
    found: &'a mut Vec<Pair>,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn halves(&self, node: &Node) -> Option<[&'a Node; 2]> {
        let [lower, upper] = node.children?;
        Some([&self.tree.nodes[lower as usize], &self.tree.nodes[upper as usize]])
    }

    #[inline(always)]
    fn bodies(&self, node: &Node) -> &'a [TrackedBody] {
        &self.tree.sorted[node.entries.clone()]
    }

    #[inline(always)]
    fn can_skip(&self, a: &Node, b: &Node) -> bool {
        !self.ruler.any_may_touch(&a.now, &b.now)
            || self.ruler.all_touch(&a.before, &b.before)
            || self.found.len() >= MOST_NEW_PAIRS
    }

    /// Finds the new pairs among the bodies of one node.
    fn within(&mut self, node: &Node) {
        if self.can_skip(node, node) {
            return;
        }
        if let Some([lower, upper]) = self.halves(node) {
            self.within(lower);
            self.within(upper);
            self.between(lower, upper);
            return;
        }
        for (index, body) in self.bodies(node).iter().enumerate() {
            self.pair_with(body, node, index);
        }
    }

    /// Finds the new pairs that have a body in each of two nodes.
    fn between(&mut self, a: &Node, b: &Node) {
        if self.can_skip(a, b) {
            return;
        }
        let (larger, smaller) = if a.entries.len() >= b.entries.len() { (a, b) } else { (b, a) };
        if let Some([lower, upper]) = self.halves(larger) {
            self.between(lower, smaller);
            self.between(upper, smaller);
            return;
        }
        for body in self.bodies(smaller) {
            if self.ruler.any_may_touch(&Extent::of(body.now), &larger.now) {
                self.pair_with(body, larger, larger.entries.len());
            }
        }
    }

    /// Finds the new pairs of a body with the first `count` bodies of a leaf.
    #[inline(always)]
    fn pair_with(&mut self, body: &TrackedBody, leaf: &Node, count: usize) {
        let now = FourBalls::splat(body.now);
        let before = FourBalls::splat(body.before);
        let packets = &self.tree.packets[leaf.first_packet..][..count.div_ceil(4)];
        // Whether two touch cannot be predicted, but that they have just begun to is rare. So both
        // tests are made for all, and the answers are gathered as a bit for each body.
        let mut new_bits = 0;
        for (index, packet) in packets.iter().enumerate() {
            let touch = self.ruler.touching_lanes(&now, &packet.now);
            let touched = self.ruler.touching_lanes(&before, &packet.before);
            new_bits |= (touch & !touched) << (4 * index);
        }
        new_bits &= (1 << count) - 1;
        while new_bits != 0 {
            let other = &self.bodies(leaf)[new_bits.trailing_zeros() as usize];
            self.found.push(Pair::of_agents(body.id, other.id));
            new_bits &= new_bits - 1;
        }
    }
}
