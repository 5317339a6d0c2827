// The joint fit of a small group of emitters, with all others held still: Gauss-Newton on the posterior under
// shot noise, and Laplace's estimate of the evidence, by which groups of different sizes are compared.
//
// The unknowns are a shift of the background, the stretch that the group's spots share, and then each emitter's log
// brightness, log width, x and y. Without the stretch, any bright spot that is not quite round would be split.
// The last emitter is the one that the fit is about, so the end of the Cholesky factor gives its marginal covariance.
// Constants: GROUP emitters, UNKNOWNS = 4 GROUP + 3, and SIDE, the most pixels across the window.

alias Group = array<Emitter, GROUP>;
alias Vector = array<f32, UNKNOWNS>;

struct Fit {
  group: Group,
  // The shift, and the stretch.
  nuisances: vec3f,
  // Minus the logarithm of the posterior density, and of the evidence.
  loss: f32,
  cost: f32,
  squares: f32,
  // The last emitter's corner of the Cholesky factor, by rows.
  corner: mat4x4f,
}

struct Seen {
  // What the other emitters leave of the signal.
  signal: f32,
  // Their light with the background, and the trust in this pixel, in half precision.
  rest: u32,
}

// The pixels around the group.
var<private> window: array<Seen, SIDE * SIDE>;
var<private> corner: vec2i;
var<private> size: vec2i;
// An emitter whose middle is saturated or beyond the edge must not outgrow all that is seen of it.
var<private> most_brightness: f32;

const ITERATIONS = 8;
const SHIFT_DEVIATION = 0.25;
const LAST = GROUP - 1;

// The Poisson deviance over the squared residual and the pixel's own variance: (x − log(1 + x)) / x².
fn skew(x: f32) -> f32 {
  if (abs(x) < 0.1) { return 0.5 - x * (1.0 / 3.0 - x * (0.25 - 0.2 * x)); }
  return (x - log(1.0 + x)) / (x * x);
}

// Minus the log density of a log brightness, with its slope and the curvature of its components.
fn brightness_prior(log_brightness: f32) -> vec3f {
  let z = (log_brightness - prior.means) / prior.deviations;
  let logs = log(prior.shares / prior.deviations) - 0.5 * z * z;
  let parts = exp(logs - max(logs.x, logs.y));
  let weights = parts / (parts.x + parts.y) / prior.deviations;
  return vec3f(-max(logs.x, logs.y) - log(parts.x + parts.y), dot(weights, z), dot(weights, 1.0 / prior.deviations));
}

// Fills in the fit's scores, and gives the Gauss-Newton step and the fall in loss that it promises.
fn evaluate(fit: ptr<function, Fit>, step: ptr<function, Vector>) -> f32 {
  var gradient = Vector();
  var curvature = array<f32, UNKNOWNS * (UNKNOWNS + 1) / 2>();
  var sharpness: array<f32, GROUP>;
  var heights: array<f32, GROUP>;
  for (var k = 0; k < GROUP; k++) { // unroll
    sharpness[k] = exp(-2.0 * fit.group[k].log_width);
    heights[k] = fit.group[k].brightness * sharpness[k] / TAU;
  }
  let stretch = fit.nuisances.yz;
  let swelling = stretch * inverseSqrt(1.0 + dot(stretch, stretch));
  let strays = fit.nuisances - vec3f(0.0, prior.stretch);
  let firmness = pow(vec3f(SHIFT_DEVIATION, vec2f(prior.stretch_deviation)), vec3f(-2.0));
  var loss = 0.5 * dot(strays, firmness * strays);
  var squares = 0.0;
  for (var r = 0; r < 3; r++) { // unroll
    gradient[r] = firmness[r] * strays[r];
    curvature[r * (r + 3) / 2] = firmness[r];
  }

  for (var i = 0; i < size.x * size.y; i++) {
    let pixel = vec2f(corner + vec2i(i % size.x, i / size.x));
    var slopes: Vector;
    var expected = fit.nuisances.x;
    var moments = vec3f();
    for (var k = 0; k < GROUP; k++) { // unroll
      let offset = pixel - fit.group[k].place;
      let pull = sharpness[k] * squeezed(offset, stretch);
      let spread = dot(offset, pull);
      let light = heights[k] * shape(spread);
      expected += light.x;
      slopes[4 * k + 3] = light.x;
      slopes[4 * k + 4] = light.y * spread - 2.0 * light.x;
      slopes[4 * k + 5] = light.y * pull.x;
      slopes[4 * k + 6] = light.y * pull.y;
      moments += light.y * sharpness[k] * offset.xyx * offset.xyy;
    }
    slopes[0] = 1.0;
    slopes[1] = 0.5 * (moments.x - moments.y - swelling.x * (moments.x + moments.y));
    slopes[2] = moments.z - 0.5 * swelling.y * (moments.x + moments.y);
    let rest = unpack2x16float(window[i].rest);
    let error = expected - window[i].signal;
    let own_variance = variance_at(window[i].signal + rest.x);
    let variance = variance_at(expected + rest.x);
    let belief = believed(rest.y, -error);
    let weight = belief / variance;
    loss += belief * error * error / own_variance * skew(variance / own_variance - 1.0);
    squares += f32(belief > 0.0) * error * error;
    for (var r = 0; r < UNKNOWNS; r++) { // unroll
      let weighted = weight * slopes[r];
      gradient[r] += weighted * error;
      curvature[r * (r + 3) / 2] += weighted * slopes[r];
      for (var c = 0; c < r; c++) { // unroll
        curvature[r * (r + 1) / 2 + c] += weighted * slopes[c];
      }
    }
  }

  var cost = 0.0;
  for (var k = 0; k < GROUP; k++) { // unroll
    var stiffness = vec4f(1.0);
    if (fit.group[k].brightness > 0.0) {
      let bright = brightness_prior(log(fit.group[k].brightness));
      let wide = (fit.group[k].log_width - prior.log_width) / prior.width_deviation;
      loss += bright.x + 0.5 * wide * wide;
      cost += log(prior.width_deviation / (TAU * prior.density));
      gradient[4 * k + 3] += bright.y;
      gradient[4 * k + 4] += wide / prior.width_deviation;
      // However faint, a spot's place is no vaguer than its width: beyond that the quadratic model does not hold.
      stiffness = vec4f(bright.z, 1.0 / (prior.width_deviation * prior.width_deviation), vec2f(sharpness[k]));
    }
    for (var j = 0; j < 4; j++) { // unroll
      curvature[(4 * k + 3 + j) * (4 * k + 6 + j) / 2] += stiffness[j];
    }
  }

  // Cholesky in place, with each diagonal entry inverted, and the forward substitution beside it.
  var promise = 0.0;
  for (var r = 0; r < UNKNOWNS; r++) { // unroll
    const row = r * (r + 1) / 2;
    var pivot = curvature[row + r];
    for (var c = 0; c < r; c++) { // unroll
      const other = c * (c + 1) / 2;
      for (var j = 0; j < c; j++) { // unroll
        curvature[row + c] -= curvature[row + j] * curvature[other + j];
      }
      curvature[row + c] *= curvature[other + c];
      pivot -= curvature[row + c] * curvature[row + c];
      gradient[r] -= curvature[row + c] * gradient[c];
    }
    pivot = max(pivot, 1e-6 * curvature[row + r]);
    cost += 0.5 * log(pivot);
    curvature[row + r] = inverseSqrt(pivot);
    gradient[r] *= curvature[row + r];
    promise += 0.5 * gradient[r] * gradient[r];
  }
  for (var back = 0; back < UNKNOWNS; back++) { // unroll
    const r = UNKNOWNS - 1 - back;
    for (var j = 0; j < back; j++) { // unroll
      const later = UNKNOWNS - 1 - j;
      gradient[r] += curvature[later * (later + 1) / 2 + r] * step[later];
    }
    step[r] = -gradient[r] * curvature[r * (r + 3) / 2];
  }
  for (var r = 0; r < 4; r++) { // unroll
    const at = (4 * LAST + 3 + r) * (4 * LAST + 4 + r) / 2 + 4 * LAST + 3;
    fit.corner[r][r] = 1.0 / curvature[at + r];
    for (var c = 0; c < r; c++) { // unroll
      fit.corner[r][c] = curvature[at + c];
    }
  }
  fit.loss = loss;
  fit.cost = loss + cost;
  fit.squares = squares;
  return promise;
}

fn moved(start: Fit, step: Vector, share: f32) -> Fit {
  var fit = start;
  fit.nuisances += share * vec3f(step[0], step[1], step[2]);
  for (var k = 0; k < GROUP; k++) { // unroll
    fit.group[k].brightness = min(fit.group[k].brightness * exp(share * step[4 * k + 3]), most_brightness);
    fit.group[k].log_width += share * step[4 * k + 4];
    fit.group[k].place += share * vec2f(step[4 * k + 5], step[4 * k + 6]);
  }
  return fit;
}

// The share of a step that changes no unknown by more than the quadratic model can be trusted with.
fn trusted_share(step: Vector) -> f32 {
  var most = max(1.0, 2.0 * length(vec2f(step[1], step[2])));
  for (var k = 0; k < GROUP; k++) { // unroll
    let distance = length(vec2f(step[4 * k + 5], step[4 * k + 6])) * exp(-prior.log_width);
    most = max(most, max(max(abs(step[4 * k + 3]), 4.0 * abs(step[4 * k + 4])), 1.6 * distance));
  }
  return 1.0 / most;
}

fn fitted(start: Group, nuisances: vec3f, iterations: i32) -> Fit {
  var trial = Fit(start, nuisances, 0.0, 0.0, 0.0, mat4x4f());
  var best = trial;
  var best_step = Vector();
  var share = 1.0;
  for (var i = 0; i < iterations; i++) {
    var step = Vector();
    let promise = evaluate(&trial, &step);
    if (i == 0 || trial.loss < best.loss) {
      best = trial;
      best_step = step;
      share = trusted_share(step);
      if (promise < 0.02) { break; }
    } else {
      share *= 0.35;
    }
    trial = moved(best, best_step, share);
  }
  return best;
}
