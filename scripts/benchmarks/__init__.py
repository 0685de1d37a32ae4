"""Whole-process benchmarks of cbp-sim; scripts/bench runs them."""
