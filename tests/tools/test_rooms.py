"""tools/rooms.py on made-up trees: one that is in order, and one for each fault."""

import sys
import unittest

from programs import ProgramTest, run

sys.path.insert(0, "tools")
from rooms import MOST_FILES


def function(name, *called):
    declarations = "".join(f"void {other}(void);\n" for other in called)
    calls = "".join(f"{other}();" for other in called)
    return f"{declarations}void {name}(void) {{{calls}}}\n"


IN_ORDER = {
    "support/error.h": "#include <sys/stat.h>\n",
    "support/error.c": function("fail"),
    "model/card.h": '#include "support/error.h"\n',
    "model/card.c": '#include "model/card.h"\n' + function("read_card", "fail"),
    "api/card.c": function("sk_card_read", "read_card"),
    "cli/check/main.c": function("check", "sk_card_read", "report"),
    "cli/check/report.c": function("report"),
    "cli/sigmakin/report.c": function("report"),
}


class Rooms(ProgramTest):
    def rooms(self, files):
        source, build = self.folder(), self.folder()
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text)
        for file in source.rglob("*.c"):
            target = build / "obj/src" / file.relative_to(source).with_suffix(".o")
            target.parent.mkdir(parents=True, exist_ok=True)
            self.output("cc", "-c", "-I", source, file, "-o", target)
        return run(sys.executable, "tools/rooms.py", build, "--source", source)

    def assert_fault(self, more_files, pattern):
        done = self.rooms({**IN_ORDER, **more_files})
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        [fault] = done.stdout.splitlines()
        self.assertRegex(fault, pattern)

    def test_a_tree_in_order_passes(self):
        done = self.rooms(IN_ORDER)
        self.assertEqual((done.returncode, done.stdout), (0, "the rooms are in order\n"))

    def test_an_include_from_above(self):
        for spelling in ('"model/card.h"', "<model/card.h>", '"../model/card.h"'):
            files = {"support/text.h": f"#include {spelling}\n"}
            self.assert_fault(files, "support/text.h includes .*model/card.h")

    def test_a_call_upwards_without_an_include(self):
        files = {"support/text.c": function("text", "read_card")}
        self.assert_fault(files, "support/text.c calls model/card.c")

    def test_rooms_on_one_floor(self):
        files = {"cli/sigmakin/main.c": function("sigmakin", "check")}
        self.assert_fault(files, "cli/sigmakin/main.c calls cli/check/main.c")

    def test_a_program_that_goes_past_the_public_header(self):
        self.assert_fault({"cli/check/x.c": function("x", "read_card")}, "x.c calls model/card.c")
        files = {"api/x.h": "", "cli/check/x.h": '#include "api/x.h"\n'}
        self.assert_fault(files, "cli/check/x.h includes api/x.h")

    def test_a_ring_of_three_files(self):
        files = {f"model/{a}.c": function(a, b) for a, b in ("ab", "bc", "ca")}
        self.assert_fault(files, r"ring: (model/[abc].c > ){3}model")

    def test_a_folder_without_a_floor(self):
        self.assert_fault({"attic/old.h": ""}, "attic has no floor")

    def test_a_room_that_is_too_full(self):
        files = {f"process/{number}.h": "" for number in range(MOST_FILES)}
        self.assertEqual(self.rooms(files).returncode, 0)
        self.assert_fault({**files, "process/more.h": ""}, f"process has {MOST_FILES + 1} files")

    def test_a_folder_without_source(self):
        done = self.rooms({})
        self.assertEqual(done.returncode, 1)
        self.assertIn("has no source files", done.stdout)


if __name__ == "__main__":
    unittest.main()
