"""UFO models in both programs: how they are found and listed, and what is refused."""

import json
import re
import shutil
import unittest
from pathlib import Path

from programs import CHECK, GGTT, SIGMAKIN, ProgramTest, labelled, mean, run

MODELS = Path(__file__).resolve().parent / "ufo"
MINI, TOY = MODELS / "mini", MODELS / "toy"
DIPOLE, OCTETS = "e+ e- > mu+ mu- NP=1", "oc oc > oc oc"


def explain(model, process, *flags, **options):
    words = ("--backend", "ref", "--model", model, "--process", process)
    return run(SIGMAKIN, "explain", *words, *flags, **options)


class ModelTest(ProgramTest):
    def copy(self, model, name="copy"):
        return Path(shutil.copytree(model, self.folder() / name))

    def edit(self, path, old, new):
        """Returns the line of the change."""
        text = path.read_text()
        path.write_text(text.replace(old, new))
        return text[: text.index(old)].count("\n") + 1

    def parameters(self, model, **options):
        listed = json.loads(self.output(SIGMAKIN, "model", model, "--json", **options))
        return {parameter["name"]: parameter for parameter in listed["parameters"]}


class Finding(ModelTest):
    def test_a_name_is_looked_up_in_the_path_and_then_here(self):
        first = self.copy(MINI, "toy").parent
        path = {"SIGMAKIN_MODEL_PATH": f"{self.folder()}::{MODELS}:{first}"}
        self.assertIn("Mgo", self.parameters("toy", env=path))
        self.assertIn("Mgo", self.parameters("toy", env=path, cwd=first))
        self.assertEqual(self.parameters("toy-even", env=path)["Msq"]["value"], 450)
        self.assertIn("MT", self.parameters("./toy", env=path, cwd=first))
        self.assertIn("MT", self.parameters("toy", env={"SIGMAKIN_MODEL_PATH": ""}, cwd=first))
        self.assert_fails(explain("absent", GGTT, env=path), "'absent' was not found.*MODEL_PATH")

    def test_a_default_restriction_applies_unless_full_is_asked_for(self):
        model = self.copy(MINI, "with-dash")
        (model / "restrict_massless.dat").rename(model / "restrict_default.dat")
        self.assertEqual(self.parameters(model)["MB"]["kind"], "restricted")
        self.assertEqual(self.parameters(f"{model}-full")["MB"]["value"], 4.7)
        self.assert_fails(explain(f"{model}-massless", GGTT), "no restriction 'massless'")

    def test_a_restricted_input_cannot_be_changed(self):
        self.assert_fails(explain(f"{TOY}-even", "g g > h g", "--set", "cA=1"), "cA.*restrict")
        card = self.folder() / "card.dat"
        self.output(SIGMAKIN, "model", TOY, "-o", card)
        done = explain(f"{TOY}-even", "g g > h g", "--card", card)
        self.assert_fails(done, "sets cA .* the restriction of the model toy-even makes it 0")


class Listing(ModelTest):
    def test_json(self):
        listed = json.loads(self.output(SIGMAKIN, "model", f"{TOY}-even", "--json"))
        squark = {"name": "ul", "antiparticle": "ul~", "pdg": 1000002, "mass": "Msq", "width": ""}
        squark |= {"spin": 0, "colour": 3, "charge": 2 / 3, "mass_gev": 450, "width_gev": 0}
        self.assertIn(squark, listed["particles"])
        self.assertEqual(len(listed["particles"]), 11)
        coupling = {"name": "yRe", "kind": "input", "value": 0.4, "block": "YN", "keys": [1, 1]}
        self.assertIn(coupling, listed["parameters"])
        self.assertIn({"name": "HIG", "hierarchy": 2, "cap": 1}, listed["orders"])

    def test_text(self):
        rows = [line.split() for line in self.output(SIGMAKIN, "model", "sm").splitlines()]
        self.assertIn(
            ["t", "t~", "6", "1/2", "3", "2/3", "MT", "=", "173", "WT", "=", "1.4915"], rows
        )
        self.assertIn(["MT", "173", "input", "MASS", "6"], rows)
        self.assertIn(["QED", "2", "none"], rows)

    def test_card(self):
        self.assertRegex(self.output(SIGMAKIN, "model", TOY, "-o", "-"), r"1000022 -150 # Mn\n")
        self.assert_fails(run(SIGMAKIN, "model", TOY, "-o", "-", "--json"), "not both")
        self.assert_fails(run(SIGMAKIN, "model"), "model needs a model")

    def test_check_names_the_model_and_what_is_set(self):
        def report(*flags):
            return self.output(CHECK, "--backend", "ref", "--process", GGTT, *flags, "-p", 1, 8, 1)

        built_in, mini = report("--model", "sm"), report("--model", MINI, "--set", "aS=0.236")
        self.assertNotIn("Model", labelled(built_in))
        self.assertEqual(labelled(mini)["Model"], str(MINI))
        self.assertEqual(labelled(mini)["Parameter"], "aS=0.236")
        self.assert_close(mean(mini), 4 * mean(built_in), 1e-6)


class Refusals(ModelTest):
    def assert_refused(self, model, process, file, line, cause):
        self.assert_fails(explain(model, process), rf"{file}, line {line}: .*{cause}")
        self.assertEqual(explain(model, "g g > go go").returncode, 0)

    def test_spin_3_2_is_refused_only_where_it_is_needed(self):
        line = (TOY / "particles.py").read_text().split("\ny = ")[0].count("\n") + 2
        for process in "a a > a a", "e+ e- > a y":
            self.assert_refused(TOY, process, "particles.py", line, "y: spin 3/2 is not supported")
        self.assertEqual(explain(TOY, "e+ e- > a a a / y NP=2").returncode, 0)

    def test_each_refusal_has_its_file_and_line(self):
        octet = '"oc", 1, 8,'
        cases = (
            ("particles.py", octet, '"oc", 4, 8,', OCTETS, "spin 3/2"),
            ("particles.py", octet, '"oc", 1, 3,', OCTETS, "the conjugate colour"),
            ("vertices.py", '"d(1,2,3)"', '"K3(1,2,3)"', OCTETS, "K3 is not supported"),
            ("vertices.py", '"d(1,2,3)"', '"d(1,2,-1)"', OCTETS, "do not join up"),
            ("vertices.py", "[L.SSS]", "[L.VSS]", OCTETS, "VSS is for other spins"),
            ("lorentz.py", '1], "1"', '1], "FormFactor"', OCTETS, "form factors"),
            ("lorentz.py", "Sigma(3,-1,2,1)", "Sigma(3,-2,2,1)", DIPOLE, "do not join up"),
            ("couplings.py", "1j * kappa", "1j * absent", OCTETS, "absent is unknown"),
            ("couplings.py", "1j * kappa", "1j * cmath.log(aS)", OCTETS, "depends on aS"),
        )
        for file, old, new, process, cause in cases:
            with self.subTest(cause):
                model = self.copy(TOY)
                line = self.edit(model / file, old, new)
                self.assert_refused(model, process, file, line, cause)

    def test_a_statement_that_could_declare_anything_refuses_the_model(self):
        model = self.copy(MINI)
        line = self.edit(model / "vertices.py", 'ggg = Vertex("ggg"', "for k in 1, 2: Vertex(k")
        self.assert_fails(explain(model, "e+ e- > a a"), f"vertices.py, line {line}: ")

    def test_a_vertex_of_seven_fields_refuses_the_processes_that_could_have_it(self):
        model = self.copy(TOY)
        self.edit(model / "vertices.py", "[P.oc, P.oc, P.oc]", f"[{'P.h, ' * 7}]")
        self.assert_fails(explain(model, "g g > h g g g g"), "a vertex of 7 particles")
        self.assertEqual(explain(model, "g g > h g").returncode, 0)


class ForeignText(ModelTest):
    def test_a_model_is_never_run(self):
        model, marker = self.copy(MINI), self.folder() / "marker"
        statement = f"open({str(marker)!r}, 'w')\n"
        (model / "__init__.py").write_text(statement)
        self.assertEqual(explain(model, GGTT).returncode, 0)
        with (model / "particles.py").open("a") as file:
            file.write(statement)
        explain(model, GGTT)
        self.assertFalse(marker.exists())

    def test_names_reach_a_kernel_only_as_letters_and_digits(self):
        tail = r"*/\n#error x\\"
        model = self.copy(TOY, "toy*\n#error x\\")
        for file, name in (
            ("parameters.py", "Moc"),
            ("particles.py", "ul"),
            ("particles.py", "oc"),
            ("couplings.py", "OCTETS"),
            ("couplings.py", "YN"),
            ("lorentz.py", "VVS"),
            ("vertices.py", "ocococ"),
        ):
            self.edit(model / file, f'"{name}"', f'"{name}{tail}"')
        octet = "oc____error_x_"
        for process in OCTETS.replace("oc", octet), "u u~ > n1 go", "g g > h g":
            for backend in "cpu", "cuda":
                flags = ("--backend", backend, "--model", model, "--process", process)
                source = self.output(SIGMAKIN, "emit", *flags)
                self.assertIsNone(re.search(r"#error x|x\\", source))


if __name__ == "__main__":
    unittest.main()
