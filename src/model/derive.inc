/* What MadGraph derives from the inputs. A value that is not real, or is zero or out of range,
 * becomes NaN. Exported kernels hold this text too. */
static void derive(long double value[PARAMETER_COUNT]) {
  const long double pi = acosl(-1);
  const long double alpha = 1 / value[PARAMETER_AEWM1];
  const long double mz2 = value[PARAMETER_MZ] * value[PARAMETER_MZ];
  const long double mw2 =
      mz2 / 2 + sqrtl(mz2 * mz2 / 4 - pi * alpha * mz2 / (sqrtl(2) * value[PARAMETER_GF]));
  const long double sw2 = 1 - mw2 / mz2;
  value[PARAMETER_MW] = sqrtl(mw2);
  value[PARAMETER_AEW] = alpha;
  value[PARAMETER_GS] = sqrtl(4 * pi * value[PARAMETER_AS]);
  value[PARAMETER_EE] = sqrtl(4 * pi * alpha);
  value[PARAMETER_SW] = sqrtl(sw2);
  value[PARAMETER_CW] = sqrtl(1 - sw2);
  value[PARAMETER_VEV] = 2 * value[PARAMETER_MW] * value[PARAMETER_SW] / value[PARAMETER_EE];
  value[PARAMETER_LAMBDA] = powl(value[PARAMETER_MH] / value[PARAMETER_VEV], 2) / 2;
  value[PARAMETER_GW] = value[PARAMETER_EE] / sqrtl(2 * sw2);
  value[PARAMETER_ZL_UP] = 0.5L - 2 * sw2 / 3;
  value[PARAMETER_ZL_DOWN] = -0.5L + sw2 / 3;
  value[PARAMETER_ZL_LEPTON] = -0.5L + sw2;
  for (int id = PARAMETER_INPUTS; id < PARAMETER_COUNT; id++)
    if (!isnormal((double)value[id]))
      value[id] = NAN;
}
