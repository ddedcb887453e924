"""The weights of `generate --systematics on`, and the normalisations of the events' own."""

import json
import math
import resource
import statistics
import unittest
from xml.etree import ElementTree

import toy_pdf
from generated import GenerateTest
from programs import EEMUMU, GGTT, SIGMAKIN, run
from ranks import messages, mpirun, needs_mpi

# Each member is the toy set with its gluon multiplied by a constant.
GLUON_FACTORS = (1, 1.1, 0.95, 0.98, 1.03)


def write_set(parent, error_type="replicas", more=""):
    folder = toy_pdf.write(parent)
    info = folder / "toy.info"
    members = f"NumMembers: {len(GLUON_FACTORS)}\nErrorType: {error_type}{more}"
    info.write_text(info.read_text().replace("NumMembers: 1", members))
    central = (folder / "toy_0000.dat").read_text().splitlines()
    gluon = toy_pdf.FLAVOURS.index(21)
    for member, factor in enumerate(GLUON_FACTORS):
        rows = [line.split() for line in central]
        for row in rows:
            if len(row) == len(toy_pdf.FLAVOURS) and row[0] == row[9] != "-5":
                row[gluon] = repr(factor * float(row[gluon]))
        (folder / f"toy_{member:04}.dat").write_text("".join(" ".join(r) + "\n" for r in rows))
    return folder


def ratios(file):
    """For each event, its further weights over its own."""
    return [
        {wgt.get("id"): float(wgt.text) / event.weight for wgt in element.iter("wgt")}
        for event, element in zip(file.events, file.root.iter("event"), strict=True)
    ]


def declared(file):
    return {weight.get("id"): weight.attrib for weight in file.root.iter("weight")}


def run_card(file):
    lines = file.root.find("header/MGRunCard").text.strip().splitlines()
    return {name: value for value, name in (line.rsplit(" = ", 1) for line in lines)}


def formula_scale(event, choice):
    products = event.with_status(1)
    masses = sum(math.hypot(p.pt, p.mass) for p in products)
    energies = sum(p.momentum[0] * p.pt / math.hypot(*p.momentum[1:]) for p in products)
    first, second = (p.momentum[0] for p in event.with_status(-1))
    return (event.scale, energies, masses, masses / 2, 2 * math.sqrt(first * second))[choice]


class Systematics(GenerateTest):
    def hadrons(self, pdf, *flags, process=GGTT, events=60):
        flags = ("--sqrts", 2000, "--pdf", pdf, "--scale", "ht/2", "--events", events, *flags)
        return self.generate(process, *flags)

    def refusal(self, *flags):
        flags = ("--process", GGTT, "--sqrts", 2000, "--events", 10, *flags)
        return run(SIGMAKIN, "generate", *flags, "-o", self.folder() / "events.lhe")

    def test_the_default_weights_have_madgraphs_ids_and_groups(self):
        summary, file = self.hadrons(write_set(self.folder()), "--systematics", "on")
        groups = [(g.get("name"), g.get("combine"), len(g)) for g in file.root.iter("weightgroup")]
        self.assertEqual(
            groups, [("Central scale variation", "envelope", 44), ("toy", "replicas", 5)]
        )
        weights = declared(file)
        plain = [n for n, w in weights.items() if "DYN_SCALE" not in w]
        self.assertEqual(" ".join(plain), "1 6 11 16 25 30 35 40 45 46 47 48 49")
        expected = {"id": "7", "MUR": "0.5", "MUF": "1.0", "DYN_SCALE": "1", "PDF": "990000"}
        self.assertEqual(weights["7"], expected)
        self.assertEqual(weights["49"]["PDF"], "990004")
        self.assertEqual(run_card(file)["use_syst"], "True")

        found = ratios(file)
        for row in found:
            for member, factor in enumerate(GLUON_FACTORS):
                self.assert_close(row[str(45 + member)], factor**2, 1e-6)
        sigma = summary["sigma_pb"]
        scale, _, members = summary["uncertainties"]
        sigmas = [
            statistics.fmean(e.weight * row[n] for e, row in zip(file.events, found, strict=True))
            for n in plain[:8]
        ]
        self.assert_close(sigma + scale["up_pb"], max(sigmas), 1e-6)
        self.assert_close(sigma - scale["down_pb"], min(sigmas), 1e-6)
        replicas = [sigma * factor**2 for factor in GLUON_FACTORS[1:]]
        self.assertEqual((members["name"], members["type"]), ("toy", "replicas"))
        self.assert_close(members["sigma_pb"], statistics.fmean(replicas), 1e-6)
        self.assert_close(members["up_pb"], statistics.stdev(replicas), 1e-6)

    def test_scale_weights_follow_the_densities_of_a_proton_and_an_antiproton(self):
        pdf = toy_pdf.write(self.folder())
        _, file = self.hadrons(pdf, "--systematics", "on", process="p p~ > t t~")
        weights = declared(file)
        self.assertEqual(len(weights), 44)

        def value(event, mur, muf, choice):
            scale = formula_scale(event, choice)
            result = toy_pdf.alpha_s(mur * scale) ** 2
            for sign, parton in zip((1, -1), event.with_status(-1), strict=True):
                result *= toy_pdf.xf(sign * parton.pdg, parton.momentum[0] / 1000, muf * scale)
            return result

        for event, row in zip(file.events, ratios(file), strict=True):
            for name, w in weights.items():
                varied = value(event, float(w["MUR"]), float(w["MUF"]), int(w.get("DYN_SCALE", 0)))
                self.assert_close(row[name], varied / value(event, 1, 1, 0), 5e-3)
        for event, element in zip(file.events, file.root.iter("event"), strict=True):
            power, scale = element.find("mgrwt/rscale").text.split()
            self.assertEqual((int(power), float(scale)), (2, event.scale))
            for parton, beam in zip(event.with_status(-1), element.iter("pdfrwt"), strict=True):
                count, pdg, x, scale = map(float, beam.text.split())
                self.assertEqual((count, pdg, scale), (1, parton.pdg, event.scale))
                self.assert_close(x, parton.momentum[0] / 1000, 1e-9)

    def test_eigenvectors_give_one_standard_deviation(self):
        shifts = [factor**2 - 1 for factor in GLUON_FACTORS[1:]]
        every, deviations = math.hypot(*shifts), statistics.NormalDist().inv_cdf(0.95)
        for error_type, up, down in (
            ("hessian", math.hypot(shifts[0], shifts[3]), math.hypot(shifts[1], shifts[2])),
            ("symmhessian", every, every),
            ("hessian+as", shifts[0], -shifts[1]),
        ):
            pdf = write_set(self.folder(), error_type, "\nErrorConfLevel: 90")
            summary, _ = self.hadrons(pdf, "--systematics", "on", events=5)
            error = summary["uncertainties"][-1]
            self.assert_close(error["up_pb"], summary["sigma_pb"] * up / deviations, 1e-6)
            self.assert_close(error["down_pb"], summary["sigma_pb"] * down / deviations, 1e-6)

    def test_arguments_choose_the_weights_and_their_order(self):
        pdf = write_set(self.folder())
        arguments = f"['--mur=1,2', '--muf=1,4', '--together=muf,mur', '--dyn=-1', '--pdf={pdf}@2']"
        _, file = self.hadrons(pdf, "--systematics-arguments", arguments + " start_id=1001")
        found = [(w["id"], w["MUR"], w["MUF"], w["PDF"]) for w in declared(file).values()]
        expected = ["1001 2.0 1.0 990000", "1002 1.0 4.0 990000", "1003 2.0 4.0 990000"]
        self.assertEqual([" ".join(w) for w in found], [*expected, "1004 1.0 1.0 990002"])
        self.assert_close(ratios(file)[0]["1004"], GLUON_FACTORS[2] ** 2, 1e-6)
        self.assertIn("'--together=muf,mur'", run_card(file)["systematics_arguments"])

    def test_bad_arguments_and_missing_members(self):
        pdf = write_set(self.folder())
        many = ",".join(["2"] * 200)
        for arguments, message in (
            ("mur=0", "positive factors, not '0'"),
            ("dyn=5", "not '5'"),
            ("weight_format=x", "weight_format is not supported"),
            ("pdf=absent", "absent"),
            (f"mur={many} muf={many}", "more than 20000 weights"),
        ):
            done = self.refusal("--pdf", pdf, "--systematics-arguments", arguments)
            self.assert_fails(done, message)
        (pdf / "toy_0003.dat").unlink()
        self.assert_fails(self.refusal("--pdf", pdf, "--systematics", "on"), "member 3 of toy")

        for member in 1, 2, 4:
            (pdf / f"toy_{member:04}.dat").unlink()
        done = self.refusal("--pdf", pdf, "--systematics", "on", "--json")
        summary = json.loads(done.stdout)
        self.assertIn("only one member of toy", summary["warnings"][-1])
        self.assertEqual([u["name"] for u in summary["uncertainties"]], ["scale", "scale choice"])

    def test_mixed_orders_have_the_slope_of_the_cross_section(self):
        """Only the gluon's diagram depends on alpha_s, and it interferes with no other."""
        process, flags = "u u~ > t t~ QED=2", ("--sqrts", 500, "--alphas")
        _, file = self.generate(process, *flags, 0.01, "--events", 1500, "--systematics", "on")
        powers = [int(line.text.split()[0]) for line in file.root.iter("rscale")]
        whole, strong = (
            json.loads(self.output(SIGMAKIN, "xsec", "--process", p, *flags, 0.01, "--json"))
            for p in (process, "u u~ > t t~")
        )
        self.assertAlmostEqual(
            statistics.fmean(powers), 2 * strong["sigma_pb"] / whole["sigma_pb"], delta=0.05
        )
        self.assertGreater(len(set(powers)), 1)

    def test_threads_and_a_resumed_run_give_the_same_file(self):
        flags = ("generate", "--process", GGTT, "--sqrts", 2000, "--events", 600, "--json")
        flags += ("--pdf", write_set(self.folder()), "--systematics", "on", "-o")
        first, second = self.folder() / "a.lhe", self.folder() / "b.lhe"
        whole = json.loads(self.output(SIGMAKIN, *flags, first, env={"OMP_NUM_THREADS": "1"}))
        limit = (100_000, 100_000)
        full = run(
            SIGMAKIN,
            *flags,
            second,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        )
        self.assert_fails(full, "events are kept")
        resumed = json.loads(self.output(SIGMAKIN, *flags, second, env={"OMP_NUM_THREADS": "3"}))
        self.assertGreater(resumed["resumed_events"], 0)
        self.assertEqual(resumed["uncertainties"], whole["uncertainties"])
        self.assertTrue(first.read_bytes() == second.read_bytes())

    @needs_mpi
    def test_ranks_with_other_members_are_refused(self):
        """In a large sample, every rank computes the weights of its own events."""
        whole, other = write_set(self.folder()), write_set(self.folder())
        output = self.folder() / "events.lhe"
        flags = (SIGMAKIN, "generate", "--process", GGTT, "--sqrts", 2000, "--events", 10**6)
        flags += ("--systematics", "on", "-o", output, "--pdf", "toy")

        def assert_refused(cause):
            first, second = (("-n", 1, "-wdir", pdf.parent, *flags) for pdf in (whole, other))
            done = mpirun(*first, ":", *second, env={"LHAPDF_DATA_PATH": "."})
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(messages(done, "sigmakin")[-1], cause)
            self.assertEqual(list(output.parent.iterdir()), [])

        (other / "toy_0002.dat").write_text((other / "toy_0001.dat").read_text())
        assert_refused("rank 1 has 'pdf members' checksum")
        (other / "toy_0002.dat").unlink()
        assert_refused("member 2 of toy")
        for member in 1, 3, 4:
            (other / f"toy_{member:04}.dat").unlink()
        assert_refused("rank 1 has 'weights for scales and installed pdf members")

    def test_each_normalisation(self):
        for norm, strategy in ("average", -4), ("sum", -3), ("unity", -3):
            flags = ("--sqrts", 500, "--events", 20, "--event-norm", norm)
            summary, file = self.generate(EEMUMU, *flags)
            sigma = summary["sigma_pb"]
            total = {"average": 20 * sigma, "sum": sigma, "unity": 20}[norm]
            self.assert_close(sum(event.weight for event in file.events), total, 1e-10)
            self.assert_close(file.largest_weight, total / 20, 1e-10)
            self.assertEqual((file.beams[8], run_card(file)["event_norm"]), (strategy, norm))
            self.assertEqual(summary["uncertainties"], [])
            self.assertNotIn(b"rwgt", ElementTree.tostring(file.root))


if __name__ == "__main__":
    unittest.main()
