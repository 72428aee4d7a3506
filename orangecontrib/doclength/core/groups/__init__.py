"""Passages, placing texts in groups, trees and markers."""
