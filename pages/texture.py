"""How Ffirst works, in seven live steps."""

from dataclasses import replace

import streamlit as st

from plantlab.ui.page import loading, start_page

start_page("Texture", "How Ffirst gets from a leaf's pixels to its species, in seven live steps.")
with loading():
    from plantlab.explore.pixels import telling_pixel
    from plantlab.ui.texture import decision, differences, invariance, patterns
    from plantlab.ui.texture.controls import choose_settings
    from plantlab.ui.texture.lesson import next_button, show_lesson
    from plantlab.ui.texture.subject import choose_subject
    from plantlab.ui.widgets import choose_view


STEPS = {
    "1 Pixel": patterns.PIXEL,
    "2 Histogram": patterns.HISTOGRAM,
    "3 Rotation": invariance.ROTATION,
    "4 Scale": invariance.SCALE,
    "5 Light and noise": differences.CHANGES,
    "6 Two leaves": differences.PAIR,
    "7 Decision": decision.DECISION,
}
names = list(STEPS)

subject = choose_subject()
step = choose_view(names, "step", in_url=True)
lesson = st.container(key=f"step_{names.index(step)}")
ffirst = choose_settings()
with lesson:
    with st.spinner("Finding the patterns. The very first time, this also compiles the code."):
        telling_pixel(subject.specimen)
    show_lesson(STEPS[step], replace(subject, ffirst=ffirst))

if step == names[-1]:
    st.page_link(
        "pages/compare.py", label="Next: test it on a whole collection", icon=":material/arrow_forward:"
    )
else:
    following = names[names.index(step) + 1]
    next_button(f"Next: {STEPS[following].title}", following)
