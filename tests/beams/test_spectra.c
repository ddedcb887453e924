/* Tests one beam's density at a point, which has to be MadEvent's where it has a closed form. */
#include "collisions.h"
#include "toy_pdf.h"

static void photons_are_madevents(void) {
  /* x, Q, and x f(x) from MadEvent 3.5.7 for an electron, a muon and a proton. */
  static const double rows[][5] = {
      {0.001, 2, 0.6814559596e-1, 0.4339519453e-1, 0.2597665068e-1},
      {0.001, 91.188, 0.8587781781e-1, 0.6112741638e-1, 0.2597839458e-1},
      {0.1, 2, 0.4215902605e-1, 0.1973756728e-1, 0.4502109642e-2},
      {0.1, 91.188, 0.5822274251e-1, 0.3580121892e-1, 0.4503691154e-2},
      {0.7, 2, 0.1963159802e-1, 0.6132310834e-2, 0.1988664068e-4},
      {0.7, 91.188, 0.2930532774e-1, 0.1580286478e-1, 0.2092151195e-4}};
  const Beam beams[] = {{.pdg = -11, .density = DENSITY_LEPTON_PHOTON},
                        {.pdg = 13, .density = DENSITY_LEPTON_PHOTON},
                        {.pdg = 2212, .density = DENSITY_PROTON_PHOTON}};
  for (size_t k = 0; k < LENGTH(beams); k++) {
    for (size_t row = 0; row < LENGTH(rows); row++)
      CHECK_CLOSE(beam_xf(&beams[k], NULL, 22, rows[row][0], rows[row][1]), rows[row][2 + k], 1e-5);
    CHECK(beam_xf(&beams[k], NULL, 22, 1, 50) == 0);
  }
}

static void an_antineutron_swaps_charge_and_isospin(void) {
  sk_collision *collision = collisions_make("p p > z", "toy sqrts=500 beam-particles=p,n~");
  static const int partners[][2] = {{-1, 2}, {-2, 1}, {2, -1}, {3, -3}, {21, 21}};
  for (size_t k = 0; k < LENGTH(partners); k++) {
    const double own = beam_xf(&collision->beams[0], collision->model, partners[k][1], 0.2, 30);
    CHECK_CLOSE(own, toy_pdf_xf(partners[k][1], 0.2, 30), 1e-6);
    CHECK(beam_xf(&collision->beams[1], collision->model, partners[k][0], 0.2, 30) == own);
  }
  sk_collision_destroy(collision);
}

int main(void) {
  RUN(photons_are_madevents);
  RUN(an_antineutron_swaps_charge_and_isospin);
}
