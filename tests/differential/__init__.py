"""Compares ocf-lint's stack verdicts with Pacemaker's scheduler. docs/pacemaker.md gives the method."""
