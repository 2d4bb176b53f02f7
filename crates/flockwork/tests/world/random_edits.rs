//! Through any run of edits, whatever a world writes opens, and a read or a refused call changes
//! no byte of it. Its scene with agents starts with the same census.

use crate::support::edit_runs::{check_runs, random_edit, starting_scene};

#[test]
fn whatever_a_world_writes_opens_and_no_read_or_refusal_changes_it() {
    check_runs(60, starting_scene, random_edit);
}
