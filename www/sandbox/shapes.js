// Halves what QuickJS takes to build the objects that a brain is shown. The sandbox runs this file as
// text, so it must import nothing and export only functions.
//
// An object's *shape* is its list of keys. QuickJS builds an object one key at a time, and for each
// step it makes a new shape, unless some living object has that shape already.

/**
 * An object for each step in the making of `me`, a sensed agent, a thing, `tools`, its `bounds` and an
 * answer. They help for as long as they are kept. Their values do not matter.
 */
export function makeShapeKeepers() {
  const keyLists = [
    "id prefab collided x y heading speed accel turn radius minAccel maxAccel minTurn maxTurn memory z pitch",
    "id prefab x y heading speed radius z pitch",
    "id shape layer solid x y z",
    "angleDiff random dt time bounds",
    "type min max",
    "accel turn climb",
  ];
  const keepers = [{}];
  for (const keyList of keyLists) {
    let keeper = {};
    for (const key of keyList.split(" ")) {
      keeper = { ...keeper, [key]: 0 };
      keepers.push(keeper);
    }
  }
  return keepers;
}
