"""Runs of `sigmakin generate`, and their files as an XML parser reads them."""

import gzip
import json
import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from programs import SIGMAKIN, ProgramTest

COLOURS = {21: (1, 1), **dict.fromkeys(range(1, 7), (1, 0)), **dict.fromkeys(range(-6, 0), (0, 1))}


class Particle(NamedTuple):
    pdg: int
    status: int
    mothers: tuple[int, int]
    tags: tuple[int, int]
    momentum: tuple[float, ...]  # E px py pz
    mass: float
    helicity: float

    @property
    def rapidity(self):
        return math.atanh(self.momentum[3] / self.momentum[0])

    @property
    def pt(self):
        return math.hypot(*self.momentum[1:3])


class Event(NamedTuple):
    weight: float
    scale: float
    alpha_qed: float
    alpha_s: float
    particles: list[Particle]

    def with_status(self, status):
        return [particle for particle in self.particles if particle.status == status]


def parse_event(text):
    first, *rows = ([float(word) for word in line.split()] for line in text.strip().splitlines())
    assert len(rows) == first[0] and first[1] == 1 and {len(row) for row in rows} == {13}
    particles = []
    for row in rows:
        pdg, status, *links = map(int, row[:6])
        momentum = (row[9], *row[6:9])
        mothers, tags = tuple(links[:2]), tuple(links[2:])
        particles.append(Particle(pdg, status, mothers, tags, momentum, row[10], row[12]))
    return Event(*first[2:], particles)


def total(particles):
    return [
        sum(parts) for parts in zip(*(particle.momentum for particle in particles), strict=True)
    ]


def open_tags(incoming, outgoing):
    """The colour tags that do not start once and end once."""
    starts = [p.tags[0] for p in incoming] + [p.tags[1] for p in outgoing]
    ends = [p.tags[1] for p in incoming] + [p.tags[0] for p in outgoing]
    return {tag for tag in starts + ends if tag and (starts.count(tag), ends.count(tag)) != (1, 1)}


class EventFile:
    def __init__(self, path):
        data = Path(path).read_bytes()
        self.root = ElementTree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data)
        beams, process = self.root.find("init").text.strip().splitlines()
        self.beams = [float(word) for word in beams.split()]
        self.sigma, self.error, self.largest_weight, _ = map(float, process.split())
        lines = self.root.find("header/sigmakin").text.strip().splitlines()
        self.settings = dict(line.split(" = ") for line in lines)
        self.events = [parse_event(event.text) for event in self.root.iter("event")]


class GenerateTest(ProgramTest):
    def generate(self, process, *flags, output=None, **options):
        """The summary and the file of a run, whose events have passed `assert_sound`."""
        output = output or self.folder() / "events.lhe.gz"
        flags = ("--process", process, *flags, "--json", "-o", output)
        summary = json.loads(self.output(SIGMAKIN, "generate", *flags, **options))
        file = EventFile(output)
        self.assertEqual(len(file.events), summary["events"])
        self.assert_close(file.sigma, summary["sigma_pb"], 1e-12)
        for event in file.events:
            self.assert_sound(event)
        return summary, file

    def assert_sound(self, event):
        """On shell, with momentum and colour conserved at each vertex."""
        vertices = [(event.with_status(-1), event.with_status(1))]
        for line, particle in enumerate(event.particles, 1):
            energy, *vector = particle.momentum
            self.assertLess(
                abs(energy**2 - math.hypot(*vector) ** 2 - particle.mass**2), 1e-8 * energy**2
            )
            self.assertEqual(tuple(map(bool, particle.tags)), COLOURS.get(particle.pdg, (0, 0)))
            if particle.status == 2:
                products = [p for p in event.particles if p.mothers == (line, line)]
                vertices.append(([particle], products))
        for incoming, outgoing in vertices:
            before = total(incoming)
            self.assertLess(math.dist(before, total(outgoing)), 1e-9 * before[0])
            self.assertEqual(open_tags(incoming, outgoing), set())

    def assert_fraction(self, count, events, expected):
        spread = math.sqrt(events * expected * (1 - expected))
        self.assertLess(abs(count - events * expected), 4.5 * spread + 1)
