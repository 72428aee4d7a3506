"""How short is too short: the rule, sampling noise and the verdict on a cut."""
