// ISTA, FISTA (Beck and Teboulle 2009) and BD²N² (Bhowmik et al. 2017), for sources that cannot be negative.
import { blur, blurAdjoint } from './blur.ts';

/** Equation 4 with momentum, from x = 0. Gives each layer's descent −η∇f, its u, its output x and x's change. */
function unroll(grid, kernel, y, layers) {
  let x = blurAdjoint(grid, kernel, y).fill(0);
  let z = x;
  return layers.map(({ eta, beta, psi }) => {
    const residual = blur(grid, kernel, z).map((value, i) => value - y[i]);
    const descent = blurAdjoint(grid, kernel, residual).map((gradient) => -eta * gradient);
    const u = z.map((value, i) => value + descent[i]);
    const previous = x;
    x = u.map(psi);
    const change = x.map((value, i) => value - previous[i]);
    z = x.map((value, i) => value + beta * change[i]);
    return { descent, u, x, change };
  });
}

/** η is 1 / (Σ|h|)², and FISTA's momentum is (tₖ − 1) / tₖ₊₁ from t₁ = 1. */
export function proximalGradient(grid, kernel, y, { method, lambda, iterations }) {
  const eta = 1 / kernel.values.reduce((sum, value) => sum + Math.abs(value), 0) ** 2;
  const t = [1];
  while (t.length <= iterations) t.push(0.5 + Math.sqrt(0.25 + t.at(-1) ** 2));
  const psi = (u) => (u > lambda * eta ? u - lambda * eta : 0);
  const layers = t.slice(1).map((next, k) => ({ eta, psi, beta: method === 'fista' ? (t[k] - 1) / next : 0 }));
  return unroll(grid, kernel, y, layers);
}

/** Section 2.1: ψ(u) = Σ cₖ u exp(−(k − 1) u² / 2τ²), and zero where u or that sum is negative. */
export function linearExpansion(c, tau, u) {
  const sum = c.reduce((total, ck, k) => total + ck * u * Math.exp((-k * u * u) / (2 * tau * tau)), 0);
  return u > 0 && sum > 0 ? sum : 0;
}

/** `parameters` holds c₁ to c₅, log τ, log η and β for each layer. */
export function bd2n2(grid, kernel, y, parameters) {
  const layers = Array.from({ length: parameters.length / 8 }, (_, l) => {
    const own = Array.from(parameters.slice(8 * l, 8 * l + 8));
    const [c, [logTau, logEta, beta]] = [own.slice(0, 5), own.slice(5)];
    return { eta: Math.exp(logEta), beta, psi: (u) => linearExpansion(c, Math.exp(logTau), u) };
  });
  return unroll(grid, kernel, y, layers);
}
