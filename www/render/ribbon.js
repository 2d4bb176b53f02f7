// Builds the outline of a line whose width changes along it. One ribbon is used over and over, so that a
// frame creates no object for a trail.

export class Ribbon {
  /**
   * The x, the y and the half width of each point in turn. Only the first `#length` numbers count.
   * @type {number[]}
   */
  #points = [];
  /**
   * The x and the y of each point of the right edge, while the left one is being traced.
   * @type {number[]}
   */
  #rightEdge = [];
  #length = 0;

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} halfWidth
   */
  add(x, y, halfWidth) {
    this.#points[this.#length++] = x;
    this.#points[this.#length++] = y;
    this.#points[this.#length++] = halfWidth;
  }

  /**
   * Adds the outline to the context's path, and starts afresh.
   * @param {CanvasRenderingContext2D} context
   */
  finish(context) {
    const points = this.#points;
    const rightEdge = this.#rightEdge;
    const last = this.#length - 3;
    this.#length = 0;
    if (last <= 0) return;

    let edgeLength = 0;
    context.moveTo(points[0], points[1]);
    for (let at = 0; at <= last; at += 3) {
      // The line's direction at a point is that from the point before to the point after.
      const before = Math.max(at - 3, 0);
      const after = Math.min(at + 3, last);
      const alongX = points[after] - points[before];
      const alongY = points[after + 1] - points[before + 1];
      const distance = Math.sqrt(alongX * alongX + alongY * alongY);
      if (distance === 0) continue;
      const leftX = (-alongY / distance) * points[at + 2];
      const leftY = (alongX / distance) * points[at + 2];
      context.lineTo(points[at] + leftX, points[at + 1] + leftY);
      rightEdge[edgeLength++] = points[at] - leftX;
      rightEdge[edgeLength++] = points[at + 1] - leftY;
    }
    for (let at = edgeLength - 2; at >= 0; at -= 2) context.lineTo(rightEdge[at], rightEdge[at + 1]);
  }
}
