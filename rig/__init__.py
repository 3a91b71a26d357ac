"""Three ocf-ha nodes on one machine, to be broken on purpose. docs/ha-cluster.md describes it."""
