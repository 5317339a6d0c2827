// ml-matrix takes seconds for the thousand unknowns of a patch; flat typed arrays take a fraction of one.

/** The lower factor L of a symmetric n × n matrix A = LLᵀ, or null if A is not positive definite. */
export function cholesky(matrix: Float64Array, n: number): Float64Array | null {
  const lower = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * n + j];
      for (let k = 0; k < j; k++) rest -= lower[i * n + k] * lower[j * n + k];
      if (i === j && !(rest > 0)) return null;
      lower[i * n + j] = i === j ? Math.sqrt(rest) : rest / lower[j * n + j];
    }
  }
  return lower;
}

/** L⁻¹b. */
export function solveLower(lower: Float64Array, b: ArrayLike<number>): Float64Array {
  const x = Float64Array.from(b);
  const n = x.length;
  for (let i = 0; i < n; i++) {
    let rest = x[i];
    for (let k = 0; k < i; k++) rest -= lower[i * n + k] * x[k];
    x[i] = rest / lower[i * n + i];
  }
  return x;
}

/** A⁻¹b, from A's factor. */
export function solveCholesky(lower: Float64Array, b: ArrayLike<number>): Float64Array {
  const x = solveLower(lower, b);
  const n = x.length;
  for (let i = n - 1; i >= 0; i--) {
    x[i] /= lower[i * n + i];
    for (let k = 0; k < i; k++) x[k] -= lower[i * n + k] * x[i];
  }
  return x;
}
