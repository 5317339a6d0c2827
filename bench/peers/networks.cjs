// The two networks, written once over the few operations that each library supplies.

/** DRNN's matrix products and activations. */
exports.dense = ({ constant, affine, add, sub, relu }, layers) => {
  const tensors = layers.map(({ inputs, outputs, weight, bias, t }) => ({
    weight: constant(
      weight.map((_, i) => weight[(i % outputs) * inputs + Math.floor(i / outputs)]),
      [inputs, outputs],
    ),
    bias: constant(bias, [outputs]),
    t: constant(t, [outputs]),
  }));
  return (input) =>
    tensors.reduce((h, { weight, bias, t }, l) => {
      const x = affine(h, weight, bias);
      return l === tensors.length - 1 ? x : sub(relu(add(x, t)), relu(sub(t, x)));
    }, input);
};

/**
 * FISTA or BD²N² on square frames. Each axis is one large matrix product, with a transposition between, which these
 * libraries run faster than batches of small ones.
 */
exports.unrolled = (operations, { frames, pixels, cells, forward, backward, layers }) => {
  const { constant, matmul, reshape, swapAxes, add, sub, mul, exp, relu, step = (f) => f } = operations;
  const [blur, unblur] = [constant(forward, [cells, pixels]), constant(backward, [pixels, cells])];
  const along = (x, matrix, lines, from, to) =>
    reshape(matmul(reshape(x, [frames * lines, from]), matrix), [frames, lines, to]);
  // It leaves each frame transposed, so two in a row need no further turn.
  const both = (x, matrix, from, to) => along(swapAxes(along(x, matrix, from, from, to)), matrix, to, from, to);
  const numbers = layers.map(({ step: rate, momentum, activations: [{ threshold, coefficients }] }) =>
    [rate, momentum, coefficients.length > 0 ? -0.5 / threshold ** 2 : threshold, ...coefficients].map((value) =>
      constant(Float32Array.of(value), []),
    ),
  );
  const layer = step((turned, x, z, [rate, momentum, shape, ...c]) => {
    const u = add(z, mul(rate, both(sub(turned, both(z, blur, cells, pixels)), unblur, pixels, cells)));
    const q = c.length > 0 && exp(mul(shape, mul(u, u)));
    const next = q ? mul(relu(u), relu(c.reduceRight((sum, term) => add(term, mul(q, sum))))) : relu(sub(u, shape));
    return [next, add(next, mul(momentum, sub(next, x)))];
  });
  const zeros = constant(new Float32Array(frames * cells * cells), [frames, cells, cells]);
  return (observed) => {
    const turned = swapAxes(observed);
    return numbers.reduce(([x, z], own) => layer(turned, x, z, own), [zeros, zeros])[0];
  };
};
