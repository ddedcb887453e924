"""`sigmakin reweight` reads files as programs write them, and changes nothing but the weights."""

import gzip
import os
import re
import resource
import unittest
from xml.etree import ElementTree

from library import sanitized
from programs import SIGMAKIN, peak_kib, run
from reweighted import (
    OLD_CARD,
    WIDE,
    ReweightTest,
    banner,
    card,
    drell_yan_ratio,
    event,
    lhe,
    weights,
    without_additions,
)

LEGS = (2, -2, 11, -11)
ENERGIES = (80, 91, 95)
EVENTS = [event(LEGS, energy) for energy in ENERGIES]
EXPECTED = [0.25 * drell_yan_ratio(2, energy, 0.6) for energy in ENERGIES]
PLAIN = lhe(EVENTS)
GROUPS = (
    "<initrwgt>\n<weight id='0'>loose</weight>\n<weightgroup name='scales'>\n"
    '<weight id="sigmakin_7">taken</weight>\n</weightgroup>\n</initrwgt>\n'
)
LISTED = "<rwgt>\n<wgt id='0'>1</wgt>\n<wgt id=\"sigmakin_7\">2</wgt>\n</rwgt>\n</event>"

DIALECTS = {
    "plain": PLAIN,
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "BOM and declaration": '\xef\xbb\xbf<?xml version="1.0" encoding="UTF-8"?>\n' + PLAIN,
    "no final newline": PLAIN.rstrip(),
    "tabs and indents": re.sub(r"(?m)^(?=[-\d<])", "\t ", PLAIN).replace(" 0 ", "\t0\t"),
    "D exponents": re.sub(r"(?<=\d)e(?=[-+])", "D", PLAIN),
    "exponents without a letter": re.sub(r"(?<=\d{9})e([-+])", r"\g<1>0", PLAIN),
    "NaN where no weight needs it": PLAIN.replace(" 91 0.0075 0.118", " NaN -nan nan").replace(
        "5 0.1 1 1", "5 NaN Infinity 1"
    ),
    "remarks in events": PLAIN.replace("\n</event>", "\n# a < b & c <event>\n#rwgt 1 2\n</event>"),
    "remarks before numbers": PLAIN.replace("<event>\n", "<event>\n\n# first\n"),
    "text after the end": PLAIN + " #Random number generator < exit & values\n",
    "attributes": PLAIN.replace("<event>", "<event trials='1'\n npLO=\" -1 \" >"),
    "unknown tags": PLAIN.replace("</event>", "<clus scale='1'> 4 5</clus>\n<a><b>\n</event>"),
    "tags beside numbers": PLAIN.replace("\n</event>\n", "</event>").replace(
        "<event>\n", "<event>"
    ),
    "groups of events": re.sub(
        r"(?s)<event>.*</event>\n", r"<eventgroup>\g<0></eventgroup>", PLAIN
    ),
    "loose banner": lhe(
        EVENTS,
        banner(
            extra="R&D <me@there> x<y \xe9\x1b ]]>\nsee <init> or </event>\n<open>\n# <event>\n"
        ),
    ),
    "loose comments": PLAIN.replace("<init>", "<!-- a -- b <> \n<event>\n --->\n<init>"),
    "an event in a comment": lhe([EVENTS[0], f"<!--\n{EVENTS[0]}-->\n", *EVENTS[1:]]),
}


class Reading(ReweightTest):
    def test_dialects(self):
        for name, text in DIALECTS.items():
            with self.subTest(name):
                result = self.reweight(text)
                self.assert_all_close(weights(result), EXPECTED)
                self.assertEqual(without_additions(result), text)

    def test_new_lines_end_as_the_others(self):
        self.assertNotRegex(self.reweight(DIALECTS["CRLF"]), r"(?<!\r)\n")

    def test_without_header(self):
        text = lhe(EVENTS, header="")
        self.assert_refused(text, r"in.lhe holds no card.*--from")
        result = self.reweight(text, "--from", self.file("old.dat", OLD_CARD))
        self.assert_all_close(weights(result), EXPECTED)
        self.assertEqual(without_additions(result), text)
        self.assert_consistent(result)

    def test_empty_elements(self):
        events = [text.replace("</event>", "<rwgt/></event>") for text in EVENTS]
        for header in ("<header />", "<header><initrwgt/></header>"):
            result = self.reweight(lhe(events, header), "--from", self.file("old.dat", OLD_CARD))
            self.assert_all_close(weights(result), EXPECTED)
            self.assert_consistent(result)

    def test_whole_exponents(self):
        events = [event(LEGS, weight=text) for text in ("1.5e-100", "1.5-100", "-1.5D+100")]
        result = self.reweight(lhe(events), cards=[OLD_CARD])
        self.assertEqual(weights(result), [1.5e-100, 1.5e-100, -1.5e100])

    def test_gzip_and_pipes(self):
        expected = self.reweight(PLAIN)
        self.result = self.place / "out.lhe.gz"
        self.assertEqual(self.reweight(gzip.compress(PLAIN.encode())), expected)
        flags = ("--card", self.place / "card0.dat", "--backend", "ref")
        done = run(SIGMAKIN, "reweight", "-", "-o", "-", *flags, stdin=PLAIN)
        self.assertEqual(done.stdout, expected)
        self.assertRegex(done.stderr, r"events +3\n")

    def test_many_blocks(self):
        text = lhe(EVENTS * 3000).replace("</event>", "#" + "-" * 300 + "\n</event>")
        result = self.reweight(text)
        self.assertEqual(weights(result), weights(result)[:3] * 3000)
        self.assert_all_close(weights(result)[:3], EXPECTED)
        self.assertEqual(without_additions(result), text)
        late = text.replace("</Les", EVENTS[0].replace("</event>", LISTED) + "</Les")
        self.assert_refused(late, "sigmakin_7, which its header does not declare")

    @unittest.skipIf(sanitized(), "AddressSanitizer holds on to freed memory")
    def test_memory_stays(self):
        wide, padded = self.file("wide.dat", WIDE), EVENTS[0] + "#" * 4000 + "\n"
        flags = ("--card", wide, "-o", os.devnull, "--backend", "ref")
        peaks = []
        for count in (1500, 15000):
            # In pieces, as a child's peak starts from the memory of this process.
            with self.input.open("w") as file:
                start, end = lhe(["|"]).split("|")
                file.writelines([start, *[padded] * count, end])
            peaks.append(peak_kib(SIGMAKIN, "reweight", self.input, *flags))
        self.assertLess(peaks[1], peaks[0] + 2048)


class Writing(ReweightTest):
    def test_ids_stay_unique(self):
        text = lhe([x.replace("</event>", LISTED) for x in EVENTS], banner(extra=GROUPS))
        once = self.reweight(text, cards=[WIDE, OLD_CARD])
        self.assertEqual([x["id"] for x in self.report["weights"]], ["sigmakin_8", "sigmakin_9"])
        self.assertEqual(without_additions(once), text)
        twice = self.reweight(once)
        self.assertEqual(len(self.assert_consistent(twice).findall("event/rwgt/wgt")), 3 * 5)
        self.assertEqual(weights(twice, "sigmakin_9"), [0.25] * 3)
        self.assertEqual(weights(twice, "sigmakin_10"), weights(twice, "sigmakin_8"))

    def test_weights_do_not_end_a_remark(self):
        once = self.reweight(PLAIN.replace("</event>", "# a remark</event>"))
        self.assertIn("# a remark\n<rwgt>\n", once)
        self.assert_consistent(self.reweight(once))

    def test_card_names_are_escaped(self):
        odd = self.file("a<b>&'\"\x01\n\udcff.dat", card(WZ=4, ymt=150))
        root = self.assert_consistent(self.reweight(PLAIN, "--card", odd, cards=[]))
        self.assertRegex(root.find(".//weight").text, r"a<b>&'\"\? \?.dat: ymt=150 WZ=4$")

    def test_card_names_keep_their_letters(self):
        names = {
            "Größe 質量 😀.dat": "Größe 質量 😀.dat",
            os.fsdecode(b"Gr\xf6\xdfe \xc3.dat"): "Gr??e ?.dat",
            os.fsdecode(b"\xed\xa0\x80 \xef\xbf\xbf \xc0\xbc \xc2\x85"): "??? ? ?? ?",
        }
        flags = [word for name in names for word in ("--card", self.file(name, WIDE))]
        for start in ('<?xml version="1.0" encoding="US-ASCII"?>\n', ""):
            self.reweight(start + PLAIN, *flags, cards=[])
            labels = [x.text for x in ElementTree.parse(self.result).iter("weight")]
            self.assertEqual(labels, [f"{self.place}/{name}: WZ=4" for name in names.values()])
            self.assertEqual(len(weights(self.reweight(self.result.read_bytes()), "sigmakin_4")), 3)
        self.assertIn("Größe".encode(), self.result.read_bytes())

    def test_a_placeholder_is_no_cross_section(self):
        """POWHEG writes -1, and Sherpa 1 +- 1 and the trials of each event."""

        def sample(init, weighting, own=(10, 20, -3), tag="<event>"):
            events = [event(LEGS, 91, weight=weight).replace("<event>", tag) for weight in own]
            return lhe(events, weighting=weighting).replace("\n5 0.1 1 1\n", f"\n{init}\n")

        two_processes = sample("5 0.1 1 1\n-1 -1 1 2", -1).replace(" -1 1\n5", " -1 2\n5")
        cases = (
            (sample("-1.00000E+00 -1.00000E+00 1 1", -4), 9),
            (sample("0 0 0 1", -1), 9),
            (sample("NaN NaN 1 1", 4), 9),
            (sample("1 1 1 1", 3, tag="<event trials='4'>"), 9 / 4),
            (sample("-2.5 0.1 1 1", -4), -2.5),
            (sample("1 0.01 1 1", -4), 1),
            (two_processes, None),
            (sample("-1 -1 1 1", -4, own=(-1, -1)), None),
            (sample("-1 -1 1 1", 3), None),
        )
        for number, (text, sigma) in enumerate(cases):
            with self.subTest(number):
                self.reweight(text)
                new = self.report["weights"][0]
                self.assertEqual(self.report["sigma_pb"], sigma)
                self.assertEqual(new["sigma_pb"], sigma and sigma * new["ratio"])
        flags = ("--card", self.place / "card0.dat", "-o", self.result, "--backend", "ref")
        summary = self.output(SIGMAKIN, "reweight", self.input, *flags)
        self.assertRegex(summary, r"(?s)cross section +unknown.*sigmakin_1 +unknown +0\.\d+ \+-")

    def test_long_lines_and_large_parts_are_read(self):
        line = "x" * (4 << 20) + "\n"
        text = lhe([EVENTS[0].replace("</event>", line * 3 + "</event>")], banner(extra=line * 5))
        self.assert_all_close(weights(self.reweight(text)), EXPECTED[:1])

    def test_normalisation_is_kept(self):
        mean = sum(EXPECTED) / 0.75
        for weighting, weight in ((-4, 6.0), (3, 2.0), (3, 1.0), (-3, -1.0)):
            events = [event(LEGS, energy, weight=weight) for energy in ENERGIES]
            result = self.reweight(lhe(events, weighting=weighting, sigma=6))
            self.assert_all_close(weights(result), [4 * weight * x for x in EXPECTED])
            self.assertIn(f"normalisation='XWGTUP' idwtup='{weighting}'", result)
            self.assert_close(self.report["weights"][0]["sigma_pb"], 6 * mean, 1e-11)

    def test_weights_that_cancel(self):
        self.reweight(lhe([event(LEGS, 80, weight=1), event(LEGS, 91, weight=-1)]))
        self.assertIsNone(self.report["weights"][0]["ratio"])


class Refusals(ReweightTest):
    def test_cut_off(self):
        last = PLAIN.rindex("<event>")
        places = {
            PLAIN.index("DECAY"): "before </init>",
            last: "after event 2,",
            last + 100: "within event 3,",
            PLAIN.rindex("</event>") + 5: "(within|after) event 3,",
            len(PLAIN) - 3: "after event 3,",
        }
        for length, words in places.items():
            self.assert_refused(PLAIN[:length], f"in.lhe is cut off: it ends {words}")
        packed = gzip.compress(PLAIN.encode())
        for damaged in (packed[:-3], packed[:300], packed[:-8] + bytes(8)):
            self.assert_refused(damaged, "gzip data are damaged or cut off")

    def test_limits(self):
        """The files never end as they should, so only a limit gives these messages."""
        lines = ("x" * 1023 + "\n") * 1024
        line = PLAIN[: PLAIN.index("</event>")].count("\n") + 1
        cases = (
            ("</event>", "x" * 2**20, 200, f"line {line}: the line is longer than 4 MiB"),
            ("</event>", lines, 20, "more than 16 MiB pass without the end of an event"),
            ("</header>", lines, 70, "the header is larger than 64 MiB"),
            ("</header>", "<rwgt>\n", 100, "nested more than 64 deep"),
            ("</header>", "<MG5ProcCard>\n" + lines, 2, "<MG5ProcCard> is larger than 1 MiB"),
        )
        for place, piece, count, pattern in cases:
            with self.subTest(pattern):
                start = gzip.compress(PLAIN[: PLAIN.index(place)].encode())
                self.assert_refused(start + gzip.compress(piece.encode()) * count, pattern)

    def test_malformed(self):
        line = PLAIN[: PLAIN.index("<event>")].count("\n") + 1
        cases = {
            "": "not a Les Houches event file",
            OLD_CARD: "not a Les Houches event file",
            PLAIN.encode("utf-16"): "zero byte",
            lhe([]): "holds no events",
            PLAIN + PLAIN: "after </LesHouchesEvents>",
            re.sub(r"(?s)<init>.*</init>", "", PLAIN): "before a whole <init>",
            PLAIN.replace("</event>", "", 1): "starts before the last one has ended",
            PLAIN.replace("<event>", "", 1): "XML is malformed: mismatched tag",
            PLAIN.replace("<event>", "<event n=1>"): f"line {line}: the XML is malformed",
            PLAIN.replace("0.25", "0,25"): f"line {line + 1}: XWGTUP is '0,25'",
            PLAIN.replace("0.25", "NaN"): "XWGTUP is 'NaN', not a finite",
            PLAIN.replace("\n4 1", "\n5 1"): f"line {line + 6}: .* 13 numbers, and this one has 0",
            PLAIN.replace("\n4 1", "\n3 1"): "event 1 .* not conserved",
            PLAIN.replace("\n4 1", "\n-4 1"): "has -4 particles",
            PLAIN.replace("\n11 1", "\n11.5 1"): "IDUP is '11.5', not a whole",
        }
        for text, pattern in cases.items():
            with self.subTest(pattern):
                self.assert_refused(text, pattern)

    def test_output_is_an_input(self):
        old, link = self.file("old.dat", OLD_CARD), self.place / "link.lhe"
        link.symlink_to(self.input)
        for path in (self.input, link, old, self.place / "card0.dat"):
            self.result = path
            self.assert_fails(self.attempt(PLAIN, "--from", old), "same file as the input")
            self.assertEqual((self.input.read_text(), old.read_text()), (PLAIN, OLD_CARD))

    def test_full_disk(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.assert_refused(PLAIN, "cannot write .*out.lhe: File too large", preexec_fn=limit)
        self.assertEqual(len(list(self.place.iterdir())), 3)
        self.result = "/dev/full"
        self.assert_fails(self.attempt(PLAIN), "No space left")

    def test_command_line(self):
        plain = self.file("plain.lhe", PLAIN)
        wide = self.file("wide.dat", WIDE)
        cases = {
            ("--card", wide, "-o", self.result): "needs a Les Houches event file",
            ("in.lhe", "-o", self.result): "needs a card",
            ("in.lhe", "--card", wide): "needs a file to write",
            ("none.lhe", "--card", wide, "-o", self.result): "cannot open none.lhe",
            (plain, "--card", "none.dat", "-o", self.result): "cannot open the card none.dat",
        }
        for flags, pattern in cases.items():
            self.assert_fails(run(SIGMAKIN, "reweight", *flags), pattern)


if __name__ == "__main__":
    unittest.main()
