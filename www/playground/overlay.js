// Draws an agent's mind over the world. Every number comes from `inspect`.

/** @import { Inspection, Point, SteeringMind, View } from "../api/index.js" */
/** @import { DrawDetail } from "../element/index.js" */

/** These can be told apart on both grounds. */
export const SERIES = ["#4c8dff", "#e8549b", "#1fae7a", "#d98a00", "#9a6bff", "#12a5c4", "#e5533d", "#7d9a22"];

/** A dense crowd would be a solid blot. */
const MOST_LINKS = 200;

/**
 * @param {DrawDetail} frame
 * @param {Inspection} agent
 * @param {View} view
 * @param {string} ink
 */
export function drawMind({ context, scale, lag }, agent, view, ink) {
  /** @param {number} id */
  const place = (id) => {
    const i = view.id.indexOf(id);
    return [view.x[i] - view.dirX[i] * view.speed[i] * lag, view.y[i] - view.dirY[i] * view.speed[i] * lag];
  };
  const [x, y] = place(agent.id);
  /** @type {(colour: string, alpha: number, width: number, trace: () => void, isDashed?: boolean) => void} */
  const stroke = (colour, alpha, width, trace, isDashed) => {
    Object.assign(context, {
      strokeStyle: colour,
      globalAlpha: alpha,
      lineWidth: width / scale,
      lineCap: "round",
      lineJoin: "round",
    });
    context.setLineDash(isDashed ? [4 / scale, 5 / scale] : []);
    context.beginPath();
    trace();
    context.stroke();
  };
  /** @param {Point[]} points */
  const line = (points) => {
    context.moveTo(points[0][0], points[0][1]);
    for (const [toX, toY] of points) context.lineTo(toX, toY);
  };
  /** @param {Point[]} points */
  const spokes = (points) => {
    for (const point of points) line([[x, y], point]);
  };
  /** @type {(radius: number, angle?: number | null) => void} */
  const range = (radius, angle) => {
    const half = (angle ?? 2 * Math.PI) / 2;
    if (angle) context.moveTo(x, y);
    context.arc(x, y, radius, agent.heading - half, agent.heading + half);
    context.closePath();
  };
  /** @type {(vector: Point, length: number) => void} */
  const arrow = ([dx, dy], length) => {
    if (Math.hypot(dx, dy) * length * scale < 2) return;
    const [tip, angle] = [[x + dx * length, y + dy * length], Math.atan2(dy, dx)];
    const barb = (/** @type {number} */ turn) => [
      tip[0] - (7 / scale) * Math.cos(angle + turn),
      tip[1] - (7 / scale) * Math.sin(angle + turn),
    ];
    line([[x, y], tip, barb(0.45), tip, barb(-0.45)]);
  };
  /** @param {SteeringMind} mind */
  const steering = ({ rules, neighbors, neighborRadius, avoidanceRadius, fieldOfView }) => {
    stroke(ink, 0.5, 1, () => range(neighborRadius, fieldOfView));
    stroke(ink, 0.5, 1, () => range(avoidanceRadius), true);
    stroke(ink, 0.25, 1, () => spokes(neighbors.slice(0, MOST_LINKS).map(place)));
    const length = 110 / scale / Math.max(1, rules.reduce((sum, rule) => sum + Math.abs(rule.weight), 0) / 2.5);
    stroke(ink, 0.9, 3.5, () =>
      arrow(
        [0, 1].map((axis) => rules.reduce((sum, rule) => sum + rule.weighted[axis], 0)),
        length,
      ),
    );
    for (const [index, rule] of rules.entries())
      stroke(SERIES[index % SERIES.length], 1, 2, () => arrow(rule.weighted, length));
  };

  const { mind } = agent;
  if (mind?.type === "steering") steering(mind);
  if (mind?.type === "tree" && mind.steering) steering(mind.steering);
  if (mind?.type === "tree" && mind.state.target) {
    const stops = [mind.state.target, ...mind.state.route];
    const [goalX, goalY] = stops.at(-1);
    stroke(SERIES[0], 0.9, 1.5, () => line([[x, y], ...stops]), true);
    stroke(SERIES[0], 1, 2, () => context.arc(goalX, goalY, 5 / scale, 0, 2 * Math.PI));
  }
  if (mind?.type === "brain") {
    stroke(ink, 0.5, 1, () => range(mind.sensorRadius));
    stroke(ink, 0.35, 1, () => spokes(mind.agents.slice(0, MOST_LINKS).map(place)));
    stroke(SERIES[3], 0.9, 1.5, () => spokes(mind.things), true);
    stroke(SERIES[0], 1, 2, () =>
      arrow(
        [Math.cos(agent.heading), Math.sin(agent.heading)],
        (Math.tanh(mind.accel) * 30 + Math.sign(mind.accel) * 35) / scale,
      ),
    );
    stroke(SERIES[1], 1, 2, () =>
      context.arc(x, y, 2.4 * agent.radius + 5 / scale, agent.heading, agent.heading + mind.turn / 4, mind.turn < 0),
    );
  }
}
