"""Clicks and sliders on the Texture page against a bare Streamlit page: `python -m benchmarks.texture_page`.

It uses the first leaf of the lab's first collection. The target is a ratio of at most 2.5.
"""

from statistics import median

from benchmarks.browser import chromium, new_page, round_trip, server, slider

ROUNDS = 12
# The step, and a slider's label or a selector to click on.
CASES = {
    "pixel click": ("1+Pixel", "[data-panel=picture] svg"),
    "radius": ("1+Pixel", "Radius"),
    "bin click": ("2+Histogram", "[data-panel=histogram] tbody tr:nth-child(4)"),
    "turn": ("3+Rotation", "Turn"),
    "zoom": ("4+Scale", "Zoom"),
    "noise": ("5+Light+and+noise", "Noise"),
    "two leaves": ("6+Two+leaves", "Radius"),
    "fusion weight": ("7+Decision", "Weight"),
}
# Each differs from the last by more than a step of any slider.
PLACES = (0.2, 0.85, 0.35, 0.65, 0.15, 0.75)


def main() -> None:
    with server(bare=True) as bare_url, server(bare=False) as lab_url, chromium() as browser:
        bare, lab = new_page(browser), new_page(browser)
        bare.goto(bare_url)
        picture = bare.get_by_test_id("stElementContainer").filter(has=bare.locator("img"))
        print(f"{'':14}{'lab ms':>8}{'bare ms':>9}{'ratio':>7}")
        for name, (step, control) in CASES.items():
            lab.goto(f"{lab_url}/texture?step={step}")
            lab.get_by_text("More on this step").wait_for()
            lab.locator(".plantlab-drawing figure").first.wait_for()
            lab.wait_for_timeout(2000)
            target = lab.locator(control) if control.startswith("[") else slider(lab, control)
            times = []
            for turn in range(ROUNDS):  # in turns, so that both meet the same load
                place = PLACES[(turn + 1) % len(PLACES)]
                times.append(
                    (
                        round_trip(target, place, lab.locator(".plantlab-drawing").last),
                        round_trip(slider(bare, "Level"), place, picture),
                    )
                )
            ours, peer = (median(each) for each in zip(*times, strict=True))
            print(f"{name:14}{ours:8.0f}{peer:9.0f}{ours / peer:7.2f}", flush=True)


if __name__ == "__main__":
    main()
