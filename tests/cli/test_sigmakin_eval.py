"""sigmakin eval reads rows as people save them, and names the line of any that it cannot use."""

import gzip
import os
import pty
import select
import subprocess
import unittest

from programs import EEMUMU, GGTT, NO_GPU, SIGMAKIN, ProgramTest, peak_kib, run

# Two g g > t t~ events, and MadGraph's values.
BEAMS = [750, 0, 0, 750, 750, 0, 0, -750]
TOPS = (
    (-153.407233531743827, 582.617376889121033, -411.818179354647953),
    (-114.686485881687247, 333.845952816677197, 638.721292696614682),
)
EVENTS = [[*BEAMS, 750, *top, 750, *(-x for x in top)] for top in TOPS]
VALUES = [8.91705425539993768e-01, 4.08497145461186406e00]

NAMES = [f"{name}{leg}" for leg in range(1, 5) for name in ("E", "px", "py", "pz")]

EVAL = (SIGMAKIN, "eval", "--process", GGTT)


def row(event, separator=" ", form="{:.17e}"):
    return separator.join(form.format(x) for x in event)


def table(end="\n", **style):
    return "".join(row(event, **style) + end for event in EVENTS)


def indexed(separator=",", first=0, form="{}"):
    numbered = enumerate(EVENTS, first)
    return "".join(f"{form.format(k)}{separator}{row(event, separator)}\n" for k, event in numbered)


def changed(column, text):
    words = row(EVENTS[0]).split()
    words[column - 1] = text
    return " ".join(words)


class Eval(ProgramTest):
    def assert_values(self, output, tolerance=1e-11):
        self.assertRegex(output, r"^(\d\.\d{16}e[+-]\d\d\n){2}$")
        for value, expected in zip(output.split(), VALUES):
            self.assert_close(float(value), expected, tolerance)

    def test_file_and_standard_input(self):
        path = self.folder() / "two events.txt"
        path.write_text(table())
        self.assert_values(self.output(*EVAL, path))
        self.assert_values(self.output(*EVAL, "-", "--backend", "ref", stdin=table()))

    def test_kernel_flags_reach_the_kernel(self):
        single = self.output(*EVAL, "--precision", "float", "-", stdin=table())
        self.assert_values(single, 1e-4)
        self.assertGreater(abs(float(single.split()[0]) / VALUES[0] - 1), 1e-10)
        zero = self.output(*EVAL, "--spacelike-widths", "zero", "-", stdin=table())
        self.assert_values(zero, 1e-3)
        self.assertGreater(abs(float(zero.split()[0]) / VALUES[0] - 1), 1e-8)

    def test_ways_to_write_a_table(self):
        tables = {
            "CRLF": table(end="\r\n"),
            "CR": table(end="\r"),
            "byte-order mark": "\ufeff" + table(),
            "byte-order mark and comment": "\ufeff# E px py pz\n" + table(),
            "no final newline": table().rstrip(),
            "tabs": table(separator="\t"),
            "aligned": table(form="{:28.17e}", end="  \n"),
            "blank lines": "\n \t\n" + table(end="\n\n"),
            "comments": "#" + "é" * 50000 + "\n" + table(end=" # 1 2 3\n"),
            "Fortran": table().replace("e", "D"),
            "Fortran, lower case": table().replace("e", "d"),
            "plus signs": table(form="{:+}"),
            "commas": table(separator=","),
            "commas and blanks": table(separator=" , "),
            "semicolons": table(separator=";"),
            "quoted": table(separator=",", form='"{}"'),
            "padded by a spreadsheet": table(separator=",", end=",,\n,,,,\n"),
        }
        for name, text in tables.items():
            with self.subTest(name):
                self.assert_values(self.output(*EVAL, "-", stdin=text))

    def test_headings_and_index_columns(self):
        names, numbers = ",".join(NAMES) + "\n", row(range(16), ",", "{}") + "\n"
        commas = table(separator=",")
        tables = {
            "names": " ".join(NAMES) + "\n" + table(),
            "names with units": row(NAMES, ",", '"{} [GeV]"') + "\n" + commas,
            "title and units": f"Run 3 at 1500 GeV,,\n\n{names}{'(GeV),' * 16}\n{commas}",
            "joined files": "".join(names + line for line in commas.splitlines(True)),
            "pandas": "," + names + indexed(),
            "pandas with tabs": "\t" + "\t".join(NAMES) + "\n" + indexed("\t"),
            "pandas without names": "," + numbers + indexed(),
            "pandas without names or index": numbers + commas,
            "pandas without a header": indexed(first=750),
            "pandas with a named index": "event," + numbers + indexed(),
            "R": '"",' + row(NAMES, ",", '"{}"') + "\n" + indexed(first=1, form='"{}"'),
        }
        for name, text in tables.items():
            with self.subTest(name):
                self.assert_values(self.output(*EVAL, "-", stdin=text))

    def test_names_say_which_column_is_which(self):
        def arranged(order, names=NAMES):
            lines = ([line[k] for k in order] for line in (names, *EVENTS))
            return "".join(row(line, ",", "{}") + "\n" for line in lines)

        energy_last = [4 * leg + mu for leg in range(4) for mu in (1, 2, 3, 0)]
        particles = ("e", "g1", "t1", "tbar")
        labelled = [f"{x}_{mu}" for x in particles for mu in ("Energy", "Px", "Py", "Pz")]
        first, *others = arranged(energy_last).splitlines()
        tables = {
            "energy last": arranged(energy_last),
            "units": arranged(energy_last, [f"{name} [GeV]" for name in NAMES]),
            "by component": arranged([4 * leg + mu for mu in range(4) for leg in range(4)]),
            "backwards": arranged(range(15, -1, -1)),
            "tops exchanged": arranged([*range(8), *range(12, 16), *range(8, 12)]),
            "no numbers": arranged(energy_last, labelled),
            "more columns": f"id,{first},weight\n-,GeV\n" + "".join(f"a,{x},0.5\n" for x in others),
            "saved twice by pandas": f"Unnamed: 0,{first}" + "".join(f"\n7,{x}" for x in others),
            "index without a name": first + "".join(f"\n7,{x}" for x in others),
        }
        for name, text in tables.items():
            with self.subTest(name):
                self.assert_values(self.output(*EVAL, "-", stdin=text))

    def test_a_faulty_first_row_is_no_heading(self):
        cases = (
            (changed(1, "E"), "'E' in column 1"),
            ("nan " * 16, "'nan' in column 1"),
            ("NA," * 16, "'NA' in column 1"),
            ("Err:502," * 16, "'Err:502' in column 1"),
            (row(EVENTS[0], form="{}GeV"), "'750GeV' in column 1"),
            (row([*EVENTS[0], VALUES[0]]), "expected 16 numbers .* found 17"),
            ("0" + "," * 16, "expected 16 numbers .* found 1"),
        )
        for text, pattern in cases:
            with self.subTest(pattern):
                self.assert_fails(run(*EVAL, "-", stdin=f"{text}\n{table()}"), "line 1: " + pattern)
        self.assert_fails(
            run(*EVAL, "-", stdin=indexed() + table()), "line 3: expected 17 columns .* found 16"
        )

    def test_gzip(self):
        packed = gzip.compress(table().encode())
        path = self.folder() / "momenta.txt.gz"
        path.write_bytes(packed)
        self.assert_values(self.output(*EVAL, path))
        self.assert_values(self.output(*EVAL, "-", stdin=packed))
        for lost in (4, 20):
            self.assert_fails(run(*EVAL, "-", stdin=packed[:-lost]), "gzip data .* cut off")

    def test_six_digits_are_enough(self):
        self.assert_values(self.output(*EVAL, "-", stdin=table(form="{:.6g}")), 1e-5)

    def test_gauge_cancellations_do_not_magnify_rounding(self):
        """The file has one event with 17, 11, 8 and 6 digits."""
        for process, widths in (("w+ w- > w+ w-", "kept"), ("w+ w+ > w+ w+", "zero")):
            flags = ("--process", process, "--spacelike-widths", widths, "--backend", "ref")
            values = self.output(SIGMAKIN, "eval", *flags, "tests/faults/wwww_digits.txt").split()
            for value, tolerance in zip(values[1:], (1e-9, 1e-7, 1e-5), strict=True):
                self.assert_close(float(value), float(values[0]), tolerance)

    def test_a_spreadsheets_error_is_no_comment(self):
        done = run(SIGMAKIN, "eval", "--process", EEMUMU, "tests/faults/spreadsheet_error.csv")
        self.assert_fails(done, "line 1: '#DIV/0!' in column 1 is a spreadsheet's error")
        self.assertEqual(done.stdout, "")
        marked = ("#N/A", "#REF!", "#NAME?", "#NV", "#¡VALOR!", "#ДЕЛ/0!", "#N/D", '"#N/A"')
        lines = [(error, 1) for error in marked] + [(",#SPILL!,,,", 1)]
        for error in (*marked, "#####", "#PUUTTUU"):
            lines += [(changed(1, error), 1), (changed(7, error), 7), (f"{error};" * 16, 1)]
        for text, column in lines:
            with self.subTest(text):
                done = run(*EVAL, "-", stdin=f"{table()}{text}\n")
                self.assert_fails(done, f"line 3: '#.*' in column {column} is a spreadsheet's")

    def test_comments_that_resemble_errors(self):
        comments = (
            "#" + ",".join(NAMES).upper(),
            " ".join("#" + name for name in NAMES).upper(),
            "#" + row(EVENTS[0]),
            "#OLD " + row(EVENTS[0]),
            "#" * 70,
            "#RUN 3",
            "#NOTE! these are tops",
            "# N/A",
            '"# saved again, by a spreadsheet",,,',
        )
        text = "\n".join(comments) + "\n" + table(end=" #CHECK!\n")
        self.assert_values(self.output(*EVAL, "-", stdin=text))

    def test_bad_rows_name_their_line(self):
        event = EVENTS[0]
        mirrored_top = [*event[:9], -event[9], *event[10:]]
        massless_tops = [*BEAMS, 750, 750, 0, 0, 750, -750, 0, 0]
        cases = (
            (row(event[:-1]), "expected 16 numbers .* found 15"),
            (row([*event, VALUES[0]]), "expected 16 numbers .* found 17"),
            (row(event).replace(".", ","), "found 32; a comma separates"),
            (row(event, ",").replace(",", ",,", 1), "column 2 is empty"),
            ("E px py pz", "'E' in column 1 .* remark with #"),
            (changed(5, "750GeV"), "'750GeV' in column 5"),
            (changed(5, "7.5D"), "'7.5D' in column 5"),
            (changed(5, "0x2ee"), "'0x2ee' in column 5"),
            (changed(16, "NaN"), "'NaN' in column 16"),
            (changed(2, "-inf"), "'-inf' in column 2"),
            (changed(2, "1e999"), "'1e999' in column 2"),
            (changed(3, "\0"), "not text"),
            ("1 " * 100000, "found 100000"),
            ("," * 1000000 + "1", "column 1 is empty"),
            ("# " * 600000, "longer than 1 MiB"),
            (row(mirrored_top), "conserv"),
            (row(massless_tops), "shell"),
        )
        path = self.folder() / "momenta.txt"
        for text, pattern in cases:
            with self.subTest(pattern):
                path.write_bytes(f"# heading\r\n{row(event)}\r\n\r\n{text}\r\n".encode())
                self.assert_fails(run(*EVAL, path), r"momenta\.txt, line 4: .*" + pattern)

    def test_utf16_is_refused(self):
        self.assert_fails(run(*EVAL, "-", stdin=table().encode("utf-16")), "line 1: .*UTF-8")

    def test_a_value_that_is_not_finite_names_its_line(self):
        forward_electrons = "# on the photon's pole\n5 0 0 5  5 0 0 -5  5 0 0 5  5 0 0 -5\n"
        done = run(SIGMAKIN, "eval", "--process", "e+ e- > e+ e-", "-", stdin=forward_electrons)
        self.assert_fails(done, "standard input, line 2: .*not finite")
        self.assertEqual(done.stdout, "")

    def test_files_without_events(self):
        folder = self.folder()
        self.assert_fails(run(*EVAL, "-", stdin=""), "standard input has no row")
        self.assert_fails(run(*EVAL, "-", stdin="# only this\n\n"), "standard input has no row")
        self.assert_fails(run(*EVAL, folder / "absent"), "absent: No such file")
        self.assert_fails(run(*EVAL, folder), "Is a directory")

    def test_long_files_keep_their_order_and_line_numbers(self):
        for pairs in (2048, 5000):
            output = self.output(*EVAL, "-", stdin=table() * pairs)
            self.assertTrue(output == self.output(*EVAL, "-", stdin=table()) * pairs)
        self.assert_fails(run(*EVAL, "-", stdin=table() * 5000 + "1\n"), "line 10001: ")

    def test_memory_does_not_grow_with_the_file(self):
        def peak(blocks):
            with open(self.folder() / "momenta.txt", "w+") as file:
                file.writelines([table(form="{:.6g}") * 2048] * blocks)
                file.seek(0)
                return peak_kib(*EVAL, "-", stdin=file)

        self.output(*EVAL, "-", stdin=table())  # a compiler's memory would count as the program's
        self.assertLess(peak(80), peak(2) + 16384)

    def test_a_typed_row_is_answered_at_once(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen([*EVAL, "-"], stdin=terminal, stdout=subprocess.PIPE) as child:
            os.write(keyboard, (row(EVENTS[0]) + "\n").encode())
            answered = select.select([child.stdout], [], [], 120)[0]
            os.write(keyboard, b"\x04")
            self.assertTrue(answered)
            self.assert_close(float(child.stdout.read()), VALUES[0], 1e-11)
        self.assertEqual(child.returncode, 0)

    def test_full_disk(self):
        with open("/dev/full", "wb") as full:
            self.assert_fails(run(*EVAL, "-", stdin=table(), stdout=full), "No space left")

    def test_no_gpu(self):
        done = run(*EVAL, "--backend", "cuda", "-", stdin=table(), env=NO_GPU)
        self.assert_fails(done, "GPU|CUDA")


if __name__ == "__main__":
    unittest.main()
