"""Refuse a formula that is written from habit, and would fail oddly or fit another model."""

import re

QUOTED = r"""`[^`]*`|'[^']*'|"[^"]*\""""
NAME = r"[\w.]*[^\W\d][\w.]*"
NUMBER = r"(?<![\w.])(?![01](?![\w.]))[\d.]+(e\d+)?(?![\w.])"
"""Any number but 0 and 1, which have a meaning in a formula."""

SQUARE = "For a square, write I(x**2) or I((x - 5)**2)"
ARITHMETIC = "Arithmetic goes inside I(), as in I(y - z), I(x / 100) or I(x * x)"

# What R, Stata and textbooks write, as it looks anywhere outside quotes.
HABITS = {
    r"(?<![\w.])\.(?![\w.])": "Name the predictors in place of the dot: 'y ~ x + z'",
    r"\b(factor|as\.character)\(": "For categories, write C(x)",
    r"(?<![\w.])i\.\w": "For the categories of a column, write C(g) in place of i.g",
    r"\brelevel\(": "To choose the reference, write C(x, contr.treatment(base='a'))",
    r"\bln\(": "For the natural logarithm, write log(x)",
    r"\bcbind\(": "For counts of yes and no, write 'yes + no ~ x'",
    r"\bifelse\(": "For a yes or no term, write I(x > 0)",
    r"\boffset\(": "There are no offsets. In least squares, write 'I(y - z) ~ x'",
    r"\blag\(|\.(shift|diff)\(": (
        "A lag has no value in the first row, and needs the rows in their order. Make it a column, "
        "data['before'] = data['x'].shift(1), and then use data.dropna(subset=['before'])"
    ),
    r"%in%": "For one of several values, write I(x.isin([1, 2]))",
    r"\$": "Name the columns alone, as in 'y ~ x'",
    r"#": "For an interaction, write x * z",
    r"[({][^()]*\^|\)\s*\^[^+~(]*\)": SQUARE,
}

# The same outside Python code.
REPEATS = {
    r"(?<![\w.(])([\w.]+)\s*[*:]\s*\1(?![\w.(])": f"A term times itself is that term. {SQUARE}",
}

# The same for a formula's outline, in which each name or call is x and each other number is 2.
OUTLINES = {
    r"\|": "For a level for each group, write stats.ols('y ~ x', absorb='group')",
    r"(x|\(x\)|\([^()]*[-12][^()]*\))(\*\*|\^)": f"That makes no power. {SQUARE}",
    r"(?<![*^])2|[*^][12][*/:]|(?<!\*)\*2|[/:]1|x[-*/:][^~]*~|\)[-*/:][^~]*~": ARITHMETIC,
}


def check_slips(formula: str) -> None:
    unquoted = re.sub(QUOTED, "x", formula)
    named = _without_calls(unquoted)
    outline = re.sub(NUMBER, "2", named)
    outline = re.sub(NAME, "x", outline).replace(" ", "")
    for text, slips in [(unquoted, HABITS), (outline, OUTLINES), (named, REPEATS)]:
        for pattern, advice in slips.items():
            if re.search(pattern, text):
                raise ValueError(f"Cannot use the formula {formula!r}. {advice}.")


def _without_calls(formula: str) -> str:
    """The formula with a name of its own in place of each piece of Python code."""
    while code := re.search(r"\{[^{}]*\}|(?<=\w)\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", formula):
        formula = formula.replace(code[0], f"call{len(formula)}_{code.start()}", 1)
    return formula
