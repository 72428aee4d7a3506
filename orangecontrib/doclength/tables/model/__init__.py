"""What a table says about itself. Only this package reads or writes those labels.

They are attributes of its variables, which survive selecting rows and columns, and which
Orange saves in .tab and .xlsx files. docs/development.md lists the format.
"""
