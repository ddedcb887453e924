"""A sum that needs too many kernels is refused before any is planned."""

import unittest

import toy_pdf
from programs import SIGMAKIN, ProgramTest, run


class Limits(ProgramTest):
    def test_too_many_kernels(self):
        flags = ("--model", "sm-ckm_no_b_mass", "--process", "p p > j j j j j j QED=6")
        flags += ("--sqrts", 500, "--pdf", toy_pdf.write(self.folder()))
        self.assert_fails(run(SIGMAKIN, "xsec", *flags), "more than 2000 kernels")


if __name__ == "__main__":
    unittest.main()
