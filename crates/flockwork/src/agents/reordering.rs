//! The two ways to rearrange a column: all of it, or a few of its items.

/// An agent goes from one slot to another.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub from: u32,
    pub to: u32,
}

/// Spare arrays for rearranging columns.
#[derive(Default)]
pub struct SpareColumns {
    pub integers: Vec<u32>,
    pub floats: Vec<f32>,
}

/// Moves the item in slot `order[n]` to slot `n`, and drops any that `order` leaves out.
///
/// The items are copied back rather than swapped with `spare`, so each column keeps its capacity.
pub fn reorder_column<T: Copy>(column: &mut Vec<T>, order: &[u32], spare: &mut Vec<T>) {
    spare.clear();
    spare.extend(order.iter().map(|&slot| column[slot as usize]));
    column.clear();
    column.extend_from_slice(spare);
}

/// Makes all of `moves` at once.
pub fn move_items<T: Copy>(column: &mut [T], moves: &[Move], spare: &mut Vec<T>) {
    spare.clear();
    spare.extend(moves.iter().map(|step| column[step.from as usize]));
    for (step, &item) in moves.iter().zip(&*spare) {
        column[step.to as usize] = item;
    }
}
