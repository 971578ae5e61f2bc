"""Explanations that the pages and the reports share."""

ACCURACY = (
    "Mean ± standard deviation over the repeats. Differences are in percentage points, with a 95 % interval "
    "paired on the same test leaves, in which a plant counts once however often it was tested."
)
SIDE_BY_SIDE = "Every run has the same splits. A difference is real when its interval leaves out zero."
SHORTLIST = "How often the true species is among the first few answers, as in the paper's figure 8."
CONFUSION = "Each row is a true species and each column an answer. Squares off the diagonal are mistakes."
FUSION = (
    "The probability that each region gave to the true species, one point a leaf. Near an axis one region "
    "rules the species out: the product lets it veto the other, and the sum does not."
)
CALIBRATION = "On the diagonal, answers given with 70 % probability are right 70 % of the time."
LEARNING_CURVE = (
    "The same test leaves, with fewer training leaves. A curve that still climbs wants more photos."
)
SPLITS = (
    "Plants are counted north + south. New plants is the headline: accuracy on plants that the classifier "
    "never saw. Random leaves lets leaves of one plant both train and test, so recognising the tree is "
    "enough to score well. Baseline always answers the side with more leaves. Balanced is the mean of the "
    "two sides' accuracies on new plants, with its 95 % interval; chance is 50 %. p is how often plants with "
    "shuffled sides do as well."
)
VARIANTS = (
    "Accuracy in percent ± its deviation between folds: ten folds, or one for each plant if there are fewer."
)
CONTROLS = (
    "The first three are the best simple rule on that fact alone, and count as a confound from 90 %. The "
    "last is the same classifier and test on the paper around the leaf, and counts when p is 0.05 or less."
)
