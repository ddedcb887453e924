/* The groups of larger sums, and the poles of random processes. */
#include "fixture.h"
#include "group_checks.h"
#include "models.h"
#include "process/process.h"
#include "support/hash.h"

static void members_share_their_values_and_none_is_lost(void) {
  group_checks_members("p p > j j j", "* * > * * *", 16);
  group_checks_members("p p > t t~ j j", "* * > * * * *", 12);
  group_checks_members("p p > w+ j j", "* * > * * *", 0);
  group_checks_members("p p > j j a QED=3", "* * > * * * QED=3", 0);
  group_checks_members("p p > l+ l- j j", "* * > * * * *", 28);
  group_checks_members("e+ e- > l+ l- vl vl~", "* * > * * * *", 0);
  group_checks_members("p p > z z, z > j j", "* * > z z, z > * *, z > * *", 0);
}

static int draw(int count) {
  static uint64_t counter;
  return (int)(hash_one(counter++) % (uint64_t)count);
}

/* Bosons are drawn more often, since few sets of fermions have a diagram. */
static const char *any_particle(void) {
  return sm()->particles[draw(draw(3) ? sm()->particle_count : sm_particle("u"))].name;
}

static void poles_are_those_of_the_kernel(void) {
  static const char *const orders[] = {"", "", " QED=9", " QCD=0", " QED==2", " QCD==2", " QED>2"};
  static const char *const decays[] = {", z > u u~", ", w+ > e+ ve", ", h > b b~ z",
                                       ", t > b w+", ", h > w+ w-",  ", (t > b w+, w+ > u d~)"};
  for (int found = 0; found < 3000;) {
    char text[256] = "";
    for (int leg = 0, legs = 4 + draw(3); leg < legs; leg++)
      snprintf(text + strlen(text), 16, "%s %s", leg == 2 ? " >" : "", any_particle());
    snprintf(text + strlen(text), 16, "%s", orders[draw(LENGTH(orders))]);
    if (!draw(3))
      snprintf(text + strlen(text), 16, " / %s", any_particle());
    if (draw(2))
      snprintf(text + strlen(text), 32, "%s", decays[draw(LENGTH(decays))]);
    Process process;
    if (process_parse(sm(), text, &process, NULL) == SK_OK)
      found += group_checks_poles(text);
  }
}

int main(void) {
  RUN(members_share_their_values_and_none_is_lost);
  RUN(poles_are_those_of_the_kernel);
  return 0;
}
