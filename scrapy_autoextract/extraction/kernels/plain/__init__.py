"""The kernels in Python, on numpy and lxml's Python interface. Their docstrings hold for both forms."""
