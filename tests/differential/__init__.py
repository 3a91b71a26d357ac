"""Compares ocf-lint's stack verdicts with Pacemaker's scheduler. See docs/explanation/lint-accuracy.md."""
