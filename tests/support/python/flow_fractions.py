"""Whether events have each colour flow and helicity as often as their own momenta call for."""

from collections import Counter

from package import np, sigmakin
from programs import GGTTGG


def renumbered(tags):
    names = {0: 0}
    return tuple(names.setdefault(int(tag), len(names)) for tag in np.ravel(tags))


def chi_square(seen, labels, chances):
    """By degree of freedom, over the labels that are expected at least five times."""
    counts = Counter(seen)
    assert set(counts) <= set(labels)
    expected, variance = chances.sum(axis=0), (chances * (1 - chances)).sum(axis=0)
    pulls = (np.array([counts[label] for label in labels]) - expected) ** 2 / variance
    return pulls[expected > 5].mean()


def check_fractions(test, backend):
    cuts = ("--cut", "ptj=20", "--cut", "drjj=0.4")
    _, file = test.generate(GGTTGG, "--sqrts", 1500, *cuts, "--events", 3000, "--backend", backend)
    plan = sigmakin.Plan(GGTTGG)
    legs = [event.with_status(-1) + event.with_status(1) for event in file.events]
    test.assertEqual({tuple(p.pdg for p in event) for event in legs}, {(21, 21, 6, -6, 21, 21)})
    details = plan.details([[p.momentum for p in event] for event in legs])
    flows = [renumbered([p.tags for p in event]) for event in legs]
    helicities = [tuple(p.helicity for p in event) for event in legs]
    all_flows, all_helicities = map(renumbered, plan.colour_flows), map(tuple, plan.helicities)
    shares = details.helicities / details.values[:, None]
    test.assertLess(chi_square(flows, list(all_flows), details.colour_flows), 2.5)
    test.assertLess(chi_square(helicities, list(all_helicities), shares), 2)
    # A flow that is drawn for another event's momenta would be far less likely.
    all_flows = list(map(renumbered, plan.colour_flows))
    drawn = details.colour_flows[range(len(flows)), list(map(all_flows.index, flows))]
    test.assert_close(drawn.mean(), (details.colour_flows**2).sum(axis=1).mean(), 0.06)
