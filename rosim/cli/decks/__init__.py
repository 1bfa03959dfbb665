"""Decks of slides, and sliders that move without Python."""
