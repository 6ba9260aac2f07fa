// Where a dragged box goes. A box is [x, y, width, height] in its own units, which its `matrix` turns into mm.

const LEAST_MM = 1;

export const scaleOf = ([a, b, c, d]) => Math.sqrt(Math.abs(a * d - b * c));
export const isUpright = ([, b, c]) => Math.abs(b) + Math.abs(c) < 1e-9;
export const onCard = ([a, b, c, d, e, f], [x, y]) => [a * x + c * y + e, b * x + d * y + f];
export const tidy = (number) => +number.toFixed(3);

/** A step in mm, in a box's own units. */
export function ownStep([a, b, c, d], [x, y]) {
  return [(d * x - c * y) / (a * d - b * c), (a * y - b * x) / (a * d - b * c)];
}

export const ownPoint = (matrix, [x, y]) => ownStep(matrix, [x - matrix[4], y - matrix[5]]);

/** To about a tenth of a millimeter, so that the template gets short numbers. */
export function rounded(length, matrix) {
  const step = 10 ** Math.round(Math.log10(0.1 / scaleOf(matrix)));
  return tidy(Math.round(length / step) * step);
}

export function cornersOf({ box: [x, y, width, height], matrix }) {
  return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]].map((point) => onCard(matrix, point));
}

/** For x and for y, the lines in mm that a box snaps to: the middle, the safe zone, the cut, and its neighbors. */
export function snapLines(neighbors, { size, safe }) {
  return size.map((length, axis) => [
    ...[length / 2, safe, length - safe, 0, length],
    ...neighbors.flatMap((neighbor) => {
      const [start, , end] = cornersOf(neighbor).map((corner) => corner[axis]);
      return isUpright(neighbor.matrix) ? [start, end, (start + end) / 2] : [];
    }),
  ]);
}

/**
 * The box after the pointer has gone `step` mm, and for each axis the lines that it has snapped to. `grip` is null for
 * a move, and else for each axis -1 or 1 if that edge is held. `reach` is how near a line draws it, in mm.
 */
export function dragged({ box, matrix, free, isSquare }, grip, step, lines, reach) {
  const result = [...box];
  const guides = ownStep(matrix, step).map((distance, axis) => {
    const [start, length, held] = [box[axis], box[axis + 2], grip?.[axis]];
    if (held === 0 || !free.includes("xy"[axis])) return [];
    const edges = grip ? [held < 0 ? start : start + length] : [start, start + length / 2, start + length];
    const [scale, offset] = [matrix[axis * 3], matrix[axis + 4]];
    const targets = isUpright(matrix) ? lines[axis] : [];
    const moves = targets.flatMap((line) => edges.map((edge) => [(line - offset) / scale - edge, line]));
    const gap = (move) => Math.abs(move - distance) * scaleOf(matrix);
    // Staying put comes first, so that a drag straight down leaves x alone.
    const nearest = gap(0) < reach ? 0 : moves.map(([move]) => move).sort((a, b) => gap(a) - gap(b))[0];
    let move = gap(nearest) < reach ? tidy(nearest) : rounded(distance, matrix);
    if (grip) move = held * Math.max(held * move, Math.min(0, tidy(LEAST_MM / scaleOf(matrix) - length)));
    if (held !== 1) result[axis] += move;
    if (grip) result[axis + 2] += held * move;
    return moves.filter(([other]) => Math.abs(other - move) < 0.001).map(([, line]) => line);
  });
  if (!grip || !isSquare) return { box: result, guides };
  const leading = Math.abs(result[2] - box[2]) >= Math.abs(result[3] - box[3]) ? 0 : 1;
  const side = result[leading + 2];
  const corner = [0, 1].map((axis) => (grip[axis] < 0 ? box[axis] + box[axis + 2] - side : box[axis]));
  return { box: [...corner, side, side], guides: guides.map((found, axis) => (axis === leading ? found : [])) };
}
