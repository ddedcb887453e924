"""Runs sigmakin on stored tables, and judges its answers."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from commands import attempt
from reference import DEFAULT_CARD, TOLERANCE, Table, difference


@dataclass(frozen=True)
class Verdict:
    passed: bool
    detail: str
    worst: float = 0


def process_flags(table: Table) -> list[str]:
    flags = ["--process", table.headers["process"]]
    flags += ["--spacelike-widths", table.headers.get("spacelike-widths", "kept")]
    if "model" in table.headers:
        flags += ["--model", table.headers["model"]]
    if table.headers.get("complex-mass-scheme") == "True":
        flags += ["--complex-mass-scheme"]
    if table.headers["card"] != DEFAULT_CARD:
        flags += ["--card", str(table.path.parents[1] / table.headers["card"])]
    return flags


def judge_refusal(program: Path, table: Table) -> Verdict:
    done = attempt([program, "explain", "--backend", "ref", *process_flags(table)])
    reason, message = table.headers["refused"], done.stderr.partition("\n")[0]
    if done.returncode == 0:
        return Verdict(False, f"accepted, but MadGraph has {reason}")
    # A syntax error or an unreadable card would exit with 1 too.
    expected = "is forbidden" if reason == "no diagram" else "decay"
    if done.returncode != 1 or expected not in message:
        return Verdict(False, f"MadGraph has {reason}; exit {done.returncode}: {message}")
    return Verdict(True, f"refused: {reason}")


def judge_values(program: Path, backend: str, table: Table) -> Verdict:
    command = [str(program), "eval", "--backend", backend, *process_flags(table), "-"]
    done = attempt(command, "\n".join(table.events) + "\n")
    words = done.stdout.split()
    # MadGraph keeps the vertices of an unrestricted model even if their couplings are always 0.
    if not any(table.values) and done.returncode == 1 and "is forbidden" in done.stderr:
        return Verdict(True, "no diagram, where MadGraph has 0")
    if done.returncode != 0:
        return Verdict(False, f"exit {done.returncode}: " + done.stderr.partition("\n")[0])
    if len(words) != len(table.values):
        return Verdict(False, f"{len(words)} values for {len(table.values)} rows")
    worst = max(difference(float(word), value) for word, value in zip(words, table.values))
    detail = f"{worst:.1e}"
    if table.tolerance != TOLERANCE:
        detail += f" (tolerance {table.tolerance:.0e})"
    if worst > table.tolerance:
        detail += f", first row {words[0]} for {table.values[0]!r}"
    return Verdict(worst <= table.tolerance, detail, worst)


def compare(program: Path, backend: str, tables: list[Table]) -> bool:
    """Prints a line for each table, and a summary."""
    agreed: list[float] = []
    refused = failed = 0
    for table in tables:
        if "refused" in table.headers:
            verdict = judge_refusal(program, table)
            refused += verdict.passed
        else:
            verdict = judge_values(program, backend, table)
            agreed += [verdict.worst] * verdict.passed
        failed += not verdict.passed
        mark = "ok  " if verdict.passed else "FAIL"
        print(mark, table.path.stem, f"'{table.headers['process']}'", verdict.detail, flush=True)
    close = sum(worst <= TOLERANCE for worst in agreed)
    print(
        f"On {backend}: {len(agreed)} agree ({close} within {TOLERANCE:.0e}, the worst at",
        f"{max(agreed, default=0):.1e}), {refused} are refused by both, {failed} fail.",
    )
    return failed == 0
