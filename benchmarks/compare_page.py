"""The fusion weight on the Compare page against a bare Streamlit page: `python -m benchmarks.compare_page`.

It uses the lab's first collection of leaves. The target is a ratio of at most 2.5.
"""

from statistics import median

from benchmarks.browser import chromium, new_page, round_trip, server, slider

PLACES = (0.05, 0.95, 0.15, 0.85) * 3


def main() -> None:
    with server(bare=True) as bare_url, server(bare=False) as lab_url, chromium() as browser:
        bare, lab = new_page(browser), new_page(browser)
        bare.goto(bare_url)
        picture = bare.get_by_test_id("stElementContainer").filter(has=bare.locator("img"))
        lab.goto(f"{lab_url}/compare")
        lab.get_by_text("Take it with you").wait_for()
        table = lab.get_by_test_id("stHtml").first
        times = [  # in turns, so that both meet the same load
            (
                round_trip(slider(lab, "Weight"), place, table),
                round_trip(slider(bare, "Level"), place, picture),
            )
            for place in PLACES
        ]
    ours, peer = (median(each) for each in zip(*times, strict=True))
    print(f"Fusion weight: {ours:.0f} ms, bare page: {peer:.0f} ms, ratio {ours / peer:.2f}")


if __name__ == "__main__":
    main()
