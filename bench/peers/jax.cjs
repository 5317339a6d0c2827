module.exports = async function jax() {
  globalThis.Float16Array ??= require('@petamoriken/float16').Float16Array;
  const { init, defaultDevice, jit, blockUntilReady, getWebGPUDevice, nn, numpy: np } = await import('@jax-js/jax');
  await init('webgpu');
  defaultDevice('webgpu');
  // An operation takes over its arguments, unless it is given new references.
  const kept =
    (operation) =>
    (...inputs) =>
      operation(...inputs.map((input) => input.ref ?? input));
  const operations = {
    constant: (values, shape) => np.array(values, { shape, dtype: np.float32 }),
    add: kept(np.add),
    sub: kept(np.subtract),
    mul: kept(np.multiply),
    exp: kept(np.exp),
    relu: kept(nn.relu),
    matmul: kept(np.matmul),
    reshape: kept(np.reshape),
    affine: kept((a, b, bias) => np.matmul(a, b).add(bias)),
    swapAxes: kept((x) => np.transpose(x, [0, 2, 1])),
    step(layer) {
      const compiled = jit(layer);
      // The first layer's x and z are one constant.
      return (turned, x, z, numbers) =>
        compiled(
          turned.ref,
          ...(x === z ? [x.ref, z.ref] : [x, z]),
          numbers.map(({ ref }) => ref),
        );
    },
  };
  return async (define, values, shape) => {
    const [plain, input] = [define(operations), operations.constant(values, shape)];
    // Frames go through a hundred layers, which take too long to compile as one.
    const network = shape.length === 3 ? plain : jit(plain);
    return {
      output: await network(input.ref).data(),
      async run() {
        const output = await blockUntilReady(network(input.ref));
        await getWebGPUDevice().queue.onSubmittedWorkDone();
        output.dispose();
      },
    };
  };
};
