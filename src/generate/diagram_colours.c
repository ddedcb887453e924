#include "generate/diagram_colours.h"

#include "lhe/colour_tags.h"
#include "support/bits.h"

/* A tree has a flow if each of its propagators carries just its own colours in it. */
static bool has_flow(const Model *model, const Tree *tree, const int *tags, Event *event) {
  for (int k = 0; k < 2 * event->leg_count; k++)
    event->legs[k / 2].tags[k % 2] = tags[k];
  for (const TreeLine *line = tree->lines; line < tree->lines + event->leg_count - 3; line++)
    if (line->particle != NO_PARTICLE &&
        !colour_tags_fit(event, line->legs, &model->particles[line->particle], line->is_parent))
      return false;
  return true;
}

bool diagram_keep_flows(const Model *model, const Tree *tree, int legs, const int *tags,
                        double *shares, int count) {
  Event event = {.leg_count = legs};
  int first = 0;
  while (first < count &&
         !(shares[first] > 0 && has_flow(model, tree, tags + 2 * first * legs, &event)))
    first++;
  if (first == count)
    return false;
  for (int k = 0; k < count; k++)
    if (k < first || (k > first && !has_flow(model, tree, tags + 2 * k * legs, &event)))
      shares[k] = 0;
  return true;
}

void diagram_list_resonances(const Model *model, const Tree *tree, unsigned lines, double random,
                             Event *event) {
  event->resonance_count = 0;
  for (int k = event->leg_count - 4; k >= 0; k--)
    if (has_bit(lines, k))
      event->resonances[event->resonance_count++] =
          (Resonance){tree->lines[k].legs, model->particles[tree->lines[k].particle].pdg, {0}};
  colour_tags_complete(model, random, event);
}
