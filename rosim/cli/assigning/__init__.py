"""Turn a problem set into the copy that students get."""
