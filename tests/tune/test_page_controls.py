from dashboard import ROOT
from streamlit.testing.v1 import AppTest

from pages.shared.visits import VISITS


def value(app, label):
    assert not app.exception
    return next(widget.value for widget in app.number_input if widget.label == label)


def test_a_preset_fills_the_controls_and_k_follows_the_analysis():
    app = AppTest.from_file(ROOT / "pages" / "tune_priors.py", default_timeout=120).run()
    next(box for box in app.selectbox if box.label == "Preset").select("The paper's NIPS").run()
    assert [value(app, label) for label in ("Topics (K)", "Lowest α", "Highest β")] == [30, 0.025, 0.3]
    VISITS.get(app.session_state.visitor).analysis.k = 7
    assert [value(app.run(), label) for label in ("Topics (K)", "Highest β")] == [7, 0.3]
