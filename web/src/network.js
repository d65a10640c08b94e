/**
 * Places the nodes of a small graph by Fruchterman and Reingold's forces: all nodes repel, and
 * linked ones attract. The start is a fixed spiral, so the same hits give the same picture.
 *
 * Time is `O(STEPS * nodes²)`.
 */

const STEPS = 300;
/** The pull towards the centre, which keeps unlinked groups from drifting apart. */
const GRAVITY = 0.5;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * @param {number} size How many nodes there are.
 * @param {[number, number][]} links
 * @returns {{x: number, y: number}[]} In units of a link's natural length.
 */
export function layOut(size, links) {
  const nodes = Array.from({ length: size }, (_, index) => ({
    x: Math.sqrt(index) * Math.cos(index * GOLDEN_ANGLE),
    y: Math.sqrt(index) * Math.sin(index * GOLDEN_ANGLE),
    linked: new Set(links.filter((link) => link.includes(index)).flat()),
  }));
  for (let step = 0; step < STEPS; step++) {
    const longestMove = 0.5 * (1 - step / STEPS);
    for (const node of nodes) {
      let [pushX, pushY] = [-GRAVITY * node.x, -GRAVITY * node.y];
      nodes.forEach((other, index) => {
        const [dx, dy] = [node.x - other.x, node.y - other.y];
        const distance = Math.hypot(dx, dy);
        if (distance === 0) return;
        // Sharing a hub's pull among its links leaves room for its partners' names.
        const hub = Math.max(node.linked.size, other.linked.size);
        const pull = node.linked.has(index) ? distance / Math.sqrt(hub) : 0;
        pushX += dx * (1 / distance ** 2 - pull);
        pushY += dy * (1 / distance ** 2 - pull);
      });
      const damping = Math.min(1, longestMove / Math.hypot(pushX, pushY));
      node.x += pushX * damping;
      node.y += pushY * damping;
    }
  }
  return nodes.map(({ x, y }) => ({ x, y }));
}
