"""What a notebook imports: display, sliders, checks and problem sets."""
