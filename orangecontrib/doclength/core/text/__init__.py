"""Letters, spelling rules, and cutting and joining texts."""
