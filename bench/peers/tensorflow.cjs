module.exports = async function tensorflow({ device }) {
  const tf = require('@tensorflow/tfjs-core');
  const { WebGPUBackend } = require('@tensorflow/tfjs-backend-webgpu');
  // The backend registers one of its own when it is loaded.
  tf.removeBackend('webgpu');
  tf.env().set('PROD', true);
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  tf.registerBackend('webgpu', () => new WebGPUBackend(device, device.adapterInfo));
  await tf.setBackend('webgpu');
  const operations = {
    ...Object.fromEntries(['add', 'sub', 'mul', 'exp', 'relu', 'reshape'].map((name) => [name, tf[name]])),
    constant: (values, shape) => tf.tensor(values, shape),
    matmul: tf.matMul,
    affine: (a, b, bias) => tf.fused.matMul({ a, b, bias }),
    swapAxes: (x) => tf.transpose(x, [0, 2, 1]),
    step: (layer) => (turned, x, z, numbers) => {
      const results = tf.tidy(() => layer(turned, x, z, numbers));
      // The first layer's x and z are one constant.
      if (x !== z) tf.dispose([x, z]);
      return results;
    },
  };
  return async (define, values, shape) => {
    const [network, input] = [define(operations), tf.tensor(values, shape)];
    const forward = () => tf.tidy(() => network(input));
    return {
      output: await forward().data(),
      async run() {
        const output = forward();
        tf.backend().endComputePassEncoder();
        tf.backend().submitQueue();
        await device.queue.onSubmittedWorkDone();
        output.dispose();
      },
    };
  };
};
