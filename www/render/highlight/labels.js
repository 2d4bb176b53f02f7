// Places and draws the labels of a highlight. The context is in CSS pixels, with its origin at the agent.
//
// An arrow may swing about from tick to tick, and text that did so could not be read. So a label glides
// after its arrow, makes way for the others, and lingers for a moment when its arrow has gone.
import { textColorOf } from "../colors.js";

/** @import { Theme } from "../colors.js" */
/** @import { LabelRequest, Pen, Shaft } from "./pen.js" */

/** @typedef {{ x: number, y: number, halfWidth: number, halfHeight: number }} Box `x` and `y` are its middle. */
/** @typedef {Box & { request: LabelRequest, text: string, idleSeconds: number }} Label */
/** @typedef {Pen["edges"]} Edges */

const FONTS = { bold: "600 12px system-ui, sans-serif", quiet: "italic 11px system-ui, sans-serif" };
const LINE_HEIGHT = 15;
/** This is kept clear to the left and the right of a text. */
const PADDING = 4;
/** A label stands this far from the point that it names. */
const GAP = 3;
/** What lies behind a label is faded, and what lies right next to its letters is rubbed out. */
const HALO = { plateOpacity: 0.7, width: 3.5 };

/** More labels than this, or longer ones, would hide the picture. */
const MAX_LABELS = 12;
const MAX_CHARACTERS = 28;

/** In this many seconds a label goes 63% of its way. */
const GLIDE_SECONDS = 0.3;
/** A label whose arrow has gone stays for a while, and then fades out. */
const LINGER = { holdSeconds: 0.4, fadeSeconds: 0.4 };
/** Each round parts every pair of labels once. A pile of a dozen needs about this many. */
const PARTING_ROUNDS = 40;
/** Boxes that overlap by no more than this only touch. */
const TOUCHING = 0.5;

/** A label that has been pushed further than this from its point is tied to it by a thread. */
const THREAD = { minLength: 12, width: 0.75, opacity: 0.5 };

export class Labels {
  /**
   * The labels on show, by their key.
   * @type {Map<string, Label>}
   */
  #labels = new Map();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Pen} pen It has drawn what is to be labelled.
   * @param {number} seconds The real time since the last frame. With infinity, all labels go straight to their places.
   */
  place(context, pen, seconds) {
    const { labels: requests, edges, clearance } = pen;
    for (const label of this.#labels.values()) label.idleSeconds += seconds;
    // The labels of an agent that is out of view would name nothing that can be seen.
    const shown = contains(edges, 0, 0)
      ? requests.filter(({ x, y, isQuiet }) => !isQuiet || contains(edges, x, y))
      : [];
    // If there are too many, the labels of arrows matter most, and the strongest arrows come first.
    shown.sort((a, b) => Number(a.isQuiet) - Number(b.isQuiet));
    for (const request of shown.slice(0, MAX_LABELS)) this.#follow(context, request, pen, seconds);
    for (const [key, { idleSeconds }] of this.#labels) {
      if (idleSeconds >= LINGER.holdSeconds + LINGER.fadeSeconds) this.#labels.delete(key);
    }

    const labels = [...this.#labels.values()];
    arrange(labels, { x: 0, y: 0, halfWidth: clearance, halfHeight: clearance }, edges);
  }

  /**
   * A halo is rubbed out and not painted, so it is right on whatever background the page has.
   * @param {CanvasRenderingContext2D} context
   */
  drawHalos(context) {
    context.globalCompositeOperation = "destination-out";
    context.fillStyle = "black";
    context.strokeStyle = "black";
    context.lineWidth = HALO.width;
    context.setLineDash([]);
    for (const label of this.#labels.values()) {
      const { text, x, y, halfWidth, halfHeight } = label;
      useTextStyle(context, label);
      context.strokeText(text, x, y);
      context.globalAlpha *= HALO.plateOpacity;
      context.beginPath();
      context.roundRect(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight, halfHeight);
      context.fill();
    }
    context.globalCompositeOperation = "source-over";
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Theme} theme
   */
  drawTexts(context, theme) {
    for (const label of this.#labels.values()) {
      const { request, text, x, y } = label;
      drawThread(context, label, theme);
      useTextStyle(context, label);
      context.fillStyle = request.color ? textColorOf(request.color, theme.isDark) : theme.text;
      context.fillText(text, x, y);
    }
  }

  /**
   * Moves a label toward the place that is asked for, or puts a new one there.
   * @param {CanvasRenderingContext2D} context
   * @param {LabelRequest} request
   * @param {Pen} pen
   * @param {number} seconds
   */
  #follow(context, request, { shafts, edges }, seconds) {
    const text = shorten(request.name.text);
    context.font = request.isQuiet ? FONTS.quiet : FONTS.bold;
    const halfWidth = context.measureText(text).width / 2 + PADDING;
    const halfHeight = LINE_HEIGHT / 2;
    // The box lies beyond the point, as seen from the agent.
    const reach = Math.max(Math.abs(request.x), Math.abs(request.y));
    const wanted = {
      x: request.x + (request.x / reach) * (halfWidth + GAP),
      y: request.y + (request.y / reach) * (halfHeight + GAP),
      halfWidth,
      halfHeight,
    };
    keepInside(wanted, edges);
    // In a picture that stands still, a label's place must not depend on where it was.
    const old = (Number.isFinite(seconds) && this.#labels.get(request.name.key)) || wanted;
    for (const shaft of shafts) stepAside(wanted, shaft, old);

    const remainder = Math.exp(-seconds / GLIDE_SECONDS);
    const x = wanted.x + (old.x - wanted.x) * remainder;
    const y = wanted.y + (old.y - wanted.y) * remainder;
    this.#labels.set(request.name.key, { request, text, x, y, halfWidth, halfHeight, idleSeconds: 0 });
  }
}

/** @param {string} text */
function shorten(text) {
  const characters = [...text];
  return characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS - 1).join("")}…` : text;
}

/**
 * @param {Edges} edges
 * @param {number} x
 * @param {number} y
 */
function contains({ left, right, top, bottom }, x, y) {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/**
 * Moves a box sideways off an arrow, if it lies across it.
 * @param {Box} box
 * @param {Shaft} shaft
 * @param {Box} present The box keeps to the side that this is on, so that a label does not hop to and fro.
 */
function stepAside(box, { angle, length }, present) {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const along = box.x * cos + box.y * sin;
  const across = box.y * cos - box.x * sin;
  const reachAcross = box.halfWidth * Math.abs(sin) + box.halfHeight * Math.abs(cos) + GAP;
  const coversTip = Math.abs(length * cos - box.x) < box.halfWidth && Math.abs(length * sin - box.y) < box.halfHeight;
  const coversShaft = along > 0 && along < length && Math.abs(across) < reachAcross;
  if (!coversTip && !coversShaft) return;
  const side = present.y * cos - present.x * sin < 0 ? -1 : 1;
  const push = side * reachAcross - across;
  box.x -= push * sin;
  box.y += push * cos;
}

/**
 * Moves boxes off the agent and off each other, and keeps them on the canvas.
 * @param {Box[]} boxes
 * @param {Box} agent
 * @param {Edges} edges
 */
function arrange(boxes, agent, edges) {
  for (let round = 0; round < PARTING_ROUNDS; round++) {
    // In a corner there may be no room to do it all. Then it is better to cover the agent than another label.
    const isTight = round >= PARTING_ROUNDS / 2;
    for (const [index, box] of boxes.entries()) {
      if (!isTight) part(box, agent, 1, false);
      for (let other = 0; other < index; other++) part(box, boxes[other], 0.5, isTight);
    }
    for (const box of boxes) keepInside(box, edges);
  }
}

/**
 * @param {Box} box
 * @param {Edges} edges
 */
function keepInside(box, { left, right, top, bottom }) {
  box.x = Math.max(left + box.halfWidth, Math.min(box.x, right - box.halfWidth));
  box.y = Math.max(top + box.halfHeight, Math.min(box.y, bottom - box.halfHeight));
}

/**
 * Pushes two boxes apart the shortest way, if they overlap.
 * @param {Box} box
 * @param {Box} other
 * @param {number} share How much of the way the first box goes.
 * @param {boolean} isVertical Whether they must part upward and downward.
 */
function part(box, other, share, isVertical) {
  const overlapX = box.halfWidth + other.halfWidth - Math.abs(box.x - other.x);
  const overlapY = box.halfHeight + other.halfHeight - Math.abs(box.y - other.y);
  if (overlapX <= TOUCHING || overlapY <= TOUCHING) return;
  const axis = overlapX < overlapY && !isVertical ? "x" : "y";
  const push = (axis === "x" ? overlapX : overlapY) * (box[axis] < other[axis] ? -1 : 1);
  box[axis] += push * share;
  other[axis] -= push * (1 - share);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Label} label
 * @param {Theme} theme
 */
function drawThread(context, { request, x, y, halfWidth, halfHeight, idleSeconds }, theme) {
  const nearestX = Math.max(x - halfWidth, Math.min(request.x, x + halfWidth));
  const nearestY = Math.max(y - halfHeight, Math.min(request.y, y + halfHeight));
  if (idleSeconds > 0 || Math.hypot(request.x - nearestX, request.y - nearestY) < THREAD.minLength) return;
  context.globalAlpha = THREAD.opacity;
  context.strokeStyle = request.color ?? theme.text;
  context.lineWidth = THREAD.width;
  context.beginPath();
  context.moveTo(request.x, request.y);
  context.lineTo(nearestX, nearestY);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Label} label
 */
function useTextStyle(context, { request, idleSeconds }) {
  context.font = request.isQuiet ? FONTS.quiet : FONTS.bold;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.globalAlpha = 1 - Math.max(0, idleSeconds - LINGER.holdSeconds) / LINGER.fadeSeconds;
}
