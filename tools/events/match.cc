// Showers an MLM sample with Pythia 8, which takes the settings of the matching from the file's
// header. For each event that the matching keeps, it writes a line to OUTPUT with the weight, the
// process number and the differential jet rates in GeV. matching.py builds and runs it.
#include "Pythia8/Pythia.h"
#include "Pythia8Plugins/JetMatching.h"

#include <fstream>

int main(int argc, char **argv) {
  if (argc < 3) {
    std::cerr << "usage: match EVENTS OUTPUT [SETTING]...\n";
    return 2;
  }
  Pythia8::Pythia pythia;
  pythia.settings.word("Beams:LHEF", argv[1]);
  for (int k = 3; k < argc; k++)
    if (!pythia.readString(argv[k]))
      return 2;
  const auto matching = std::make_shared<Pythia8::JetMatchingMadgraph>();
  pythia.setUserHooksPtr(matching);
  if (!pythia.init())
    return 2;
  std::ofstream output(argv[2]);
  while (!pythia.info.atEndOfFile()) {
    if (!pythia.next())
      continue;
    output << pythia.info.weight() << ' ' << pythia.info.codeSub();
    for (const double rate : matching->getDJR())
      output << ' ' << rate;
    output << '\n';
  }
  return output.flush() ? 0 : 2;
}
