// Turns the rows of numbers in which events leave the wasm module into the list that `world.events()` gives.
import { FlockworkError } from "./error.js";

/**
 * Something that has happened to an agent.
 * @typedef {object} WorldEvent
 * @property {"contact" | "birth" | "death" | "become" | "hit"} type
 * @property {number} tick The world's `tick` just after it happened.
 * @property {number} id The agent. Of two that are in contact, it is the one with the lower id.
 * @property {number | null} other The other agent of a contact, or the parent of a birth.
 * @property {number} [obstacle] The obstacle's id, for a contact with one.
 * @property {true} [wall] Present for a contact with the walls.
 */

/**
 * Events, oldest first. `dropped` is how many later ones there was no room for.
 * @typedef {WorldEvent[] & { readonly dropped: number }} WorldEvents
 */

/**
 * In the order of `EventKind` in the core.
 * @type {WorldEvent["type"][]}
 */
const TYPES = ["contact", "birth", "death", "become", "hit"];

/** Where each field is in an event's row. An id of 0 stands for none. */
const FIELD = { type: 0, tick: 1, id: 2, other: 3, obstacle: 4, wall: 5 };
const ROW_LENGTH = Object.keys(FIELD).length;

/**
 * Returns and clears a world's events.
 * @param {{ events(): Float64Array | undefined }} raw
 * @returns {WorldEvents}
 */
export function takeEvents(raw) {
  const numbers = raw.events();
  if (!numbers) {
    throw new FlockworkError(
      "wrong-state",
      "This world keeps no events. Give the option { events: true } to createWorld, restoreWorld or replay.",
    );
  }
  const dropped = numbers[0];
  const events = [];
  for (let row = 1; row < numbers.length; row += ROW_LENGTH) {
    /** @type {WorldEvent} */
    const event = {
      type: TYPES[numbers[row + FIELD.type]],
      tick: numbers[row + FIELD.tick],
      id: numbers[row + FIELD.id],
      other: numbers[row + FIELD.other] || null,
    };
    if (numbers[row + FIELD.obstacle]) event.obstacle = numbers[row + FIELD.obstacle];
    if (numbers[row + FIELD.wall]) event.wall = true;
    events.push(event);
  }
  // It is not enumerable, so that the list compares equal to a plain one.
  return /** @type {WorldEvents} */ (Object.defineProperty(events, "dropped", { value: dropped }));
}
