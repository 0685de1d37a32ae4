"""Each module here is a group of cases, found by its name.

A group has a docstring and a list CASES. A case is a function with a one-line docstring that takes a `Bench` and
yields a `Row` for each figure.
"""
