"""An identification on a page."""

from html import escape

import streamlit as st

from plantlab.answer import Answer, Example
from plantlab.plots.style import GREEN
from plantlab.text import markdown_text

_PICTURE = "width:72px;height:72px;object-fit:contain;background:#fff;border-radius:6px;flex:none"


def show_answer(answer: Answer) -> None:
    """The verdict, then the shortlist with each species' most similar training photo."""
    best = markdown_text(answer.species)
    if answer.unsure:
        st.subheader(f"Unsure; the closest is {best}", anchor=False)
        st.warning(f"Treat this as a guess: {answer.doubt}.", icon=":material/help:")
    else:
        st.subheader(best, anchor=False)
    # One element for the whole list: twenty would slow every rerun.
    st.html(
        "".join(
            f'<div class="candidate" style="display:flex;gap:12px;align-items:center;margin-bottom:8px">'
            f'{_picture(example)}<div style="flex:1;min-width:0;overflow-wrap:anywhere">'
            f'<span style="float:right">{_percent(probability)}</span>{escape(str(species))}'
            f'<div style="height:8px;border-radius:4px;background:#8883">'
            f'<div style="height:8px;border-radius:4px;background:{GREEN};width:{probability:.1%}"></div>'
            "</div></div></div>"
            for (species, probability), example in zip(answer.ranking, answer.examples, strict=True)
        )
    )


def show_similar(answer: Answer) -> None:
    figures = "".join(
        f'<div style="width:110px;font-size:0.8rem;overflow-wrap:anywhere">{_picture(example)}<br>'
        f'{escape(str(example.species))}<br><span style="opacity:0.7">{escape(example.file)}</span></div>'
        for example in answer.similar
    )
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:10px">{figures}</div>')


def show_parts(answer: Answer, heading: str) -> None:
    """What each variant or part said on its own."""
    rows = [
        f"| {markdown_text(name.capitalize())} | {markdown_text(species)} | {_percent(probability)} |"
        for name, (species, probability) in answer.parts.items()
    ]
    st.markdown("\n".join([f"| {heading} | Says | Probability |", "|---|---|--:|", *rows]))


def _percent(probability: float) -> str:
    return "over 99.9 %" if probability > 0.999 else f"{100 * probability:.1f} %"


def _picture(example: Example) -> str:
    name = escape(example.file)
    return f'<img src="{example.data_url}" alt="{name}" title="{name}" style="{_PICTURE}">'
