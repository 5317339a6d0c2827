// The output function of the PCG generator, used as a stateless hash (Jarzynski and Olano, 2020).

fn hash(key: u32) -> u32 {
  let state = key * 747796405u + 2891336453u;
  let mixed = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (mixed >> 22u) ^ mixed;
}
