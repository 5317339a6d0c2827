import { expect, test } from 'vitest';
import { shaderBindings, shaderText } from '../../src/gpu/shader.ts';

const textOf = (source, constants) =>
  shaderText({ label: 'test', sources: [source], constants })
    .replace(/\s+/g, ' ')
    .trim();
const marked = (index, bound, body) =>
  `for (var ${index} = 0; ${index} < ${bound}; ${index}++) { // unroll\n${body}\n}`;

test('a marked loop is written out to a constant bound, blocks inside it and all', () => {
  expect(textOf(`a(); ${marked('i', 'N', 'if (i > 0) { f(i); }')} b();`, { N: 2 })).toBe(
    'const N = 2; a(); { const i = 0; if (i > 0) { f(i); } } { const i = 1; if (i > 0) { f(i); } } b();',
  );
});

test('nested and consecutive loops are all written out', () => {
  const inner = '{ const j = 0; f(); } { const j = 1; f(); }';
  expect(textOf(`${marked('i', 2, marked('j', 2, 'f();'))} ${marked('k', 1, 'g();')}`)).toBe(
    `{ const i = 0; ${inner} } { const i = 1; ${inner} } { const k = 0; g(); }`,
  );
});

test('the mark is found in a checkout with Windows line ends', () => {
  expect(textOf(marked('i', 1, 'f();').replaceAll('\n', '\r\n'))).toBe('{ const i = 0; f(); }');
});

test('a loop without the mark is left alone', () => {
  const loop = 'for (var i = 0; i < 2; i++) { f(); }';
  expect(textOf(loop)).toBe(loop);
});

test('a bound that is not a given constant is refused', () => {
  expect(() => textOf(marked('i', 'count', 'f();'))).toThrow('Cannot unroll a loop over count');
});

test('bindings are read from their declarations', () => {
  const source = `@group(0) @binding(0) var<uniform> grid: Grid;
    @group(0) @binding(2) var<storage> input: array<f32>;
    @group(0) @binding(11) var<storage, read_write> u_bars: array<f32>;
    var<workgroup> strips: array<f32, 4>;`;
  expect(shaderBindings(source)).toEqual([
    { name: 'grid', binding: 0, type: 'uniform' },
    { name: 'input', binding: 2, type: 'read-only-storage' },
    { name: 'u_bars', binding: 11, type: 'storage' },
  ]);
});
