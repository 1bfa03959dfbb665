"""The web book. From the project's folder:

    uv run --locked --group book sphinx-build -W -c docs . _build/book

The whole project is the source, so a link between a page and a notebook works in the book as it
does in the repository. The extension in docs/book/ turns each notebook into a page.
"""

import os
import sys
from importlib.metadata import version as installed
from importlib.resources import files
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "Simulation and the bootstrap"
release = installed("rosim")
language = "en"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.githubpages",
    "sphinx_copybutton",
    "book",
]

# Where the book is published. A downloaded notebook installs the package from there.
book_address = os.environ.get("ROSIM_BOOK_URL", "")
# The chapters to run, for their sliders and decks. `-D "book_run=0[15]"` makes a quick draft.
book_run = "*"

root_doc = "docs/index"
# A new page in docs/ needs no entry here, nor in the contents.
include_patterns = [
    "docs/*.md",
    "notebooks/**.ipynb",
    "benchmarks/README.md",
    "data/README.md",
    "CHANGELOG.md",
]
exclude_patterns = [".*", "**/.*", "_build", "build", "rosim-course"]

myst_enable_extensions = ["amsmath", "attrs_block", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_ipywidgets_js = {}
nb_code_prompt_show = "Show the drawing code"
nb_code_prompt_hide = "Hide the drawing code"
# A coursework answer is saved twice: as text for readers, and in a type of its own for marking.
suppress_warnings = ["mystnb.unknown_mime_type"]

# Docstrings are plain prose, in which `backticks` mark code.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

# The button copies code, with no prompts and no results.
copybutton_selector = "div:not(.output) > div.highlight > pre"
copybutton_exclude = ".linenos, .gp, .go"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "use_download_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
    "extra_footer": "Text and code are under the MIT licence. The data keep their own terms.",
}
html_copy_source = html_use_index = html_domain_indices = False
html_css_files = ["book.css"]
html_js_files = ["book.js"]
templates_path = ["theme/templates"]
html_additional_pages = {"search": "find.html"}
html_extra_path = ["theme/root"]

# Project Jupyter's package of MathJax is copied into the book, so reading needs no other site.
html_static_path = ["theme/static", str(files("jupyter_server_mathjax") / "static")]
mathjax_path = "MathJax.js"
mathjax2_config = {
    "config": ["TeX-AMS-MML_HTMLorMML-full.js"],
    "tex2jax": {"processClass": "math"},
    "HTML-CSS": {
        "availableFonts": [],
        "imageFont": None,
        "webFont": "STIX-Web",
        "linebreaks": {"automatic": True},
    },
    "messageStyle": "none",
    "showMathMenu": False,
}
