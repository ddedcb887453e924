/* The groups of a collision, and their poles. */
#include "collisions.h"
#include "group_checks.h"

static void members_share_their_values_and_none_is_lost(void) {
  group_checks_members("p p > t t~", "* * > * *", 2);
  group_checks_members("p p > j j", "* * > * *", 12);
  group_checks_members("p p > j j QED=2", "* * > * * QED=2", 0);
  group_checks_members("p p > l+ l- j", "* * > * * *", 6);
  group_checks_members("p p > l+ vl j", "* * > * * *", 3);
  group_checks_members("e- p > e- j", "* * > * *", 4);
  group_checks_members("u u~ > z z, z > l+ l-", "* * > z z, z > * *, z > * *", 2);
  group_checks_members("e+ e- > w+ w-, w+ > j j, w- > l- vl~", "* * > w+ w-, w+ > * *, w- > * *",
                       1);
}

static bool has_pole(const Group *group, Pole pole) {
  for (int k = 0; k < group->poles.count; k++)
    if (group->poles.at[k].legs == pole.legs && fabs(group->poles.at[k].mass - pole.mass) < 1e-3 &&
        group->poles.at[k].width == pole.width)
      return true;
  return false;
}

static void poles_are_those_counted_by_hand(void) {
  const double mz = 91.188, wz = 2.441404, mw = 80.419, ww = 2.0476, mt = 173, wt = 1.4915;
  const struct {
    const char *process;
    int count;
    Pole poles[8];
  } cases[] = {
      {"e+ e- > e+ e-", 4, {{0xc, 0, 0}, {0xc, mz, wz}, {0x5, 0, 0}, {0x5, mz, wz}}},
      {"e+ e- > mu+ mu- / z", 1, {{0xc, 0, 0}}},
      {"e+ e- > w+ w-", 3, {{0xc, 0, 0}, {0xc, mz, wz}, {0x5, 0, 0}}},
      {"g g > t t~", 3, {{0xc, 0, 0}, {0x5, mt, wt}, {0x9, mt, wt}}},
      {"u u~ > t t~", 1, {{0xc, 0, 0}}},
      {"u u~ > t t~ QED=2", 2, {{0xc, 0, 0}, {0xc, mz, wz}}},
      {"u d > d u QED==2", 3, {{0x5, mw, ww}, {0x9, 0, 0}, {0x9, mz, wz}}},
      {"u d~ > e+ ve g", 3, {{0xc, mw, ww}, {0x11, 0, 0}, {0xd, 0, 0}}},
      {"u u~ > t t~, (t > b w+, w+ > e+ ve)", 3, {{0x3c, 0, 0}, {0x1c, mt, wt}, {0x18, mw, ww}}},
      {"u u~ > z z, z > e+ e-", 4, {{0xc, mz, wz}, {0x30, mz, wz}, {0xd, 0, 0}, {0x31, 0, 0}}}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k].process, "sqrts=1500 " GROUP_CUTS);
    const Group *group = &collision->groups.at[0];
    CHECK_MESSAGE(group->poles.count == cases[k].count, "%s", cases[k].process);
    for (int pole = 0; pole < cases[k].count; pole++)
      CHECK_MESSAGE(has_pole(group, cases[k].poles[pole]), "%s", cases[k].process);
    sk_collision_destroy(collision);
  }
}

static void poles_are_those_of_the_kernel(void) {
  static const char *const processes[] = {
      "g g > t t~ g g",        "g u > t t~ e+ e- u",      "g u~ > t t~ u~",
      "g g > t t~ t t~",       "z t~ > t~ h, h > b b~ z", "b b~ > t t~ QED=2",
      "e+ e- > mu- vm~ u d~",  "u u~ > u u~ d d~ QED==2", "e+ e- > w+ w- z h / a",
      "u d > u d w+ w- QCD=0", "e+ e- > ta+ ta- b b~",    "u u~ > z h g, h > b b~ z",
      "g g > w+ w- b b~ / t"};
  for (size_t k = 0; k < LENGTH(processes); k++)
    CHECK(group_checks_poles(processes[k]));
}

int main(void) {
  RUN(members_share_their_values_and_none_is_lost);
  RUN(poles_are_those_counted_by_hand);
  RUN(poles_are_those_of_the_kernel);
  return 0;
}
