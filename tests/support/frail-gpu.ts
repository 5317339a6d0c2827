// Failures of the GPU, on demand. These functions name nothing outside themselves, so a browser can run them too.

/** The device is lost at the `nth` submit from now. Returns what undoes this. */
export function loseDeviceAt(nth: number) {
  const { createCommandEncoder } = GPUDevice.prototype;
  let count = 0;
  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    if (++count === nth) this.destroy();
    return createCommandEncoder.call(this, descriptor);
  };
  return () => void Object.assign(GPUDevice.prototype, { createCommandEncoder });
}

/** Every device refuses buffers larger than `bytes` as a full one does: an error in its scope, and an invalid buffer. */
export function limitMemoryTo(bytes: number) {
  const { createBuffer, pushErrorScope, popErrorScope } = GPUDevice.prototype;
  const states = new WeakMap();
  const stateOf = (device) => {
    if (!states.has(device)) states.set(device, { scopes: ['validation', 'internal', 'out-of-memory'] });
    return states.get(device);
  };
  Object.assign(GPUDevice.prototype, {
    createBuffer(descriptor) {
      if (descriptor.size <= bytes) return createBuffer.call(this, descriptor);
      stateOf(this).full = true;
      return createBuffer.call(this, { ...descriptor, usage: 0 });
    },
    pushErrorScope(filter) {
      stateOf(this).scopes.push(filter);
      return pushErrorScope.call(this, filter);
    },
    popErrorScope() {
      const state = stateOf(this);
      const real = popErrorScope.call(this);
      return state.scopes.pop() === 'out-of-memory' && state.full ? real.then(() => ({ message: 'no room' })) : real;
    },
  });
  return () => void Object.assign(GPUDevice.prototype, { createBuffer, pushErrorScope, popErrorScope });
}
