"""Sphinx's English search, with such words as "p-value" kept whole."""

import re

from sphinx.search.en import SearchEnglish

# Split at its hyphen, "p-value" would find every page that says "value".
LETTER_AND_WORD = r"\b\w-\w+"


class English(SearchEnglish):
    js_splitter_code = (
        rf"var splitQuery = (query) => query.match(/{LETTER_AND_WORD}|[\p{{L}}\p{{N}}_]+/gu) ?? [];"
    )

    def split(self, input: str) -> list[str]:
        return super().split(input) + re.findall(LETTER_AND_WORD, input)
