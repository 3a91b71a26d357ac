"""Three ocf-ha nodes on one machine, to be broken on purpose. docs/reference/rig.md describes it."""
