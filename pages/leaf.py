from plantlab.ui.page import start_page; start_page("Leaf", "")  # noqa
