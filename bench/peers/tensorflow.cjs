// DRNN's matrix products and activations in TensorFlow.js, on the device that it is handed.
module.exports = async function tensorflowNetwork({ instance, device }, layers, patches, rows) {
  // The backend looks for a browser's GPU, and registers one of its own when it is loaded.
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: instance, userAgent: '' } });
  const tf = require('@tensorflow/tfjs-core');
  const { WebGPUBackend } = require('@tensorflow/tfjs-backend-webgpu');
  tf.removeBackend('webgpu');
  tf.env().set('PROD', true);
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  tf.registerBackend('webgpu', () => new WebGPUBackend(device, device.adapterInfo));
  await tf.setBackend('webgpu');
  const tensors = layers.map(({ inputs, outputs, weight, bias, t }) => ({
    weight: tf.transpose(tf.tensor2d(weight, [outputs, inputs])),
    bias: tf.tensor1d(bias),
    t: tf.tensor1d(t),
  }));
  const input = tf.tensor2d(patches, [rows, layers[0].inputs]);
  const forward = () =>
    tf.tidy(() =>
      tensors.reduce((h, { weight, bias, t }, l) => {
        const x = tf.fused.matMul({ a: h, b: weight, bias });
        return l === tensors.length - 1 ? x : tf.sub(tf.relu(tf.add(x, t)), tf.relu(tf.sub(t, x)));
      }, input),
    );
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
