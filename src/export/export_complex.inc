/* The model's formulas are complex. These lines serve both C and CUDA's C++. */
#ifdef __cplusplus
#include <complex>
typedef std::complex<long double> ModelNumber;
#define MODEL_NUMBER(re, im) ModelNumber(re, im)
#define MODEL_CALL(function, ...) std::function(__VA_ARGS__)
#else
#include <complex.h>
#undef I
#undef complex
typedef long double _Complex ModelNumber;
#define MODEL_NUMBER(re, im) ((re) + (im)*_Complex_I)
#define MODEL_CALL(function, ...) c##function##l(__VA_ARGS__)
#endif
#define MODEL_RE(z) MODEL_CALL(real, z)
#define MODEL_IM(z) MODEL_CALL(imag, z)

/* The sum turns an imaginary part of -0 into 0, so that sqrt(-1) is i. */
#define MODEL_ARGUMENT(z) MODEL_NUMBER(MODEL_RE(z), MODEL_IM(z) + 0.0L)
#define MODEL_POWER(a, b)                                                                          \
  (MODEL_IM(a) == 0 && MODEL_IM(b) == 0 &&                                                         \
           (MODEL_RE(a) >= 0 || MODEL_RE(b) == truncl(MODEL_RE(b)))                                \
       ? MODEL_NUMBER(powl(MODEL_RE(a), MODEL_RE(b)), 0.0L)                                        \
       : MODEL_CALL(pow, MODEL_ARGUMENT(a), b))

/* A value that should be real is NaN if it is not, beyond the seven digits of a card. */
static long double checked_real(ModelNumber z, long double noise) {
  return fabsl(MODEL_IM(z)) <= noise + 1e-6L * fabsl(MODEL_RE(z)) ? MODEL_RE(z) : NAN;
}

#define COUPLING(id, input)                                                                        \
  if (!isfinite(value[id] = given.input))                                                          \
  return #input " must be a finite number"
#define NONZERO(id, input)                                                                         \
  if (!((value[id] = given.input) != 0 && isfinite(given.input)))                                  \
  return #input " must be a nonzero number in this kernel"
#define KEEPS_ZERO(id, is_zero, parameter)                                                         \
  if ((value[id] == 0) != is_zero)                                                                 \
  return "the inputs change whether " #parameter " is zero, which needs another export"
