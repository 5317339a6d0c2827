// The joint fit of a small group of emitters, with all others held still: Gauss-Newton on the posterior under
// shot noise, and Laplace's estimate of the evidence, by which groups of different sizes are compared.
//
// The unknowns are a shift of the background, and then each emitter's log brightness, log width, x and y. The last
// emitter is the one that the fit is about, so the end of the Cholesky factor gives its marginal covariance.
// Constants: GROUP emitters, UNKNOWNS = 4 GROUP + 1, and SIDE, the most pixels across the window.

alias Group = array<Emitter, GROUP>;
alias Vector = array<f32, UNKNOWNS>;

struct Fit {
  group: Group,
  shift: f32,
  // Minus the logarithm of the posterior density, and of the evidence.
  loss: f32,
  cost: f32,
  squares: f32,
  // The last emitter's corner of the Cholesky factor, by rows.
  corner: mat4x4f,
}

// The pixels around the group: what the other emitters leave of the signal, and their light with the background.
var<private> window: array<vec2f, SIDE * SIDE>;
var<private> corner: vec2i;
var<private> size: vec2i;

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
  var loss = 0.5 * fit.shift * fit.shift / (SHIFT_DEVIATION * SHIFT_DEVIATION);
  var squares = 0.0;
  gradient[0] = fit.shift / (SHIFT_DEVIATION * SHIFT_DEVIATION);
  curvature[0] = 1.0 / (SHIFT_DEVIATION * SHIFT_DEVIATION);

  for (var i = 0; i < size.x * size.y; i++) {
    let pixel = vec2f(corner + vec2i(i % size.x, i / size.x));
    var slopes: Vector;
    slopes[0] = 1.0;
    var expected = fit.shift;
    for (var k = 0; k < GROUP; k++) { // unroll
      let offset = pixel - fit.group[k].place;
      let spread = sharpness[k] * dot(offset, offset);
      let light = heights[k] * exp(-0.5 * min(spread, 60.0));
      expected += light;
      slopes[4 * k + 1] = light;
      slopes[4 * k + 2] = light * (spread - 2.0);
      slopes[4 * k + 3] = light * sharpness[k] * offset.x;
      slopes[4 * k + 4] = light * sharpness[k] * offset.y;
    }
    let seen = window[i];
    let error = expected - seen.x;
    let own_variance = variance_at(seen.x + seen.y);
    let weight = 1.0 / variance_at(expected + seen.y);
    loss += error * error / own_variance * skew(1.0 / (weight * own_variance) - 1.0);
    squares += error * error;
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
      gradient[4 * k + 1] += bright.y;
      gradient[4 * k + 2] += wide / prior.width_deviation;
      // However faint, a spot's place is no vaguer than its width: beyond that the quadratic model does not hold.
      stiffness = vec4f(bright.z, 1.0 / (prior.width_deviation * prior.width_deviation), vec2f(sharpness[k]));
    }
    for (var j = 0; j < 4; j++) { // unroll
      curvature[(4 * k + 1 + j) * (4 * k + 4 + j) / 2] += stiffness[j];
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
    const at = (4 * LAST + 1 + r) * (4 * LAST + 2 + r) / 2 + 4 * LAST + 1;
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
  fit.shift += share * step[0];
  for (var k = 0; k < GROUP; k++) { // unroll
    fit.group[k].brightness *= exp(share * step[4 * k + 1]);
    fit.group[k].log_width += share * step[4 * k + 2];
    fit.group[k].place += share * vec2f(step[4 * k + 3], step[4 * k + 4]);
  }
  return fit;
}

// The share of a step that changes no brightness or place by more than the quadratic model can be trusted with.
fn trusted_share(step: Vector) -> f32 {
  var most = 1.0;
  for (var k = 0; k < GROUP; k++) { // unroll
    let distance = length(vec2f(step[4 * k + 3], step[4 * k + 4])) * exp(-prior.log_width);
    most = max(most, max(max(abs(step[4 * k + 1]), 4.0 * abs(step[4 * k + 2])), 1.6 * distance));
  }
  return 1.0 / most;
}

fn fitted(start: Group, shift: f32, iterations: i32) -> Fit {
  var trial = Fit(start, shift, 0.0, 0.0, 0.0, mat4x4f());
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
