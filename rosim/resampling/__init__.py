"""The bootstrap and tests by simulation. Begin with `bootstrap.py`; `shortcuts/` can be skipped."""
