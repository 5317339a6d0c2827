// Dense linear algebra and numerical derivatives in float64. A matrix is a list of rows.

export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function times(matrix, vector) {
  return Float64Array.from(matrix, (row) => dot(row, vector));
}

export function transposed(matrix) {
  return Array.from(matrix[0], (_, j) => Float64Array.from(matrix, (row) => row[j]));
}

/** AAᵀ + ridge · I. */
export function gramOfRows(matrix, ridge = 0) {
  return matrix.map((row, i) => times(matrix, row).map((value, j) => (i === j ? value + ridge : value)));
}

/** A⁻¹b by Gauss-Jordan elimination. A is positive definite, so it needs no pivoting. */
export function solve(matrix, b) {
  const rows = matrix.map((row, i) => Float64Array.of(...row, b[i]));
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  return Float64Array.from(rows, (row, i) => row[b.length] / row[i]);
}

export function halfSquaredError(estimate, truth) {
  const errors = Float64Array.from(estimate, (value, i) => value - truth[i]);
  return dot(errors, errors) / 2;
}

/** Row i is the central difference of the vector `f` by its input i: the transposed Jacobian. */
export function finiteDifferences(f, point) {
  const h = 1e-6;
  return Array.from(point, (_, i) => {
    const [ahead, behind] = [h, -h].map((shift) => f(Float64Array.from(point, (x, j) => (j === i ? x + shift : x))));
    return ahead.map((value, j) => (value - behind[j]) / (2 * h));
  });
}

export function numericalGradient(f, point) {
  return finiteDifferences((x) => [f(x)], point).flat();
}
