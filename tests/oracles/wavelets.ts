// The solver for images, in float64: piecewise linear framelets, and gradient steps that may be damped.
import { blur, blurAdjoint, sourceShape } from './blur.ts';

const ROOT = Math.SQRT2 / 4;
const FILTERS = [
  [0.25, 0.5, 0.25],
  [ROOT, 0, -ROOT],
  [-0.25, 0.5, -0.25],
];
const GROUPS = { '0 1': 0, '0 2': 1, '1 1': 2, '1 2': 3, '2 2': 3 };

/** u + Wᵀ(ψ(Wu) − Wu), over the details whose 3 × 3 support lies within the grid. */
export function shrinkDetails(grid, u, psi) {
  const { width, height, frames } = sourceShape(grid);
  const x = Float64Array.from(u);
  for (let band = 1; band < 9; band++) {
    const [i, j] = [Math.floor(band / 3), band % 3];
    const taps = FILTERS[i].flatMap((down, dy) => FILTERS[j].map((across, dx) => [dy * width + dx, down * across]));
    const group = GROUPS[[i, j].sort().join(' ')];
    for (let corner = 0; corner < width * height * frames; corner++) {
      if (corner % width > width - 3 || Math.floor(corner / width) % height > height - 3) continue;
      const detail = taps.reduce((sum, [offset, weight]) => sum + weight * u[corner + offset], 0);
      const change = psi(detail, group) - detail;
      for (const [offset, weight] of taps) x[corner + offset] += weight * change;
    }
  }
  return x;
}

/** y − Hx where `trust` is 1, and only its positive part where `trust` is −1. */
export function believedResidual(grid, kernel, x, y, trust) {
  return blur(grid, kernel, x).map((value, i) =>
    trust[i] < 0 ? Math.max(0, y[i] - value) : trust[i] * (y[i] - value),
  );
}

/** Each layer has `eta`, `beta` and `psi`, and may have `precondition`, which maps the residual to the step. */
export function unrollImage(grid, kernel, { start, y, trust }, layers) {
  let [x, z] = [start, start];
  for (const { eta, beta, psi, precondition = (residual) => blurAdjoint(grid, kernel, residual) } of layers) {
    const step = precondition(believedResidual(grid, kernel, z, y, trust));
    const next = shrinkDetails(
      grid,
      Float64Array.from(z, (value, i) => value + eta * step[i]),
      psi,
    );
    z = next.map((value, i) => value + beta * (value - x[i]));
    x = next;
  }
  return x;
}

export function signedExpansion(c, tau, u) {
  return c.reduce((total, ck, k) => total + ck * u * Math.exp((-k * u * u) / (2 * tau * tau)), 0);
}
