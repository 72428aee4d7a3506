"""From texts to counts: blocks, symbols, tallies, one matrix."""
