/** WGSL files to be joined, with the compile-time constants that they expect. */
export interface Shader {
  label: string;
  sources: string[];
  constants?: Record<string, number | boolean>;
}

export type Bindings = Record<string, GPUBuffer | GPUBufferBinding>;

/** WGSL that is fused onto the end of a kernel, and the buffers that it names. */
export interface Ending {
  shader: Shader;
  bindings: Bindings;
}

export interface ShaderBinding {
  name: string;
  binding: number;
  type: GPUBufferBindingType;
}

const UNROLLED_LOOP = /for \(var (\w+) = 0; \1 < (\w+); \1\+\+\) \{ \/\/ unroll\n/;
const BINDING = /@binding\((\d+)\) var<(uniform|storage)(, read_write)?> (\w+)/g;

export function shaderText({ sources, constants = {} }: Shader): string {
  const header = Object.entries(constants).map(([name, value]) => `const ${name} = ${value};`);
  return unroll([...header, ...sources].join('\n').replaceAll('\r', ''), constants);
}

export function shaderBindings(text: string): ShaderBinding[] {
  return [...text.matchAll(BINDING)].map(([, binding, space, writable, name]) => ({
    name,
    binding: Number(binding),
    type: space === 'uniform' ? 'uniform' : writable ? 'storage' : 'read-only-storage',
  }));
}

/**
 * Writes out each loop marked `// unroll`. WGSL has no such hint, and an array stays in registers only
 * if every index into it is a constant. A loop's bound may be the index of one around it.
 */
function unroll(text: string, constants: NonNullable<Shader['constants']>): string {
  const loop = UNROLLED_LOOP.exec(text);
  if (!loop) return text;
  const [head, index, bound] = loop;
  const count = Number(constants[bound] ?? bound);
  if (!Number.isInteger(count)) throw new Error(`Cannot unroll a loop over ${bound}: it is not a given constant.`);
  const start = loop.index + head.length;
  let end = start;
  for (let depth = 1; depth > 0; end++) depth += Number(text[end] === '{') - Number(text[end] === '}');
  const bodyFor = (value: number): string => unroll(text.slice(start, end), { ...constants, [index]: value });
  const copies = Array.from({ length: count }, (_, value) => `{ const ${index} = ${value};\n${bodyFor(value)}`);
  return text.slice(0, loop.index) + copies.join('\n') + unroll(text.slice(end), constants);
}
