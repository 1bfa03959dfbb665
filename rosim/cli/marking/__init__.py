"""Mark what students handed in, and write the marks and the feedback."""
