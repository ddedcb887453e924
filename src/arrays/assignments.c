#include "arrays/assignments.h"

#include "support/table.h"

#include <string.h>

typedef struct {
  int group, place[MAX_LEGS];
} Dealing;

typedef struct {
  Arena *arena;
  const Group *group;
  const Subprocess *subprocess;
  const ParticleSet *choices;
  Dealing dealing;
  ARRAY(Dealing) found;
} Search;

static unsigned places_of(const int *place, unsigned legs) {
  unsigned places = 0;
  for (int leg = 0; leg < MAX_LEGS; leg++)
    places |= (legs >> leg & 1) << place[leg];
  return places;
}

/* Whether each decay's products lie where the string has those of the same parent, with the same
 * helicities. */
static bool keeps_decays(const Search *search) {
  const Process *process = &search->group->process;
  int typed[MAX_LEGS];
  for (int leg = 0; leg < MAX_LEGS; leg++)
    typed[leg] = search->subprocess->typed[leg];
  const Stage *end = process->stages + process->stage_count;
  for (const Stage *decay = process->stages + 1; decay < end; decay++) {
    const unsigned places = places_of(search->dealing.place, decay->legs);
    const Stage *other = process->stages + 1;
    while (other < end &&
           (other->parent != decay->parent || other->helicities != decay->helicities ||
            places_of(typed, other->legs) != places))
      other++;
    if (other == end)
      return false;
  }
  return true;
}

/* Identical particles take their places in order, since an exchange would give the same value. */
static bool fits(const Search *search, int leg, int place) {
  const Process *process = &search->group->process;
  const int *particle = search->subprocess->particle;
  bool fitting = particle_set_has(&search->choices[place], particle[leg]);
  for (int other = 2; other < process->legs && fitting; other++) {
    const bool same_helicities = process->helicities[other] == process->helicities[leg];
    const bool is_identical = same_helicities && particle[other] == particle[leg] &&
                              process_stage_of(process, 1U << other, false) ==
                                  process_stage_of(process, 1U << leg, false);
    const int taken = other < leg ? search->dealing.place[other] : -1;
    fitting = (search->subprocess->typed[other] != place || same_helicities) && taken != place &&
              !(is_identical && taken > place);
  }
  return fitting;
}

static void deal(Search *search, int leg) {
  const int legs = search->group->process.legs;
  if (leg == legs && keeps_decays(search))
    PUSH(search->arena, search->found, search->dealing);
  for (int place = 2; place < legs && leg < legs; place++)
    if (fits(search, leg, place)) {
      search->dealing.place[leg] = place;
      deal(search, leg + 1);
    }
}

static void add_group(Arena *arena, const Integrator *integrator, int number, Table *known,
                      Assignments *assignments) {
  const Integrand *integrand = &integrator->integrands[number];
  const Group *group = integrand->group;
  Search search = {.arena = arena,
                   .group = group,
                   .choices = integrator->collision->processes[group->owner].choices};
  for (int k = 0; k < group->subprocesses.count; k++) {
    const LuminosityTerm term = integrand->terms[k];
    search.subprocess = &group->subprocesses.at[k];
    search.dealing = (Dealing){number, {term.swapped, !term.swapped}};
    search.found.count = 0;
    deal(&search, 2);
    for (const Dealing *one = search.found.at; one < search.found.at + search.found.count; one++) {
      const int index = table_intern(arena, known, one, sizeof *one);
      if (index == assignments->list.count)
        PUSH(arena, assignments->list, (LegAssignment){.group = number});
      LegAssignment *assignment = &assignments->list.at[index];
      memcpy(assignment->place, one->place, sizeof one->place);
      assignment->weight[term.parton[0]][term.parton[1]] += term.weight / search.found.count;
    }
  }
}

void assignments_list(Arena *arena, const Integrator *integrator, int owner,
                      Assignments *assignments) {
  Table known = {0};
  for (int k = 0; k < integrator->count && !assignments->is_mixed; k++) {
    const Group *group = integrator->integrands[k].group;
    if (group->owner != owner || !integrator->integrands[k].channels)
      continue;
    assignments->first = assignments->first ? assignments->first : group;
    assignments->is_mixed = group->process.legs != assignments->first->process.legs;
    if (!assignments->is_mixed)
      add_group(arena, integrator, k, &known, assignments);
  }
  for (int k = 0; k < assignments->list.count; k++) {
    const LegAssignment *own = &assignments->list.at[k];
    const Group *group = integrator->integrands[own->group].group;
    for (int leg = 0; leg < group->process.legs; leg++)
      assignments->is_mixed |= group->mass[leg] != assignments->first->mass[own->place[leg]];
  }
}
