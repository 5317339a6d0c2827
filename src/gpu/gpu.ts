import { GpuError } from '../core/errors.ts';
import { type Bindings, type Shader, type ShaderBinding, shaderBindings, shaderText } from './shader.ts';

export interface AdapterDescription {
  name: string;
  software: boolean;
}

/** One kernel launch, bound and ready to be recorded any number of times. */
export interface Dispatch {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  workgroups: number;
  /** Rough count of arithmetic operations, from which jobs size their slices. */
  cost: number;
}

/** `refused` is a fault in the work itself, which would fail on any device. */
export interface Failure {
  cause: 'lost' | 'memory' | 'refused';
  message: string;
}

interface Kernel {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  bindings: ShaderBinding[];
}

const MAX_WORKGROUPS_PER_DIMENSION = 65_535;
/** Popped from the last. A buffer that could not be made is also invalid wherever it is used, so memory is asked first. */
const ERROR_SCOPES: GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];
/** Reads fail on a lost device a moment before it says that it is lost. */
const NEWS_OF_LOSS_MS = 500;

/** Owns the device, its pipelines and the commands that have not been submitted yet. */
export class Gpu {
  /** Bytes held by live arenas. */
  bytesInUse = 0;
  /** The share of their usual size that batches and tiles take. It falls when memory runs out. */
  memoryShare = 1;
  /** Set for good once the device has failed. */
  failure: Failure | undefined;
  /** Resolves if the device goes away, other than by `dispose`. */
  readonly lost: Promise<void>;
  /**
   * Software adapters pay for workgroup storage in every thread, so kernels take smaller workgroups there.
   * The order of every sum stays the same.
   */
  smallWorkgroups: boolean;
  private readonly kernels = new Map<string, Kernel>();
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  private disposed = false;
  private checks: Promise<void> = Promise.resolve();

  private constructor(
    /** Held because Node aborts when Dawn's instance is collected. */
    readonly instance: GPU,
    readonly device: GPUDevice,
    readonly adapter: AdapterDescription,
    private readonly defaultLimits: boolean,
  ) {
    this.smallWorkgroups = adapter.software;
    for (const scope of ERROR_SCOPES) device.pushErrorScope(scope);
    this.lost = new Promise((resolve) => {
      void device.lost.then(({ message }) => {
        this.failure ??= { cause: 'lost', message: `The GPU was lost: ${message}` };
        if (!this.disposed) resolve();
      });
    });
  }

  /** Null if there is no adapter. `defaultLimits` keeps to what every WebGPU device offers. */
  static async request(instance: GPU, { defaultLimits = false } = {}): Promise<Gpu | null> {
    const ask = (): Promise<GPUAdapter | null> => instance.requestAdapter({ powerPreference: 'high-performance' });
    // Chromium can answer null while its GPU process is still starting.
    const adapter = (await ask()) ?? (await ask());
    if (!adapter) return null;
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredLimits = defaultLimits ? {} : { maxBufferSize, maxStorageBufferBindingSize };
    return new Gpu(
      instance,
      await adapter.requestDevice({ label: 'resolvent', requiredLimits }),
      describe(adapter.info),
      defaultLimits,
    );
  }

  /** A new device, asked for as this one was. */
  another(): Promise<Gpu | null> {
    return Gpu.request(this.instance, { defaultLimits: this.defaultLimits });
  }

  /** The largest buffer that a shader can be given, in bytes. Shaders index with i32. */
  get maxBinding(): number {
    return Math.min(this.device.limits.maxStorageBufferBindingSize, this.device.limits.maxBufferSize, 2 ** 31);
  }

  /** Binds by the names in the WGSL. Shaders number their workgroups with `workgroup_index`. */
  bind(shader: Shader, resources: Bindings, workgroups: number, cost: number): Dispatch {
    const { pipeline, layout, bindings } = this.kernel(shader);
    const entries = bindings.map(({ name, binding }) => {
      const resource = resources[name];
      if (!resource) throw new Error(`${shader.label} needs a buffer for ${name}.`);
      return { binding, resource: 'buffer' in resource ? resource : { buffer: resource } };
    });
    const bindGroup = this.device.createBindGroup({ label: shader.label, layout, entries });
    return { pipeline, bindGroup, workgroups: Math.ceil(workgroups), cost };
  }

  record({ pipeline, bindGroup, workgroups }: Dispatch): void {
    this.pass ??= this.commands().beginComputePass({ label: 'dispatches' });
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, bindGroup);
    const rows = Math.ceil(workgroups / MAX_WORKGROUPS_PER_DIMENSION);
    this.pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
  }

  /** The pending encoder, for copies, clears and render passes. */
  commands(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    this.encoder ??= this.device.createCommandEncoder({ label: 'pending' });
    return this.encoder;
  }

  /** Records a copy of a buffer of the same size, or else zeros. */
  overwrite(target: GPUBuffer, source?: GPUBuffer): void {
    if (source) this.commands().copyBufferToBuffer(source, 0, target, 0, target.size);
    else this.commands().clearBuffer(target);
  }

  submit(): void {
    if (!this.encoder) return;
    this.device.queue.submit([this.commands().finish()]);
    this.encoder = undefined;
  }

  /** Writes after what has been recorded and before what follows. For small data: see `Uploader`. */
  write(buffer: GPUBuffer, data: ArrayBufferView, byteOffset = 0): void {
    this.submit();
    this.device.queue.writeBuffer(buffer, byteOffset, data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  }

  /**
   * Submits, waits for `work`, and throws if the device has reported any error. Jobs interleave, so an error
   * cannot be pinned on one of them: it fails them all, and none goes on with zeros.
   */
  async settled(work?: () => Promise<unknown>): Promise<void> {
    this.submit();
    const errors = ERROR_SCOPES.map(() => this.device.popErrorScope().catch(() => null));
    for (const scope of ERROR_SCOPES) this.device.pushErrorScope(scope);
    const checks = Promise.all([this.checks, ...errors]).then(([, memory, ...others]) => {
      const refusal = others.find(Boolean);
      if (memory) this.failure ??= { cause: 'memory', message: `The GPU ran out of memory: ${memory.message}` };
      if (refusal) this.failure ??= { cause: 'refused', message: `The GPU refused the work: ${refusal.message}` };
    });
    this.checks = checks;
    const [outcome] = await Promise.allSettled([work?.() ?? this.device.queue.onSubmittedWorkDone(), checks]);
    if (outcome.status === 'rejected' && !this.failure) {
      await Promise.race([this.device.lost, new Promise((resolve) => setTimeout(resolve, NEWS_OF_LOSS_MS))]);
    }
    if (this.failure) throw new GpuError(this.failure.message);
    if (outcome.status === 'rejected') throw new GpuError(`The GPU stopped: ${outcome.reason}`);
  }

  dispose(): void {
    this.disposed = true;
    this.device.destroy();
  }

  private kernel(shader: Shader): Kernel {
    const { label } = shader;
    const key = label + JSON.stringify(shader.constants);
    let kernel = this.kernels.get(key);
    if (!kernel) {
      const code = shaderText(shader);
      const bindings = shaderBindings(code);
      const layout = this.device.createBindGroupLayout({
        label,
        entries: bindings.map(({ binding, type }) => ({
          binding,
          visibility: GPUShaderStage.COMPUTE,
          buffer: { type },
        })),
      });
      const pipeline = this.device.createComputePipeline({
        label,
        layout: this.device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
        compute: { module: this.device.createShaderModule({ label, code }) },
      });
      kernel = { pipeline, layout, bindings };
      this.kernels.set(key, kernel);
    }
    return kernel;
  }
}

function describe(info: GPUAdapterInfo): AdapterDescription {
  // Browsers often withhold all but the vendor and the architecture.
  const parts = info.description ? [info.device.replace(/-$/, ''), info.description] : [info.vendor, info.architecture];
  const name = parts.filter(Boolean).join(', ') || 'unnamed adapter';
  return { name, software: info.isFallbackAdapter || /llvmpipe|swiftshader|software|basic render/i.test(name) };
}
