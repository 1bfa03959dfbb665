"""What a notebook calls: its look, its sliders and its checks."""
