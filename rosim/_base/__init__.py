"""Plumbing that the whole package shares: checking input, digits, progress, writing files."""

from rosim._base.columns import (
    Array,
    Data,
    Term,
    as_centred,
    as_codes,
    as_data,
    as_groups,
    as_numbers,
    check_complete,
    columns_in,
    gaps_of,
    get_column,
    get_term,
    holds_numbers_as_text,
    listed,
    middling,
    no_such_column,
    plural,
    text_problem,
)
from rosim._base.digits import in_step, short
from rosim._base.escape import as_figure_label, without_maths
from rosim._base.inputs import (
    Rng,
    RosimWarning,
    Seed,
    as_count,
    as_level,
    as_real,
    as_rng,
    as_share,
    check_choice,
    check_function,
    check_size,
    is_number,
    state_of,
    watched,
)
from rosim._base.rows import has_labels, take, take_each, with_column, without_labels
