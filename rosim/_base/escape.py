"""Keep a user's text as text. Between two dollar signs, a column's name would be read as maths."""


def as_figure_label(name: object) -> str:
    r"""A name as a Matplotlib label.

    >>> print(as_figure_label("from $5 to $9"))
    from \$5 to \$9
    """
    return str(name).replace("$", r"\$")


def without_maths(markup: str) -> str:
    """Markup, already escaped, in which neither Jupyter nor the book looks for maths."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'
