"""|M|^2 of g g > t t~ for two events, each with its own alpha_s."""

import sigmakin

momenta = [
    [[295, 0, 0, 295], [295, 0, 0, -295], [295, 150, 0, 186], [295, -150, 0, -186]],
    [[295, 0, 0, 295], [295, 0, 0, -295], [295, 0, 210, 114], [295, 0, -210, -114]],
]
plan = sigmakin.Plan("g g > t t~", backend="cpu", parameters={"WT": 0})
for value in plan.evaluate(momenta, alpha_s=[0.118, 0.1]):
    print(f"{value:.6f}")
