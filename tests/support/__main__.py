"""Runs one file of tests: python3 -m support lint/test_rules.py [-k PATTERN]"""

import os
import sys
import unittest

SKIPPED = 77

module = sys.argv[1].removesuffix(".py").replace("/", ".")
result = unittest.main(module, argv=[module, "-v", *sys.argv[2:]], exit=False).result
if result.skipped and os.environ.get("CI"):
    sys.exit("CI may skip no test")
if not result.wasSuccessful() or result.testsRun == 0:
    sys.exit(1)
sys.exit(SKIPPED if result.skipped else 0)
