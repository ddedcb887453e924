"""A caller of UMAMI libraries, and the checks that hold for every back end."""

import ctypes
import json
import math
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import SIGMAKIN, ProgramTest

MOMENTA, ALPHA_S, FLAVOUR, RANDOM_COLOUR, RANDOM_HELICITY, RANDOM_DIAGRAM = range(6)
GIVEN_DIAGRAM = 7
VALUE, SHARES, COLOUR, HELICITY, DIAGRAM = range(5)
TABLES = json.loads(Path("tests/reference/amp2.json").read_text())
UNTOUCHED = -7


def c_array(kind, numbers):
    return (kind * len(numbers))(*numbers)


class Library:
    def __init__(self, path, card=""):
        self.calls = ctypes.CDLL(str(path))
        self.process = json.loads(path.with_suffix(".json").read_text())
        self.handle = ctypes.c_void_p()
        self.status = self.calls.umami_initialize(ctypes.byref(self.handle), str(card).encode())

    def count(self, key):
        result = ctypes.c_int()
        assert self.calls.umami_get_meta(key, ctypes.byref(result)) == 0
        return result.value

    def set(self, name, value):
        numbers = map(ctypes.c_double, (value, 0))
        return self.calls.umami_set_parameter(self.handle, name.encode(), *numbers)

    def call(self, events, outputs, inputs=None, offset=3):
        """The status, and a list for each output. The arrays have spare places at both ends."""
        count, stride = len(events), len(events) + offset + 2

        def padded(numbers):
            return [0] * offset + list(numbers) + [0] * 2

        legs = range(len(events[0]))
        momenta = [x for mu in range(4) for leg in legs for x in padded(e[leg][mu] for e in events)]
        given = {MOMENTA: c_array(ctypes.c_double, momenta)}
        for key, numbers in (inputs or {}).items():
            kind = ctypes.c_int if key in (FLAVOUR, GIVEN_DIAGRAM) else ctypes.c_double
            given[key] = c_array(kind, padded(numbers))
        made = {
            key: c_array(
                ctypes.c_double if key <= SHARES else ctypes.c_int,
                [UNTOUCHED] * stride * (self.count(2) if key == SHARES else 1),
            )
            for key in outputs
        }
        arguments = [*map(ctypes.c_size_t, (count, stride, offset))]
        for arrays in given, made:
            addresses = c_array(ctypes.c_void_p, [*map(ctypes.addressof, arrays.values())])
            arguments += [ctypes.c_size_t(len(arrays)), c_array(ctypes.c_int, [*arrays]), addresses]
        status = self.calls.umami_matrix_element(self.handle, *arguments)
        found = []
        for key, array in made.items():
            assert array[offset - 1] == array[offset + count] == UNTOUCHED
            own = range(offset, offset + count)
            found.append([array[k::stride] if key == SHARES else array[k] for k in own])
        return status, found


class UmamiChecks(ProgramTest):
    backend = "cpu"

    def library(self, process, *flags):
        path = self.folder() / "process.so"
        flags += ("--backend", self.backend, "--process", process, "-o", path)
        self.assertEqual(self.output(SIGMAKIN, "umami", *flags).split()[0], str(path))
        return path

    def evaluated(self, process, events, *flags):
        rows = "".join(" ".join(repr(x) for p in event for x in p) + "\n" for event in events)
        flags += ("--backend", "ref", "--process", process, "-")
        return [*map(float, self.output(SIGMAKIN, "eval", *flags, stdin=rows).split())]

    def check_against_madgraph(self, table):
        library = Library(self.library(table["process"]))
        listed = ["".join("-0+"[h + 1] for h in row) for row in library.process["helicities"]]
        self.assertEqual(listed, table["helicities"])
        status, (values, shares) = library.call(table["momenta"], (VALUE, SHARES))
        self.assertEqual(status, 0)
        for value, exact in zip(values, self.evaluated(table["process"], table["momenta"])):
            self.assert_close(value, exact, 1e-11)
        # The diagrams have another order than MadGraph's, but the same one in both events.
        theirs = [[square / sum(squares) for square in squares] for squares in table["amp2"]]
        self.assertEqual(len(shares[0]), len(theirs[0]))
        for ours, exact in zip(sorted(zip(*shares)), sorted(zip(*theirs))):
            for event in range(2):
                self.assert_close(ours[event], exact[event], 1e-10)

    def check_draws(self):
        """Evenly spaced random numbers give each choice as often as its share says."""
        table, count = TABLES[2], 1001
        library = Library(self.library(table["process"]))
        evenly = [(k + 0.5) / count for k in range(count)]
        inputs = {RANDOM_COLOUR: random.Random(1).sample(evenly, count), ALPHA_S: [0.236] * count}
        inputs |= {RANDOM_HELICITY: evenly, RANDOM_DIAGRAM: evenly, FLAVOUR: [0] * count}
        events = table["momenta"][:1] * count
        with ThreadPoolExecutor(3) as pool:
            calls = list(pool.map(lambda _: library.call(events, range(5), inputs), range(3)))
        self.assertEqual(calls, [calls[0]] * 3)
        values, shares, colours, helicities, diagrams = calls[0][1]
        (whole,) = self.evaluated(table["process"], events[:1])
        self.assert_close(values[-1], 4 * whole, 1e-11)
        for number, share in enumerate(shares[0]):
            self.assertLess(abs(diagrams.count(number) - count * share), 1.01)
        for colour, diagram in zip(colours, diagrams):
            channel = library.process["channels"][diagram]
            self.assertIn(colour, channel["diagrams"][0]["active_colors"])
        self.assertEqual(set(colours), {0, 1})
        commonest = max(set(helicities), key=helicities.count)
        marks = ["{" + "L0R"[h + 1] + "}" for h in library.process["helicities"][commonest]]
        (part,) = self.evaluated("u{} d~{} > w+{} g{} g{}".format(*marks), events[:1])
        # Polarised beams are not averaged, and gluons of two helicities are not identical.
        share = part / whole / 4 / (1 if marks[3] == marks[4] else 2)
        self.assertLess(abs(helicities.count(commonest) - count * share), 1.01)

    def check_parameters(self):
        process, card = "g g > t t~", self.folder() / "card.dat"
        path = self.library(process, "--precision", "float")
        along = math.sqrt(250**2 - 150**2)
        event = [(250, 0, 0, 250), (250, 0, 0, -250), (250, along, 0, 0), (250, -along, 0, 0)]
        changes = ("--set", "MT=150", "--set", "ymt=150", "--set", "WT=3")
        (exact,) = self.evaluated(process, [event], *changes)
        card.write_bytes(b"\xef\xbb\xbfBLOCK Mass\r\n 6 1.5D2 # top\r\ndecay 6 3\r\n 1 2 5 24\r\n")
        from_card, from_calls = Library(path, card), Library(path)
        statuses = [from_calls.set(*pair) for pair in (("mdl_MT", 150), ("wt", 3), ("WT", 0))]
        self.assertEqual([*statuses, from_calls.set("nothing", 1)], [0, 0, 1, 8])
        for library in from_card, from_calls:
            self.assert_close(library.call([event], [VALUE])[1][0][0], exact, 1e-5)
        self.assertEqual([from_card.count(key) for key in range(1, 5)], [4, 3, 16, 2])
        self.assertEqual(from_card.call([event], [VALUE], {6: [0]})[0], 3)
        self.assertEqual(from_card.call([event], [6])[0], 4)
        self.assertEqual(from_card.call([event], [VALUE], {FLAVOUR: [1]})[0], 1)
        for text in "Block mass\nDECAY 6 Auto\n", "no card\n":
            card.write_text(text)
            failed = Library(path, card)
            self.assertEqual((failed.status, failed.call([event], [VALUE])[0]), (1, 1))
