/* Writes the header and <init>. The header has the elements of MadGraph's banner, so that its tools
 * can read the file. */
#include "lhe/write.h"

#include "model/card.h"

/* This IDWTUP says that weights are in pb, may have either sign, and have the cross section as
 * their mean. */
enum { WEIGHT_STRATEGY = -4 };

static void print_header(Text *text, const Preamble *preamble) {
  text_add(text, "<header>\n"
                 "<!--\n"
                 "The cross section in pb is the mean of the events' weights, not their sum.\n"
                 "The weights are equal in size, but for those of overweight events.\n"
                 "Helicities are those in the rest frame of the incoming partons.\n"
                 "-->\n");
  text_add(text, "<sigmakin version=\"%s\">\n", SK_VERSION);
  text_add_escaped(text, preamble->settings);
  text_add_escaped(text, preamble->results);
  text_add(text, "</sigmakin>\n");
  /* The commands are in CDATA because some readers of banners do not undo escapes. No valid process
   * has a square bracket, which could end it early. */
  text_add(text, "<MG5ProcCard>\n<![CDATA[\nimport model %s\n%s]]>\n</MG5ProcCard>\n",
           preamble->parameters->model->name, preamble->commands);
  text_add(text, "<MGRunCard>\n%s</MGRunCard>\n", preamble->run_card);
  text_add(text, "<slha>\n");
  card_print(text, preamble->parameters);
  text_add(text, "</slha>\n</header>\n");
}

static void print_preamble(Text *text, const void *context) {
  const Preamble *preamble = context;
  const BeamLine *beams = preamble->beams;
  text_add(text, "<LesHouchesEvents version=\"3.0\">\n");
  print_header(text, preamble);
  text_add(text, "<init>\n%d %d %.12e %.12e 0 0 %d %d %d 1\n", beams[0].pdg, beams[1].pdg,
           beams[0].energy, beams[1].energy, beams[0].lhapdf_id, beams[1].lhapdf_id,
           WEIGHT_STRATEGY);
  text_add(text, "%.12e %.12e %.12e 1\n", preamble->sigma, preamble->error,
           preamble->largest_weight);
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
