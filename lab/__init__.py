"""ocf-ha on virtual machines, each with a kernel of its own. docs/reference/lab.md describes it."""
