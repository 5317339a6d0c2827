// The reference network is stored as float16, which the product's own reader does not take.

function fromFloat16(bits) {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

export function decodeReferenceDrnn(file) {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const header = JSON.parse(file.toString('utf8', 8, start));
  const tensor = (name) => {
    const [from, to] = header[name].data_offsets;
    return new Float32Array((to - from) / 2).map((_, i) => fromFloat16(file.readUInt16LE(start + from + 2 * i)));
  };
  const layers = [];
  for (let l = 0; header[`layers.${l}.weight`]; l++) {
    const [outputs, inputs] = header[`layers.${l}.weight`].shape;
    const t = header[`layers.${l}.t`] ? tensor(`layers.${l}.t`) : new Float32Array(outputs);
    layers.push({ inputs, outputs, weight: tensor(`layers.${l}.weight`), bias: tensor(`layers.${l}.bias`), t });
  }
  return layers;
}
