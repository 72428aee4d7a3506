"""Tables that carry no record: act on what is certain, and ask about the rest."""
