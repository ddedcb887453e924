/* Writes the header and <init>. The header has the elements of MadGraph's banner, so that its tools
 * can read the file. */
#include "lhe/write.h"

#include "model/card.h"

#include <inttypes.h>

/* The version of MadGraph whose banner this one follows. Its tools copy this into their files. */
#define MADGRAPH_VERSION "3.5.7"

/* Both IDWTUPs allow weights of either sign. With -4 their mean is the cross section in pb, and
 * with -3 a shower takes that from <init>. */
static int weight_strategy(EventNorm norm) {
  return norm == NORM_AVERAGE ? -4 : -3;
}

/* Whether every shower knows the code: those of quarks, leptons, gauge bosons and the Higgs boson.
 */
static bool is_standard_code(int pdg) {
  return pdg <= 6 || (pdg >= 11 && pdg <= 16) || (pdg >= 21 && pdg <= 25);
}

/* Pythia learns a new particle from its QNUMBERS block, and its names from that block's comment. */
static void print_quantum_numbers(Text *text, const Model *model, const ParticleSet *listed) {
  for (int id = 0; id < model->particle_count; id++) {
    const Particle *particle = &model->particles[id];
    const bool has_anti = particle->antiparticle != id;
    if (is_standard_code(particle->pdg) ||
        !(particle_set_has(listed, id) || particle_set_has(listed, particle->antiparticle)))
      continue;
    text_add(text, "Block QNUMBERS %d # %s%s%s\n", particle->pdg, particle->name,
             has_anti ? " " : "", has_anti ? model->particles[particle->antiparticle].name : "");
    text_add(text, "       1 %d # 3 times the electric charge\n",
             particle->charges[ELECTRIC_CHARGE]);
    text_add(text, "       2 %d # 2S+1\n", particle_multiplicity(particle));
    text_add(text, "       3 %d # colour\n",
             particle->anticolour ? -particle->colours : particle->colours);
    text_add(text, "       4 %d # 1 if the antiparticle is another\n", has_anti);
  }
}

/* MadSpin updates these two lines, which it finds by their words. */
static void print_generation_info(Text *text, const Preamble *preamble) {
  double sigma = 0;
  for (int k = 0; k < preamble->line_count; k++)
    sigma += preamble->lines[k].sigma;
  text_add(text,
           "<MGGenerationInfo>\n#  Number of Events        :       %" PRIu64 "\n"
           "#  Integrated weight (pb)  :       %.12e\n</MGGenerationInfo>\n",
           preamble->events, sigma);
}

static void print_header(Text *text, const Preamble *preamble) {
  static const char *const norms[] = {[NORM_AVERAGE] =
                                          "the mean of the events' weights, not their sum",
                                      [NORM_SUM] = "the sum of the events' weights",
                                      [NORM_UNITY] = "not in the events' weights, which are 1"};
  text_add(text, "<header>\n<!--\nThe cross section in pb is %s.\n", norms[preamble->norm]);
  text_add(text, "The weights are equal in size, but for those of overweight events.\n"
                 "Helicities are those in the rest frame of the incoming partons.\n"
                 "-->\n");
  text_add(text, "<sigmakin version=\"%s\">\n", SK_VERSION);
  text_add_escaped(text, preamble->settings);
  text_add_escaped(text, preamble->results);
  text_add(text, "</sigmakin>\n<MGVersion>\n" MADGRAPH_VERSION "\n</MGVersion>\n");
  const Model *model = preamble->parameters->model;
  /* The commands are in CDATA because some readers of banners do not undo escapes. No valid process
   * has a square bracket, which could end it early. */
  text_add(text, "<MG5ProcCard>\n<![CDATA[\n%simport model %s\n%s]]>\n</MG5ProcCard>\n",
           model_has_complex_masses(model) ? "set complex_mass_scheme True\n" : "", model->name,
           preamble->commands);
  text_add(text, "<MGRunCard>\n%s</MGRunCard>\n", preamble->run_card);
  text_add(text, "<slha>\n");
  if (preamble->card)
    text_add(text, "%s", preamble->card);
  else
    card_print(text, preamble->parameters);
  print_quantum_numbers(text, model, &preamble->particles);
  text_add(text, "</slha>\n");
  print_generation_info(text, preamble);
  if (preamble->weights && *preamble->weights)
    text_add(text, "<initrwgt>\n%s</initrwgt>\n", preamble->weights);
  text_add(text, "</header>\n");
}

static void print_preamble(Text *text, const void *context) {
  const Preamble *preamble = context;
  const BeamLine *beams = preamble->beams;
  text_add(text, "<LesHouchesEvents version=\"3.0\">\n");
  print_header(text, preamble);
  text_add(text, "<init>\n%d %d %.12e %.12e 0 0 %d %d %d %d\n", beams[0].pdg, beams[1].pdg,
           beams[0].energy, beams[1].energy, beams[0].lhapdf_id, beams[1].lhapdf_id,
           weight_strategy(preamble->norm), preamble->line_count);
  for (const InitLine *line = preamble->lines; line < preamble->lines + preamble->line_count;
       line++)
    text_add(text, "%.12e %.12e %.12e %d\n", line->sigma, line->error, line->largest_weight,
             line->number);
  /* MadGraph's reader takes any line of four words in <init> for a process, so this one must have
   * more. */
  text_add(
      text,
      "<generator name=\"sigmakin\" version=\"%s\">events at tree level</generator>\n</init>\n",
      SK_VERSION);
}

sk_status write_preamble(const Preamble *preamble, char **text, sk_error *error) {
  return compose(print_preamble, preamble, text, error);
}
