"""Three ocf-ha nodes on one machine, to be broken on purpose. docs/guides/three-nodes.md describes it."""
