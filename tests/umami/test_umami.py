"""`sigmakin umami`, and the libraries that it writes for the CPU."""

import json
import unittest

from programs import GGTT, SIGMAKIN, run
from umami_caller import TABLES, VALUE, Library, UmamiChecks


class OnTheCpu(UmamiChecks):
    def test_shares_and_helicities_are_madgraphs(self):
        for table in TABLES:
            with self.subTest(table["process"]):
                self.check_against_madgraph(table)

    def test_draws_follow_their_shares(self):
        self.check_draws()

    def test_parameters_come_from_a_card_or_from_calls(self):
        self.check_parameters()

    def test_another_model(self):
        process, flags = "g g > h", ("--model", "heft")
        event = [(100, 0, 0, 100), (100, 0, 0, -100), (139.0625, 60.9375, 0, 0)]
        event.append((60.9375, -60.9375, 0, 0))
        library = Library(self.library(process + " g", *flags))
        (exact,) = self.evaluated(process + " g", [event], *flags)
        self.assert_close(library.call([event], [VALUE])[1][0][0], exact, 1e-11)

    def test_each_vertex_of_a_diagram_joins_three_lines(self):
        process = json.loads(self.library("u u~ > e+ e- g").with_suffix(".json").read_text())
        for channel in process["channels"]:
            edges = sorted(edge for vertex in channel["vertices"] for edge in vertex)
            self.assertEqual(edges, ["i0", "i1", "o0", "o1", "o2", "p0", "p0", "p1", "p1"])

    def test_refusals_leave_no_file(self):
        folder = self.folder()
        for flags, pattern in (
            (("--process", "t > b w+"), "two incoming"),
            (("--process", "u u~ > e+ e- $ z"), "cannot apply the veto"),
            (("--process", GGTT, "--backend", "ref"), "only the cpu and cuda"),
            (("--process", GGTT, "--precision", "guarded"), "guarded"),
        ):
            self.assert_fails(run(SIGMAKIN, "umami", *flags, "-o", folder / "a.so"), pattern)
        self.assertEqual(list(folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
