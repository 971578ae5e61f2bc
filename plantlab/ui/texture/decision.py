"""Step 7: from distances to an answer."""

import numpy as np
import streamlit as st

from plantlab.explore.decision import decide, surface_tiles
from plantlab.leaf.classifier import LeafClassifier
from plantlab.plots import texture as plots
from plantlab.text import markdown_text
from plantlab.ui.live import show_drawing
from plantlab.ui.page import plain_errors
from plantlab.ui.texture.lesson import Lesson, ShowPython, show_chart
from plantlab.ui.texture.model import paper_model
from plantlab.ui.texture.subject import Subject
from plantlab.ui.widgets import IN_URL

_NEIGHBOURS = 40


def _decision(subject: Subject, show_python: ShowPython) -> None:
    subject = subject.as_trained()
    model, model_code = paper_model(subject)
    decision, parts = decide(model, subject.specimen), vars(subject.specimen.describe(subject.ffirst))
    number = st.segmented_control(
        "Descriptor",
        (1, 2, 3),
        default=1,
        required=True,
        key="descriptor",
        help="Each of the three descriptors is scored on its own. For each species, the best one counts.",
        **IN_URL,
    )
    index = (number or 1) - 1
    kernel, scores, platt = st.columns(3)
    with kernel:
        st.markdown("**a. The map imitates the χ² distance**")
        others, names = _training_descriptors(subject, model)
        figure = plots.kernel_chart(parts["interior"][index], others[:, index], names)
        show_chart(figure, "Distance after the feature map against the exact chi-squared distance")
        st.caption("The points lie near a straight line. Its slope is below 1, which an SVM does not mind.")
    with scores:
        st.markdown("**b. Each species' SVM gives a score**")
        show_chart(plots.score_chart(decision, index), "SVM scores of the likeliest species")
        st.caption("Above 0 means this species and below 0 any other. Training pushes scores beyond ±1.")
    with platt:
        st.markdown("**c. Platt's curve makes it a probability**")
        show_chart(plots.platt_chart(decision, index), "Platt's curves for the likeliest species")
        st.caption("The dots are this picture's scores. Each species and region has its own curve.")
    st.markdown("**d. Interior and border are fused**")
    if doubt := model.answer([parts]).doubt:
        st.warning(markdown_text(f"The model is unsure: {doubt}."), icon=":material/help:")

    @st.fragment
    @plain_errors()
    def fuse() -> None:
        help = "At 0.5, the two regions count equally, as in the paper."
        weight = st.slider("Weight of the interior", 0.0, 1.0, 0.5, 0.05, key="weight", help=help, **IN_URL)
        show_drawing(plots.draw_fusion(decision.probabilities(weight)), "fusion")
        show_python(
            subject,
            *model_code,
            "x = specimen.describe(ffirst).interior",
            'mapped = learn.map_features(x, "chi2")',
            'print("exact", learn.exact_kernel(x, x, "chi2")[0], "map", mapped @ mapped[0])',
            "decision = explore.decide(model, specimen)",
            f'print("scores", decision.scores["interior"][{index}].round(2))',
            f"print((100 * decision.probabilities({weight:g})).round(1).head())",
        )

    fuse()


def _training_descriptors(subject: Subject, model: LeafClassifier) -> tuple[np.ndarray, list[str]]:
    """Interior descriptors and species of an even sample of the model's training images."""
    if subject.collection is None:
        photos = {photo.digest: photo for photo, _ in surface_tiles()}
    else:
        photos = dict(zip(subject.collection.table["digest"], subject.collection.photos, strict=True))
    seen = model.training_
    sample = range(0, len(seen.digests), -(-len(seen.digests) // _NEIGHBOURS))
    descriptors = [model.describe_photo(photos[seen.digests[at]])["interior"] for at in sample]
    return np.stack(descriptors), [str(model.classes_[seen.labels[at]]) for at in sample]


DECISION = Lesson(
    title="From distance to decision",
    text="Histograms are best compared by the χ² distance, and a **feature map** rewrites them so that a "
    "fast linear **SVM** behaves almost as if it used that distance. One SVM for each species scores the "
    "leaf, and **Platt's curve** turns each score into a probability. Interior and border answer separately, "
    "and their probabilities are added or multiplied.",
    to_try="Slide the weight from border only to interior only. Then pick other leaves until the two regions "
    "disagree. Does the sum or the product settle it better?",
    outcome="The sum is a compromise, in which a species does well if either region likes it. In the "
    "product, either region can veto a species, so its answer is sharper. It is the paper's best variant on "
    "most of its collections, but a sharp answer is not always a right one.",
    formulas=r"""
The map $\Psi$ (Vedaldi and Zisserman) turns each value into three, so that a dot product imitates the χ²
kernel:

$$
k(x, y) = \sum_i \frac{2 x_i y_i}{x_i + y_i} \approx \Psi(x) \cdot \Psi(y)
$$

Chart a shows the distance $k(x,x) + k(y,y) - 2k(x,y)$ from this interior to training images. The score $s$
and the posterior $p$ of a species are

$$
s = w \cdot \Psi(x) + b \qquad p = \frac{1}{1 + e^{-(As + B)}}
$$

With the interior's weight $\alpha$, the best of the three descriptors $j$ speaks for each species:

$$
\text{sum} = \max_j \left( \alpha\, p^\text{int}_j + (1 - \alpha)\, p^\text{bor}_j \right)
$$

$$
\text{product} = \max_j \, (p^\text{int}_j)^{2\alpha} \, (p^\text{bor}_j)^{2 - 2\alpha}
$$

Each column of the table is then scaled to add up to 100 % over all species.
""",
    show=_decision,
)
