"""Corners of the translation of a UFO model, on a model of two scalars."""

import unittest

from programs import SIGMAKIN, ProgramTest, run

# a a > a a at 200 GeV and a right angle, so that s = 40000 and t = u = -20000.
EVENT = "100 0 0 100  100 0 0 -100  100 100 0 0  100 -100 0 0\n"

FILES = {
    "parameters": "M = Parameter('M', 'external', 'real', 300., 'M', 'MASS', [2002])\n",
    "particles": (
        "a = Particle(2001, 'a', 'a', 1, 1, 'ZERO', 'ZERO', 'a', 'a', 0)\n"
        "x = Particle(2002, 'x', 'x', 1, 1, 'M', 'ZERO', 'x', 'x', 0)\n"
    ),
    "coupling_orders": "NP = CouplingOrder(name='NP', expansion_order=2, hierarchy=1)\n",
    "couplings": "cubic = Coupling('cubic', '100j', {'NP': 1})\n",
    "lorentz": "SSS = Lorentz('SSS', [1, 1, 1], '1')\nSSSS = Lorentz('SSSS', [1, 1, 1, 1], '1')\n",
    "vertices": "V1 = Vertex('V1', [P.a, P.a, P.x], ['1'], [L.SSS], {(0, 0): C.cubic})\n",
}
IMPORTS = "import particles as P\nimport couplings as C\nimport lorentz as L\n"
CONTACT = "V2 = Vertex('V2', [P.a, P.a, P.a, P.a], ['1'], [L.SSSS], {(0, 0): C.contact})\n"
EXCHANGE = 100**2 * (1 / (300**2 - 40000) + 2 / (300**2 + 20000))


class Translation(ProgramTest):
    def evaluate(self, *flags, process="a a > a a NP<=2", **more):
        folder = self.folder()
        for name, text in FILES.items():
            imports = IMPORTS if name == "vertices" else ""
            (folder / f"{name}.py").write_text(imports + text + more.get(name, ""))
        flags += ("--model", folder, "--process", process, "--backend", "ref")
        (folder / "event.txt").write_text(EVENT)
        return run(SIGMAKIN, "eval", *flags, folder / "event.txt")

    def assert_amplitude(self, done, amplitude):
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assert_close(float(done.stdout), amplitude**2 / 2, 1e-12)

    def test_an_auxiliary_field_has_the_usual_propagator(self):
        self.assert_amplitude(self.evaluate(particles="x.propagating = False\n"), EXCHANGE)

    def test_a_coupling_above_the_cap_is_never_a_fault(self):
        contact = "contact = Coupling('contact', 'unknown', {'NP': %d})\n"
        self.assert_amplitude(self.evaluate(couplings=contact % 18, vertices=CONTACT), EXCHANGE)
        done = self.evaluate(couplings=contact % 2, vertices=CONTACT)
        self.assertIn("the parameter unknown is unknown", done.stderr)

    def test_the_default_orders_start_from_madgraphs_guess(self):
        more = {
            "couplings": "contact = Coupling('contact', '1j', {'NP': 1})\n",
            "vertices": CONTACT,
        }
        self.assert_amplitude(self.evaluate(process="a a > a a", **more), EXCHANGE + 1)
        self.assert_amplitude(self.evaluate(process="a a > a a WEIGHTED<=1", **more), 1)

    def test_a_huge_default_mass_hides_no_term(self):
        done = self.evaluate(
            "--set",
            "M2=10",
            parameters="M2 = Parameter('M2', 'external', 'real', 1e15, 'M2', 'MASS', [2003])\n",
            particles="y = Particle(2003, 'y', 'y', 1, 1, 'M2', 'ZERO', 'y', 'y', 0)\n",
            couplings="contact = Coupling('contact', '1j * (1 + 100 / M2**2)', {'NP': 2})\n",
            vertices=CONTACT,
        )
        self.assert_amplitude(done, EXCHANGE + 2)

    def test_a_switch_is_no_constant(self):
        """SMEFTsim has such a switch, which is 1 for any value but 0."""
        for formula, default in (("x / (x + 1e-40)", 1), ("1 - x / (x + 1e-40)", 0)):
            for x in (0, 1):
                done = self.evaluate(
                    *("--set", f"x={x}"),
                    parameters=f"x = Parameter('x', 'external', 'real', {default}, '', 'X', [1])\n",
                    couplings=f"contact = Coupling('contact', '1j * ({formula})', {{'NP': 2}})\n",
                    vertices=CONTACT,
                )
                self.assert_amplitude(done, EXCHANGE + (x == default))

    def test_indices_may_be_quoted_names(self):
        done = self.evaluate(
            lorentz="""PP = Lorentz('PP', [1, 1, 1, 1], "P('mu', 1) * P('mu', 1) + 3")\n""",
            couplings="contact = Coupling('contact', '1j', {'NP': 2})\n",
            vertices=CONTACT.replace("SSSS", "PP"),
        )
        self.assert_amplitude(done, EXCHANGE + 3)

    def test_an_antiparticle_of_another_spin_is_refused(self):
        done = self.evaluate(
            particles=(
                "y = Particle(2003, 'y', 'y~', 3, 1, 'M', 'ZERO', 'y', 'y', 0)\n"
                "z = Particle(-2003, 'y~', 'y', 1, 1, 'M', 'ZERO', 'y', 'y', 0)\n"
            ),
            lorentz="SSV = Lorentz('SSV', [1, 1, 3], 'P(3, 1) + P(3, 2)')\n",
            vertices=(
                "V2 = Vertex('V2', [P.a, P.a, P.z], ['1'], [L.SSS], {(0, 0): C.cubic})\n"
                "V3 = Vertex('V3', [P.a, P.a, P.y], ['1'], [L.SSV], {(0, 0): C.cubic})\n"
            ),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("its antiparticle must have the same spin", done.stderr)


if __name__ == "__main__":
    unittest.main()
