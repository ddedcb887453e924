/* The inputs are first made uncorrelated, since the logarithms of a point's invariants rise and
 * fall together. Adam then trains in float, and the change of inputs is folded into the weights.
 *
 * The loss of a guess g for the value v is v / g + log g. It is least where g is the mean of v, and
 * punishes a guess that is too low far more than one that is too high, as unweighting does. */
#include "surrogate/train.h"

#include "support/hash.h"

enum { UNITS = SURROGATE_UNITS, BATCH = 64, PARTS = 16, EXAMPLES_AT_ONCE = 4 };
enum { LEAST_STEPS = 1500, MOST_STEPS = 12000, HELD_BACK = 6 /* one example in so many */ };

#define IN_CALLER static inline __attribute__((always_inline))

/* After the inputs comes a constant one, whose weights are the biases. */
typedef struct {
  float hidden[MOST_INPUTS + 1][UNITS], output[UNITS], linear[MOST_INPUTS + 1];
} Network;

typedef struct {
  const Examples *examples;
  int inputs, taught; /* the inputs count the constant one */
  u64 random;
  double mean[MOST_INPUTS], offset;
  double factor[MOST_INPUTS][MOST_INPUTS]; /* Cholesky's, of the inputs' covariance */
  float *input, *target;
  double *cumulative; /* of the examples' chances to be taught */
  Network network, slope, first_moment, second_moment;
} Trainer;

static double next_uniform(Trainer *trainer) {
  return (double)(hash_one(trainer->random++) >> 11) / 9007199254740992.0;
}

/* ---- The examples */

static void factor_covariance(Trainer *trainer) {
  const double least_variance = 0.05; /* keeps an input that hardly varies from being magnified */
  const int inputs = trainer->examples->inputs;
  const double *first = trainer->examples->input,
               *end = first + (ptrdiff_t)trainer->taught * inputs;
  for (const double *x = first; x < end; x += inputs)
    for (int i = 0; i < inputs; i++)
      trainer->mean[i] += x[i] / trainer->taught;
  for (const double *x = first; x < end; x += inputs)
    for (int i = 0; i < inputs; i++)
      for (int j = 0; j <= i; j++)
        trainer->factor[i][j] += (x[i] - trainer->mean[i]) * (x[j] - trainer->mean[j]);
  for (int i = 0; i < inputs; i++)
    for (int j = 0; j <= i; j++) {
      double rest = trainer->factor[i][j] / trainer->taught + (i == j ? least_variance : 0);
      for (int k = 0; k < j; k++)
        rest -= trainer->factor[i][k] * trainer->factor[j][k];
      trainer->factor[i][j] = i == j ? sqrt(rest) : rest / trainer->factor[j][j];
    }
}

/* Large weights matter most, but are few, so an example's chance is the root of its weight. With
 * uncorrelated inputs, the linear part starts at their products with the target. */
static void prepare_examples(Trainer *trainer) {
  const Examples *examples = trainer->examples;
  double chances = 0;
  for (int k = 0; k < trainer->taught; k++)
    trainer->offset += portable_log(examples->value[k]) / trainer->taught;
  for (int k = 0; k < trainer->taught; k++) {
    float *own = trainer->input + (ptrdiff_t)k * trainer->inputs;
    trainer->target[k] = (float)(portable_log(examples->value[k]) - trainer->offset);
    trainer->cumulative[k] = chances += sqrt(examples->weight[k]);
    for (int i = 0; i < examples->inputs; i++) {
      double rest = examples->input[(ptrdiff_t)k * examples->inputs + i] - trainer->mean[i];
      for (int j = 0; j < i; j++)
        rest -= trainer->factor[i][j] * own[j];
      own[i] = (float)(rest / trainer->factor[i][i]);
      trainer->network.linear[i] += own[i] * trainer->target[k] / (float)trainer->taught;
    }
    own[examples->inputs] = 1;
  }
}

static int draw_example(Trainer *trainer) {
  const double mark = next_uniform(trainer) * trainer->cumulative[trainer->taught - 1];
  int low = 0;
  for (int left = trainer->taught; left > 1; left -= left / 2) /* this needs no branch */
    low += (trainer->cumulative[low + left / 2 - 1] < mark) * (left / 2);
  return low;
}

/* ---- Training */

/* Returns the slope of one example's loss by its guess, and gives that by each unit's sum. The
 * order of all additions is fixed, so that every instruction set gives the same bits. */
IN_CALLER float find_slopes(Trainer *trainer, const float *x, float target, float *sums) {
  const Network *network = &trainer->network;
  float parts[PARTS] = {0}, guess = 0;
  for (int first = 0; first < UNITS; first += PARTS)
#pragma omp simd
    for (int k = 0; k < PARTS; k++) {
      sums[first + k] = sums[first + k] > 0 ? sums[first + k] : 0;
      parts[k] += network->output[first + k] * sums[first + k];
    }
  for (int k = 0; k < PARTS; k++)
    guess += parts[k];
  for (int i = 0; i < trainer->inputs; i++)
    guess += network->linear[i] * x[i];
  /* The bound keeps one outlier from undoing what has been learned. */
  const float slope = 1 - (float)exponential(clamped(target - guess, -50, 2));
#pragma omp simd
  for (int unit = 0; unit < UNITS; unit++) {
    const float passed = slope * network->output[unit];
    trainer->slope.output[unit] += slope * sums[unit];
    sums[unit] = sums[unit] > 0 ? passed : 0;
  }
  return slope;
}

/* Several examples share each load and store of a weight. */
IN_CALLER void add_slopes(Trainer *trainer) {
  const float *x[EXAMPLES_AT_ONCE];
  float sums[EXAMPLES_AT_ONCE][UNITS] = {{0}}, slopes[EXAMPLES_AT_ONCE];
  int examples[EXAMPLES_AT_ONCE];
  for (int k = 0; k < EXAMPLES_AT_ONCE; k++) {
    examples[k] = draw_example(trainer);
    x[k] = trainer->input + (ptrdiff_t)examples[k] * trainer->inputs;
  }
  for (int i = 0; i < trainer->inputs; i++) {
    const float a = x[0][i], b = x[1][i], c = x[2][i], d = x[3][i];
#pragma omp simd
    for (int unit = 0; unit < UNITS; unit++) {
      const float weight = trainer->network.hidden[i][unit];
      sums[0][unit] += weight * a;
      sums[1][unit] += weight * b;
      sums[2][unit] += weight * c;
      sums[3][unit] += weight * d;
    }
  }
  for (int k = 0; k < EXAMPLES_AT_ONCE; k++)
    slopes[k] = find_slopes(trainer, x[k], trainer->target[examples[k]], sums[k]);
  for (int i = 0; i < trainer->inputs; i++) {
    const float a = x[0][i], b = x[1][i], c = x[2][i], d = x[3][i];
    trainer->slope.linear[i] += slopes[0] * a + slopes[1] * b + slopes[2] * c + slopes[3] * d;
#pragma omp simd
    for (int unit = 0; unit < UNITS; unit++)
      trainer->slope.hidden[i][unit] +=
          sums[0][unit] * a + sums[1][unit] * b + (sums[2][unit] * c + sums[3][unit] * d);
  }
}

/* Adam's step for `count` numbers of a Network, from `start` on. */
IN_CALLER void take_step(Trainer *trainer, const void *start, int count, float rate) {
  const ptrdiff_t first = (const float *)start - (const float *)&trainer->network;
  float *number = (float *)&trainer->network + first, *slope = (float *)&trainer->slope + first;
  float *mean = (float *)&trainer->first_moment + first,
        *square = (float *)&trainer->second_moment + first;
#pragma omp simd
  for (int k = 0; k < count; k++) {
    /* The small term keeps the moments of an idle unit from becoming denormal, which is slow. */
    const float own = slope[k] + 1e-12F;
    mean[k] += 0.1F * (own - mean[k]);
    square[k] += 0.01F * (own * own - square[k]);
    number[k] -= rate * mean[k] / (sqrtf(square[k]) + 1e-6F);
    slope[k] = 0;
  }
}

IN_CALLER void train(Trainer *trainer) {
  Network *network = &trainer->network;
  for (int i = 0; i < trainer->inputs - 1; i++)
    for (int unit = 0; unit < UNITS; unit++)
      network->hidden[i][unit] =
          (float)((2 * next_uniform(trainer) - 1) * sqrt(3.0 / trainer->inputs));
  const int steps = (int)clamped(trainer->taught / 4.0, LEAST_STEPS, MOST_STEPS);
  for (int step = 0; step < steps; step++) {
    for (int k = 0; k < BATCH; k += EXAMPLES_AT_ONCE)
      add_slopes(trainer);
    const float rate = (float)(0.01 * (1 - (double)step / steps) * fmin(1, (step + 1) / 50.0));
    take_step(trainer, network->hidden, trainer->inputs * UNITS, rate);
    take_step(trainer, network->output, UNITS, rate);
    take_step(trainer, network->linear, trainer->inputs, rate);
  }
}

#if defined(__x86_64__)
static __attribute__((target("avx2"))) void train_with_avx2(Trainer *trainer) {
  train(trainer);
}

static __attribute__((target("avx512f"))) void train_with_avx512(Trainer *trainer) {
  train(trainer);
}
#endif

static void train_on_this_cpu(Trainer *trainer) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) {
    (__builtin_cpu_supports("avx512f") ? train_with_avx512 : train_with_avx2)(trainer);
    return;
  }
#endif
  train(trainer);
}

/* ---- The result */

/* Takes weights for the uncorrelated inputs in `row`, and makes them those of the real ones. */
static void fold(const Trainer *trainer, double bias, double *row) {
  double *weights = row + ROW_WEIGHTS;
  for (int i = trainer->examples->inputs - 1; i >= 0; i--) {
    for (int j = i + 1; j < trainer->examples->inputs; j++)
      weights[i] -= trainer->factor[j][i] * weights[j];
    weights[i] /= trainer->factor[i][i];
    bias -= weights[i] * trainer->mean[i];
  }
  row[ROW_BIAS] = bias;
}

static void write_rows(const Trainer *trainer, double *row) {
  const Network *network = &trainer->network;
  const int inputs = trainer->examples->inputs;
  for (int i = 0; i < inputs; i++)
    row[ROW_WEIGHTS + i] = network->linear[i];
  fold(trainer, network->linear[inputs] + trainer->offset, row);
  for (int unit = 0; unit < UNITS; unit++) {
    row += ROW_NUMBERS(trainer->examples->legs);
    row[ROW_FACTOR] = network->output[unit];
    for (int i = 0; i < inputs; i++)
      row[ROW_WEIGHTS + i] = network->hidden[i][unit];
    fold(trainer, network->hidden[inputs][unit], row);
  }
}

/* Scales the guesses to the right mean, and measures the relative deviation of value / guess. Each
 * example counts by its guessed weight. */
static void calibrate(const Trainer *trainer, double *surrogate) {
  const Examples *examples = trainer->examples;
  double guessed = 0, exact = 0, squares = 0;
  for (int k = trainer->taught; k < examples->count; k++) {
    const double *inputs = examples->input + (ptrdiff_t)k * examples->inputs;
    const double ratio = examples->value[k] / surrogate_value(surrogate, examples->legs, inputs);
    guessed += examples->weight[k] / ratio;
    exact += examples->weight[k];
    squares += examples->weight[k] * ratio;
  }
  surrogate[SURROGATE_ROWS + ROW_BIAS] += portable_log(exact / guessed);
  surrogate[SURROGATE_SPREAD] = sqrt(fabs(squares / exact * (guessed / exact) - 1));
}

void surrogate_train(Arena *arena, const Examples *examples, u64 seed, double *surrogate) {
  Trainer *trainer = NEW(arena, Trainer, 1);
  trainer->examples = examples;
  trainer->inputs = examples->inputs + 1;
  trainer->taught = examples->count - examples->count / HELD_BACK;
  trainer->random = hash_one(seed);
  trainer->input = NEW(arena, float, (size_t)trainer->taught *(size_t)trainer->inputs);
  trainer->target = NEW(arena, float, trainer->taught);
  trainer->cumulative = NEW(arena, double, trainer->taught);
  factor_covariance(trainer);
  prepare_examples(trainer);
  train_on_this_cpu(trainer);
  write_rows(trainer, surrogate + SURROGATE_ROWS);
  calibrate(trainer, surrogate);
}
