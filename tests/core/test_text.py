import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from plantlab.text import csv_text, file_name, markdown_text


def test_no_cell_is_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "oak"], "latitude": [-21.1, 0.0, 3.0]})
    assert csv_text(table) == "'=name,latitude\n'=1+1,-21.1\n'@x,0.0\noak,3.0\n"


def test_markdown_is_escaped():
    assert markdown_text("<b>*x*</b>") == r"\<b\>\*x\*\<\/b\>"


@given(st.text() | st.sampled_from(["..", "../x", "C:\\x", "nul", "a" * 999]))
def test_a_file_name_is_one_harmless_component(text):
    name = file_name(text)
    assert name.lower() not in ("", ".", "..", "nul")
    assert not set(name) & set("/\\:\0")
    assert len(name.encode()) < 200
