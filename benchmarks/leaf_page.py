"""The Leaf page's sliders against a bare Streamlit page: `python -m benchmarks.leaf_page`."""

from statistics import median

from benchmarks.browser import chromium, new_page, round_trip, server, slider

PLACES = (0.2, 0.85, 0.35, 0.65, 0.1, 0.75) * 2


def main() -> None:
    with server(bare=True) as bare_url, server(bare=False) as lab_url, chromium() as browser:
        bare, lab = new_page(browser), new_page(browser)
        bare.goto(bare_url)
        picture = bare.get_by_test_id("stElementContainer").filter(has=bare.locator("img"))
        lab.goto(f"{lab_url}/leaf?leaves=leafsnap")
        lab.locator(".candidate").first.wait_for()
        for name, watched in {"Radius": ".st-key-leaf_regions", "Threshold": ".st-key-leaf_answer"}.items():
            times = [  # in turns, so that both meet the same load
                (
                    round_trip(slider(lab, name), place, lab.locator(watched)),
                    round_trip(slider(bare, "Level"), place, picture),
                )
                for place in PLACES
            ]
            ours, peer = (median(each) for each in zip(*times, strict=True))
            print(f"{name}: {ours:.0f} ms, bare page: {peer:.0f} ms, ratio {ours / peer:.2f}")


if __name__ == "__main__":
    main()
