"""The rows of the result table, and how each kind of figure is judged."""
import operator
from dataclasses import dataclass

from .process import Measurement


@dataclass(frozen=True)
class Row:
    label: str
    value: str
    target: str = ""
    passed: bool | None = None  # None: there is no target

    def __str__(self) -> str:
        verdict = {None: "", True: "pass", False: "MISS"}[self.passed]
        return f"  {self.label:<38}{self.value:>24}   {self.target:<18}{verdict}".rstrip()


def timing(label: str, measured: Measurement) -> Row:
    return Row(label, f"{measured.seconds * 1000:,.1f} ms {measured.peak_megabytes:7,.1f} MB")


def figure(label: str, value: float, unit: str, *,
           at_least: float | None = None, at_most: float | None = None, under: float | None = None) -> Row:
    """A number, with one bound or none."""
    shown = f"{value:,.2f}{unit}"
    for bound, sign, holds in ((at_least, ">=", operator.ge), (at_most, "<=", operator.le), (under, "<", operator.lt)):
        if bound is not None:
            return Row(label, shown, f"{sign} {bound:.4g}{unit}", holds(value, bound))
    return Row(label, shown)


def equal(label: str, value: object, expected: object) -> Row:
    return Row(label, str(value), f"= {expected}", value == expected)


def same_metrics(ours: Measurement, theirs: Measurement) -> Row:
    """Both print numbers that read back exactly, so equal floats are equal bits."""
    our_metrics, their_metrics = ours.json("metrics"), theirs.json("metrics")
    same = our_metrics == their_metrics
    return Row("metrics", "equal" if same else f"{our_metrics}, not {their_metrics}", "equal to the bit", same)
