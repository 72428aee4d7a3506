"""Spreads, normalizations and residuals."""
