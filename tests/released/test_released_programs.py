"""Programs that were written for version 0.1.0, or built with its header, on today's library."""

import re
import unittest
from pathlib import Path

from callers import CC, CallerTest
from library import EXAMPLE_OUTPUT

RELEASE = Path("tests/released/0.1.0")
HEADER = re.sub(r"(?s)/\*.*?\*/", "", (RELEASE / "include/sigmakin.h").read_text())

# A later integrator may draw other points, so these agree only as far as their errors allow.
MONTE_CARLO = {"xsec_pb": 5e-3, "generate_pb": 5e-3, "ratio": 5e-3}
# Callers hold these in arrays, inside other structs or without a size, so they cannot grow.
FIXED_STRUCTS = ("sk_error", "sk_new_weight", "sk_placement", "sk_ranks", "sk_statistics")


def numbers(text):
    return {name: float(value) for name, value in map(str.split, text.splitlines())}


def layout_expressions():
    """C expressions for each enum's value, and for each field's offset and size."""
    for body in re.findall(r"typedef enum {(.*?)}", HEADER, re.S):
        yield from re.findall(r"SK_\w+", body)
    for body, struct in re.findall(r"typedef struct {(.*?)} (\w+);", HEADER, re.S):
        without_callbacks = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", body)
        for field in re.findall(r"(\w+)(?:\[\d+\])?[,;]", without_callbacks):
            yield f"offsetof({struct}, {field})"
            yield f"sizeof((({struct} *)0)->{field})"
    yield from (f"sizeof({struct})" for struct in FIXED_STRUCTS)


class Examples(CallerTest):
    def test_c_with_either_header(self):
        for include in (RELEASE / "include", "include"):
            output = self.c(RELEASE / "examples/example.c", include=include)
            self.assertEqual(output, EXAMPLE_OUTPUT)

    def test_fortran(self):
        self.assertEqual(self.fortran(RELEASE / "examples/example.f90"), EXAMPLE_OUTPUT)

    def test_python(self):
        self.assertEqual(self.python(RELEASE / "examples/example.py"), EXAMPLE_OUTPUT)


class Header(CallerTest):
    def source(self, text):
        path = self.folder() / "program.c"
        path.write_text("#include <sigmakin.h>\n#include <stdio.h>\n" + text)
        return path

    def test_every_job_gives_the_released_librarys_results(self):
        arguments = (self.folder(), Path("tests/reference/cards/alt1.dat").absolute())
        found = numbers(self.c("tests/released/caller.c", *arguments, include=RELEASE / "include"))
        expected = numbers((RELEASE / "caller.txt").read_text())
        self.assertEqual(list(found), list(expected))
        for name, value in expected.items():
            with self.subTest(name):
                self.assert_close(found[name], value, MONTE_CARLO.get(name, 1e-12))

    def test_every_field_and_enum_keeps_its_place(self):
        expressions = list(layout_expressions())
        self.assertEqual(len(expressions), 308)
        lines = "".join(f'printf("{text} %zu\\n", (size_t){text});\n' for text in expressions)
        source = self.source(f"int main(void) {{\n{lines}}}\n")
        released = self.c(source, include=RELEASE / "include")
        self.assertEqual(self.c(source).splitlines(), released.splitlines())

    def test_every_function_keeps_its_type_and_is_exported(self):
        """C refuses a second declaration with another type, and the linker a missing function."""
        declarations = re.findall(r"^SK_API .*?;", HEADER, re.M | re.S)
        names = [re.search(r"(\w+)\(", text)[1] for text in declarations]
        self.assertEqual(len(names), 55)
        uses = "".join(f"void (*use_{name})(void) = (void (*)(void)){name};\n" for name in names)
        source = self.source(uses + "\n".join(declarations) + "\nint main(void) {}\n")
        self.built(CC, "-Iinclude", source)


if __name__ == "__main__":
    unittest.main()
