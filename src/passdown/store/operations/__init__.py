"""How a feature is found and how its operations are declared. The hosts build on these alone."""
